"""Cluster the rows, columns and tables of tabular data, without labels.

items = dcli.load("rows.csv", id="id")
assignments = dcli.cluster(dcli.embed(items, "sbert"), "edesc")
scores = dcli.evaluate(assignments, "truth.csv")
"""

import re
from importlib import import_module
from pathlib import Path
from typing import Any

_STUB = Path(__file__).with_suffix(".pyi").read_text()
_HOMES = {name: module for module, name in re.findall(r"^from (\S+) import (\w+)", _STUB, re.MULTILINE)}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'dcli' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name], __name__), name)


def __dir__() -> list[str]:
    return __all__
