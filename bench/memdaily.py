"""Measures Chinese recall on MemDaily: the share of a question's evidence among the first hits.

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
    parser.add_argument("--hits", type=int, default=5)
    options = parser.parse_args()
    scores: dict[str, list[float]] = defaultdict(list)
    sizes = []
    with server(f"http://127.0.0.1:{free_port()}/v1") as seamline:
        for file in sorted(options.folder.glob("*.json")):
            for trajectory in json.loads(file.read_bytes())[: options.trajectories]:
                user = f"{file.stem}-{trajectory['tid']}"
                ids = {
                    message["mid"]: seamline.store(user, message["message"])
                    for message in trajectory["message_list"]
                }
                sizes.append(len(ids))
                for question in trajectory["question_list"]:
                    query = {"user": user, "query": question["question"], "limit": options.hits}
                    found = {hit["memory_id"] for hit in seamline.api("/recall", query)["memories"]}
                    evidence = [ids[step] in found for step in question["target_step_id"]]
                    if evidence:
                        scores[file.stem[3:].rsplit("_", 1)[0]].append(mean(evidence))
    scores["all"] = [score for kind in scores.values() for score in kind]
    for kind, shares in scores.items():
        print(f"{kind:16} recall@{options.hits} {mean(shares):.3f} of {len(shares)} questions")
    print(f"{mean(sizes):.1f} memories for each user")


if __name__ == "__main__":
    main()
