"""Runs the JavaScript clients that tests/e2e/node/install sets up."""

import os
import subprocess

from .seamline import ROOT

FOLDER = ROOT / "tests/e2e/node"


def node(*arguments, check=True):
    path = f"{ROOT / 'build/node/bin'}{os.pathsep}{os.environ['PATH']}"
    result = subprocess.run(
        ["node", *map(str, arguments)],
        cwd=FOLDER,
        env=os.environ | {"PATH": path},
        capture_output=True,
        encoding="utf-8",
        timeout=120,
        check=False,
    )
    assert result.returncode == 0 or not check, result.stdout + result.stderr
    return result.stdout
