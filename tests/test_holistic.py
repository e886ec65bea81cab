"""The clusterer `holistic`, on vectors."""

import numpy as np
from helpers import partition
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import fcluster, linkage

import dcli
from dcli.arrays import unit_length
from dcli_holistic.merging import Forest

seeds = st.integers(0, 10**6)


def blobs(seed, count, kinds=6, noise=0.6):
    chance = np.random.default_rng(seed)
    truth = np.arange(count) % kinds
    array = chance.standard_normal((kinds, 256))[truth] + noise * chance.standard_normal((count, 256))
    return array.astype(np.float32), truth


def columns(array, tables):
    return dcli.Vectors(
        array, [str(i) for i in range(len(array))], "columns", "domain", {"table": list(map(str, tables))}
    )


@given(seeds, st.integers(2, 17), st.floats(0, 0.9))
def test_merging_without_tables_is_average_linkage(seed, count, floor):
    vectors = unit_length(np.random.default_rng(seed).standard_normal((count, 4)).astype(np.float32))
    forest = Forest(vectors, [set()] * count, 0.6)
    forest.merge(floor, dcli.Context(jobs=1))
    expected = fcluster(linkage(vectors, "average", "cosine"), 1 - floor, "distance")
    assert partition(range(count), forest.roots) == partition(range(count), expected)


def test_clusters_much_larger_than_a_neighbourhood_are_found_whole():
    array, truth = blobs(0, 900)
    assert dcli.cluster(columns(array, np.arange(900) // 6)).clusters.tolist() == truth.tolist()


@given(seeds, st.integers(2, 40), st.data())
def test_k_is_met_exactly(seed, count, data):
    k = data.draw(st.integers(1, count))
    result = dcli.cluster(columns(blobs(seed, count)[0], np.arange(count) % 3), k=k, jobs=1)
    assert len(set(result.clusters)) == k
    assert ((result.scores >= 0) & (result.scores <= 1)).all()


@given(seeds, st.integers(1, 4))
def test_among_few_tables_no_cluster_holds_two_columns_of_one(seed, count):
    tables = np.random.default_rng(seed).integers(count, size=24)
    result = dcli.cluster(columns(blobs(seed, 24, noise=0.1)[0], tables), jobs=1)
    assert len(set(zip(result.clusters, tables, strict=True))) == 24


def test_the_penalty_can_be_lifted():
    array, truth = blobs(1, 24)
    result = dcli.cluster(columns(array, [0] * 24), dcli.plugin("clusterer", "holistic", same_table=0))
    assert result.clusters.tolist() == truth.tolist()


def test_links_hold_even_between_copies():
    array, _ = blobs(2, 30, noise=0.2)
    array[8] = array[2]
    vectors = columns(array, np.arange(30))
    result = dcli.cluster(vectors, links=[("2", "8", False), ("0", "1", True)]).clusters
    assert result[2] != result[8]
    assert result[0] == result[1]
    assert len(set(result[3::6])) == 1


def test_vectors_from_elsewhere_are_centred():
    array, truth = blobs(3, 300)
    shifted = dcli.Vectors(array + 2, [str(i) for i in range(300)], "tables", "other")
    assert dcli.cluster(shifted).clusters.tolist() == truth.tolist()
    assert set(dcli.cluster(shifted, dcli.plugin("clusterer", "holistic", centre="off")).clusters) == {0}


def test_a_weak_match_counts_only_between_tables_that_have_firm_ones():
    axes = np.eye(4, dtype=np.float32)
    weak = 0.36 * axes[0] + (1 - 0.36**2) ** 0.5 * axes[1]
    strangers, kin = (np.array([axes[0], axes[2], weak, last]) for last in (axes[3], axes[2]))
    assert dcli.cluster(columns(strangers, "aabb")).clusters.tolist() == [0, 1, 2, 3]
    assert dcli.cluster(columns(kin, "aabb")).clusters.tolist() == [0, 1, 0, 1]
