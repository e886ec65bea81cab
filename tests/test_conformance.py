"""Every built-in plugin passes `dcli.testing`, and the suite catches the faults that it is meant to."""

import random
import sqlite3
from contextlib import closing
from dataclasses import dataclass

import numpy as np
import pytest

import dcli
from dcli import Clustering, Naming, Table, registry
from dcli.options import settings
from dcli.testing import ConformanceError, check

TABLE = Table("people", {"id": ["007", "7"], "name": ["Ada", "Zoë"]})
SHORT_TRAINING = {"epochs": 2, "pretrain_epochs": 2, "steps": 4}


def sample_for(loader):
    path = f"people{registry.find('loader', loader).extensions[0]}"
    if loader == "sqlite":
        with closing(sqlite3.connect(path)) as database:
            database.executescript("create table people (id, name); insert into people values ('007', 'Ada');")
    else:
        dcli.write_table(TABLE, path)
    return path


@pytest.mark.parametrize(("kind", "name"), [(kind, name) for kind in registry.KINDS for name in registry.entries(kind)])
def test_built_in_conforms(kind, name):
    found = registry.find(kind, name)
    if kind == "command":
        check(kind, found)
        return
    options = {one.name: SHORT_TRAINING[one.name] for one in settings(found) if one.name in SHORT_TRAINING}
    # As objects, which spares a process each: test_architecture checks the imports of all at once.
    check(kind, found(**options), sample=sample_for(name) if kind == "loader" else None)


def plugin(method, body, **attributes):
    return dataclass(frozen=True)(type("Faulty", (), {"__doc__": "Has a fault.", method: body, **attributes}))()


def clusterer(labels, **attributes):
    return "clusterer", plugin("cluster", lambda self, data, context: labels(data), **attributes)


def embedder(transform):
    return "embedder", plugin("fit", lambda self, items, context: self, transform=lambda self, items: transform(items))


def zeros(data):
    return np.zeros(len(data), int)


def lengths(items):
    return np.array([[len(text), 1.0] for text in items.contents()])


FAULTS = {
    "one integer an item": clusterer(lambda data: Clustering([0])),
    "one seed differ": clusterer(lambda data: Clustering([random.randrange(4) for _ in data.ids])),
    "changes the partition": clusterer(lambda data: Clustering([int(id_[1:]) // 5 for id_ in data.ids])),
    r"IndexError.*\(on 2 items\)": clusterer(lambda data: data.ids[2] and Clustering(zeros(data))),
    "outside 0 to 1": clusterer(lambda data: Clustering(zeros(data), zeros(data) + 2)),
    "prints to stdout": clusterer(lambda data: print("fitting") or Clustering(zeros(data))),
    "more than 4": clusterer(lambda data: Clustering(np.arange(len(data))), needs=("vectors", "k")),
    "no docstring": clusterer(lambda data: Clustering(zeros(data)), __doc__=None),
    "depend on their chunk": embedder(lambda items: lengths(items) - lengths(items).mean(0)),
    "the same vector": embedder(lambda items: np.ones((len(items), 2))),
    "not a finite": ("evaluator", plugin("evaluate", lambda self, trial, context: {"x": float("nan")})),
    "split a cluster": (
        "labeller",
        plugin("label", lambda self, items, clusters, context: Naming(np.arange(len(items)), items.ids)),
    ),
    "only the first part": (
        "writer",
        plugin("write", lambda self, parts, stream: stream.write(repr(next(parts)).encode()), extensions=(".x",)),
    ),
    r"UnicodeDecodeError.*\(on noise\)": (
        "loader",
        plugin("load", lambda self, source, reading: [Table("t", {"a": source.open().read().decode().split()})]),
    ),
}


@pytest.mark.parametrize("message", FAULTS)
def test_a_fault_is_caught(message):
    with pytest.raises(ConformanceError, match=message):
        check(*FAULTS[message], sample=sample_for("csv"))
