import numpy as np
import pytest
from helpers import sh, write_csv
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from scipy.optimize import linear_sum_assignment
from sklearn import metrics

import dcli
from dcli_acc.matching import heaviest_matching


def assigned(clusters):
    return dcli.Assignments([str(i) for i in range(len(clusters))], np.array(clusters, np.int64))


def scores(truth, clusters, **options):
    return dcli.evaluate(assigned(clusters), {str(i): str(label) for i, label in enumerate(truth)}, **options)


def test_a_worked_example_through_the_command():
    write_csv("truth.csv", ["id", "label"], enumerate("aaabbb"))
    dcli.write_assignments(assigned([0, 0, 1, 1, 2, 2]), "found.jsonl")
    found = sh("dcli eval --truth truth.csv --json < found.jsonl").json
    exact = {"true_pairs": 2, "false_pairs": 1, "missed_pairs": 4, "items": 6, "clusters": 3, "true_clusters": 2}
    assert {key: repr(found[key]) for key in exact} == {key: repr(count) for key, count in exact.items()}
    assert [found[key] for key in ("ari", "acc", "pair_precision", "pair_recall")] == [8 / 33, 2 / 3, 2 / 3, 1 / 3]
    assert ["ari", "0.2424"] in map(str.split, sh("dcli eval found.jsonl --truth truth.csv").text.splitlines())


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 6)), min_size=1, max_size=40))
def test_scores_equal_their_definitions(items):
    truth, clusters = np.array(items).T
    found = scores(truth, clusters)
    assert found["ari"] == pytest.approx(metrics.adjusted_rand_score(truth, clusters))
    assert found["nmi"] == pytest.approx(metrics.normalized_mutual_info_score(truth, clusters), abs=1e-9)
    (_, false), (missed, true) = metrics.pair_confusion_matrix(truth, clusters) // 2
    assert (found["true_pairs"], found["false_pairs"], found["missed_pairs"]) == (true, false, missed)
    same, together = truth[:, None] == truth, clusters[:, None] == clusters
    assert found["bcubed_precision"] == pytest.approx(((same & together).sum(1) / together.sum(1)).mean())
    assert found["bcubed_recall"] == pytest.approx(((same & together).sum(1) / same.sum(1)).mean())
    assert {type(value) for value in found.values()} == {int, float}


def test_the_sparse_matching_equals_the_dense_one():
    random = np.random.default_rng(0)
    for _ in range(150):
        shape = random.integers(1, 10, 2)
        table = random.integers(1, random.choice([2, 5, 1000]), shape) * (random.random(shape) < random.random())
        left, right = np.nonzero(table)
        assert heaviest_matching(left, right, table[left, right]) == table[linear_sum_assignment(-table)].sum()


def test_a_hundred_thousand_clusters():
    chain = np.arange(200_000)  # Every cluster straddles two labels, so the matching is one long path.
    assert scores(chain // 2, (chain + 1) // 2, evaluators=["acc"])["acc"] == 0.5
    assert scores(chain // 100_000, chain // 50_000, evaluators=["ari"])["ari"] == pytest.approx(0.5, abs=1e-4)


@pytest.mark.parametrize("labels", [[0], [0, 1, 2], [0, 0, 0]])
def test_equal_partitions_score_one_however_trivial(labels):
    found = scores(labels, labels)
    assert {found[key] for key in ("ari", "acc", "nmi", "pair_precision", "pair_f1", "bcubed_f1")} == {1.0}


def test_outliers_are_clusters_of_their_own_and_sizes_need_no_truth():
    found = dcli.evaluate(assigned([5, 5, 5, -1, -1]))
    assert (found["clusters"], found["singletons"], found["largest_cluster"], found["median_size"]) == (3, 2, 3, 1)
    assert "ari" not in found
    assert dcli.evaluate(assigned([]))["mean_size"] is None


def test_case_22_truth_with_repeated_unknown_and_missing_ids():
    dcli.write_assignments(assigned([0, 0, 1, 1, 2]), "found.jsonl")
    rows = [(0, "a"), (0, "a"), (1, "a"), (2, "b"), (3, ""), (77, "b"), (78, "c")]
    write_csv("truth.csv", ["id", "label"], rows)
    found = sh("dcli eval found.jsonl --truth truth.csv --json").json
    assert (found["items"], found["scored"], found["coverage"], found["unassigned"]) == (5, 3, 0.6, 2)
    assert found["ari"] == found["acc"] == found["pair_recall"] == found["bcubed_f1"] == 1

    write_csv("truth.csv", ["id", "label"], [*rows, (1, "z")])
    assert "labels '1' both 'a' and 'z'" in sh("dcli eval found.jsonl --truth truth.csv", code=1).err
    with pytest.raises(dcli.InputError, match="labels none"):
        dcli.evaluate(assigned([0]), {"00": "a"})


def test_silhouette_and_ks_equal_the_libraries():
    array = (np.random.default_rng(0).normal(size=(300, 3)) * [1, 1.2, 1.4]).round(1).astype(np.float32)
    clusters = (array[:, 0] > 0).astype(int)
    backwards = dcli.Vectors(array[::-1], assigned(clusters).ids[::-1])
    found = dcli.evaluate(assigned(clusters), vectors=backwards)
    assert found["silhouette"] == pytest.approx(metrics.silhouette_score(array, clusters), abs=1e-5)
    tests = [stats.ks_2samp(array[:, a], array[:, b]) for a, b in [(0, 1), (0, 2), (1, 2)]]
    assert found["ks_statistic"] == pytest.approx(np.mean([test.statistic for test in tests]))
    assert found["ks_p_value"] == pytest.approx(np.mean([test.pvalue for test in tests]), abs=0.005)


def test_undefined_scores_and_missing_inputs():
    found = dcli.evaluate(assigned([0, 0]), vectors=dcli.Vectors(np.ones((2, 1), np.float32), ["0", "1"]))
    assert found["silhouette"] is None and found["ks_statistic"] is None
    with pytest.raises(dcli.UsageError, match="needs vectors"):
        dcli.evaluate(assigned([0, 0]), evaluators=["silhouette"])


def test_a_bare_array_is_taken_in_order():
    np.save("bare.npy", np.array([[0, 1], [0, 1], [1, 0], [1, 0]], np.float32))
    named = dcli.Assignments(list("abcd"), np.array([0, 0, 1, 1]))
    assert dcli.evaluate(named, vectors=dcli.read_vectors("bare.npy"))["silhouette"] == 1


def test_the_truth_may_prefix_ids_with_their_source():
    write_csv("found.csv", ["source", "id", "name", "cluster"], [["a", "1", "x", 0], ["b", "2", "x", 0]])
    assert dcli.evaluate(dcli.read_assignments("found.csv"), {"a:1": "x", "b:2": "x"})["true_pairs"] == 1
