"""What users install: the C++ package, and the Python package from a wheel and from Git."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import seamline as package
from support.seamline import ROOT

BUILD = Path(package.__file__).parents[2]
USE_IT = """
import hashlib, sqlite3, ssl
import seamline
memories = seamline.MemoryStore("data").for_agent("ann")
memories.remember("住在利马")
assert memories.recall("利马")
print(open("/proc/self/maps").read())
"""


def run(*command, cwd):
    env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    result = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def test_an_example_compiles_against_the_installed_library(tmp_path):
    run("cmake", "--install", BUILD, "--component", "library", "--prefix", "first", cwd=tmp_path)
    prefix = (tmp_path / "first").rename(tmp_path / "moved")
    shutil.copytree(ROOT / "examples/cpp", tmp_path / "example")
    strict = "-DCMAKE_CXX_FLAGS=-Wall -Wextra -Wpedantic -Werror"
    run("cmake", "-GNinja", "example", f"-DCMAKE_PREFIX_PATH={prefix}", strict, cwd=tmp_path)
    run("cmake", "--build", ".", cwd=tmp_path)
    printed = run("./refund", "data", cwd=tmp_path)
    assert re.search(
        r"Held: .*GB33.*\nTampered with: message 3\nWaits: .+\nApproved: Lima", printed
    )

    [library] = prefix.rglob("libseamline.so")
    symbols = run("nm", "--dynamic", "--defined-only", "--demangle", library, cwd=tmp_path)
    assert [line for line in symbols.splitlines() if "seamline::v1::" not in line] == []


def install_and_use(requirement, folder):
    """Returns the files that the Python process had mapped."""
    scripts = folder / "venv/bin"
    run(sys.executable, "-m", "venv", "venv", cwd=folder)
    run(scripts / "pip", "install", requirement, cwd=folder)
    assert "GB33" in run(scripts / "seamline", "demo", cwd=folder)
    mapped = run(scripts / "python", "-c", USE_IT, cwd=folder)
    run(scripts / "seamline", "verify", "--data", "data", cwd=folder)
    for name in "py.typed", "_native.pyi", "langgraph.py", "anthropic.py":
        assert list(folder.glob(f"venv/lib/*/site-packages/seamline/{name}"))
    return mapped


@pytest.mark.slow
def test_the_wheel_carries_the_command_and_its_libraries(tmp_path):
    run(ROOT / "python/build-wheel", tmp_path, cwd=ROOT)
    [wheel] = tmp_path.glob("seamline-*manylinux*.whl")
    assert "seamline.libs/libre2" in install_and_use(wheel, tmp_path)
    [program] = tmp_path.glob("venv/lib/*/site-packages/seamline.scripts/seamline")
    linked = run("ldd", program, cwd=tmp_path).splitlines()
    from_system = {line.split()[0].split(".")[0] for line in linked if "=> /lib" in line}
    assert from_system <= {"libc", "libm", "libgcc_s", "libstdc++", "libresolv", "libz"}


@pytest.mark.slow
def test_it_installs_from_git(tmp_path):
    assert "site-packages/seamline/_native" in install_and_use(f"git+{ROOT.as_uri()}", tmp_path)
