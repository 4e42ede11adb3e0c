"""Release one's source, taken from git history."""

import compileall
import os
import shutil
import subprocess
import sys
from pathlib import Path

RELEASE_ONE = "82c9cc988845a24445f856edc7fdf5c060448d55"
_SOURCES = ("shared", "apps", "services/bank", "services/dealer", "services/udp_edge")
_PRINT_FILES = """
import importlib.util, sys
for package in sys.argv[1:]:
    print(importlib.util.find_spec(package).origin)
"""


def unpack_release_one(folder):
    """Returns an environment in which Python imports every one of Felt's packages from there."""
    archive = folder / "source.zip"
    command = ["git", "archive", "-o", archive, RELEASE_ONE, *_SOURCES]
    subprocess.run(command, cwd=Path(__file__).parents[2], check=True)
    shutil.unpack_archive(archive, folder)
    compileall.compile_dir(folder, quiet=1)  # or, where bytecode is not cached, each process would
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(str(folder / name) for name in _SOURCES)}

    files = [path for name in _SOURCES for path in folder.glob(f"{name}/*/__init__.py")]
    command = [sys.executable, "-c", _PRINT_FILES, *(path.parent.name for path in files)]
    imported = subprocess.check_output(command, env=environment, text=True).splitlines()
    assert files and imported == list(map(str, files))
    return environment
