"""Typed formats, frames, folders and ids."""

import datetime as dt
import gzip
import json
import sqlite3
from contextlib import closing
from decimal import Decimal
from pathlib import Path

import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from helpers import sh, write_csv
from hypothesis import given
from hypothesis import strategies as st

import dcli
from dcli import InputError, Table, UsageError
from dcli.frames import like
from dcli.ids import spelt_as
from dcli.sources import read_table
from dcli_dedupe import dedupe

PEOPLE = {"id": ["a", "b"], "name": ["Ann Muñoz", "007"], "age": ["41", "7"]}
FRAME = pd.DataFrame({"id": ["a", "b"], "name": ["Ann Muñoz", "007"], "age": [41, 7]})


def database(path, script):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)


def save(name):
    """Write the people with another library than dcli's."""
    if name.endswith(("xlsx", "ods")):
        FRAME.to_excel(name, index=False, engine="odf" if name.endswith("ods") else "openpyxl")
    elif "json" in name:
        FRAME.to_json(name, orient="records", lines="jsonl" in name)
    elif name.endswith("parquet"):
        pl.from_pandas(FRAME).write_parquet(name)
    else:
        with closing(sqlite3.connect(name)) as connection:
            FRAME.to_sql("people", connection, index=False)


def clustered(inputs, **flags):
    """Return the table that ``dedupe`` would write if no two rows were alike."""
    rows = dcli.load(inputs, **flags)
    return rows.table.with_columns({}, {"cluster": list(range(len(rows))), "score": [1.0] * len(rows)})


@pytest.mark.parametrize("name", ["t.xlsx", "t.ods", "t.json", "t.jsonl", "t.jsonl.gz", "t.parquet", "t.sqlite"])
def test_each_format_is_known_by_its_name_or_its_first_bytes_and_damage_is_named(name):
    save(name)
    data = Path(name).read_bytes()
    Path("bare").write_bytes(data)
    Path("packed.gz").write_bytes(gzip.compress(data) if not name.endswith("gz") else data)
    assert read_table(name).columns == read_table("bare").columns == read_table("packed.gz").columns == PEOPLE
    assert list(read_table(name).typed["age"]) in ([41, 7], list(pa.array([41, 7])))
    Path(name).write_bytes(data[: len(data) * 3 // 5])
    with pytest.raises(InputError, match=name):
        dcli.load(name)


def test_a_binary_format_comes_down_a_pipe():
    save("t.parquet")
    assert [line["id"] for line in sh("cat t.parquet | dcli load -").lines] == ["a", "b"]


def test_json_is_flattened_and_loses_nothing():
    Path("t.jsonl").write_text(
        '{"a": {"b": 1, "c": {"d": null}}, "a.b": "x", "tags": ["é", 2], "n": 0.12345678901234567890123}\n\n'
        '{"k": true, "k": false, "n": 123456789012345678901234567890}\n'
    )
    table = read_table("t.jsonl")
    assert table.columns == {
        "a.b": ["1", ""],
        "a.c.d": ["", ""],
        "a.b_1": ["x", ""],
        "tags": ['["é", 2]', ""],
        "n": ["0.12345678901234567890123", "123456789012345678901234567890"],
        "k": ["", "true"],
        "k_1": ["", "false"],
    }
    dcli.write_table(table, "out.jsonl")
    first = json.loads(Path("out.jsonl").read_text().splitlines()[0], parse_float=Decimal)
    assert (first["a.b"], first["tags"], first["n"], first["k"]) == (1, ["é", 2], Decimal(table.columns["n"][0]), None)


def test_json_in_a_wrapper_as_lines_and_in_utf16():
    records = FRAME.to_dict("records")
    Path("wrapped.json").write_text(json.dumps({"count": 2, "result": {"rows": records}}, indent=1), "utf-16")
    Path("lines.json").write_text("\r\n".join(map(json.dumps, records)))
    assert read_table("wrapped.json").columns == read_table("lines.json").columns == PEOPLE
    Path("settings.json").write_text('{"debug": true}')
    with pytest.raises(InputError, match="no list of objects"):
        dcli.load("settings.json")


def test_parquet_keeps_its_types():
    original = pa.table(
        {
            "id": pa.array([1, 2], pa.int16()),
            "ratio": pa.array([0.1, None], pa.float32()),
            "price": pa.array([Decimal("1.50"), None], pa.decimal128(6, 2)),
            "seen": pa.array([1, None], pa.timestamp("ns", "Europe/Oslo")),
            "kind": pa.array(["x", None]).dictionary_encode(),
            "tags": [["a"], None],
            "place": [{"x": 1}, None],
            "raw": [b"\0\xff", None],
            "note": ["", None],
        }
    )
    pq.write_table(original, "t.parquet")
    table = clustered("t.parquet")
    assert [table.columns[h][0] for h in ("ratio", "price", "tags", "raw")] == ["0.1", "1.50", '["a"]', "00ff"]
    for name in ("out.parquet", "out.xlsx", "out.jsonl"):
        dcli.write_table(table, name)
        assert read_table(name).columns["ratio"] == ["0.1", ""]
    found = pq.read_table("out.parquet")
    assert found.select(original.column_names).equals(original) and found["cluster"].type == pa.int64()


def test_types_survive_several_files_unless_one_is_text():
    pq.write_table(pa.table({"n": pa.array([1], pa.int8()), "m": [2.5]}), "a.parquet")
    pq.write_table(pa.table({"n": pa.array([3], pa.int8())}), "b.parquet")
    write_csv("c.csv", ["m"], [["007"]])
    dcli.write_table(clustered(["a.parquet", "b.parquet", "c.csv"]), "out.parquet")
    found = pq.read_table("out.parquet")
    assert found["n"].equals(pa.chunked_array([[1, 3, None]], pa.int8()))
    assert found["m"].to_pylist() == ["2.5", "", "007"]


def test_a_column_of_mixed_types_goes_to_parquet_unharmed():
    day, moment = dt.date(2024, 3, 1), dt.datetime(2024, 3, 1, 9, 30)
    columns = {"a": [1, "x"], "b": [True, 2.0], "c": [2**60 + 1, 0.5], "d": [day, moment], "e": [1, 2.5]}
    dcli.write_table(Table.from_typed("t", columns), "out.parquet")
    assert pq.read_table("out.parquet").to_pydict() == {
        "a": ["1", "x"],
        "b": ["true", "2.0"],
        "c": [str(2**60 + 1), "0.5"],
        "d": [dt.datetime(2024, 3, 1), moment],
        "e": [1, 2.5],
    }


def test_xlsx_keeps_text_as_text_and_types_as_types():
    texts = ["=1+1", "+39011", "01001", "@SUM(A1)", "{=A1}", "http://example.org", "<r><t>x</t></r>", "_x0041_"]
    values = [1, 2.5, True, dt.datetime(2024, 3, 1, 9, 30), 2**60, dt.date(1630, 8, 1), None, 0.1 + 0.2]
    table = Table.from_typed("t", {"=text": texts, "value": values})
    dcli.write_table(table, "out.xlsx")
    first, second = openpyxl.load_workbook("out.xlsx").active.columns
    assert {cell.data_type for cell in first} == {"s"} and first[1].value == "=1+1"
    assert [cell.value for cell in second[1:]] == [*values[:4], str(2**60), "1630-08-01", None, repr(0.1 + 0.2)]
    assert read_table("out.xlsx").columns == table.columns
    dcli.write_table(table, "again.xlsx")
    assert Path("again.xlsx").read_bytes() == Path("out.xlsx").read_bytes()
    with pytest.raises(InputError, match="cannot hold the 40,000 characters in row 2"):
        dcli.write_table(Table("t", {"a": ["x" * 40_000]}), "long.xlsx")


@given(st.lists(st.text(st.characters(codec="utf-8", max_codepoint=0xFFFD) | st.sampled_from("\r\n <&=")), max_size=9))
def test_any_text_survives_xlsx(cells):
    table = Table("t", {"key": ["k"] * len(cells), "text": cells})
    dcli.write_table(table, "t.xlsx")
    assert read_table("t.xlsx").columns == table.columns


def test_a_sheet_is_a_table():
    book = openpyxl.Workbook()
    for row in ([], [None, "Our people"], [], [None, "name", None, "born"], [None, "Ann", None, dt.date(1984, 3, 1)]):
        book.active.append(row)
    book.active.append([None, "Bob", None, "#N/A"])
    book.create_sheet("Empty")
    book.create_sheet("Read me").append(["About this file"])
    book.create_sheet("Notes").append(["note"])
    hidden = book.create_sheet("Hidden")
    hidden.append(["secret"])
    hidden.sheet_state = "hidden"
    book.save("book.xlsx")
    assert dcli.load("book.xlsx", unit="tables").ids == ["book/Sheet", "book/Notes"]
    with pytest.raises(InputError, match="different columns: Sheet, Notes") as raised:
        dcli.load("book.xlsx")
    assert "--sheet" in raised.value.hint
    expected = [{"name": "Ann", "born": "1984-03-01"}, {"name": "Bob", "born": "#N/A"}]
    assert [line["fields"] for line in sh("dcli load book.xlsx --sheet sheet --header-row 4").lines] == expected
    first = [dcli.plugin("loader", "excel", sheet="1")]
    assert [record["fields"] for record in dcli.load("book.xlsx", loaders=first).records()] == expected
    with pytest.raises(InputError, match="no sheet 'Note'"):
        dcli.load("book.xlsx", loaders=[dcli.plugin("loader", "excel", sheet="Note")])


def test_a_database_is_only_read():
    Path("data").mkdir()
    path = Path("data/shop #1?.db")
    database(
        path,
        """PRAGMA journal_mode = WAL; CREATE TABLE "a""b" (n INTEGER PRIMARY KEY AUTOINCREMENT, raw);
        INSERT INTO "a""b" VALUES (5, x'00ff'); CREATE TABLE empty (z); CREATE VIEW few AS SELECT n FROM "a""b";""",
    )
    before = path.read_bytes()
    found = dcli.load(path, unit="columns").columns
    assert [(c.table, c.values) for c in found] == [
        ('shop #1?/a"b', ["5"]),
        ('shop #1?/a"b', ["00ff"]),
        ("shop #1?/empty", []),
    ]
    assert dcli.load(path, loaders=[dcli.plugin("loader", "sqlite", table="few")]).fields == {"n": ["5"]}
    assert path.read_bytes() == before and list(Path("data").iterdir()) == [path]


def test_a_pandas_frame_comes_back_with_its_types_and_index():
    frame = pd.DataFrame(
        {
            "n": pd.array([1, None], "Int8"),
            "kind": pd.Categorical(["x", None]),
            "seen": pd.to_datetime(["2024-03-01", None], utc=True),
            7: [0.5, float("nan")],
            "mixed": [1, "x"],
        }
    ).set_axis(["p", "p"])
    assert [cells[1] for cells in dcli.load(frame).fields.values()] == ["", "", "", "", "x"]
    result = like(frame, clustered(frame))
    pd.testing.assert_frame_equal(result[frame.columns], frame)
    assert result["id"].tolist() == ["0", "1"] and result["cluster"].dtype == "int64"
    both = like([frame, frame], clustered({"a": frame, "b": frame}))
    assert both["id"].tolist() == ["a:0", "a:1", "b:0", "b:1"] and both["n"].dtype == "Int8"


def test_a_polars_frame_comes_back_with_its_types():
    frame = pl.DataFrame({"id": [1, 2], "score": [[1], None], "day": [dt.date(2024, 3, 1), None]}).cast(
        {"id": pl.UInt8}
    )
    result = like(frame, clustered(frame))
    assert result.select("id", pl.col("score_1").alias("score"), "day").equals(frame)
    assert result.schema["id"] == pl.UInt8 and result["cluster"].to_list() == [0, 1]
    dcli.write_table(result, "out.parquet")
    assert pl.read_parquet("out.parquet").equals(result)
    with pytest.raises(UsageError, match="is no input"):
        dcli.load([{"name": "Ann"}])


def test_files_are_aligned_by_column_name():
    write_csv("x.csv", ["a", "b"], [["a1", "b1"]])
    write_csv("y.csv", ["B ", "a", "c"], [["b2", "a2", "c2"]])
    rows = dcli.load(["x.csv", "y.csv"])
    assert rows.fields == {"a": ["a1", "a2"], "b": ["b1", "b2"], "c": ["", "c2"]}
    assert (rows.ids, rows.sources) == (["x:0", "y:0"], ["x", "y"])


def test_any_header_survives_and_ids_stay_unique():
    for path in ("all/2023/sales.csv", "all/2024/sales.csv", "all/old/2024/sales.csv", "all/a.csv", "all/a.b.csv"):
        write_csv(path, ["1:00-2:00AM", "Disp.", "b.Disp."], [["x", "y", "z"]])
    columns = dcli.load("all", unit="columns")
    assert len(set(columns.ids)) == 15 and {"2023/sales.Disp.", "2024/sales.1:00-2:00AM"} <= set(columns.ids)
    assert len(set(dcli.load("all").ids)) == 5


def test_a_folder_is_read_to_any_depth_without_its_clutter():
    for name in ("a.CSV", "deep/er/b.tsv", ".h.csv", ".git/c.csv", "~$a.xlsx", "README.csv", "notes.txt", "Thumbs.db"):
        write_csv(f"all/{name}", ["x"], [["y"]])
    write_csv("all/_temporary/0/part-9.csv", ["x"], [["y"]])
    Path("all/c.csv.gz").write_bytes(gzip.compress(b"x\ny\n"))
    Path("all/deep/loop").symlink_to("..")
    assert dcli.load("all", unit="tables").ids == ["a", "c", "b"]


def test_a_partitioned_table_gets_back_the_columns_in_its_folders():
    columns = {"name": ["Ann", "Bob", "Cy"], "land": ["a/b=c é", None, "007"], "year": ["2024", "2024", "2025"]}
    pq.write_to_dataset(pa.table(columns), "x=1/all", partition_cols=["land", "year"])
    rows = sorted(sh("dcli dedupe x=1/all --source year").rows, key=lambda row: row["name"])
    assert [(row["land"], row["year"]) for row in rows] == [("a/b=c é", "2024"), ("", "2024"), ("007", "2025")]
    assert "x" not in rows[0]
    assert {row["year"] for row in sh("dcli dedupe x=1/all/land=*/year=*/*").rows} == {"2024", "2025"}


@pytest.mark.parametrize("name", ["found.csv", "found.xlsx", "found.parquet"])
def test_assignments_take_the_format_that_their_file_is_named_for(name):
    lines = sh("dcli dedupe $EXAMPLES/customers.csv --assignments").lines
    sh(f"dcli dedupe $EXAMPLES/customers.csv --assignments -o {name}")
    assert list(read_table(name).columns) == ["id", "cluster", "score"]
    assert dcli.read_assignments(name).clusters.tolist() == [line["cluster"] for line in lines]


def test_a_table_of_matched_columns_can_be_reported():
    sh("dcli match $EXAMPLES/suppliers -o found.csv && dcli report found.csv --items $EXAMPLES/suppliers -o page.html")
    assert "toolhouse" in Path("page.html").read_text() and dcli.read_assignments("found.csv").facts["label"]


def test_a_named_index_is_a_column_except_in_a_frame_that_keeps_it():
    frame = pd.DataFrame({"email": ["a@b.c", "d@e.f"], "name": ["Ann", "Bob"]}).set_index("email")
    dcli.write_table(frame, "frame.csv")
    assert Path("frame.csv").read_text().split() == ["email,name", "a@b.c,Ann", "d@e.f,Bob"]
    assert dedupe(frame).reset_index().columns.tolist() == ["email", "id", "name", "cluster", "score"]


def test_a_delta_table_is_refused():
    write_csv("all/part-0.csv", ["x"], [["y"]])
    Path("all/_delta_log").mkdir()
    assert "Delta table" in sh("dcli load all", code=1).err


def test_an_unreadable_table_fails_the_run_unless_skipped():
    write_csv("all/good.csv", ["x"], [["y"]])
    bad = {"empty.csv": b"", "legacy.csv": b"x\n\xf1\n", "no.xlsx": b"x", "cut.csv.gz": gzip.compress(b"x\ny\n")[:-4]}
    for name, data in bad.items():
        Path("all", name).write_bytes(data)
    Path("all/gone.csv").symlink_to("nowhere")
    failed = sh("dcli load all", code=1)
    assert "cut.csv.gz" in failed.err and not failed.data
    skipped = sh("dcli load all --skip-unreadable")
    assert len(skipped.lines) == 1 and all(name in skipped.err for name in [*bad, "gone.csv"])


def test_a_changed_file_is_read_afresh():
    for name in ("Ann", "Bob"):
        write_csv("t.csv", ["name"], [[name]])
        assert dcli.load("t.csv").fields == {"name": [name]}


def test_clashing_columns_are_kept():
    write_csv("t.csv", ["id", "cluster", "Score", "cluster_1"], [["1", "a", "b", "c"], ["1", "d", "e", "f"]])
    assert clustered("t.csv").columns == {
        "id": ["0", "1"],
        "id_1": ["1", "1"],
        "cluster_2": ["a", "d"],
        "Score_1": ["b", "e"],
        "cluster_1": ["c", "f"],
        "cluster": ["0", "1"],
        "score": ["1.0", "1.0"],
    }


@pytest.mark.parametrize("output", ["out.csv", "out.jsonl", "out.xlsx", "out.parquet"])
@pytest.mark.parametrize(
    ("header", "keys", "inputs", "flags"),
    [
        (["id", "source", "name"], "1234", "all.csv", {"source": "source"}),
        (["id", "source", "name"], "1212", "all.csv", {"source": "source"}),
        (["id", "source", "name"], "1212", "all.csv", {}),
        (["key", "shop", "name"], "5678", "all.csv", {"id": "key"}),
        (["id", "shop", "name"], "1212", ["a.csv", "b.csv"], {}),
        (["id", "shop", "name"], "1234", ["a.csv", "b.csv"], {}),
        (["key", "shop", "name"], "1212", ["a.csv", "b.csv"], {}),
        (["key", "shop", "name"], "1212", ["a.csv", "b.csv"], {"id": "key"}),
        (["id", "shop", "name"], "1212", "all.csv", {"source": "shop"}),
    ],
)
def test_a_result_reads_back_with_its_ids(output, header, keys, inputs, flags):
    rows = [[key, source, "x"] for key, source in zip(keys, "aabb", strict=True)]
    for name, part in (("all.csv", rows), ("a.csv", rows[:2]), ("b.csv", rows[2:])):
        write_csv(name, header, part)
    ids = dcli.load(inputs, **flags).ids
    dcli.write_table(clustered(inputs, **flags), output)
    found = dcli.read_assignments(output, **flags)
    assert spelt_as(set(ids), found.ids, found.facts.get("source")) == ids
    assert found.clusters.tolist() == [0, 1, 2, 3]


def test_later_commands_never_compare_our_columns():
    write_csv("t.csv", ["id", "source", "id_1", "name", "cluster", "score"], [["a:7", "a", "7", "Ann", "0", "1"]])
    assert list(dcli.load("t.csv").fields) == ["name"]


def test_descriptions_and_units_reach_their_columns():
    write_csv("cars.csv", ["Power", "make"], [["90", "Fiat"]])
    write_csv(
        "notes.csv",
        ["table", "column", "description", "unit"],
        [["cars", "power", "Peak", "kW"], ["", "make", "Maker", ""]],
    )
    found = dcli.load("cars.csv", unit="columns", descriptions="notes.csv").columns
    assert [(column.description, column.unit) for column in found] == [("Peak", "kW"), ("Maker", None)]
    with pytest.raises(InputError, match="describes none"):
        dcli.load("notes.csv", unit="columns", descriptions="notes.csv")
