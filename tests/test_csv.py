"""Delimited text as people have it."""

import gzip
from pathlib import Path

import pytest
from helpers import sh
from hypothesis import given
from hypothesis import strategies as st

import dcli
from dcli import InputError, Reading, Table, UsageError
from dcli.sources import expand, read_parts

CLEAN = 'id,name,amount\n1,Ann Muñoz,12.5\n2,"Doe, J",7\n3,Bob,\n'
COLUMNS = {"id": ["1", "2", "3"], "name": ["Ann Muñoz", "Doe, J", "Bob"], "amount": ["12.5", "7", ""]}


def read(content, name="t.csv", csv=None, **flags):
    """Return the columns of a file with this content."""
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    items = dcli.load(name, unit="columns", sample=0, loaders=[dcli.plugin("loader", "csv", **csv or {})], **flags)
    return {column.name: column.values for column in items.columns}


def delimited(mark):
    return CLEAN.replace(",", mark).replace(f'"Doe{mark} J"', "Doe, J")


VARIANTS = {
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": delimited("\t").encode("utf-16"),
    "UTF-16, big end first": ("\ufeff" + CLEAN).encode("utf-16be"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "doubled CR": CLEAN.replace("\n", "\r\r\n"),
    "no last line end": CLEAN.rstrip(),
    "semicolons": delimited(";"),
    "pipes": delimited("|"),
    "declared delimiter": "sep=:\n" + delimited(":"),
    "spaces after commas": CLEAN.replace(",", ", ").replace("Doe,  J", "Doe, J"),
    "padded headers": CLEAN.replace("id,name,amount", " id , name , amount "),
    "title": "Customers\n" + CLEAN,
    "title with a comma": "Customers, March\n\n" + delimited(";"),
    "padded title": "Customers,,\n,,\n" + CLEAN,
    "remarks": "# Exported: 2024-03-01\n# Source: shop\n" + CLEAN,
    "details": "Exported:,2024-03-01\nBy:,Ann\n\n" + CLEAN,
    "group names": "Who,,\n" + CLEAN,
    "empty rows": "\n" * 70 + CLEAN.replace("\n2", "\n\n  \n,,\n2") + ",,\n,,,,\n",
    "empty columns": "".join(f",{line},,\n" for line in CLEAN.splitlines()),
    "rows that end in a delimiter": "id,name,amount\n" + "".join(f"{line},\n" for line in CLEAN.splitlines()[1:]),
    "gzip, unannounced": gzip.compress(CLEAN.encode()),
}


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_variant_reads_as_the_clean_file(variant):
    assert read(VARIANTS[variant]) == COLUMNS


def test_passing_over_a_title_is_said_and_can_be_overruled(capsys):
    read("Customers,,\n" + CLEAN)
    assert "row 2" in capsys.readouterr().err
    assert read("Customers,,\n" + CLEAN, header_row=1)["Customers"] == ["id", "1", "2", "3"]
    assert read("a,b,c\nd,e,f\n" + CLEAN, header_row=3) == COLUMNS


def test_cells_and_ids_stay_as_they_are():
    text = "id,code\n007,01001\n7,+39011\n8,None\n9,NA\n10,1e5\n11, x \n"
    Path("t.csv").write_text(text)
    rows = dcli.load("t.csv", id="id")
    dcli.write_table(rows.table, "out.csv")
    assert rows.ids[:2] == ["007", "7"] and Path("out.csv").read_text() == text


def test_the_id_is_found_behind_a_byte_order_mark_or_in_capitals():
    for text in ("\ufeffid,name\nx,Ann\n", "ID ,Name\nx,Ann\n"):
        assert sh("dcli load --id id", text.encode()).lines[0]["id"] == "x"


def test_repeated_and_blank_headers_lose_nothing():
    assert read("name,name,\na,b,c\nd,e,f\n") == {"name": ["a", "d"], "name_1": ["b", "e"], "": ["c", "f"]}
    assert read("name,,\nAnn,Oslo,red\nBob,Rome,blue\n")["name"] == ["Ann", "Bob"]


def test_a_column_with_no_header_may_start_late():
    assert read("a,b,\n" + "x,y,\n" * 30_000 + "x,y,z\n")[""] == [""] * 30_000 + ["z"]


def test_apostrophes_and_hashes_are_ordinary():
    found = read("name,song\n\"ANNE 'MOLLY' P\",'Heroes'\n#1 fan,'Tis\nO'Neil,12\" mix\n")
    assert found == {"name": ["ANNE 'MOLLY' P", "#1 fan", "O'Neil"], "song": ["'Heroes'", "'Tis", '12" mix']}


@pytest.mark.parametrize(
    "cells",
    [
        ["Smith, John", "Doe, Jane", "Roe, Rita"],
        ["Acme Ltd", "Acme, Inc.", "a;b"],
        ["12 High St, Leeds, UK", "3 Low Rd, York, UK"],
        ["1,5", "2,25"],
        ["red,green", "blue,red"],
    ],
)
def test_one_column_is_read_whole(cells):
    assert read("\n".join(["full name", *cells])) == {"full name": cells}
    assert read("\n".join(["name", *(f'"{cell}"' for cell in cells)])) == {"name": cells}


def test_a_given_delimiter_ends_all_guessing():
    assert (
        read("a,b\n1,2\n", csv={"delimiter": ";"}) == read("a,b\n1,2\n", csv={"delimiter": "none"}) == {"a,b": ["1,2"]}
    )
    assert read("a b\n1 2\n", csv={"delimiter": " "}) == read("a\tb\n1\t2\n", csv={"delimiter": "tab"})
    with pytest.raises(InputError, match="line 2, has 2 cells"):
        read("name\nSmith, John\nDoe, Jane\n", csv={"delimiter": ","})
    with pytest.raises(UsageError):
        read(CLEAN, csv={"delimiter": "ab"})


def test_other_marks_inside_cells_do_not_mislead():
    assert read("id,tags\n1,a|b|c\n2,d|e|f\n")["tags"] == ["a|b|c", "d|e|f"]
    assert read("name;price\nAnn;1,5\nBob;2,5\n")["price"] == ["1,5", "2,5"]
    assert list(read("a&nbsp;b&nbsp;,c\nd&nbsp;e&nbsp;,f\n")) == ["a&nbsp;b&nbsp;", "c"]


def test_a_long_cell_is_read_and_a_short_row_padded():
    assert read(f"a,b\n{'x' * 200_000},1\nshort\n") == {"a": ["x" * 200_000, "short"], "b": ["1", ""]}


@pytest.mark.parametrize(
    ("before", "line"),
    [("", 2), ('"x\ny",1\n\n', 5), ("x,1\n" * 40_000, 40_002)],
    ids=["first", "after a line break", "late"],
)
def test_a_long_row_is_an_error_naming_its_line(before, line):
    with pytest.raises(InputError, match=f"t.csv, line {line}, has 3 cells"):
        read(f"a,b\n{before}x,y,z\nx,y\n")


@pytest.mark.parametrize(
    ("content", "cause", "flag"),
    [
        (CLEAN.encode("cp1252"), "line 2, is not UTF-8", "--encoding windows-1252"),
        (b"a,b\n" + b"x,y\n" * 90_000 + b"\xf1,y\n", "line 90002, is not UTF-8", "--encoding"),
        ("a,b\n".encode("utf-16le"), "does not start as text", "--encoding utf-16le"),
        ('a,b\nx,"y\nx,y\n', "line 2, has a quotation mark", "--no-quotes"),
        ('a,b\n"Heroes" live,y\n', "line 2, has a quotation mark", "--no-quotes"),
        ("Last, first;Sum, net\nDoe, J;1,5\n", "commas as at semicolons", "--delimiter"),
        ("Report\n1,2,3\n4,5,6\n", "has one header, but rows of 3", "--header-row"),
        ("1,Ann,12.5\n2,Bob,7\n", "seems to have no header", "--no-header"),
        ("1,Ann\n2,Bob\n", "seems to have no header", "--no-header"),
        (" \n\n", "is empty", "header"),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_a_doubtful_file_names_the_cause_and_the_flag(content, cause, flag):
    Path("t.csv").write_bytes(content.encode() if isinstance(content, str) else content)
    with pytest.raises(InputError, match=cause) as raised:
        dcli.load("t.csv")
    assert flag in raised.value.hint


def test_those_flags_work():
    assert (
        read(CLEAN.encode("cp1252"), encoding="windows-1252")
        == read(CLEAN.encode("cp850"), encoding="cp850")
        == COLUMNS
    )
    assert read('a,b\n"Heroes" live,y\n', csv={"no_quotes": True})["a"] == ['"Heroes" live']
    assert read("1;Ann\n2;Bob\n", no_header=True) == {"column_1": ["1", "2"], "column_2": ["Ann", "Bob"]}
    with pytest.raises(UsageError, match="no encoding"):
        read(CLEAN, encoding="zlib")


def test_a_row_of_totals_is_kept_and_named(capsys):
    Path("t.csv").write_text(CLEAN + "Total,,19.5\n")
    assert len(dcli.load("t.csv")) == 4 and "row of totals" in capsys.readouterr().err


def test_years_may_be_headers():
    Path("t.csv").write_text("country,2019,2020\nChad,1,2\nPeru,3,4\n")
    assert len(dcli.load("t.csv")) == 2


def test_a_large_file_comes_in_parts_and_a_sample_stops_early():
    Path("t.csv").write_text("a,b\n" + "x,y\n" * 50_000 + "too,long,row\n")
    parts = read_parts(expand("t.csv")[0], Reading())
    assert 0 < len(next(parts)) + len(next(parts)) < 50_000
    assert [len(column.values) for column in dcli.load("t.csv", unit="columns").columns] == [10_000] * 2


TEXT = st.text(st.sampled_from(list(",;\t|\"' \r\n#1a=\ufeff\u2028")) | st.characters(codec="utf-8"), max_size=6)
HEADERS = st.lists(
    TEXT.map(lambda text: text.replace("\0", "").strip()).filter(bool), min_size=1, max_size=4, unique=True
)


@pytest.mark.parametrize("name", ["t.csv", "t.tsv", "t.csv.zst", "t.jsonl", "t.json", "t.parquet"])
@given(header=HEADERS, data=st.data())
def test_any_table_survives_writing_and_loading(name, header, data):
    row = st.lists(TEXT, min_size=len(header), max_size=len(header)).filter(lambda cells: "".join(cells).strip())
    table = Table.from_rows("t", header, data.draw(st.lists(row, min_size=1, max_size=6)))
    dcli.write_table(table, name)
    assert read(Path(name).read_bytes(), name) == table.columns


def test_quiet_silences_the_notes_on_titles_and_totals():
    Path("t.csv").write_text("Sales by person\n\nname,town,amount\nAnn,Oslo,3\nBob,Rome,4\nTotal,,7\n")
    told = sh("dcli embed t.csv --with ngram").err
    assert "header is taken to be row 3" in told and "totals" in told
    assert sh("dcli embed t.csv --with ngram --quiet").err == ""


def test_a_first_row_with_an_email_address_is_not_silently_taken_for_the_header(capsys):
    Path("t.csv").write_text("Ann Lee,ann@x.com\nBob Ray,bob@x.com\nCy Wu,cy@x.com\n")
    with pytest.raises(InputError, match="seems to have no header"):
        dcli.load("t.csv", unit="rows")
    dcli.load("t.csv", unit="columns")
    assert "--no-header" in capsys.readouterr().err
