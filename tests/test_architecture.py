"""The core stays small and quick to start, and the packaging says what the code does."""

import ast
import importlib.metadata
import re
import sys
import tomllib
import zipfile
from functools import cache
from pathlib import Path

import pytest
from helpers import ROOT, sh

from dcli import registry

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
HEAVY = {"numpy", "rich", "scipy", "torch", "sklearn", "pyarrow", "pandas", "numba"}
CALLERS_OWN = {"pandas", "polars"}  # Imported only once the caller has passed such a frame.
DEVELOPMENT = ("test", "lint")
USED_UNSEEN = {"onnx", "backports-zstd"}  # By torch.onnx.export, and through import_module.


@cache
def imports(folder):
    """Return the top-level packages that a folder imports anywhere, each with a file that does."""
    found = {}
    for path in (ROOT / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                found |= {alias.name.split(".")[0]: path for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                found[node.module.split(".")[0]] = path
    return found


def canonical(requirement):
    return re.sub(r"[._]", "-", re.match(r"[\w.-]+", requirement)[0].lower())


def test_the_core_imports_no_plugin_and_no_algorithm_library():
    banned = {"plugins", "torch", "sklearn", "scipy", "numba"}
    assert {name: path for name, path in imports("dcli").items() if name in banned or name.startswith("dcli_")} == {}


def imported_by(line):
    return set(re.findall(r"^import '([\w.]+)'", sh(line, PYTHONVERBOSE="1").err, re.MULTILINE))


@pytest.mark.parametrize("line", ["dcli --help", "dcli plugins", "dcli dedupe --help", "dcli embed --help"])
def test_help_imports_nothing_heavy(line):
    modules = imported_by(line)
    assert "dcli.registry" in modules
    assert modules & HEAVY == set()


def test_a_command_imports_only_the_plugins_that_it_uses():
    modules = imported_by("dcli load $EXAMPLES/customers.csv")
    others = {entry.module for kind in registry.KINDS[2:] for (entry,) in registry.entries(kind).values()}
    assert "dcli_csv" in modules
    assert modules & (others | {"torch", "sklearn"}) == set()


def test_the_installed_entry_points_are_those_of_pyproject():
    installed = importlib.metadata.distribution(PROJECT["name"]).entry_points
    declared = {(group, *pair) for group, table in PROJECT["entry-points"].items() for pair in table.items()}
    assert {(one.group, one.name, one.value) for one in installed if one.group.startswith("dcli.")} == declared


def test_each_import_is_declared_and_each_dependency_is_used():
    names = {name for name in imports("dcli") | imports("plugins") if not name.startswith("dcli")}
    names -= sys.stdlib_module_names | CALLERS_OWN
    spelt_otherwise = {"sklearn": "scikit-learn", "dask": "distributed"}
    used = {spelt_otherwise.get(name, canonical(name)) for name in names} | USED_UNSEEN
    extras = [
        one for name, extra in PROJECT["optional-dependencies"].items() if name not in DEVELOPMENT for one in extra
    ]
    assert used == set(map(canonical, PROJECT["dependencies"] + extras))


def test_the_wheel_ships_every_file_that_is_read_at_run_time():
    sh(f"cd '{ROOT}' && '{sys.executable}' -m hatchling build -t wheel -d \"$OLDPWD\"")
    with zipfile.ZipFile(next(Path().glob("*.whl"))) as wheel:
        shipped = set(wheel.namelist())
    sources = [(ROOT, ROOT / "dcli"), (ROOT / "plugins", ROOT / "plugins")]
    files = {str(path.relative_to(base)) for base, folder in sources for path in folder.rglob("*.*") if path.is_file()}
    assert {name for name in files if "__pycache__" not in name} - shipped == set()
    shared = {name.partition("/share/")[2] for name in shipped}
    assert {f"man/man1/{page.name}" for page in (ROOT / "man").iterdir()} <= shared
    assert {
        "bash-completion/completions/dcli",
        "zsh/site-functions/_dcli",
        "fish/vendor_completions.d/dcli.fish",
    } <= shared
