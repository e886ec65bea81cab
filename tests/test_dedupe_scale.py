"""What `dedupe` does only for large inputs, and the array routines that make it fast, against plain Python."""

import csv
import io
import random
import re
import runpy
from collections import defaultdict
from datetime import date, timedelta

import numpy as np
import pytest
from helpers import ROOT, partition
from hypothesis import given
from hypothesis import strategies as st

import dcli
from dcli.arrays import refine, renumber
from dcli.packed import Packed
from dcli_csv.writer import write
from dcli_dedupe import assign
from dcli_resolve import engine, training
from dcli_resolve.fields import read_field
from dcli_resolve.folding import folded
from dcli_resolve.index import invert, unpack
from dcli_resolve.lines import Lines, numbered
from dcli_resolve.phones import shortened
from dcli_text.folding import fold
from dcli_values import is_blank

generate = runpy.run_path(ROOT / "benchmarks" / "generate.py")["generate"]


def test_screening_spares_most_comparisons_and_keeps_the_result(monkeypatch):
    generate("rows.csv", "truth.csv", 40_000, seed=11)
    compared, compare = [], engine.compare
    monkeypatch.setattr(engine, "compare", lambda records, a, b: compared.append(len(a)) or compare(records, a, b))
    screened, few = dcli.evaluate(assign("rows.csv"), "truth.csv"), sum(compared)
    monkeypatch.setattr("dcli_resolve.shortlist._floor", lambda *_: 0)
    whole = dcli.evaluate(assign("rows.csv"), "truth.csv")
    assert few < (sum(compared) - few) / 2
    assert screened["ari"] > max(0.98, whole["ari"] - 0.003)


def test_training_on_some_groups_keeps_the_result(monkeypatch):
    generate("rows.csv", "truth.csv", 40_000, seed=13)
    sizes, enough = [], training._enough
    monkeypatch.setattr(training, "_enough", lambda *given: sizes.append(len((some := enough(*given)).left)) or some)
    whole = dcli.evaluate(assign("rows.csv"), "truth.csv")
    monkeypatch.setattr(training, "_ENOUGH", sizes[0] // 4)
    assert dcli.evaluate(assign("rows.csv"), "truth.csv")["ari"] > whole["ari"] - 0.005
    assert sizes[1] < sizes[0] / 3


@pytest.mark.parametrize("size", [100, 3000])
def test_an_entity_of_many_rows_is_found_among_others(size):
    generate("rows.csv", "truth.csv", 50_000, seed=14)
    others, rng = dcli.load("rows.csv"), random.Random(0)
    person = ["Odile", "Marchand", "1981-05-17", "7 Quarry Row", "Fenwick", "FE2 881", "odile@mail.org", "07100 200300"]
    copies = [list(person) for _ in range(size)]
    for copy, other in zip(copies[::10], others.cells(), strict=False):
        copy[7] = other[7]  # A rare value, which leads the search elsewhere.
    for copy in copies:
        for field in rng.sample([0, 1, 3, 4, 6], 2):
            at = rng.randrange(len(copy[field]))
            copy[field] = copy[field][:at] + rng.choice("bgjkpvxz") + copy[field][at + 1 :]
    found = assign(dcli.Table.from_rows("rows", list(others.fields), [*copies, *others.cells()])).clusters
    assert (found[:size] == np.bincount(found).argmax()).mean() > 0.99
    assert np.bincount(found).max() <= size


def test_neither_row_order_nor_threads_change_a_large_result():
    generate("rows.csv", "truth.csv", 20_000, seed=12)
    rows = dcli.load("rows.csv")
    shuffled = rows.take(random.Random(1).sample(range(len(rows)), len(rows)))
    one, other = assign(rows, jobs=1), assign(shuffled, jobs=3)
    assert partition(rows.ids, one.clusters) == partition(shuffled.ids, other.clusters)


def test_rows_are_found_when_hundreds_share_each_of_their_values():
    rng = random.Random(0)
    pools = [["".join(rng.choices("abcdefghiklmnoprstuw", k=8)) for _ in range(100)] for _ in range(7)]
    rows = [[rng.choice(pool) for pool in pools] for _ in range(30_000)]
    twins = [[*row[: i % 7], "", *row[i % 7 + 1 :]] for i, row in enumerate(rows[:3000])]
    found = assign(dcli.Table.from_rows("rows", list("abcdefg"), rows + twins)).clusters
    assert (found[:3000] == found[30_000:]).mean() > 0.99
    assert len(set(found[:30_000].tolist())) > 29_990


def test_rows_are_found_when_hundreds_share_each_pair_of_their_values():
    rng = random.Random(0)
    pools = [["".join(rng.choices("abcdefghiklmnoprstuw", k=8)) for _ in range(12)] for _ in range(9)]
    rows = [[rng.choice(pool) for pool in pools] for _ in range(80_000)]
    twins = [[*row[: i % 9], row[i % 9] + "z", *row[i % 9 + 1 :]] for i, row in enumerate(rows[:8000])]
    found = assign(dcli.Table.from_rows("rows", list("abcdefghi"), rows + twins)).clusters
    assert (found[:8000] == found[80_000:]).mean() > 0.99
    assert len(set(found[:80_000].tolist())) > 79_800


def test_many_distinct_typos_do_not_turn_dates_into_text():
    days = [(date(1970, 1, 1) + timedelta(day)).strftime("%d.%m.%Y") for day in range(1500)]
    typos = [day[:at] + "7" + day[at:] for day in days for at in (2, 5)]
    field = read_field("born", [*days * 20, *typos, "1970-01-02"])
    assert field.codes[-1] == field.codes[1]
    assert field.numbers[field.codes[1]] == 1


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("item", ["Levi's-501", "Levi’s-501"]),
        ("item", ["ab-12", "ab-１２"]),
        ("item", ["ab12-34", "AB1234"]),
        ("phone", ["+44 20 7946 0958", "(020) 7946-0958 "]),
        ("created", ["2024-03-15", "15 March 2024"]),
    ],
)
def test_two_spellings_fold_alike(name, cells):
    assert read_field(name, cells).codes.tolist() == [1, 1]


def test_a_word_after_a_huge_one_is_compared():
    rows = [["ab" * 35_000 + " " + name] for name in ("jonathan", "nahtanoj", "jonathen")]
    explain = assign(dcli.Table.from_rows("rows", ["text"], rows)).explain
    assert explain(0, 1).contributions["text"] < explain(0, 2).contributions["text"]


@given(
    st.lists(
        st.text("aB 'é’&_.\n\t\0Я\ud800\u0301ßﷺ가\u1161か\u3099कि😀", max_size=6)
        | st.sampled_from(["n/a", "NULL", "Na", "nil."])
    )
)
def test_a_column_folds_as_each_cell_would(cells):
    field = read_field("name", cells)
    texts = list(field.texts)
    assert texts[0] == "" and len(set(texts)) == len(texts)
    expected = ["" if is_blank(cell) else fold(cell.replace("'", "").replace("’", "")) for cell in cells]
    assert [texts[code] for code in field.codes] == expected


@given(st.lists(st.text(st.characters(exclude_characters="&/-0123456789", max_codepoint=0x1FFFF), max_size=4)))
def test_any_character_folds_as_it_would_in_its_cell(cells):
    cells = [f"q{cell}q" for cell in cells]
    assert list(folded(Lines.of(cells))) == [fold(cell.replace("'", "").replace("’", "")) for cell in cells]


@given(st.lists(st.from_regex(r"[+(]{0,2}[0-9 ().-]{0,16}[0-9 +xé]{0,3}", fullmatch=True)))
def test_telephone_numbers_keep_their_last_nine_digits(cells):
    phones = [re.fullmatch(r"[+ ().-]*([ ().-]*[0-9]){7,} *", cell) for cell in cells]
    texts, count = shortened(Lines.of(cells))
    assert list(texts) == [re.sub(r"\D", "", c)[-9:] if phone else c for c, phone in zip(cells, phones, strict=True)]
    assert count == sum(map(bool, phones))


def test_runs_of_one_filling_character_are_blank():
    cells = ["00000", "999 99 9999", "XXXXX", "0000", "00001", "11111"]
    assert list(folded(Lines.of(cells))) == ["", "", "", "0000", "00001", "11111"]


@given(st.lists(st.text("ab\0é", max_size=3)), st.randoms())
def test_distinct_lines_do_not_depend_on_order(texts, rng):
    distinct, places = Lines.of(Packed.of(["before", *texts])[1:]).sorted()
    assert list(distinct.take(places)) == texts
    assert sorted(distinct) == sorted({"", *texts})
    assert list(Lines.of(rng.sample(texts, len(texts))).sorted()[0]) == list(distinct)


@given(st.lists(st.lists(st.integers(0, 15), max_size=6), min_size=1, max_size=12), st.integers(1, 3))
def test_the_index_gives_each_row_its_rarest_shared_keys_within_the_budget(rows, jobs):
    runs = [np.array(sorted(key << 60 | row for key in keys), np.uint64) for row, keys in enumerate(rows)]
    index, holders = invert(runs, np.zeros((len(rows), 1)), 8, dcli.Context(jobs=jobs)), defaultdict(set)
    for row, keys in enumerate(rows):
        for key in keys:
            holders[key].add(row)
    shared = [sorted(holders[key]) for key in sorted(holders, key=lambda key: (len(holders[key]), key))]
    for row, keys in enumerate(np.split(index.row_keys, index.row_bounds[1:-1])):
        own = [some for some in shared if len(some) > 1 and row in some]
        expected = [some for i, some in enumerate(own) if sum(min(len(rarer), 4) for rarer in own[:i]) < 8]
        postings = (index.postings[start : start + size] for start, size in map(unpack, keys))
        assert [(some >> index.scale_bits).tolist() for some in postings] == expected


@given(st.lists(st.integers(0, 40)), st.integers(1, 50))
def test_keys_are_numbered_as_they_appear_however_wrong_the_guess(keys, repeats):
    distinct = list(dict.fromkeys(keys))
    first, numbers = numbered(np.array(keys, np.int64), repeats)
    assert first.tolist() == list(map(keys.index, distinct))
    assert numbers.tolist() == list(map(distinct.index, keys))


@given(st.lists(st.integers(-2, 4) | st.sampled_from([2**40, 2**63 - 1])))
def test_clusters_are_numbered_as_they_appear(labels):
    seen = {}
    expected = [seen.setdefault(label if label >= 0 else ("alone", i), len(seen)) for i, label in enumerate(labels)]
    assert renumber(labels).tolist() == expected


@given(st.lists(st.tuples(*[st.sampled_from([-1, 0, 3, 2**30, 2**62])] * 4), min_size=1))
def test_rows_of_keys_are_folded_in_their_order(rows):
    first, kinds = refine(np.zeros(len(rows), np.int64), np.array(rows).T)
    distinct = sorted(set(rows))
    assert first.tolist() == list(map(rows.index, distinct))
    assert kinds.tolist() == list(map(distinct.index, rows))


def test_copies_are_folded_over_thousands_of_columns():
    key = np.array([2**30, 0, 2**30])
    assert refine(np.zeros(3, np.int64), [key] * 5000)[1].tolist() == [1, 0, 1]


@pytest.mark.parametrize("delimiter", [",", "\t", "^"])
@given(rows=st.lists(st.lists(st.text('a ,\t^"\r\n', max_size=3), min_size=2, max_size=2), max_size=4))
def test_cells_are_quoted_as_the_csv_module_reads_them(delimiter, rows):
    rows, stream = [["x", "y"]] * 510 + rows, io.BytesIO()
    write([dcli.Table.from_rows("rows", ["a", "b"], rows)], stream, delimiter)
    assert list(csv.reader(io.StringIO(stream.getvalue().decode(), newline=""), delimiter=delimiter))[1:] == rows
