"""Make .venv from the pinned versions, and again whenever they change. Run it through scripts/environment."""

import fcntl
import hashlib
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
UNUSED = r"site-packages/(mypyc?|fontTools|.*/(tests?|f2py))/"  # source that is seldom or never imported


def run(*command: str | Path, or_else: str) -> None:
    if subprocess.run(command, stdin=subprocess.DEVNULL, stdout=sys.stderr, check=False).returncode:
        sys.exit(or_else)


def pip_install(*arguments: str | Path) -> None:
    pip = (VENV / "bin/python", "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--no-deps")
    run(
        *pip,
        "--no-compile",
        *arguments,
        or_else="pip could not install what Felt needs; check the network, and try again.",
    )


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
    pip_install("--requirement", pins)
    if group == "run":
        pip_install("--no-build-isolation", "--editable", ROOT)
    # pip would compile on one core.
    compiler = VENV / "bin/python", "-m", "compileall", "-qq", "-j", "0", "-x", UNUSED, VENV / "lib"
    subprocess.run(compiler, stdin=subprocess.DEVNULL, capture_output=True, check=False)
    stamp.write_text(wanted)


if __name__ == "__main__":
    with Path(__file__).open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # a second terminal waits for the first one's install
        for name in sys.argv[1:]:
            install(name)
