import csv
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pytest
from helpers import EXAMPLES, sh

import dcli
from dcli_compare import compare
from dcli_compare.display import write_cells

ROWS, TRUTH = EXAMPLES / "customers.csv", EXAMPLES / "customers-truth.csv"


@dataclass(frozen=True)
class Counted:
    fits: list = field(default_factory=list)

    def fit(self, items, context):
        self.fits.append(len(items))
        return dcli.plugin("embedder", "ngram").fit(items, context)


@dataclass(frozen=True)
class BySeed:
    def cluster(self, data, context):
        return dcli.Clustering(np.arange(len(data)) % (2 + context.seed))


@dataclass(frozen=True)
class Faulty:
    def fit(self, items, context):
        raise RuntimeError("no [bold]model")

    cluster = fit


def test_the_command_agrees_with_the_separate_steps():
    cells = sh(
        f"dcli compare {ROWS} --with ngram,ngram:2+ngram --algo linkage --threshold 0.5 --truth {TRUTH} --json"
    ).json
    vectors = dcli.embed(ROWS, "ngram")
    scores = dcli.evaluate(
        dcli.cluster(vectors, dcli.plugin("clusterer", "linkage", threshold=0.5)), TRUTH, vectors=vectors
    )
    assert [(cell["embedder"], cell["algo"]) for cell in cells] == [("ngram", "linkage"), ("ngram:2+ngram", "linkage")]
    expected = [scores[key] for key in ("clusters", "ari", "acc", "silhouette")]
    assert [cells[0][key] for key in ("k", "ari", "acc", "silhouette")] == pytest.approx(expected, abs=1e-5)


def test_one_embedding_serves_all_seeds_and_failures_stop_nothing():
    counted = Counted()
    cells = compare(ROWS, [Faulty(), counted], [Faulty(), BySeed()], seeds=3, seed=1, quiet=True)
    assert counted.fits == [300]
    assert [cell.error for cell in cells] == ["RuntimeError: no [bold]model"] * 3 + [None]
    assert (cells[3].k, cells[3].k_std, cells[3].ari) == (4, 1, None)

    write_cells(cells, "cells.txt", None)
    table = Path("cells.txt").read_text()
    assert (
        "4 ±1" in table and "counted with faulty failed: RuntimeError: no [bold]model" in table and "ARI" not in table
    )
    write_cells(cells, "cells.csv", None)
    assert [row["k"] for row in csv.DictReader(Path("cells.csv").read_text().splitlines())] == ["", "", "", "4"]


def test_it_fails_when_every_cell_does():
    result = sh(f"dcli compare {ROWS} --with ngram -k 5000 --format csv --quiet", code=1)
    assert "-k 5000" in result.rows[0]["error"] and "every cell failed" in result.err


def test_bad_arguments_are_refused_before_any_work():
    counted = Counted()
    with pytest.raises(dcli.InputError, match="labels none"):
        compare(ROWS, [counted], ["linkage"], truth={"nobody": "a"})
    with pytest.raises(dcli.UsageError, match="seeds"):
        compare(ROWS, [counted], ["linkage"], seeds=0)
    assert not counted.fits
