"""Measures how many natural turns leave the right memory, once the user approves what waits.

The turns in learning.jsonl, their labels and their recorded answers are model-written. With
--llama, a model that llama.cpp serves answers instead.
"""

import argparse
import json
import re
import threading
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

from memories import Json, Server, call, server
from peers import free_port, scratch_folder, serving, wait_until

TURNS = Path(__file__).with_name("learning.jsonl")
DEBRIS = re.compile(r'</?seamline|\b(op|quote|until|tag)="|^\[mem_\w+\] \w', re.I | re.M)


@contextmanager
def provider(answer: Callable[[Json], str]) -> Iterator[str]:
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            message = {"role": "assistant", "content": answer(request)}
            choice = {"index": 0, "message": message, "finish_reason": "stop"}
            body = json.dumps({"object": "chat.completion", "choices": [choice]}).encode()
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_: object) -> None:
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as upstream:
        threading.Thread(target=upstream.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{upstream.server_port}/v1"
        upstream.shutdown()


@contextmanager
def llama(program: Path, model: Path) -> Iterator[Callable[[Json], str]]:
    port = free_port()
    url = f"http://127.0.0.1:{port}"

    def is_loaded() -> bool:
        try:
            return bool(call(f"{url}/health", {}))
        except OSError:
            return False

    def answer(request: Json) -> str:
        options = {"temperature": 0, "max_tokens": 128}
        reply = call(f"{url}/v1/chat/completions", {}, request | options)
        return str(reply["choices"][0]["message"]["content"])

    command = [str(program), "-m", str(model), "-c", "2048", "-np", "1", "--port", str(port)]
    with scratch_folder() as folder, serving(command, port, folder):
        wait_until(is_loaded, program)
        yield answer


def faults_of(seamline: Server, user: str, turn: Json, ids: list[str]) -> list[str]:
    """Plays the turn, approves what waits, and compares the memory with the turn's labels."""

    def memory() -> dict[str, str]:
        entries = seamline.api(f"/memories?user={user}")["memories"]
        return {entry["memory_id"]: entry["value"] for entry in entries}

    before = memory()
    shown = seamline.chat(user, turn["said"])
    unasked = memory()
    for approval in seamline.api(f"/approvals?status=pending&user={user}")["approvals"]:
        seamline.api(f"/approvals/{approval['id']}/approve", {})
    after = memory()
    changed = {index for index, known in enumerate(ids) if after.get(known) != before[known]}
    lacks = [
        pattern
        for pattern in turn["has"]
        if not any(re.search(pattern, value, re.IGNORECASE) for value in after.values())
    ]
    faults = {
        "missed": bool(lacks) or not changed.issuperset(turn["gone"]),
        "wrong change proposed": not changed.issubset(turn["gone"]),
        "changed unasked": any(unasked.get(known) != before[known] for known in ids),
        "needless addition": turn["kind"] == "nothing" and len(after) > len(before),
        "debris": bool(DEBRIS.search(shown)),
        "no answer": not shown.split("[Seamline]")[0].strip(),
    }
    found = [fault for fault, is_there in faults.items() if is_there]
    if found:
        print(user, found, turn["said"], list(after.values()))
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--llama", nargs=2, type=Path, metavar=("LLAMA_SERVER", "GGUF"))
    parser.add_argument("--every", type=int, default=1, help="play only every nth turn")
    parser.add_argument("--no-memory", action="store_true", help="turn off recall and extraction")
    parser.add_argument("--log", type=Path, help="write each upstream request and answer here")
    options = parser.parse_args()
    turns = [json.loads(line) for line in TURNS.read_text().splitlines()][:: options.every]
    right: Counter[str] = Counter()
    faults: Counter[str] = Counter()
    log: list[str] = []
    with ExitStack() as stack:
        model = stack.enter_context(llama(*options.llama)) if options.llama else None

        def answer(request: Json) -> str:
            # A recorded answer names a memory by its place in `known`.
            recorded = re.sub(r"mem_(\d)\b", lambda n: ids[int(n[1])], turn.get("answer", "OK"))
            text = model(request) if model else recorded
            log.append(json.dumps({"request": request, "ids": ids, "answer": text}) + "\n")
            return text

        settings = "memory = {recall = false, extract = false}\n" if options.no_memory else ""
        seamline = stack.enter_context(server(stack.enter_context(provider(answer)), settings))
        for number, turn in enumerate(turns):
            ids = [str(seamline.store(f"user{number}", value)) for value in turn["known"]]
            found = faults_of(seamline, f"user{number}", turn, ids)
            faults.update(found)
            right.update([] if found else ["all", turn["language"], turn["kind"]])
    totals = Counter(key for turn in turns for key in ("all", turn["language"], turn["kind"]))
    for key, total in totals.items():
        print(f"{key:12} {right[key]} of {total}")
    print("faults:", dict(faults))
    if options.log:
        options.log.write_text("".join(log))


if __name__ == "__main__":
    main()
