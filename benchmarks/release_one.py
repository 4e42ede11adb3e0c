"""Release one, for the benchmarks that compare with it. They need git history, and `PYTHONPATH=tests`."""

import atexit
import compileall
import shutil
import tempfile
from functools import cache
from pathlib import Path

from support.release_one import unpack_release_one


@cache
def release_one_environment() -> dict[str, str]:
    """In which `python -m felt_cli` runs release one."""
    folder = Path(tempfile.mkdtemp(prefix="felt-release-one-"))
    atexit.register(shutil.rmtree, folder)
    environment = unpack_release_one(folder)
    compileall.compile_dir(folder, quiet=1)
    return environment
