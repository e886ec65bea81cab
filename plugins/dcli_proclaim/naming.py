"""Labels the clusters, then unites those whose labels mean the same."""

from __future__ import annotations

import csv
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from dcli import Columns, InputError, Ints, Items, Naming, TableItem, Tables, UsageError
from dcli_proclaim import phrases
from dcli_proclaim.tables import name_tables
from dcli_words import split_words, stem

if TYPE_CHECKING:
    from dcli_proclaim import Proclaim


def name_clusters(options: Proclaim, items: Items, clusters: Ints) -> Naming:
    sizes = np.bincount(clusters)
    if isinstance(items, Columns):
        labels = _name_columns(options, items, clusters, len(sizes))
    elif isinstance(items, Tables):
        groups: list[list[TableItem]] = [[] for _ in sizes]
        for table, cluster in zip(items.tables, clusters.tolist(), strict=True):
            groups[cluster].append(table)
        labels = name_tables(groups)
    else:
        raise UsageError("the labeller 'proclaim' does not take rows", hint="it names columns and tables")
    labels = [label if size >= options.min_members else "" for label, size in zip(labels, sizes, strict=True)]
    return _merged(options, clusters, labels)


def _name_columns(options: Proclaim, items: Columns, clusters: Ints, count: int) -> list[str]:
    groups = [Counter[phrases.Member]() for _ in range(count)]
    for column, cluster in zip(items.columns, clusters.tolist(), strict=True):
        groups[cluster][phrases.Member(column.name, column.description or "")] += 1
    if options.corpus or options.longest:
        labels = phrases.longest(groups, _lines(options.corpus) if options.corpus else None)
    else:
        labels = phrases.typical(groups)
    return [
        label or phrases.commonest({member.name: n for member, n in group.items()})[0].strip() or "unnamed"
        for label, group in zip(labels, groups, strict=True)
    ]


def _lines(path: Path) -> Iterator[str]:
    try:
        with open(path, encoding="utf-8-sig") as text:
            yield from text
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text", hint="save it as UTF-8") from None
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}", hint="check the path") from None


def _key(label: str) -> phrases.Phrase:
    return tuple(map(stem, split_words(label)))


def _read_synonyms(path: Path) -> dict[phrases.Phrase, str]:
    """Map each listed label to the first of its line. Lines that share a label are one line."""
    heads: dict[phrases.Phrase, str] = {}
    for line in csv.reader(_lines(path), skipinitialspace=True):
        if labels := [label.strip() for label in line if _key(label)]:
            met = [heads[_key(label)] for label in labels if _key(label) in heads]
            head = (met or labels)[0]
            if len(set(met)) > 1:
                heads = {key: head if old in met else old for key, old in heads.items()}
            heads |= dict.fromkeys(map(_key, labels), head)
    return heads


def _merged(options: Proclaim, clusters: Ints, labels: Sequence[str]) -> Naming:
    heads = _read_synonyms(options.synonyms) if options.synonyms else {}
    numbers: dict[object, int] = {}
    names: dict[int, str] = {}
    targets = []
    for cluster, label in enumerate(labels):
        head = heads.get(_key(label))
        unites = head or (options.merge and not phrases.is_placeholder(label))
        number = numbers.setdefault(_key(head or label) if unites else cluster, len(numbers))
        names[number] = head or min(label, names.get(number, label))
        targets.append(number)
    return Naming(np.array(targets, np.int64)[clusters], list(names.values()))
