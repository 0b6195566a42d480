# Each target installs the Debian packages that it lacks. CONTRIBUTING.md describes them.

PREFIX ?= /usr/local
# The CMake preset in which `make test` runs the unit tests.
UNIT_PRESET ?= release
# How long each fuzzer runs.
FUZZ_SECONDS ?= 600

# Debian 12's default Boost is older than Boost.URL.
BOOST := $(if $(shell grep -s '^12' /etc/debian_version),1.81)
BUILD_PACKAGES := g++ cmake ninja-build mold pkg-config libboost$(BOOST)-dev libcli11-dev \
  libexpected-dev libfmt-dev libicu-dev libre2-dev libsimdjson-dev libspdlog-dev libsqlite3-dev \
  libpq-dev libpugixml-dev libssl-dev libstemmer-dev libtomlplusplus-dev libyaml-cpp-dev \
  libboost-url$(BOOST)-dev libcctz-dev libpsl-dev libzstd-dev zlib1g-dev ca-certificates \
  python3-dev python3-venv
# Any Node.js from 18 on will do, and other builds of it conflict with Debian's npm.
BUILD_PACKAGES += $(if $(shell command -v npm),,nodejs npm)
TEST_PACKAGES := bubblewrap ccache chromium git libgmock-dev libgtest-dev librapidcheck-dev openssl \
  pgbouncer postgresql pybind11-dev shfmt
LINT_PACKAGES := clang-format-19 clang-tidy-19
BENCH_PACKAGES := nginx postgresql
# Clang compiles with sanitizers much more quickly than GCC does.
CLANG_PACKAGES := clang-19 libclang-rt-19-dev

SEAMLINE := build/release/seamline
VENV := build/venv/bin
CXX_FILES = $(shell find include src python examples tests/unit tests/support bench fuzz \
  -name '*.cpp' -o -name '*.h')

.PHONY: build demo install install-library wheel test test-unit test-e2e test-slow test-sanitized \
  test-threads fuzz test-all lint format bench replay deb clean build-tools test-tools lint-tools
# Ninja and pytest use every core already, and apt runs once at a time.
.NOTPARALLEL:

build: build-tools
	cmake --preset release --log-level=WARNING
	cmake --build build/release --target seamline

demo: build
	$(SEAMLINE) demo

install: build
	install -D $(SEAMLINE) $(DESTDIR)$(PREFIX)/bin/seamline

install-library: build
	cmake --build build/release --target seamline_shared
	cmake --install build/release --component library --prefix $(PREFIX)

wheel: build-tools
	python/build-wheel dist

test: test-unit test-e2e

test-unit: test-tools
	@scripts/install-packages $(if $(filter sanitize,$(UNIT_PRESET)),$(CLANG_PACKAGES))
	cmake --preset $(UNIT_PRESET) --log-level=WARNING
	cmake --build build/$(UNIT_PRESET) --target unit_tests
	ctest --test-dir build/$(UNIT_PRESET) --parallel $$(nproc) --output-on-failure --no-tests=error

test-e2e: test-tools build
	cmake --build build/release --target seamline_shared seamline_python
	SEAMLINE=$(SEAMLINE) $(VENV)/pytest --numprocesses=auto -m 'not slow'

# The tests in which threads meet, under ThreadSanitizer. It needs addresses that aren't randomised.
test-threads: test-tools
	cmake --preset threads --log-level=WARNING
	cmake --build build/threads --target seamline net_test store_test
	RC_PARAMS=seed=1 setarch -R ctest --test-dir build/threads -R '^(net|store)$$' --output-on-failure
	SEAMLINE=build/threads/seamline setarch -R $(VENV)/pytest -m 'not slow' \
	  tests/e2e/test_operations.py tests/e2e/test_faults.py tests/e2e/test_durability.py

fuzz: build-tools
	@scripts/install-packages $(CLANG_PACKAGES)
	cmake --preset fuzz --log-level=WARNING
	cmake --build build/fuzz --target fuzzers
	fuzz/run $(FUZZ_SECONDS)

test-slow: test-tools build
	cmake --build build/release --target seamline_shared seamline_python
	tests/e2e/node/install
	$(VENV)/pip install --quiet --disable-pip-version-check --requirement bench/minilm-requirements.txt
	$(VENV)/python bench/minilm.py --download
	npm --prefix tests/e2e/agents ci --no-audit --no-fund --loglevel=error
	SEAMLINE=$(SEAMLINE) $(VENV)/pytest --numprocesses=auto -m slow

# The program itself under ASan and UBSan, on the kind of store that the other runs use least.
# ASan keeps freed memory, and so can't stay under that one test's cap.
test-sanitized: test-tools
	@scripts/install-packages $(CLANG_PACKAGES)
	cmake --preset sanitize --log-level=WARNING
	cmake --build build/sanitize --target seamline
	SEAMLINE=build/sanitize/seamline $(VENV)/pytest --numprocesses=auto -m 'not slow' \
	  --postgres --encrypted -k 'not cannot_fill_the_memory'

test-all: UNIT_PRESET = sanitize
test-all: test lint test-slow test-sanitized test-threads fuzz

lint: lint-tools
	@clang-format-19 --dry-run --Werror $(CXX_FILES)
	$(VENV)/ruff format --check
	$(VENV)/ruff check
	$(VENV)/mypy
	npm --prefix panel run --silent lint
	cmake --preset release -B build/lint --log-level=WARNING
	cmake --build build/lint --target panel
	$(VENV)/python scripts/tidy.py

format: lint-tools
	@clang-format-19 -i $(CXX_FILES)
	$(VENV)/ruff check --select I --fix
	$(VENV)/ruff format
	npm --prefix panel run --silent format

bench: build
	@scripts/install-packages $(BENCH_PACKAGES)
	bench/install-peers
	cmake --build build/release --target benchmarks
	python3 bench/run.py --write
	build/release/bench/bench_gate
	python3 bench/scan.py

# RUNS names one or more folders of recorded runs.
replay: build
	cmake --build build/release --target bench_replay
	python3 bench/replay.py --ablation $(RUNS)

deb: build
	@scripts/install-packages dpkg-dev
	rm -rf build/deb
	mkdir build/deb
	packaging/build-deb $(SEAMLINE) build/deb

clean:
	rm -rf build

build-tools:
	@scripts/install-packages $(BUILD_PACKAGES)

test-tools: build-tools build/venv/installed panel/node_modules/.package-lock.json
	@scripts/install-packages $(TEST_PACKAGES)

lint-tools: test-tools
	@scripts/install-packages $(LINT_PACKAGES)

panel/node_modules/.package-lock.json: panel/package-lock.json | build-tools
	npm --prefix panel ci --ignore-scripts --no-audit --no-fund --loglevel=error

build/venv/installed: requirements-dev.txt | build-tools
	python3 -m venv --clear build/venv
	$(VENV)/pip install --quiet --no-compile --disable-pip-version-check --requirement $<
	touch $@
