"""Games from outside, installed for the processes that a test starts."""

import importlib.util
import os
import shutil
import tomllib

from support.needs import ROOT

HIGH_CARD = ROOT / "examples/high_card"


def install(folder, monkeypatch, **entry_points):
    """What pip leaves behind: high card, and these further games, whose modules must be in the folder."""
    project = tomllib.loads((HIGH_CARD / "pyproject.toml").read_text())["project"]
    games = project["entry-points"]["felt.games"] | entry_points
    (info := folder / "outside-1.0.dist-info").mkdir(parents=True, exist_ok=True)
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: outside\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text(
        "[felt.games]\n" + "".join(f"{k} = {v}\n" for k, v in games.items())
    )
    shutil.copy(HIGH_CARD / "high_card.py", folder)
    monkeypatch.setenv("PYTHONPATH", str(folder), prepend=os.pathsep)
    return {"PYTHONPATH": os.environ["PYTHONPATH"]}


def high_card(*changes):
    """The example's game, with each old text in its source replaced by the new."""
    source = (HIGH_CARD / "high_card.py").read_text()
    for old, new in changes:
        assert old in source
        source = source.replace(old, new)
    module = importlib.util.module_from_spec(importlib.util.spec_from_loader("high_card", None))
    exec(source, module.__dict__)
    return module.GAME
