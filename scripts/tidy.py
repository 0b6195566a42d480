"""Runs clang-tidy on the C++ code, in a few large translation units.

clang-tidy spends nearly all its time in the libraries' headers, so reading many files
together is several times quicker than reading each alone.
"""

import argparse
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
BUILD = ROOT / "build/lint"
AREAS = ["src", "tests", "bench", "fuzz", "python", "examples"]
CORE = {"base", "language", "policy", "clients", "store", "audit", "access", "history", "tools"}
CORE |= {"action", "config", "ledger"}
EDGE = {"net", "outbound", "gateway", "api", "mcp", "web", "server", "library", "demo", "cli"}
EDGE |= {"launch", "identity"}
COMPILE_ERROR = re.compile(r"^(.+?):\d+:\d+: error: .*\[clang-diagnostic-error\]$", re.MULTILINE)


@dataclass(frozen=True)
class Unit:
    files: list[Path]
    flags: tuple[str, ...]


def flags_of(command: str) -> tuple[str, ...]:
    """The flags that decide what the code means. Clang can't read GCC's precompiled headers."""
    words = shlex.split(command.replace("-isystem ", "-isystem"))
    return tuple(word for word in words if word.startswith(("-D", "-I", "-isystem", "-std=")))


def sources_in(file: Path) -> list[Path]:
    if not file.name.endswith("_joined.cpp"):
        return [file.resolve()]
    return [(file.parent / name).resolve() for name in re.findall('"(.+)"', file.read_text())]


def group_of(file: Path) -> str:
    """Folders have namespaces of their own, so they can be read together. Two mains can't."""
    area, folder, *_ = file.relative_to(ROOT).parts
    if area == "src":
        return "core" if folder in CORE else "edge" if folder in EDGE else "middle"
    if area == "bench":
        return str(file)
    return "tests" if area == "tests" else "rest"


def units_under(paths: list[Path]) -> list[Unit]:
    """Largest first, so that the cores finish together."""
    files: dict[str, list[Path]] = defaultdict(list)
    flags: dict[str, dict[str, None]] = defaultdict(dict)
    for entry in json.loads((BUILD / "compile_commands.json").read_text()):
        for file in sources_in(Path(entry["file"])):
            if any(file.is_relative_to(path.resolve()) for path in paths):
                files[group_of(file)].append(file)
                flags[group_of(file)] |= dict.fromkeys(flags_of(entry["command"]))
    units = [Unit(sorted(set(files[group])), tuple(flags[group])) for group in files]
    return sorted(units, key=lambda unit: -sum(file.stat().st_size for file in unit.files))


def run_tidy(unit: Unit, options: list[str]) -> subprocess.CompletedProcess[str]:
    # The analyzer looks into included sources only if the main file has this in its name.
    with tempfile.NamedTemporaryFile("w", prefix="UnifiedSource", suffix=".cpp") as source:
        source.writelines(f'#include "{file}"\n' for file in unit.files)
        source.flush()
        command = ["clang-tidy-19", "--quiet", f"--config-file={ROOT}/.clang-tidy", *options]
        command += [source.name, "--", "-ferror-limit=0", *unit.flags]
        return subprocess.run(command, capture_output=True, text=True, check=False)


def findings(unit: Unit, options: list[str]) -> str:
    result = run_tidy(unit, options)
    broken = {Path(name).resolve() for name in COMPILE_ERROR.findall(result.stdout)}
    if not broken or len(unit.files) == 1:
        return result.stdout + result.stderr if result.returncode else ""

    # Two files may each have a private name that is the same, and then can't be read together.
    apart = [file for file in unit.files[1:] if file in broken] or unit.files[1::2]
    rest = [file for file in unit.files if file not in apart]
    return "".join(findings(replace(unit, files=files), options) for files in (rest, apart))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path, help="folders or files (default: all)")
    parser.add_argument("--analyzer", action="store_true", help="run the slow path analysis only")
    arguments = parser.parse_args()
    units = units_under(arguments.paths or [ROOT / area for area in AREAS])
    if not units:
        parser.error("the build has no source there; run `make lint` once")
    options = ["--checks=-*,clang-analyzer-*"] if arguments.analyzer else []
    # Huge pages make clang-tidy a little quicker.
    os.environ.setdefault("GLIBC_TUNABLES", "glibc.malloc.hugetlb=1")

    failed = 0
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        for found in pool.map(lambda unit: findings(unit, options), units):
            print(found, end="", flush=True)
            failed += bool(found)
    files = sum(len(unit.files) for unit in units)
    print(f"clang-tidy read {files} files in {len(units)} groups; {failed} groups have findings")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
