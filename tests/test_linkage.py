import numpy as np
import pytest
from helpers import sh
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import squareform

import dcli
from dcli_graph import neighbours
from dcli_graph.agglomerate import link_graph, link_vectors
from dcli_graph.cuts import valley

CONTEXT = dcli.Context(jobs=2, device="cpu")


def blobs(count, k, width=32, noise=0.3, seed=0):
    rng = np.random.default_rng(seed)
    truth = np.arange(count) % k
    return (rng.normal(size=(k, width))[truth] + noise * rng.normal(size=(count, width))).astype("f4"), truth


def test_the_main_pipeline_finds_the_customers():
    script = "dcli embed $EXAMPLES/customers.csv --with sbert | dcli cluster --algo edesc"
    assert sh(f"{script} | dcli eval --truth $EXAMPLES/customers-truth.csv --json").json["ari"] > 0.7


@pytest.mark.parametrize(("count", "k"), [(600, 3), (600, 200), (60, 20), (12, 3)])
def test_the_cut_is_found_in_the_data(count, k):
    vectors, truth = blobs(count, k)
    assert dcli.cluster(vectors).clusters.tolist() == truth.tolist()


def test_unlike_items_stay_apart():
    assert dcli.cluster(blobs(500, 500)[0]).clusters.max() == 499


def test_k_and_threshold_set_the_cut():
    np.save("vectors.npy", blobs(200, 10)[0])
    for flags, expected in (("-k 3", 3), ("-k 150", 150), ("--threshold -1", 1), ("--linkage-threshold 1", 200)):
        assert len({line["cluster"] for line in sh(f"dcli cluster vectors.npy {flags}").lines}) == expected


@given(st.integers(2, 40), st.integers(0, 99))
def test_heights_equal_scipys_average_linkage(count, seed):
    vectors = neighbours.centred(blobs(count, 4, seed=seed)[0])
    expected = 1 - linkage(vectors, "average", "cosine")[:, 2]
    tree = link_vectors(vectors, np.ones(count), neighbours.nearest(vectors, count, CONTEXT)[0], CONTEXT)
    assert tree.heights == pytest.approx(expected, abs=1e-5)


@given(st.integers(2, 30), st.integers(0, 99))
def test_a_missing_edge_counts_as_zero_and_groups_never_meet(count, seed):
    rng = np.random.default_rng(seed)
    left, right = np.triu_indices(count, 1)
    alike = rng.random(len(left)) * (rng.random(len(left)) < 0.3)
    edges = left[alike > 0], right[alike > 0], alike[alike > 0], np.ones(count), 0.05
    expected = 1 - linkage(squareform(squareform(1 - alike)), "average")[:, 2]
    assert link_graph(*edges).heights == pytest.approx(expected[expected >= 0.05], abs=1e-5)
    groups = rng.integers(4, size=count)
    assert len(set(zip(link_graph(*edges, groups).cut(0), groups, strict=True))) == count


def test_the_approximate_search_finds_the_exact_neighbours(monkeypatch):
    vectors = neighbours.centred(blobs(4000, 300, noise=0.8)[0])
    exact = neighbours.nearest(vectors, 10, CONTEXT)[0]
    assert (exact[:9] == np.argsort(-vectors[:9] @ vectors.T)[:, 1:11]).all()
    assert (neighbours.exact_on_device(vectors, 10, dcli.Context(device="cpu"))[0] == exact).mean() > 0.999
    monkeypatch.setattr(neighbours, "EXACT_UP_TO", 100)
    found = neighbours.nearest(vectors, 10, CONTEXT)[0]
    assert (found[:, :, None] == exact[:, None]).any(axis=1).mean() > 0.9
    assert (found == neighbours.nearest(vectors, 10, dcli.Context(jobs=1, device="cpu"))[0]).all()


def test_a_few_duplicates_make_a_valley_and_none_make_none():
    rng = np.random.default_rng(0)
    chance = rng.normal(0.3, 0.08, 5000)
    assert valley(chance) is None
    assert 0.55 < valley(np.concatenate([chance, rng.normal(0.85, 0.04, 60)])) < 0.8
