"""import-linter finds cycles between sibling modules, but not those through a package's `__init__`."""

import ast
from graphlib import CycleError, TopologicalSorter

import pytest

from support.needs import ROOT


def imports_of(sources):
    """Each module's imports, those inside functions too."""
    graph = {name: set() for name in sources}
    for name, source in sources.items():
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.Import):
                graph[name] |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                named = (f"{node.module}.{alias.name}" for alias in node.names)
                graph[name] |= {each if each in sources else node.module for each in named}
    return graph


def test_no_modules_import_each_other():
    sources = {
        ".".join(path.relative_to(folder).with_suffix("").parts).removesuffix(".__init__"): path.read_bytes()
        for folder in (ROOT / "shared", ROOT / "apps", *(ROOT / "services").iterdir())
        for path in folder.rglob("*.py")
    }
    assert {"felt.cards", "felt_dealer.dealer", "felt_cli.main"} <= sources.keys()
    TopologicalSorter(imports_of(sources)).prepare()


def test_an_import_inside_a_function_can_make_a_cycle():
    sources = {"a": "def late():\n    from a import b", "a.b": "from a import late"}
    with pytest.raises(CycleError):
        TopologicalSorter(imports_of(sources)).prepare()
