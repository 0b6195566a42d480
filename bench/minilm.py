"""Serves all-MiniLM-L6-v2 as an OpenAI-compatible embeddings endpoint on loopback.

Install minilm-requirements.txt first. The model is downloaded from Hugging Face once.
"""

# mypy: disable-error-code="import-not-found, import-untyped"

import argparse
import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
MAX_TOKENS = 256


class Model:
    def __init__(self) -> None:
        self._tokenizer = Tokenizer.from_file(hf_hub_download(REPOSITORY, "tokenizer.json"))
        self._tokenizer.enable_truncation(MAX_TOKENS)
        self._tokenizer.no_padding()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        weights = hf_hub_download(REPOSITORY, "onnx/model.onnx")
        self._session = onnxruntime.InferenceSession(weights, options)

    def embed(self, text: str) -> list[float]:
        ids = np.array([self._tokenizer.encode(text).ids])
        inputs = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        mean = self._session.run(None, inputs)[0][0].mean(axis=0)
        return [float(part) for part in mean / np.linalg.norm(mean)]


def make_server(port: int) -> ThreadingHTTPServer:
    model = Model()

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def do_POST(self) -> None:
            texts = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["input"]
            data = [{"index": at, "embedding": model.embed(text)} for at, text in enumerate(texts)]
            body = json.dumps({"data": data}).encode()
            self.send_response_only(200)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

    return ThreadingHTTPServer(("127.0.0.1", port), Handler)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--port", type=int, default=0, help="by default, a free one")
    parser.add_argument("--download", action="store_true", help="only fetch the model")
    arguments = parser.parse_args()
    if arguments.download:
        Model()
        return
    server = make_server(arguments.port)
    url = f"http://127.0.0.1:{server.server_port}/v1"
    print(f'embeddings = {{url = "{url}", model = "all-MiniLM-L6-v2"}}', flush=True)
    server.serve_forever()


if __name__ == "__main__":
    main()
