"""A Dask run of `dedupe` beside the local one, the memory of `embed` against its input, and a cached re-run."""

import re
import shutil
from pathlib import Path

from generate import generate
from local_cluster import LocalCluster

ROWS, PARTS = 200_000, 8


def _head(scratch, count):
    lines = (scratch / "people.csv").read_text().splitlines(keepends=True)
    (scratch / "head.csv").write_text("".join(lines[: count + 1]))


def _peak(process):
    return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())[1]) // 1024


def _dask(bench):
    import pyarrow as pa
    import pyarrow.csv
    import pyarrow.parquet

    names = (bench.scratch / "people.csv").read_text().partition("\n")[0].split(",")
    as_text = pa.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()))
    table, size = pa.csv.read_csv(bench.scratch / "people.csv", convert_options=as_text), ROWS // PARTS
    (bench.scratch / "parts").mkdir(exist_ok=True)
    for part in range(PARTS):
        pa.parquet.write_table(table.slice(part * size, size), bench.scratch / "parts" / f"{part}.parquet")

    title = f"dedupe of {ROWS:,} rows in {PARTS} Parquet files, locally and on two Dask workers of this machine"
    bench.table(title, "Run", "Seconds", "Client MB", "Scheduler MB", "Worker MB", "Same bytes as local")
    bench.measure("dcli dedupe head.csv", 1)  # Compiles the kernels.
    local = bench.measure("dcli dedupe parts -o local.csv")
    bench.row("local", f"{local.seconds:.1f}", local.megabytes, None, None, None)
    with LocalCluster(bench.scratch / "cluster") as cluster:
        spread = bench.measure(f"dcli dedupe parts --scheduler {cluster.fill(2).address} -o spread.csv")
        same = (bench.scratch / "local.csv").read_bytes() == (bench.scratch / "spread.csv").read_bytes()
        peaks = _peak(cluster.scheduler), max(map(_peak, cluster.workers))
        bench.row("Dask", f"{spread.seconds:.1f}", spread.megabytes, *peaks, "yes" if same else "NO")


def _memory(bench):
    bench.table("Memory of embed --with ngram --width 2048", "Rows", "Vectors MB", "Peak MB", "Seconds")
    for count in (25_000, 50_000, 100_000):
        _head(bench.scratch, count)
        done = bench.measure("dcli embed head.csv --with ngram --width 2048 > /dev/null", 1)
        bench.row(f"{count:,}", count * 2048 * 4 // 2**20, done.megabytes, f"{done.seconds:.1f}")


def _cache(bench):
    bench.table("embed --with sbert --cache", "Run", "Rows", "Seconds", "Cache MB")
    bench.measure("head -n 2 people.csv | dcli embed > /dev/null", 1)  # Prepares the model.
    shutil.rmtree(bench.scratch / "cache", ignore_errors=True)
    cached = "--cache cache"
    for name, count, flag in (
        ("no cache", 2000, ""),
        ("first", 2000, cached),
        ("again", 2000, cached),
        ("a tenth new", 2200, cached),
    ):
        _head(bench.scratch, count)
        done = bench.measure(f"dcli embed head.csv --with sbert {flag} -o head.npy", 1)
        size = sum(path.stat().st_size for path in bench.scratch.glob("cache/*"))
        bench.row(name, f"{count:,}", f"{done.seconds:.1f}", f"{size / 2**20:.1f}")


def run(bench):
    generate(bench.scratch / "people.csv", bench.scratch / "people-truth.csv", ROWS)
    _head(bench.scratch, 2000)
    for name, part in (("dask", _dask), ("memory", _memory), ("cache", _cache)):
        if bench.wanted(name):
            part(bench)
