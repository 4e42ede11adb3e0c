import os
import re
import shutil
import subprocess
import sys
import sysconfig
import zipfile

from support.needs import ROOT
from support.rooms import running


def test_a_wheel_holds_all_that_a_room_needs_outside_the_checkout(tmp_path):
    """The dependencies are this environment's, so the test needs no network."""
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True
    )
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "installed")
        assert {"felt/py.typed", "felt_house/py.typed"} <= set(wheel.namelist())
        assert all(name.startswith("felt") for name in wheel.namelist())
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv"], check=True)
    # With no Redis on the PATH, as on a newcomer's machine.
    env = os.environ | {"PYTHONPATH": f"{tmp_path / 'installed'}:{sysconfig.get_path('purelib')}", "PATH": ""}
    felt, where = [tmp_path / "venv/bin/python", "-m", "felt_cli"], {"cwd": tmp_path, "env": env}
    with running(
        [*felt, "up", "--data", "room", "--bind", "127.0.0.1", "--port", 0, "--pace", 0.1],
        stdout=subprocess.PIPE,
        **where,
    ) as up:
        port = re.search(r"port (\d+)", up.stdout.readline())[1]
        play = ["play", "--demo", "--pace", "0", "--rounds", "1", "--host", "127.0.0.1", "--port", port]
        assert "felt replay" in subprocess.check_output([*felt, *play], text=True, **where)
    assert (tmp_path / "room/journal").exists()


def test_without_a_new_enough_python_the_scripts_say_what_to_install(tmp_path):
    shutil.copytree(ROOT / "scripts", tmp_path / "scripts")
    (tmp_path / "dirname").symlink_to(shutil.which("dirname"))
    done = subprocess.run(
        [tmp_path / "scripts/run"], env={"PATH": str(tmp_path)}, capture_output=True, text=True
    )
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "needs Python 3.11 or later" in done.stderr
