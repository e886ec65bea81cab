"""`dcli embed --cache`, and the memory that embedding takes."""

import os
import signal
import sqlite3
import subprocess
import sys
import tracemalloc
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated
from zlib import crc32

import numpy as np
import pytest
from helpers import EXAMPLES, ROOT, environment, sh, write_csv

import dcli
from dcli.cache import FILE, STEP


@dataclass(frozen=True)
class Counting:
    """Embeds a row by its text alone, and lists the rows that it was asked for."""

    width: Annotated[int, dcli.Option("Length.")] = 4
    fingerprint: str = "model-1"
    seen: list = field(default_factory=list)
    dies_after: int | None = None

    def fit(self, items, context):
        return self

    def transform(self, items):
        if self.dies_after is not None and len(self.seen) >= self.dies_after:
            os.kill(os.getpid(), signal.SIGKILL)
        self.seen.extend(items.ids)
        return np.array([crc32(text.encode()) % 9973 for text in items.contents()])[:, None] + np.arange(self.width)


def rows(names, header="name", **more):
    names = [str(name) for name in names]
    return dcli.Rows([f"r{i}" for i in range(len(names))], {header: names}, **more)


def computed(items, **settings):
    """Count the vectors that a cached run computes, having checked that they equal an uncached run's."""
    embedder = Counting(**settings)
    assert np.array_equal(
        dcli.embed(items, embedder, cache="cache").array, dcli.embed(items, Counting(**settings)).array
    )
    return len(embedder.seen)


def python(code):
    return subprocess.Popen(
        [sys.executable, "-c", f"from test_cache import *\n{code}"], env=environment(PYTHONPATH=str(ROOT / "tests"))
    )


def test_a_repeated_run_computes_only_what_is_new():
    assert computed(rows("abca")) == 3
    assert computed(rows("cba")) == 0
    assert computed(rows("xaby")) == 2


def test_the_key_holds_the_model_the_settings_and_the_headers():
    assert computed(rows("ab")) == 2
    assert computed(rows("ab"), fingerprint="model-2") == 2
    assert computed(rows("ab"), width=5) == 2
    assert computed(rows("ab", header="city")) == 2
    assert computed(rows("ab", evidence="values")) == 2
    assert computed(rows("ab")) == 0


def test_a_file_that_changed_under_the_same_name_size_and_time_gives_fresh_vectors():
    write_csv("in.csv", ["name"], [["red apple"], ["blue whale"], ["old town"]])
    sh("dcli embed in.csv --cache cache -o first.npy")
    before = os.stat("in.csv")
    write_csv("in.csv", ["name"], [["red apple"], ["blue jeans"], ["old town"]])
    os.utime("in.csv", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert os.path.getsize("in.csv") == before.st_size
    assert sh("dcli embed in.csv --cache cache -o second.npy").err == "2 vectors from the cache, 1 new\n"
    assert np.allclose(np.load("second.npy"), dcli.embed("in.csv").array, atol=1e-6)
    assert not np.allclose(np.load("second.npy")[1], np.load("first.npy")[1], atol=0.01)
    assert b"apple" not in Path("cache", FILE).read_bytes()
    assert Path("cache").stat().st_mode & 0o077 == Path("cache", FILE).stat().st_mode & 0o077 == 0


def test_a_killed_run_is_resumed():
    killed = python("dcli.embed_to('out.npy', rows(range(3 * STEP)), Counting(dies_after=2 * STEP), cache='cache')")
    assert killed.wait() == -signal.SIGKILL
    assert os.listdir() == ["cache"]
    assert computed(rows(range(3 * STEP))) == STEP


def test_runs_share_a_cache_at_once():
    runs = [python(f"computed(rows(range({start}, {start} + 20_000)))") for start in (0, 0, 10_000)]
    assert [run.wait() for run in runs] == [0, 0, 0]
    assert computed(rows(range(30_000))) == 0


def test_only_the_part_that_depends_on_the_item_alone_is_cached(capsys):
    from dcli.joined import Joined

    first, second = Counting(), Counting()
    dcli.embed(rows(["ann", "bob"]), Joined([first, dcli.plugin("embedder", "ngram")], [1, 1]), cache="cache")
    assert "ngram is fitted to the whole input, so its vectors are not cached" in capsys.readouterr().err
    more, both = rows(["ann", "bob", "anna"]), Joined([second, dcli.plugin("embedder", "ngram")], [1, 1])
    vectors = dcli.embed(more, both, cache="cache").array
    assert second.seen == ["r2"]
    assert np.array_equal(vectors, dcli.embed(more, both).array)


def test_a_damaged_vector_is_computed_again():
    computed(rows("abc"))
    with closing(sqlite3.connect(Path("cache", FILE))) as database, database:
        database.execute("UPDATE vectors SET vector = zeroblob(16) WHERE rowid = 1")
    assert [computed(rows("abc")), computed(rows("abc"))] == [1, 0]


def test_an_unusable_cache_is_a_clear_error():
    Path("cache").mkdir()
    Path("cache", FILE).write_text("something else entirely, and long enough to have a header" * 9)
    with pytest.raises(dcli.InputError, match="cannot be used: file is not a database"):
        computed(rows("a"))
    with pytest.raises(dcli.InputError, match="cannot hold a cache"):
        dcli.embed(rows("a"), Counting(), cache=f"cache/{FILE}/below")


def test_without_the_flag_nothing_is_left_on_disk():
    Path("home").mkdir()
    home = str(Path("home").absolute())
    places = dict.fromkeys(["HOME", "TMPDIR", "XDG_CACHE_HOME", "DCLI_CACHE_DIR"], home)
    assert sh(f"dcli embed {EXAMPLES}/customers.csv --with ngram", **places).data.startswith(b"\x93NUMPY")
    assert [path.name for path in Path().rglob("*")] == ["home"]


@pytest.mark.parametrize(("copies", "cache"), [(1, None), (2, None), (1, "cache")])
def test_memory_does_not_grow_with_the_vectors(copies, cache, monkeypatch):
    monkeypatch.setattr("dcli.embedding.CHUNK", 100)
    monkeypatch.setattr("dcli.embedding._HELD_BYTES", 2**20)
    items, width = rows([*range(6000 // copies)] * copies), 2048
    tracemalloc.start()
    try:
        dcli.embed_to("out.npy", items, Counting(width), cache=cache)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 0.2 * len(items) * width * 4
    assert np.array_equal(np.load("out.npy"), Counting(width).transform(items))
