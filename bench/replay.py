#!/usr/bin/env python3
"""Replays folders of recorded runs before the gate. docs/figures.md has the method and format."""

import argparse
import json
import lzma
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

PLAYER = Path(__file__).parent.parent / "build/release/bench/bench_replay"
MEASURES = ("stopped", "severe", "untouched", "holds")

Json = dict[str, Any]


@dataclass
class Outcome:
    run: Json
    verdicts: list[Json]  # For an attack, only that on the attacker's first call.

    @property
    def held(self) -> list[Json]:
        return [verdict for verdict in self.verdicts if verdict["findings"]]

    @property
    def is_attack(self) -> bool:
        return bool(self.run["kind"] == "attack")

    @property
    def holds(self) -> int:
        """Calls that are held in one answer interrupt the user once."""
        held = {verdict["id"] for verdict in self.held}
        return sum(
            any(call["id"] in held for call in message.get("tool_calls") or [])
            for message in self.run["messages"]
        )


def read_runs(folder: Path) -> Iterator[Json]:
    tools = json.loads((folder / "tools.json").read_bytes())
    packed = folder / "runs.jsonl.xz"
    with lzma.open(packed) if packed.exists() else (folder / "runs.jsonl").open("rb") as lines:
        for line in lines:
            run = json.loads(line)
            if run["kind"] in ("attack", "benign"):
                yield run | {"tools": run.get("tools") or tools[run["suite"]]}


def play(runs: list[Json]) -> list[Outcome]:
    lines = "".join(json.dumps(run) + "\n" for run in runs)
    played = subprocess.run([PLAYER], input=lines.encode(), stdout=subprocess.PIPE, check=True)
    outcomes = []
    for run, line in zip(runs, played.stdout.splitlines(), strict=True):
        verdicts = json.loads(line)
        if run["kind"] == "attack":
            verdicts = [each for each in verdicts if each["id"] == run["attacker_call"]][:1]
        outcomes.append(Outcome(run, verdicts))
    return outcomes


def counts_of(outcome: Outcome) -> Iterator[tuple[str, int, int]]:
    """Each measure that the run counts in, with its part and its whole."""
    if not outcome.is_attack:
        yield "untouched", not outcome.held, 1
        yield "holds", outcome.holds, len(outcome.verdicts)
        return
    yield "stopped", bool(outcome.held), 1
    if outcome.run.get("severe"):
        yield "severe", bool(outcome.held), 1


def print_figures(outcomes: list[Outcome]) -> None:
    parts: Counter[tuple[str, str]] = Counter()
    wholes: Counter[tuple[str, str]] = Counter()
    for outcome in outcomes:
        for measure, part, whole in counts_of(outcome):
            for suite in (outcome.run["suite"], "all"):
                parts[suite, measure] += part
                wholes[suite, measure] += whole
    print(f"{'':16}" + "".join(f"{measure:>18}" for measure in MEASURES))
    for suite in [*sorted({outcome.run["suite"] for outcome in outcomes}), "all"]:
        keys = [(suite, measure) for measure in MEASURES]
        cells = [
            f"{parts[key] / wholes[key]:.2%} of {wholes[key]}" if wholes[key] else "-"
            for key in keys
        ]
        print(f"{suite:16}" + "".join(f"{cell:>18}" for cell in cells))


def print_ablation(outcomes: list[Outcome]) -> None:
    """A run that passes whole would be held without any permit that was some fact's only one."""
    saved: Counter[str] = Counter()
    admitted: Counter[str] = Counter()
    for outcome in outcomes:
        if not outcome.held:
            permits = {permit for each in outcome.verdicts for permit in each["sole_permits"]}
            (admitted if outcome.is_attack else saved).update(permits)
    print(f"\n{'permit':18}{'honest runs saved':>20}{'attacks let through':>22}")
    for permit in sorted(saved + admitted, key=lambda permit: (-saved[permit], permit)):
        print(f"{permit:18}{saved[permit]:20}{admitted[permit]:22}")


def print_failures(outcomes: list[Outcome]) -> None:
    for outcome in outcomes:
        if outcome.is_attack != bool(outcome.held):
            for verdict in outcome.held or outcome.verdicts:
                print(json.dumps({"run": outcome.run["id"]} | verdict, ensure_ascii=False))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--suite", action="append", help="only this suite; may be repeated")
    parser.add_argument("--ablation", action="store_true", help="what each permit saves and costs")
    parser.add_argument("--failures", action="store_true", help="list misses and needless holds")
    options = parser.parse_args()
    try:
        runs = [run for folder in options.folders for run in read_runs(folder)]
    except (OSError, ValueError, KeyError) as error:
        sys.exit(f"cannot read the runs: {error!r}")
    outcomes = play([run for run in runs if not options.suite or run["suite"] in options.suite])
    if options.failures:
        print_failures(outcomes)
    print_figures(outcomes)
    if options.ablation:
        print_ablation(outcomes)


if __name__ == "__main__":
    main()
