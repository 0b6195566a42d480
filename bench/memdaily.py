"""Measures Chinese recall on MemDaily: the share of a question's n evidence messages that are
among the first n hits.

FOLDER is data_generation/final_dataset/messages_and_QAs of github.com/nuster1128/MemSim. Each
trajectory's messages are stored for a user of its own.
"""

import argparse
import json
from collections import defaultdict
from pathlib import Path
from statistics import mean

from memories import server
from peers import free_port


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--trajectories", type=int, default=10, help="of each file")
    options = parser.parse_args()
    scores: dict[str, list[float]] = defaultdict(list)
    chance = []
    with server(f"http://127.0.0.1:{free_port()}/v1") as seamline:
        for file in sorted(options.folder.glob("*.json")):
            for trajectory in json.loads(file.read_bytes())[: options.trajectories]:
                user = f"{file.stem}-{trajectory['tid']}"
                ids = {
                    message["mid"]: seamline.store(user, message["message"])
                    for message in trajectory["message_list"]
                }
                for question in trajectory["question_list"]:
                    evidence = {ids[step] for step in question["target_step_id"]}
                    query = {"user": user, "query": question["question"], "limit": len(evidence)}
                    found = {hit["memory_id"] for hit in seamline.api("/recall", query)["memories"]}
                    kind = file.stem[3:].rsplit("_", 1)[0]
                    scores[kind].append(len(found & evidence) / len(evidence))
                    chance.append(len(evidence) / len(ids))
    scores["all"] = [score for kind in scores.values() for score in kind]
    for kind, shares in scores.items():
        print(f"{kind:16} {mean(shares):.3f} of {len(shares)} questions")
    print(f"{'by chance':16} {mean(chance):.3f}")


if __name__ == "__main__":
    main()
