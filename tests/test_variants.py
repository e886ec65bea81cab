"""The recipes give the same result however the examples are saved."""

import re
import unicodedata
from datetime import date
from pathlib import Path

import numpy as np
import pytest
from helpers import EXAMPLES, partition
from hypothesis import given, settings
from hypothesis import strategies as st

import dcli
from dcli import Table, registry
from dcli.sources import read_table
from dcli.tables import concatenate, header_key
from dcli_dedupe import dedupe
from dcli_group import group
from dcli_match import match
from dcli_stack import stack

FORMS = ["tsv", "csv.gz", "jsonl", "json", "parquet", "xlsx", "continental", "american"]


def accented(table):
    return Table(table.name, {h: [cell.replace("or", "ör") for cell in cells] for h, cells in table.columns.items()})


def respelt(cell, form):
    try:
        day = date.fromisoformat(cell) if re.fullmatch(r"\d{4}-\d\d-\d\d", cell) else None
    except ValueError:
        day = None
    if form == "american":
        return f"{day.month}/{day.day}/{day.year}" if day else cell
    if re.fullmatch(r"\d+\.\d+", cell):
        return cell.replace(".", ",")
    return f"{day:%d.%m.%Y}" if day else unicodedata.normalize("NFD", cell)


def save(table, form):
    """Write a table in a folder named after its form, and return its path."""
    Path(form).mkdir(exist_ok=True)
    if form not in ("continental", "american"):
        dcli.write_table(table, path := Path(form, f"{table.name}.{form}"))
        return path
    mark, encoding = (";", "utf-16") if form == "continental" else (",", "utf-8-sig")
    header = [f" {name.upper() if name.islower() else name} " for name in table.columns]
    rows = [[respelt(cell, form) for cell in row] for row in zip(*table.columns.values(), strict=True)]
    lines = ["".join(f'"{cell}"{mark}' for cell in row) for row in [header, *rows[:2], [""] * len(header), *rows[2:]]]
    (path := Path(form, f"{table.name}.csv")).write_text("\r\n".join(["Monthly export", "", *lines]), encoding)
    return path


def same_in_every_form(tables, result):
    clean = result([save(table, "csv") for table in tables])
    assert [form for form in FORMS if result([save(table, form) for table in tables]) != clean] == []
    return clean


def suppliers():
    paths = sorted((EXAMPLES / "suppliers").iterdir())
    return [accented(Table(path.stem, read_table(path).columns)) for path in paths]


def test_dedupe():
    def result(paths):
        table = dedupe(paths, quiet=True)
        return partition(table.columns[table.require("id")], table.columns["cluster"])

    table = accented(Table("customers", read_table(EXAMPLES / "customers.csv").columns))
    assert 1 < len(same_in_every_form([table], result)) < len(table)


@pytest.mark.parametrize("recipe", [match, group])
def test_match_and_group(recipe):
    def result(paths):
        found = recipe(paths, quiet=True)
        return partition(map(header_key, found.ids), found.clusters.tolist())

    tables = [*suppliers(), Table("customers", read_table(EXAMPLES / "customers.csv").take(range(40)).columns)]
    assert len(same_in_every_form(tables, result)) > 1


def test_stack():
    def result(paths):
        table = concatenate("", stack(paths, quiet=True))
        return table.columns["id"], sorted([bool(cell) for cell in cells] for cells in table.columns.values())

    assert len(same_in_every_form(suppliers(), result)[0]) == sum(map(len, suppliers()))


@pytest.mark.parametrize("name", registry.entries("clusterer"))
@settings(max_examples=3)
@given(st.lists(st.sampled_from(["", "Ann Lee", "ann lee", "Bob", "12"]) | st.text(max_size=5), min_size=3, max_size=9))
def test_every_clusterer_returns_one_label_an_item(name, cells):
    rows = dcli.load(Table("t", {"name": cells}))
    found = dcli.cluster(dcli.embed(rows, "ngram"), name, items=rows, quiet=True)
    assert found.ids == rows.ids and found.clusters.shape == (len(cells),)
    assert np.unique(found.clusters).tolist() == list(range(found.clusters.max() + 1))
