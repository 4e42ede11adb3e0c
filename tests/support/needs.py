"""What a test needs of the machine. Where that is missing the test skips, but in CI it fails."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


def need(present, what):
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")


def program(name):
    need(shutil.which(name), f"{name} on the PATH")
    return shutil.which(name)


def shared(relative):
    path = ROOT.parent / "shared" / relative
    need(path.exists(), f"../shared/{relative}")
    return path


def commit(revision):
    found = subprocess.run([program("git"), "cat-file", "-e", revision], cwd=ROOT, capture_output=True)
    need(found.returncode == 0, f"commit {revision[:7]} in git's history (git fetch --unshallow)")
    return revision
