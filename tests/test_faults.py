"""Output that fails part of the way, and input past the limits."""

import gzip
import os
import signal
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter
from helpers import sh, write_csv
from odf import table as odf
from odf.opendocument import OpenDocumentSpreadsheet

import dcli
from dcli import InputError, Table, UsageError, compression, limits
from dcli.output import open_output

TABLE = Table("t", {"a": ["x"]})


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_write_leaves_the_old_file(number):
    Path("out.csv").write_text("old")
    script = (
        "import os, signal, time; from dcli.output import open_output\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        f"with open_output('out.csv') as s: s.write(b'x' * 99999); os.kill(os.getpid(), {number:d}); time.sleep(9)"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, check=False).returncode == -number
    assert Path("out.csv").read_text() == "old"
    assert [name for name in os.listdir() if not name.endswith(".part")] == ["out.csv"]
    assert number == signal.SIGKILL or os.listdir() == ["out.csv"]


def test_a_full_disk_leaves_the_old_file():
    write_csv("t.csv", ["name"], [["x" * 100]] * 1000)
    Path("out.jsonl").write_text("old")
    assert "out.jsonl: File too large" in sh("ulimit -f 8; dcli load t.csv -o out.jsonl", code=1).err
    assert Path("out.jsonl").read_text() == "old" and sorted(os.listdir()) == ["out.jsonl", "t.csv"]
    if Path("/dev/full").exists():
        assert sh("dcli load t.csv > /dev/full", code=1).err == "dcli load: No space left on device\n"


def test_the_output_may_not_be_an_input():
    write_csv("t.csv", ["name"], [["Ann"]])
    Path("link.csv").symlink_to("t.csv")
    assert "is an input" in sh("dcli load t.csv -o link.csv", code=2).err
    assert Path("t.csv").read_text() == "name\nAnn\n"


@pytest.mark.parametrize("nameless_files", [True, False])
def test_a_replaced_file_keeps_its_permissions_and_links(nameless_files, monkeypatch):
    if not nameless_files:
        monkeypatch.delattr(os, "O_TMPFILE", raising=False)
    Path("private.csv").touch(0o600)
    Path("link.csv").symlink_to("private.csv")
    with pytest.raises(KeyError), open_output("link.csv") as stream:
        stream.write(b"half")
        raise KeyError
    assert not Path("private.csv").read_text()
    dcli.write_table(TABLE, "link.csv")
    assert Path("private.csv").stat().st_mode & 0o777 == 0o600 and Path("private.csv").stat().st_size
    assert sorted(os.listdir()) == ["link.csv", "private.csv"]


def test_a_format_that_is_only_read_is_not_faked():
    with pytest.raises(UsageError, match="does not write"):
        dcli.write_table(TABLE, "out.ods")


def long_cell(path):
    path.write_text("a,b\nx," + "y" * (limits.CELL + 1))


def long_line(path):
    path.write_text("y" * (limits.LINE + 1))


def many_columns(path):
    path.write_text("a," * limits.COLUMNS + "a\n")


def short_rows(path):
    path.write_text("a," * 50_000 + "a\n" + "x\n" * 100_000)


def sparse_objects(path):
    path.write_text("".join(f'{{"a{n}": 1, "b{n}": 1, "c{n}": 1}}\n' for n in range(20_000)))


def deep_objects(path):
    path.write_text('{"a":' * 101 + "1" + "}" * 101 + "\n")


def deep_lists(path):
    path.write_text('{"a":' + "[" * 100_000 + "]" * 100_000 + "}\n")


def gzip_bomb(path):
    path.write_bytes(gzip.compress(b"ab,cd\n" * 2**20) * 1000)


def zstd_bomb(path):
    with path.open("wb") as stream, compression.writer(stream, ".zst") as packed:
        packed.write(b"ab,cd\n" * 2**20)
    path.write_bytes(path.read_bytes() * 1000)


def zip_bomb(path):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book, book.open("a.xml", "w") as part:
        for _ in range(257):
            part.write(bytes(2**20))


def stray_cell(path):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.write(0, 0, "a")
        sheet.write(999_999, 90, "b")


def repeated_cell(path):
    book, sheet, row = OpenDocumentSpreadsheet(), odf.Table(name="t"), odf.TableRow(numberrowsrepeated=9000)
    row.addElement(odf.TableCell(numbercolumnsrepeated=9000, valuetype="float", value=1))
    sheet.addElement(row)
    book.spreadsheet.addElement(sheet)
    book.save(path)


def endless_nulls(path):
    pq.write_table(pa.table({"a": pa.nulls(40_000_000)}), path)


@pytest.mark.parametrize(
    ("make", "name", "message"),
    [
        (long_cell, "t.csv", "line 2, has a cell of more than"),
        (long_line, "t.csv", "a line of more than"),
        (many_columns, "t.csv", "more than 100,000 columns"),
        (short_rows, "t.csv", "far more cells"),
        (sparse_objects, "t.jsonl", "far more cells"),
        (deep_objects, "t.jsonl", "nests JSON"),
        (deep_lists, "t.json", "nests JSON"),
        (gzip_bomb, "t.csv.gz", "unpacks to more than"),
        (zstd_bomb, "t.csv.zst", "unpacks to more than"),
        (zip_bomb, "t.xlsx", "unpacks to more than"),
        (stray_cell, "t.xlsx", "far more cells"),
        (repeated_cell, "t.ods", "far more cells"),
        (endless_nulls, "t.parquet", "far more cells"),
    ],
)
def test_input_past_a_limit_is_refused_within_2_gb(make, name, message):
    make(Path(name))
    result = sh(f"ulimit -v 2000000; dcli load {name}", code=1)
    assert message in result.err and name in result.err and not result.data
    Path(name).unlink()


def test_an_npy_header_may_not_claim_more_than_the_file_holds():
    with open("v.npy", "wb") as stream:
        np.lib.format.write_array_header_1_0(stream, {"descr": "<f8", "fortran_order": False, "shape": (10**12, 384)})
    with pytest.raises(InputError, match="cut short"):
        dcli.read_vectors("v.npy")
