"""Speed of the loaders and writers, and how time and memory grow with the input. Needs no data."""

import random
import sys

import dcli

READ = """
import gc, sys, time, dcli
from dcli.sources import expand, read_tables
gc.set_threshold(200_000, 50, 100)
list(read_tables(expand(sys.argv[2]), dcli.Reading()))
start = time.perf_counter()
tables = list(read_tables(expand(sys.argv[1]), dcli.Reading()))
print(time.perf_counter() - start)
"""


def table(count):
    """Rows of about 95 bytes, a third of them with a quoted cell and some with accents."""
    rng = random.Random(0)
    words = ["".join(rng.choices("aeioubcdfghklmnprst" * 4 + "é", k=rng.randint(3, 9))) for _ in range(5000)]

    def text(length, mark=" "):
        return mark.join(rng.choices(words, k=length))

    rows = [
        [str(i), text(2, ", " if i % 3 == 0 else " "), text(4), text(3), text(1), str(rng.randint(1900, 2020)), text(2)]
        for i in range(count)
    ]
    return dcli.Table.from_rows("t", ["id", "name", "title", "album", "city", "year", "label"], rows)


def read(bench, name, tiny):
    """Return the seconds that reading takes after imports, and the process's peak megabytes."""
    (bench.scratch / "read.py").write_text(READ)
    done = bench.measure(f"{sys.executable} read.py {name} {tiny}")
    return float(done.output.read_text()), done.megabytes


def run(bench):
    if not bench.wanted("files"):
        return
    whole, scratch = table(500_000), bench.scratch
    bench.table("Reading, and ten times the rows", "Format", "Rows", "Seconds", "Rows/s", "Time x", "Memory x")
    speed = None
    for kind in ("csv", "csv.gz", "jsonl", "parquet", "xlsx"):
        count = {"xlsx": 30_000, "jsonl": 200_000}.get(kind, len(whole))
        for name, size in (("tiny", 2), ("small", count // 10), ("large", count)):
            dcli.write_table(whole.take(range(size)), scratch / f"{name}.{kind}")
        (_, base), small, large = (read(bench, f"{name}.{kind}", f"tiny.{kind}") for name in ("tiny", "small", "large"))
        growth = (large[1] - base) / max(small[1] - base, 1)
        bench.row(kind, count, large[0], round(count / large[0]), f"{large[0] / small[0]:.1f}", f"{growth:.1f}")
        speed = speed or (scratch / "large.csv").stat().st_size / 1e6 / large[0]

    (scratch / "many").mkdir(exist_ok=True)
    sample = b"".join((scratch / "small.csv").read_bytes().splitlines(keepends=True)[:21])
    for number in range(3000):
        (scratch / "many" / f"{number}.csv").write_bytes(sample)
    bench.table("The CSV loader", "What", "Measured", "Target")
    bench.row("MB/s, one file of 500,000 rows", round(speed), 50)
    bench.row("Files a second, 3,000 files of 20 rows", round(3000 / read(bench, "many", "tiny.csv")[0]), 1000)
