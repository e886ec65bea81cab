"""Columns that Arrow holds must read, write and behave as lists do."""

import io
import json
import pickle
import runpy
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd
import polars as pl
import pyarrow.parquet as pq
import pytest
from helpers import ROOT, sh
from hypothesis import given, settings
from hypothesis import strategies as st

import dcli
from dcli import InputError, Reading, Source, Table
from dcli.packed import LONG, Packed, joined, picked
from dcli.tables import concatenate
from dcli_csv import reader
from dcli_csv.writer import write
from dcli_dedupe import dedupe

generate = runpy.run_path(ROOT / "benchmarks" / "generate.py")["generate"]
CELLS = st.text('a ,\t^"\r\né\0', max_size=3)


def outcome(text, delimiter, quotes, large):
    """Return the parts or the error, with the text cut into the smallest stretches."""
    with patch.multiple(
        reader,
        _LARGE=0 if large else 2**40,
        _STRETCH=12,
        _STRETCH_A_COLUMN=0,
        _CELLS_A_PART=0,
        LOOKAHEAD=2,
        blocks=lambda *_: iter(io.StringIO(text, newline="")),
    ):
        try:
            return list(reader.read(Source("t", "t", data=text.encode()), Reading(), delimiter, quotes))
        except InputError as error:
            return str(error)


@settings(max_examples=400)
@given(
    st.lists(
        st.sampled_from(
            ["a;b\n", "é;\r\n", ";b\r", '"a;""\r\n";""\n', '"\n\n\n\n\n\n\n\n\n\n\n\n\n";b\n', "\ufeffa;b\n"]
        )
        | st.sampled_from(["\n", ";\n", '"\x1c";\u2003\n', "a\n", 'a"b;c\n', "a;\0\n", "NULL;nan\n"]),
        max_size=25,
    ),
    st.text('a;"\r\n ', max_size=8),
    st.booleans(),
)
def test_arrow_reads_what_the_csv_module_reads_and_faults_name_the_same_line(lines, damage, quotes):
    text = "x;y\n" + "one;two\n" * 9 + "".join(lines) + damage
    quick, plain = (outcome(text, ";", quotes, large) for large in (True, False))
    if isinstance(plain, str) and isinstance(quick, str):
        assert quick == plain or ("quotation" in quick) != ("quotation" in plain)  # Two faults in one batch.
    else:
        assert any(isinstance(part.columns["x"], Packed) for part in quick)
        assert concatenate("t", quick) == concatenate("t", plain)


def test_a_large_file_with_every_kind_of_row_reads_whole_and_is_written_back():
    notes = ["plain " * 9, 'a "b", c', "two\r\nlines", "Ünï", ""]
    rows = [[str(i), notes[i % 5], "x" * 40] for i in range(140_000)]
    dcli.write_table(Table.from_rows("t", ["id", "note", "rest"], rows), "t.csv")
    table = dcli.load("t.csv").table
    assert isinstance(table.columns["note"], Packed)
    assert table.columns["note"] == [row[1] for row in rows]
    dcli.write_table(table, "back.csv")
    assert Path("back.csv").read_bytes() == Path("t.csv").read_bytes()
    dcli.write_table(table, "t.parquet")
    assert dcli.load("t.parquet").table.columns == table.columns
    Path("t.csv").write_bytes(Path("t.csv").read_bytes() + b"a,b,c,d\n")
    assert "line 168002, has 4 cells" in sh("dcli load t.csv", code=1).err


@pytest.mark.parametrize("delimiter", [",", "\t", "^"])
@given(rows=st.integers(1, 3).flatmap(lambda n: st.lists(st.lists(CELLS, min_size=n, max_size=n), min_size=1)))
def test_packed_columns_are_written_as_lists_are(delimiter, rows):
    plain = Table.from_rows("t", "abc"[: len(rows[0])], rows)
    if "c" in plain.columns:
        plain.columns["c"][0] = "\ud800"
    packed = Table("t", plain.columns | {"a": Packed.of(["before", *plain.columns["a"]])[1:]})
    streams = io.BytesIO(), io.BytesIO()
    for table, stream in zip((plain, packed), streams, strict=True):
        write([table], stream, delimiter)
    assert streams[0].getvalue() == streams[1].getvalue()


@given(st.lists(CELLS), st.lists(CELLS), st.slices(6), st.data())
def test_packed_cells_read_like_a_list(first, second, span, data):
    cells, packed = first + second, joined([Packed.of(first), second])
    assert isinstance(packed, Packed) and len(packed) == len(cells)
    assert packed[span] == cells[span]
    assert bytes(packed[1:].buffers()[0]) == "".join(cells[1:]).encode()
    assert pickle.loads(pickle.dumps(packed)) == cells
    places = data.draw(st.lists(st.integers(-len(cells), len(cells) - 1))) if cells else []
    assert picked(packed, places) == [packed[i] for i in places] == [cells[i] for i in places]


def test_half_a_surrogate_pair_keeps_a_column_a_list():
    assert joined([Packed.of(["a"]), ["\ud800"]]) == ["a", "\ud800"]


@pytest.mark.parametrize("numbers", [[0, -7, 2**62], [1.0, 0.0001, 0.00001, 0.9876, 0.0, 1.0]])
def test_numbers_are_spelt_as_python_spells_them(numbers):
    column = Table("t", {}).with_columns({"n": np.array(numbers * 50_000)}, {}).columns["n"]
    assert isinstance(column, Packed) and column == list(map(str, numbers)) * 50_000


def test_long_typed_columns_pass_through_the_commands_as_short_ones_do():
    generate("rows.csv", "truth.csv", LONG + 500, seed=5)
    frame = pd.read_csv("rows.csv", dtype=str).assign(visits=pd.array([1, None, 30] * 3000, "Int64")[: LONG + 500])
    frame.to_parquet("rows.parquet")
    frame.to_csv("rows.csv", index=False)
    assert isinstance(dcli.load("rows.parquet").fields["city"], Packed)
    for name in ("csv", "parquet"):
        sh(f"dcli dedupe rows.{name} -o {name}.csv && dcli load rows.{name} --unit columns --sample 0 > {name}.jsonl")
        sh(f"dcli dedupe rows.{name} -o out.{name} && dcli merge out.{name} -o merged-{name}.csv")
    for one, other in (("csv.csv", "parquet.csv"), ("csv.jsonl", "parquet.jsonl")):
        assert Path(one).read_text() == Path(other).read_text()
    assert Path("merged-csv.csv").read_text() == Path("merged-parquet.csv").read_text()

    written = pq.read_table("out.parquet")
    last = json.loads(sh("dcli dedupe rows.parquet -o out.jsonl && tail -n 1 out.jsonl").text)
    assert (last["cluster"], last["score"]) == (written["cluster"][-1].as_py(), written["score"][-1].as_py())
    for result in (dedupe(frame), dedupe(pl.from_pandas(frame))):
        assert result["cluster"].to_list() == written["cluster"].to_pylist()
        assert result["score"].to_list() == written["score"].to_pylist()
