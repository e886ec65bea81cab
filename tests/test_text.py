"""An item's text, and folding."""

import unicodedata

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dcli import Column, Columns, Rows, TableItem, Tables
from dcli_text import fold, header_text, sample_values, texts, tidy, views
from dcli_text.grams import grams
from dcli_text.records import records


@pytest.mark.parametrize(
    ("text", "folded"),
    [
        ("  Müller & SØN, Straße_12 ", "muller son strasse 12"),
        ("ООО «Ромашка»", "ооо ромашка"),
        ("مُحَمَّد ١٢", "محمد 12"),
        ("北京（大学）", "北京 大学"),
        ("हिन्दी", "हिन्दी"),
        ("ｶﾞｽ 한국", "ガス 한국"),
        ("co\u00adop", "coop"),
    ],
)
def test_folding_keeps_every_script(text, folded):
    assert fold(text) == folded


@given(st.text())
def test_composed_and_decomposed_text_are_alike(text):
    composed, decomposed = unicodedata.normalize("NFC", text), unicodedata.normalize("NFD", text)
    assert fold(composed) == fold(decomposed)
    assert tidy(composed) == tidy(decomposed)


def test_headers_become_words():
    assert {header_text(name) for name in ("unitPrice", "UNIT_PRICE", " Unit  price")} == {"unit price"}
    assert header_text("pH") == "ph"


@given(st.lists(st.text(max_size=3), max_size=40), st.randoms())
def test_a_sample_ignores_row_order(values, random):
    assert sample_values(values) == sample_values(random.sample(values, len(values)))


COLUMNS = [
    Column("t.rank", "t", "Rank", ["1", "2", "2"]),
    Column("t.city", "t", "cityName", ["Bergen", "Porto", "Porto"]),
]


@pytest.mark.parametrize(
    ("evidence", "row", "column", "table"),
    [
        ("both", "Ann Lee, 7", "city name: Porto, Bergen", "rank, city name: city name, Porto, Bergen"),
        ("values", "Ann Lee, 7", "Porto, Bergen", "Porto, Bergen"),
        ("schema", "full name, age", "city name", "rank, city name"),
    ],
)
def test_the_exact_text_of_each_unit(evidence, row, column, table):
    fields = {"full_name": ["Ann  Lee"], "phone": ["n/a"], "note": [""], "age": ["7"]}
    assert texts(Rows(["0"], fields, evidence=evidence)) == [row]
    assert texts(Columns(COLUMNS[1:], evidence=evidence)) == [column]
    assert texts(Tables([TableItem("t", COLUMNS)], evidence=evidence)) == [table]


def test_a_column_shows_its_description_and_unit():
    column = Column("c", None, "Disp.", ["", "1.6"], "Engine size", "l")
    assert views(Columns([column])) == [["disp., Engine size, l"], ["1.6"]]


def test_a_table_is_its_distinct_rows_and_its_subject():
    (found,) = records(Tables([TableItem("t", COLUMNS)]), 12)
    assert sorted(found) == [
        (("city name", "Porto"), ("city name", "Bergen")),
        (("rank", "1"), ("city name", "Bergen")),
        (("rank", "2"), ("city name", "Porto")),
    ]


@given(st.lists(st.text("abé北 ", max_size=6), max_size=6), st.integers(1, 4))
def test_gram_hashes_match_the_grams_one_to_one(strings, size):
    padded = [f" {text} ".ljust(size) if text else "" for text in strings]
    expected = [(i, text[at : at + size]) for i, text in enumerate(padded) for at in range(len(text) - size + 1)]
    owners, hashes = grams(strings, size)
    assert owners.tolist() == [i for i, _ in expected]
    pairs = set(zip(hashes.tolist(), (gram for _, gram in expected), strict=True))
    assert len(pairs) == len(np.unique(hashes)) == len({gram for _, gram in expected})
