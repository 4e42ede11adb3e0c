"""Make .venv from the pinned versions, and again whenever they change. Run it through scripts/environment."""

import fcntl
import hashlib
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
UNUSED = r"site-packages/(mypyc?|fontTools|.*/(tests?|f2py))/"  # source that is seldom or never imported
NEWEST_WITH_WHEELS = (3, 14)

PIP = (VENV / "bin/python", "-m", "pip", "--disable-pip-version-check")
PIP_INSTALL = (*PIP, "install", "--quiet", "--no-deps", "--no-compile")
PIP_FAILED = "pip could not install what Felt needs, for the reason above."


def run(*command: str | Path, or_else: str) -> None:
    if subprocess.run(command, stdin=subprocess.DEVNULL, stdout=sys.stderr, check=False).returncode:
        sys.exit(or_else)


def install_pins(pins: Path) -> None:
    command = [*PIP_INSTALL, "--only-binary", ":all:", "--requirement", pins]
    complaints = ""
    with subprocess.Popen(
        command, stdin=subprocess.DEVNULL, stdout=sys.stderr, stderr=subprocess.PIPE, text=True
    ) as pip:
        for line in pip.stderr:
            sys.stderr.write(line)
            complaints += line
    if pip.returncode == 0:
        return
    if not (missing := re.search(r"No matching distribution found for ([\w.-]+)==([\w.]+)", complaints)):
        sys.exit(PIP_FAILED)
    compile_pins(pins, *missing.groups())


def compile_pins(pins: Path, name: str, version: str) -> None:
    # pip has the same words for a missing wheel and a missing network. This call counts source releases too.
    listing = subprocess.run(
        [*PIP, "index", "versions", "--retries", "0", name], capture_output=True, text=True, check=False
    )
    if listing.returncode:
        sys.exit(f"pip finds no release of {name} at all; check the network, and try again.")
    here = f"Python {platform.python_version()} on {sysconfig.get_platform()}"
    if version not in re.split(r"[\s,]+", listing.stdout):
        sys.exit(f"pip's index answers, but has no {name} {version} for {here}; a mirror may be out of date.")
    if sys.version_info[:2] > NEWEST_WITH_WHEELS:
        newest = ".".join(map(str, NEWEST_WITH_WHEELS))
        way_on = f"install Python {newest}, delete .venv, and run this again"
    else:
        way_on = "use one of the systems that the README lists"
    lack = f"{name} {version} has no wheel for {here}"
    if not shutil.which("cc"):
        sys.exit(f"{lack}. Either {way_on}; or install a C compiler.")
    print(f"{lack}. Compiling it can take minutes; to do without, {way_on}.", file=sys.stderr)
    failed = f"{lack}, and compiling failed for the reason above. Either mend that, or {way_on}."
    run(*PIP_INSTALL, "--requirement", pins, or_else=failed)


def install(group: str) -> None:
    pins, stamp = ROOT / "requirements" / f"{group}.txt", VENV / f"{group}.installed"
    # The path counts too, since an environment does not survive a move.
    facts = bytes(ROOT) + pins.read_bytes() + (ROOT / "pyproject.toml").read_bytes()
    wanted = hashlib.sha256(facts).hexdigest()
    if (VENV / "bin/python").exists() and stamp.exists() and stamp.read_text() == wanted:
        return
    print(f"Installing {pins.relative_to(ROOT)} into .venv; this happens once.", file=sys.stderr)
    if not ((VENV / "bin/python").exists() and (VENV / "bin/pip").exists()):
        hint = "Python could not make an environment; on Debian or Ubuntu, 'apt install python3-venv'."
        run(sys.executable, "-m", "venv", "--clear", VENV, or_else=hint)
    install_pins(pins)
    if group == "run":
        run(*PIP_INSTALL, "--no-build-isolation", "--editable", ROOT, or_else=PIP_FAILED)
    # pip would compile on one core.
    compiler = VENV / "bin/python", "-m", "compileall", "-qq", "-j", "0", "-x", UNUSED, VENV / "lib"
    subprocess.run(compiler, stdin=subprocess.DEVNULL, capture_output=True, check=False)
    stamp.write_text(wanted)


if __name__ == "__main__":
    with Path(__file__).open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # a second terminal waits for the first one's install
        for name in sys.argv[1:]:
            install(name)
