"""`--scheduler`, on a real scheduler with two worker processes. What comes out is what a local run gives."""

import csv
import os
import pickle
import runpy
import shlex
import socket
import subprocess
import time
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from helpers import BIN, ROOT, sh, write_csv

import dcli
from dcli_dask.cluster import Cluster
from dcli_dedupe import assign, dedupe

pytestmark = pytest.mark.xdist_group("dask")
ONE_ENTITY = [f"Northern Lakeside Holding Company of {letter}" for letter in "abcdefghjklmnop"]
LocalCluster = runpy.run_path(ROOT / "benchmarks" / "local_cluster.py")["LocalCluster"]
generate = runpy.run_path(ROOT / "benchmarks" / "generate.py")["generate"]


@pytest.fixture(scope="module")
def scheduler(tmp_path_factory):
    with LocalCluster(tmp_path_factory.mktemp("cluster")) as running:
        yield running


@pytest.fixture
def cluster(scheduler):
    return scheduler.fill(2)


def people(count, parts=3, suffix="csv"):
    """Write a folder of parts, and return all the rows."""
    generate("all.csv", "truth.csv", count)
    header, *rows = csv.reader(Path("all.csv").read_text().splitlines())
    for part in range(parts):
        write_csv(f"parts/p{part}.csv", header, rows[part::parts])
        if suffix == "parquet":
            columns = dict(zip(header, zip(*rows[part::parts], strict=True), strict=True))
            pq.write_table(
                pa.table(columns | {"visits": [len(name) for name in columns["surname"]]}), f"parts/p{part}.parquet"
            )
            os.remove(f"parts/p{part}.csv")
    return rows


@pytest.fixture
def small_tasks(monkeypatch):
    """Cut a few thousand rows into as many tasks as millions would be."""
    monkeypatch.setattr("dcli_dask.engine.TASK_ROWS", 500)
    monkeypatch.setattr("dcli_dask.engine.TASK_PAIRS", 2000)


def watch(monkeypatch, look):
    """Call ``look`` with the name and the result of each task that the client fetches."""
    fetch = Cluster.result

    def result(self, future):
        value = fetch(self, future)
        look(future.key.partition("-")[0], value)
        return value

    monkeypatch.setattr(Cluster, "result", result)


def assert_same(found, expected):
    assert found.ids == expected.ids
    assert np.array_equal(found.clusters, expected.clusters)
    assert np.array_equal(found.scores, expected.scores)


def test_dedupe_of_parquet_parts_writes_the_local_table(cluster):
    people(900, suffix="parquet")
    local = sh("dcli dedupe parts -o local.parquet")
    spread = sh(f"dcli dedupe parts --scheduler {cluster.address} -o spread.parquet")
    assert spread.err == local.err and "900" in local.err
    assert pq.read_table("spread.parquet") == pq.read_table("local.parquet")


def test_parts_with_other_columns_types_and_folders_write_the_local_json(cluster):
    for path, columns in (("k=a/one", {"age": [30], "zip": [5]}), ("k=b/two", {"Age": [41], "height": [1.8]})):
        Path("parts", path).parent.mkdir(parents=True)
        pq.write_table(pa.table({"name": [path], **columns}), f"parts/{path}.parquet")
    write_csv("parts/three.csv", ["name", "zip", "age"], [["Cyril", "007", ""]])
    local = sh("dcli dedupe parts -o local.jsonl && cat local.jsonl")
    assert [(row["age"], row["zip"], row["k"]) for row in local.lines] == [
        (30, "5", "a"),
        (41, "", "b"),
        (None, "007", ""),
    ]
    assert sh(f"dcli dedupe parts --scheduler {cluster.address} -o spread.jsonl && cat spread.jsonl").data == local.data


def test_the_partition_is_the_local_one_and_no_text_reaches_the_client(cluster, small_tasks, monkeypatch):
    rows, fetched = people(3000), []
    watch(monkeypatch, lambda name, value: fetched.append((name, pickle.dumps(value).lower())))
    with dcli.loaded("parts", cluster.address) as remote:
        found = assign(remote)
    assert_same(found, assign("parts"))
    assert 1900 < len(set(found.clusters.tolist())) < 2300
    names = [name for name, _ in fetched]
    assert min(names.count(name) for name in ("search", "compare", "link")) > 2
    everything = b"".join(data for _, data in fetched)
    assert rows[0][0].encode() in everything
    surnames = {row[2].lower().encode() for row in rows[:300] if len(row[2]) > 6}
    assert len(surnames) > 50 and not any(surname in everything for surname in surnames)


def test_a_large_input_is_screened_as_it_is_locally(cluster):
    people(18_000)
    with dcli.loaded("parts", cluster.address) as remote:
        assert_same(assign(remote), assign("parts"))


@pytest.mark.parametrize("stage", ["search", "compare"])
def test_a_worker_may_be_killed_midway(stage, cluster, small_tasks, monkeypatch):
    people(3000)
    victim = cluster.workers[0]
    watch(monkeypatch, lambda name, _: name == stage and (victim.kill(), victim.wait()))
    with dcli.loaded("parts", cluster.address) as remote:
        table = dedupe(remote)
    assert victim.returncode == -9 and len(cluster.client.nthreads()) == 1
    assert table.columns == dedupe("parts").columns


def test_uneven_files_flags_links_and_vectors_mean_what_they_do_locally(cluster, small_tasks):
    rows = people(600, parts=1)
    header = ["id", "first_name", "surname", "born", "street", "city", "postcode", "email", "phone"]
    write_csv("parts/p1.csv", ["Surname", "id", "cluster"], [[row[2], row[0], "x"] for row in rows[:40]])
    write_csv("parts/p2.csv", header, [])
    write_csv("parts/p3.csv", header, [["copy", *rows[0][1:]], ["blank", *[""] * 8], ["again", *rows[0][1:]]])
    links = [("p0:c1", "p0:c2", True), ("p3:copy", "p3:again", False)]
    for reading, more in (
        ({}, {"links": links}),
        ({"id": "id", "source": "surname", "exclude": ["phone"]}, {"embedder": "ngram"}),
        ({"fields": ["surname", "born"]}, {"embedder": "ngram", "algo": "linkage"}),
    ):
        with dcli.loaded("parts", cluster.address, **reading) as remote:
            assert list(dedupe(remote, **more).columns.items()) == list(
                dedupe("parts", reading=reading, **more).columns.items()
            )


@pytest.mark.parametrize("names", [[], ["ann"], ["ann"] * 12, ["", ""], ["ann", "bob", "cyril"], ONE_ENTITY])
def test_next_to_no_entities(names, cluster):
    write_csv("few.csv", ["name", "city"], [[name, ""] for name in names])
    with dcli.loaded("few.csv", cluster.address) as remote:
        assert dedupe(remote).columns == dedupe("few.csv").columns


def test_embedding_gives_the_local_vectors_and_fills_the_same_cache(cluster, capsys):
    people(60)
    spread = sh(f"dcli embed parts --with sbert+ngram --scheduler {cluster.address} --cache cache -o spread.npy")
    assert "0 vectors from the cache, 59 new" in spread.err
    found, expected = dcli.read_vectors("spread.npy"), dcli.embed("parts", "sbert+ngram")
    assert (found.ids, found.facts, found.embedder) == (expected.ids, expected.facts, expected.embedder)
    assert np.allclose(found.array, expected.array, atol=1e-6)
    dcli.embed("parts", "sbert", cache="cache")
    assert "59 vectors from the cache, 0 new" in capsys.readouterr().err


def test_embedding_outlives_a_worker(cluster, monkeypatch):
    people(3000)
    victim = cluster.workers[0]
    watch(monkeypatch, lambda name, _: name == "embed" and (victim.kill(), victim.wait()))
    narrow = dcli.plugin("embedder", "ngram", width=16)
    with dcli.loaded("parts", cluster.address) as remote:
        dcli.embed_to("spread.jsonl", remote, narrow, "jsonl")
    dcli.embed_to("local.jsonl", "parts", narrow, "jsonl")
    assert victim.returncode == -9
    assert Path("spread.jsonl").read_bytes() == Path("local.jsonl").read_bytes()


def test_bad_input_on_a_worker_is_the_local_error(cluster, capsys):
    people(30)
    Path("parts/p1.csv").write_text("id,surname\n1,ann\n2,bob,extra\n")
    with pytest.raises(dcli.InputError) as local:
        dcli.load("parts")
    with pytest.raises(dcli.InputError) as spread, dcli.loaded("parts", cluster.address):
        pass
    assert (str(spread.value), spread.value.hint) == (str(local.value), local.value.hint)
    Path("parts/p2.csv").write_text("Monthly export,,\n,,\nid,surname,city\n1,ann,york\n2,bob,hull\nTotal,,\n")
    with dcli.loaded("parts", cluster.address, skip_unreadable=True) as remote:
        said = capsys.readouterr().err
        assert "skipped: parts/p1.csv" in said and len(said.splitlines()) == 3
        assert remote.ids == dcli.load("parts", skip_unreadable=True).ids
        assert sorted(said.splitlines()) == sorted(capsys.readouterr().err.splitlines())
        with pytest.raises(dcli.UsageError, match="in one process"):
            sorted(remote.fields["surname"])
        with pytest.raises(dcli.UsageError, match="--known"):
            dedupe(remote, known="all.csv")


def test_what_workers_spill_is_gone_afterwards_and_a_lost_scheduler_is_a_clear_error(capsys):
    people(300)
    with LocalCluster("cluster") as own:
        own.fill(1, "8GB", DASK_DISTRIBUTED__WORKER__MEMORY__TARGET="0.000001")

        def spilled():
            return list(Path("cluster/workers").glob("**/storage/*"))

        with dcli.loaded("parts", own.address) as remote:
            dcli.embed(remote, "ngram")
            assert spilled()
        assert "write rows to disk" in capsys.readouterr().err
        deadline = time.monotonic() + 60
        while spilled() and time.monotonic() < deadline:
            time.sleep(0.05)
        assert not spilled()

        own.workers[0].kill()
        while own.client.nthreads():
            time.sleep(0.05)
        own.client.close()
        command = [BIN / "dcli", "dedupe", "parts", "--scheduler", own.address]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as run:
            assert "waiting for a worker" in run.stderr.readline()
            own.scheduler.kill()
            said = run.stderr.read().splitlines()
        assert (run.returncode, said[0], len(said)) == (1, f"dcli dedupe: lost the scheduler at {own.address}", 2)


def test_another_version_on_the_cluster_is_refused(cluster, monkeypatch):
    people(5)
    here = os.getpid()
    monkeypatch.setattr("dcli_dask.cluster.version", lambda _: "1" if os.getpid() == here else "2")
    with pytest.raises(dcli.DcliError, match="does not have dcli-toolkit 1"), dcli.loaded("parts", cluster.address):
        pass


def closed_address():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return f"tcp://127.0.0.1:{server.getsockname()[1]}"


def test_an_unreachable_scheduler_is_a_clear_error():
    address = closed_address()
    result = sh(f"dcli dedupe $EXAMPLES/customers.csv --scheduler {address} -o out.csv", code=1)
    assert result.err.splitlines()[0] == f"dcli dedupe: cannot reach a Dask scheduler at {address}: Connection refused"
    assert len(result.err.splitlines()) == 2 and not os.listdir()


def test_a_port_that_never_answers_is_no_scheduler(monkeypatch):
    people(5)
    monkeypatch.setattr("dcli_dask.cluster._CONNECT_SECONDS", 0.2)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        address = f"127.0.0.1:{silent.getsockname()[1]}"
        with pytest.raises(dcli.DcliError, match="no answer"), dcli.loaded("parts", address):
            pass


def test_wrong_usage_is_refused_before_connecting():
    people(5)
    for address in ("", "tcp://127.0.0.1:port", "smoke://127.0.0.1:0"):
        with pytest.raises(dcli.UsageError, match="no scheduler address"), dcli.loaded("parts", address):
            pass
    for inputs, reading in (("-", {}), (dcli.Table("t", {"a": ["b"]}), {}), ("parts", {"unit": "columns"})):
        with pytest.raises(dcli.UsageError), dcli.loaded(inputs, closed_address(), **reading):
            pass


def test_a_missing_extra_names_its_install_command():
    hidden = shlex.quote("import sys; sys.modules['distributed'] = None; from dcli.cli import main; main()")
    result = sh(f"python -c {hidden} embed $EXAMPLES/customers.csv --scheduler {closed_address()}", code=2)
    assert "pip install '.[dask]'" in result.err
