"""The streams between commands."""

import io
import json
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from helpers import environment, sh, write_csv
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import dcli
from dcli import Assignments, Column, Columns, InputError, Rows, Source, TableItem, Tables, Vectors
from dcli.streams import jsonl
from dcli.streams.vectors import read_stream

IDS = st.lists(st.text(), min_size=1, max_size=5, unique=True)
SMALL = Vectors(np.eye(3, dtype=np.float32), ["a", "b", "c"], "rows", "x", {"source": ["s", "t", "s"]})


def piped(data):
    return Source("the stream", "stdin", data=data)


@given(IDS, st.data())
def test_any_vectors_round_trip(ids, data):
    array = data.draw(arrays(np.float32, (len(ids), data.draw(st.integers(1, 4)))))
    vectors = Vectors(array, ids, "columns", "sbert", {"table": ids[::-1], "name": ids})
    dcli.write_vectors(vectors, "v.npy")
    for found, _ in (read_stream("v.npy"), read_stream(piped(Path("v.npy").read_bytes()))):
        assert found.array.tobytes() == array.tobytes()
        assert (found.ids, found.unit, found.embedder, found.facts) == (ids, "columns", "sbert", vectors.facts)


@given(IDS, st.lists(st.text(), max_size=3), st.none() | st.text())
def test_any_items_round_trip(ids, values, note):
    columns = [Column(id_, "t", id_[::-1], values, note, note) for id_ in ids]
    rows = Rows(ids, dict.fromkeys(["x", *values], ids[::-1]), [f"s{id_}" for id_ in ids])
    for items in (rows, Columns(columns), Tables([TableItem(id_, columns) for id_ in ids])):
        dcli.write_items(items, "items.jsonl")
        assert dcli.load("items.jsonl") == read_stream("items.jsonl")[1] == items


@given(IDS, st.data())
def test_any_assignments_round_trip(ids, data):
    clusters = data.draw(arrays(np.int64, len(ids), elements=st.integers(0, 2**62)))
    written = Assignments(ids, clusters, np.full(len(ids), 0.25, np.float32), {"table": ids, "name": ids})
    dcli.write_assignments(written, "a.jsonl")
    found = dcli.read_assignments("a.jsonl")
    assert (found.ids, found.clusters.tolist(), found.facts) == (ids, clusters.tolist(), written.facts)
    assert found.scores.tolist() == [0.25] * len(ids)


def test_numpy_opens_our_vectors_and_they_hold_no_cells():
    write_csv("t.csv", ["id", "name"], [["a", "Confidential"], ["b", "Private"]])
    dcli.embed_to("v.npy", dcli.load("t.csv"), "ngram")
    array, data = dcli.read_vectors("v.npy").array, Path("v.npy").read_bytes()
    assert np.array_equal(np.load("v.npy"), array) and np.array_equal(np.load("v.npy", mmap_mode="r"), array)
    assert np.load("v.npy").dtype == np.float32 and b"onfidential" not in data
    meta, *lines = map(json.loads, data[448 + array.nbytes :].splitlines())
    assert meta == {"dcli": 1, "count": 2, "unit": "rows", "embedder": "ngram"} and lines == [{"id": "a"}, {"id": "b"}]


def test_every_cut_of_a_vector_stream_is_detected():
    dcli.write_vectors(SMALL, "v.npy")
    data = Path("v.npy").read_bytes()
    for end in range(len(data)):
        with pytest.raises(InputError, match=r"cut|empty"):
            read_stream(piped(data[:end]))


def test_vectors_from_elsewhere():
    array = np.arange(6).reshape(3, 2)
    np.save("v.npy", np.asfortranarray(array.astype(">f8")))
    np.savetxt("v.txt", array)
    np.savetxt("v.txt.gz", array)
    dcli.write_vectors(dcli.read_vectors("v.npy"), "v.npy.zst")
    for name in ("v.npy", "v.txt", "v.txt.gz", "v.npy.zst"):
        found = dcli.read_vectors(name)
        assert np.array_equal(found.array, array) and found.ids == ["0", "1", "2"]


def test_a_pickle_is_never_loaded():
    class Trap:
        def __reduce__(self):
            return Path.touch, (Path("sprung"),)

    np.save("v.npy", np.array([[Trap()]], object), allow_pickle=True)
    with pytest.raises(InputError, match="not numbers"):
        dcli.read_vectors("v.npy")
    assert not Path("sprung").exists()


def test_a_later_format_version_is_named():
    dcli.write_vectors(SMALL, "v.npy")
    with pytest.raises(InputError, match="format version 2"):
        read_stream(piped(Path("v.npy").read_bytes().replace(b'"dcli": 1', b'"dcli": 2')))


@given(st.lists(st.sampled_from([0, 1, 4085, 4086, 4087, 9000]), min_size=1, max_size=5), st.integers(1, 90))
def test_no_write_to_a_pipe_but_the_last_leaves_valid_lines(lengths, copies):
    writes = []

    class Pipe(io.RawIOBase):
        def write(self, data):
            writes.append(data)

    records = [{"a": "x" * length} for length in lengths] * copies
    jsonl.write(records, Pipe())
    assert list(map(json.loads, b"".join(writes).splitlines())) == records
    assert max(map(len, writes)) <= 4096 and not any(data.endswith((b"}", b"\n")) for data in writes[:-1])


@pytest.mark.parametrize(
    ("upstream", "downstream"),
    [
        ("load t.csv", "embed --with ngram"),
        ("embed t.csv --with ngram", "cluster"),
        ("embed t.csv --with ngram --format jsonl", "cluster"),
    ],
)
def test_a_killed_stage_fails_the_next(upstream, downstream):
    write_csv("t.csv", ["name"], [[f"person number {number}"] for number in range(3000)])
    with subprocess.Popen(["dcli", *upstream.split()], stdout=subprocess.PIPE, env=environment()) as process:
        data = process.stdout.read(10_000)
        time.sleep(0.1)  # It fills the pipe, and waits.
        process.kill()
        data += process.stdout.read()
    result = sh(f"dcli {downstream}", data, code=1)
    assert "cut short" in result.err and not result.data


def test_an_empty_stream_is_an_error_and_whole_lines_may_be_filtered():
    assert "empty" in sh("dcli cluster", code=1).err
    write_csv("t.csv", ["name"], [[f"person {number}"] for number in range(9000)])
    result = sh("dcli load t.csv | head -3 | dcli load")
    assert len(result.lines) == 3 and not result.err


def test_outliers_never_get_the_number_of_a_cluster():
    """Fuzzing found that the number after the largest wrapped round."""
    lines = b'{"id": "a", "cluster": %d}\n{"id": "b", "cluster": -1}\n{"id": "c", "cluster": -1}\n'
    assert dcli.read_assignments(piped(lines % 7)).clusters.tolist() == [7, 8, 9]
    with pytest.raises(InputError, match="does not hold assignments"):
        dcli.read_assignments(piped(lines % (2**63 - 1)))
