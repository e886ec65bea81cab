"""--jobs and the limits of a container bound every pool of threads."""

import json
import os
import shlex
from pathlib import Path

import pytest
from helpers import sh

import dcli
from dcli.context import available_cpus

# Runs the command line, and then reports the size of each pool that it made.
SPY = """
import atexit, json, sys
from concurrent.futures import ThreadPoolExecutor
from dcli.cli import main

sizes, start = [], ThreadPoolExecutor.__init__
ThreadPoolExecutor.__init__ = lambda self, size=None: sizes.append(("python", size)) or start(self, size)

@atexit.register
def report():
    from threadpoolctl import threadpool_info
    sizes.extend((pool["internal_api"], pool["num_threads"]) for pool in threadpool_info())
    if "pyarrow" in sys.modules:
        sizes.append(("arrow", sys.modules["pyarrow"].cpu_count()))
    print(json.dumps(sizes), file=open("pools.json", "w"), flush=True)

main()
"""


def pools(arguments, before=""):
    Path("links.csv").write_text("left,right,same\nc0,c1,false\n")
    sh(f"env -u OMP_NUM_THREADS -u OPENBLAS_NUM_THREADS {before} python -c {shlex.quote(SPY)} {arguments}")
    found = json.loads(Path("pools.json").read_text())
    assert {"python", "openblas"} <= {name for name, _ in found}
    return {size for _, size in found}


@pytest.mark.parametrize(
    "arguments",
    ["dedupe $EXAMPLES/customers.csv --links links.csv -o out.parquet", "embed $EXAMPLES/customers.csv -o out.npy"],
)
def test_one_job_is_one_thread_in_every_pool(arguments):
    assert pools(f"{arguments} --jobs 1") == {1}


@pytest.mark.skipif(not hasattr(os, "sched_getaffinity"), reason="needs CPU affinity")
def test_the_default_stays_within_the_affinity():
    assert pools("dedupe $EXAMPLES/customers.csv", f"taskset -c {min(os.sched_getaffinity(0))}") == {1}


@pytest.mark.parametrize(
    ("group", "files", "expected"),
    [
        ("0::/", {}, 64),
        ("0::/", {"cpu.max": "max 100000"}, 64),
        ("0::/", {"cpu.max": "150000 100000"}, 2),
        ("0::/", {"cpu.max": "10000 100000"}, 1),
        ("0::/", {"cpu.max": "9900000 100000"}, 64),
        ("0::/pod/job", {"pod/cpu.max": "300000 100000", "pod/job/cpu.max": "800000 100000"}, 3),
        ("3:cpu,cpuacct:/docker/1", {"cpu/cpu.cfs_quota_us": "400000", "cpu/cpu.cfs_period_us": "100000"}, 4),
        ("3:cpu,cpuacct:/", {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, 64),
    ],
)
def test_a_containers_quota_bounds_the_cpus(group, files, expected, tmp_path, monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    for name, text in (
        {f"sys/fs/cgroup/{name}": text for name, text in files.items()} | {"proc/self/cgroup": group}
    ).items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text + "\n")
    assert available_cpus(tmp_path) == expected


def test_plugins_are_told_the_count():
    assert dcli.Context().jobs == available_cpus()
    assert dcli.Context(jobs=3).jobs == 3
