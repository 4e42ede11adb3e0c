import os
import shutil
import subprocess
import sys

import pytest

from support.needs import ROOT, commit

RELEASE_ONE = "82c9cc988845a24445f856edc7fdf5c060448d55"
_SOURCES = ("shared", "apps", "services/bank", "services/dealer", "services/udp_edge")
_PRINT_FILES = """
import importlib.util, sys
for package in sys.argv[1:]:
    print(importlib.util.find_spec(package).origin)
"""


@pytest.fixture(scope="session")
def release_one(tmp_path_factory, _own_home):
    """An environment in which Python imports every one of Felt's packages from release one."""
    folder = tmp_path_factory.mktemp("release-one")
    archive = folder / "source.zip"
    subprocess.run(["git", "archive", "-o", archive, commit(RELEASE_ONE), *_SOURCES], cwd=ROOT, check=True)
    shutil.unpack_archive(archive, folder)
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(str(folder / name) for name in _SOURCES)}

    files = [path for name in _SOURCES for path in folder.glob(f"{name}/*/__init__.py")]
    command = [sys.executable, "-c", _PRINT_FILES, *(path.parent.name for path in files)]
    imported = subprocess.check_output(command, env=environment, text=True).splitlines()
    assert files and imported == list(map(str, files))
    return environment
