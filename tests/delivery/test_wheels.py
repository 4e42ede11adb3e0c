"""Installing with no compiler, and what is said where a wheel is missing."""

import os
import runpy
import shutil
import subprocess
import sys
import tarfile

import pytest
from packaging.requirements import Requirement

from support.needs import ROOT, need, program
from support.ports import reserved_port

# A source release that needs nothing else to build, and whose build works only where BUILDS is set.
PYPROJECT = '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n'
BACKEND = """
import os, zipfile

def build_wheel(folder, config_settings=None, metadata_directory=None):
    assert os.environ["BUILDS"]
    info = "stubborn-1.0.dist-info"
    with zipfile.ZipFile(f"{folder}/stubborn-1.0-py3-none-any.whl", "w") as wheel:
        wheel.writestr("stubborn.py", "")
        wheel.writestr(f"{info}/METADATA", "Metadata-Version: 2.1\\nName: stubborn\\nVersion: 1.0")
        wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\\nRoot-Is-Purelib: true")
        wheel.writestr(f"{info}/RECORD", "")
    return "stubborn-1.0-py3-none-any.whl"
"""


def check_wheels(clone):
    program("uv")
    done = subprocess.run([sys.executable, clone / "scripts/wheels"], capture_output=True, text=True)
    need(done.returncode != 3, f"the package index: {done.stderr}")
    return done


@pytest.mark.long
def test_every_pin_has_a_wheel_wherever_the_readme_says_so():
    done = check_wheels(ROOT)
    assert done.returncode == 0, done.stderr


def test_the_check_names_each_system_that_lacks_a_wheel(tmp_path):
    shutil.copytree(ROOT / "scripts", tmp_path / "scripts")
    (pins := tmp_path / "requirements").mkdir()
    for group, pin in {
        "run": "phevaluator==0.6.0",
        "zmq": "cryptography==51.0.1",
        "test": "lupa==2.8",
    }.items():
        (pins / f"{group}.txt").write_text(pin)
    done = check_wheels(tmp_path)
    assert done.returncode == 1
    assert "phevaluator 0.6.0 has no wheel for Python 3.13 on Windows ARM64" in done.stderr
    assert "phevaluator 0.6.0 has no wheel for Python 3.15 on Linux x86_64" in done.stderr
    assert "cryptography 51.0.1 has no wheel for Python 3.13 on Darwin x86_64" in done.stderr
    assert "Python 3.13 on Linux x86_64" not in done.stderr


@pytest.mark.long
def test_the_versions_held_back_for_other_machines_rank_hands_and_encrypt(tmp_path):
    machines = [
        {"sys_platform": "darwin", "platform_machine": "x86_64"},
        {"sys_platform": "linux", "platform_machine": "aarch64"},
    ]
    usual = {"sys_platform": "linux", "platform_machine": "x86_64"}
    held_back = [
        f"{pin.name}{pin.specifier}"
        for pin in map(Requirement, (ROOT / "requirements/run.txt").read_text().splitlines())
        if pin.marker and any(map(pin.marker.evaluate, machines)) and not pin.marker.evaluate(usual)
    ]
    assert held_back
    install = [program("uv"), "pip", "install", "--python", sys.executable, "--no-deps", "--target", tmp_path]
    need(subprocess.run([*install, *held_back]).returncode == 0, "the package index")
    tests = [
        "tests/games/poker/test_holdem.py",
        "tests/client/test_encryption.py::test_openssl_s_client_joins_and_plays_a_round",
    ]
    env = os.environ | {"PYTHONPATH": str(tmp_path)}
    command = [sys.executable, "-m", "pytest", "-q", "--basetemp", tmp_path / "inner", *tests]
    subprocess.run(command, cwd=ROOT, env=env, check=True)


def test_the_readme_promises_what_is_checked():
    checked, readme = runpy.run_path(ROOT / "scripts/wheels"), (ROOT / "README.md").read_text()
    newest = runpy.run_path(ROOT / "scripts/environment.py")["NEWEST_WITH_WHEELS"]
    assert checked["PYTHONS"][-1] == ".".join(map(str, newest))
    assert f"Python {checked['PYTHONS'][0]} to {checked['PYTHONS'][-1]}, and nothing else" in readme
    assert "glibc 2.{GLIBC_MINOR} or later, macOS {MACOS} or later".format(**checked) in readme
    assert "On Python {NEXT_PYTHON}, `{COMPILED_THERE}`".format(**checked) in readme


def programs_in(folder, *names):
    """A PATH on which there is nothing else."""
    folder.mkdir(exist_ok=True)
    for name in names:
        (folder / name).symlink_to(shutil.which(name))
    return folder


def pretend_python(path, version):
    """Python under another version number. Given a file to run, it prints its own name instead."""
    path.write_text(
        f"#!{sys.executable}\nimport sys\nsys.version_info = {version}\n"
        f"exec(sys.argv[2]) if sys.argv[1] == '-c' else print({path.name!r})\n"
    )
    path.chmod(0o755)


def test_a_python_with_wheels_is_preferred_to_a_newer_one_unless_that_is_named(tmp_path):
    shutil.copytree(ROOT / "scripts", tmp_path / "scripts")
    path = programs_in(tmp_path / "bin", "dirname")

    def chosen(**env):
        command = [tmp_path / "scripts/environment", "run"]
        return subprocess.check_output(command, env={"PATH": str(path), **env}, text=True).strip()

    pretend_python(path / "python3", (3, 15, 0))
    assert chosen() == "python3"
    pretend_python(path / "python3.13", (3, 13, 2))
    assert chosen() == "python3.13"
    assert chosen(PYTHON="python3") == "python3"


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    """One whose only pin has a source release and no wheel."""
    clone = tmp_path_factory.mktemp("clone")
    shutil.copytree(ROOT / "scripts", clone / "scripts")
    for name, text in {
        "pyproject.toml": "",
        "requirements/run.txt": "stubborn==1.0",
        "requirements/zmq.txt": "stubborn==1.0",
        "requirements/test.txt": "stubborn==2.0",
        "stubborn-1.0/pyproject.toml": PYPROJECT,
        "stubborn-1.0/backend.py": BACKEND,
    }.items():
        (clone / name).parent.mkdir(exist_ok=True)
        (clone / name).write_text(text)
    (clone / "index/stubborn").mkdir(parents=True)
    with tarfile.open(clone / "index/stubborn/stubborn-1.0.tar.gz", "w:gz") as release:
        release.add(clone / "stubborn-1.0", "stubborn-1.0")
    (clone / "index/stubborn/index.html").write_text('<a href="stubborn-1.0.tar.gz">stubborn-1.0.tar.gz</a>')
    return clone


def last_words(clone, command, path, status=1, **env):
    pip = {
        "PIP_CONFIG_FILE": os.devnull,
        "PIP_INDEX_URL": (clone / "index").as_uri(),
        "PIP_NO_CACHE_DIR": "1",
    }
    env = {"PATH": str(path), "PYTHON": sys.executable, "PIP_RETRIES": "0", **pip, **env}
    done = subprocess.run(command.split(), cwd=clone, env=env, capture_output=True, text=True)
    assert done.returncode == status, done.stderr
    return done.stderr.splitlines()[-1]


def test_a_missing_wheel_is_named_with_the_way_on_and_the_network_is_not_blamed(clone, tmp_path):
    said = last_words(clone, "scripts/run", programs_in(tmp_path, "dirname"))
    assert said.startswith("stubborn 1.0 has no wheel for Python 3.")
    assert said.endswith("or install a C compiler.")


def test_the_network_is_blamed_only_when_the_index_does_not_answer(clone, tmp_path):
    path, nowhere = programs_in(tmp_path, "dirname"), f"http://127.0.0.1:{reserved_port()}"
    assert "check the network" in last_words(clone, "scripts/run", path, PIP_INDEX_URL=nowhere)
    assert "index answers, but has no stubborn 2.0" in last_words(clone, "scripts/environment test", path)


@pytest.mark.long
def test_with_a_compiler_the_source_is_built_and_a_failure_of_that_is_told_as_one(clone, tmp_path):
    program("cc")
    path = programs_in(tmp_path, "dirname", "cc")
    assert "compiling failed" in last_words(clone, "scripts/environment zmq", path)
    assert "can take minutes" in last_words(clone, "scripts/environment zmq", path, status=0, BUILDS="yes")
    subprocess.run([clone / ".venv/bin/python", "-c", "import stubborn"], check=True)
