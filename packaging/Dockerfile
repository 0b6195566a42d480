# Untried: this file has never been given to a container engine.
#
#   make deb
#   docker build -t seamline -f packaging/Dockerfile build/deb
#   docker run -p 127.0.0.1:8787:8787 -v seamline:/var/lib/seamline --stop-timeout 30 seamline
FROM debian:12-slim
COPY seamline_*.deb /tmp/
RUN apt-get update \
 && apt-get install --yes --no-install-recommends /tmp/seamline_*.deb \
 && rm -rf /var/lib/apt/lists/* /tmp/seamline_*.deb
USER seamline
ENV SEAMLINE_DATA=/var/lib/seamline SEAMLINE_CONFIG=/etc/seamline/seamline.toml
VOLUME /var/lib/seamline
EXPOSE 8787
ENTRYPOINT ["seamline"]
CMD ["serve", "--listen", "0.0.0.0:8787"]
