"""The deep and the standard clusterers, as users run them."""

import numpy as np
import pytest
import torch
from helpers import EXAMPLES, partition, sh
from hypothesis import given
from hypothesis import strategies as st
from sklearn import cluster as reference
from sklearn.metrics import adjusted_rand_score as ari
from sklearn.metrics import silhouette_score

import dcli
from dcli.arrays import unit_length
from dcli_birch.ward import ward
from dcli_dbscan.density import elbow
from dcli_deep.problem import keep_sources_apart
from dcli_deep.stopping import train
from dcli_graph.silhouette import silhouette
from dcli_shgp.graph import tokens_of

DEEP = ["ae", "sdcn", "edesc", "shgp", "tabledc"]
GIVEN_K = [*DEEP, "kmeans", "birch"]
ALL = [*GIVEN_K, "dbscan", "hdbscan"]


def blobs(count=120, k=6, noise=0.3, width=24, seed=0):
    random = np.random.default_rng(seed)
    truth = random.permutation(count) % k
    vectors = random.normal(size=(k, width))[truth] + noise * random.normal(size=(count, width))
    return vectors.astype(np.float32), truth


def run(vectors, name, k=None, seed=0, items=None, **options):
    small = {"hidden": 64, "latent": 24} if name in DEEP else {}
    clusterer = dcli.plugin("clusterer", name, **small | options)
    return dcli.cluster(vectors, clusterer, k=k, items=items, seed=seed, jobs=1)


def groups(labels):
    return partition(range(len(labels)), np.asarray(labels).tolist())


@pytest.mark.parametrize("name", ALL)
def test_finds_plain_clusters_without_k(name, capsys):
    vectors, truth = blobs()
    options = {"min_size": 5} if name.endswith("dbscan") else {}
    assert ari(truth, run(vectors, name, **options).clusters) > 0.85
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize("name", ALL)
def test_the_order_of_items_and_a_second_run_change_nothing(name):
    vectors, _ = blobs(60, noise=1.5)
    order = np.random.default_rng(1).permutation(len(vectors))
    first, second = (run(v, name, 6).clusters for v in (vectors, vectors[order]))
    assert groups(first[order]) == groups(second)


@pytest.mark.parametrize("name", ALL)
@pytest.mark.filterwarnings("error")
def test_tiny_equal_blank_and_extreme_inputs_get_an_answer(name):
    """Case 16."""
    vectors, _ = blobs(5, 5)
    for count in (0, 1, 2, 5):
        assert len(run(vectors[:count], name).clusters) == count
    assert run(np.ones((10, 4)), name).clusters.tolist() == [0] * 10
    for odd in (vectors * [[0], [0], [1], [1], [1]], vectors[:, :1], vectors * 1e30, vectors * 1e-30):
        assert len(run(odd, name, 2).clusters) == 5
    twins = dcli.Vectors(np.ones((2, 4), np.float32), ["a", "b"], "rows", facts={"source": ["x", "y"]})
    assert run(twins, name, 1).clusters.tolist() == [0, 0]
    if name in GIVEN_K:
        assert run(vectors, name, 1).clusters.tolist() == [0] * 5
        assert run(vectors, name, 5).clusters.tolist() == [0, 1, 2, 3, 4]
    with pytest.raises(dcli.InputError, match="more than the 5 distinct"):
        run(vectors, name, 6)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("ae", {"init": "random", "then": "birch"}),
        ("edesc", {"init": "random", "start": "birch", "patience": 0, "epochs": 20}),
        ("sdcn", {"init": "random", "start": "birch", "patience": 0, "epochs": 20}),
        ("tabledc", {"init": "random", "start": "birch", "patience": 0, "epochs": 20}),
        ("shgp", {"patience": 0, "epochs": 15}),
    ],
)
def test_trained_from_nothing_five_seeds_agree(name, options):
    """Case 20. A patience of 0 gives the network's own last answer, never the starting partition."""
    vectors, truth = blobs(noise=0.6)
    scores = [ari(truth, run(vectors, name, 6, seed, hidden=256, **options).clusters) for seed in range(5)]
    assert min(scores) > 0.9 and np.ptp(scores) < 0.08


@pytest.mark.parametrize("name", ["edesc", "sdcn", "tabledc", "shgp"])
def test_training_mends_a_damaged_start(name):
    vectors, truth = blobs()
    start = np.where(np.arange(len(truth)) < 15, (truth + 1) % 6, truth)
    data = dcli.Dataset(list(map(str, range(len(truth)))), np.ones(len(truth), int), vectors)
    options = {"rank": 1} if name == "edesc" else {}
    clusterer = dcli.plugin("clusterer", name, hidden=64, **options)
    result = clusterer.cluster(data, dcli.Context(k=6, start=start, jobs=1))
    assert ari(truth, start) < 0.8 and ari(truth, result.labels) > 0.97
    assert 0 < result.details["kept_epoch"] < result.details["epochs"] < 50


@pytest.mark.parametrize(
    ("scores", "patience", "warm_up", "kept", "ran"),
    [
        ([5, 4, 4, 9], 10, 0, 0, 10),
        ([1, 2, 6, 3, 3, 9], 10, 0, 10, 20),
        ([5, 4, 4, 4, 6, 1, 1], 10, 10, 20, 30),
        ([9, 8, 7, 6, 5, 4, 3], 0, 0, 30, 30),
    ],
)
def test_the_stopping_rule_keeps_the_best_silhouette(scores, patience, warm_up, kept, ran):
    class Scripted:
        context = dcli.Context()

        def judge(self, labels):
            return scores[labels[0] // 5]

    steps = []
    outcome = train(Scripted(), np.array([0]), steps.append, lambda: np.array(steps[-1:]), 30, patience, warm_up)
    assert (outcome.kept_epoch, outcome.labels[0], outcome.epochs, len(steps)) == (kept, kept, ran, ran)


@pytest.mark.parametrize("name", DEEP)
def test_training_loses_no_cluster(name):
    """Tight blobs cut into too many clusters have a better silhouette with fewer."""
    assert run(blobs(noise=0.02)[0], name, 20).clusters.max() + 1 == 20


@given(st.lists(st.tuples(*[st.integers(0, 3)] * 3), min_size=1, max_size=12))
def test_no_move_joins_two_items_of_a_source_that_the_start_kept_apart(items):
    proposed, start, sources = np.array(items).T
    labels = keep_sources_apart(proposed, start, sources)
    assert ((labels == proposed) | (labels == start)).all()
    for own in (sources == source for source in set(sources)):
        if len(set(start[own])) == own.sum():
            assert len(set(labels[own])) == own.sum()
        else:
            assert (labels[own] == proposed[own]).all()


def test_the_silhouette_rule_chooses_between_sdcn_and_ae():
    chosen = set()
    for noise, rival in ((0.3, "birch"), (2.0, "birch"), (2.0, "kmeans")):
        vectors, _ = blobs(noise=noise)
        alone = {"sdcn": run(vectors, "sdcn", 6), "ae": run(vectors, "ae", 6, then=rival)}
        better = max(["ae", "sdcn"], key=lambda name: alone[name].details["silhouette"])
        result = run(vectors, "sdcn", 6, or_ae=rival)
        assert result.details["chosen"] == better and groups(result.clusters) == groups(alone[better].clusters)
        chosen.add(better)
    assert chosen == {"sdcn", "ae"}


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("edesc", {"raw": True, "float32": True, "init": "random", "copies": 1, "start": "kmeans", "rank": 2}),
        ("shgp", {"raw": True, "start": "lpa", "patience": 0, "epochs": 12}),
    ],
)
def test_the_papers_settings(name, options):
    vectors, truth = blobs()
    assert ari(truth, run(vectors, name, 6, **options).clusters) > 0.6


def test_shgp_builds_its_graph_from_content_where_it_has_it():
    items = dcli.load(EXAMPLES / "customers.csv", id="id")
    vectors = dcli.embed(items, "ngram")
    result = run(vectors, "shgp", items=items)
    assert list(result.details["nodes"]) == ["item", "word", "value"] and result.details["epochs"] >= 20
    assert dcli.evaluate(result, EXAMPLES / "customers-truth.csv", evaluators=["ari"])["ari"] > 0.85
    assert list(run(vectors, "shgp", epochs=1).details["nodes"]) == ["item"]


def test_shgp_reads_only_the_evidence_it_is_allowed():
    column = dcli.Column("t.c", "t", "unitPrice", ["Ten", "", "n/a"])
    assert tokens_of(dcli.Columns([column])) == {"word": [{"unit", "price"}], "value": [{"ten"}]}
    assert tokens_of(dcli.Columns([column], evidence="schema")) == {"word": [{"unit", "price"}]}
    assert tokens_of(dcli.Tables([dcli.TableItem("t", [column])], evidence="values")) == {"value": [{"ten"}]}
    assert tokens_of(dcli.Rows(["1"], {"a": ["secret"]}, evidence="schema")) == {}


def test_a_run_leaves_the_callers_torch_as_it_was():
    state, precision = torch.get_rng_state(), torch.get_float32_matmul_precision()
    with torch.no_grad():
        run(blobs(20)[0], "edesc", 3)
    assert torch.equal(state, torch.get_rng_state()) and precision == torch.get_float32_matmul_precision()


def test_impossible_settings_are_refused():
    vectors, _ = blobs(20)
    with pytest.raises(dcli.UsageError, match="no device 'gpu'"):
        dcli.cluster(vectors, "edesc", device="gpu")
    with pytest.raises(dcli.DcliError, match="'cuda:99' is not available"):
        dcli.cluster(vectors, "ae", device="cuda:99")
    with pytest.raises(dcli.UsageError, match="--rank 30 is more than --latent 24"):
        run(vectors, "edesc", rank=30)
    for name in DEEP:
        with pytest.raises(dcli.InputError, match="too large"):
            run(vectors * 1e30, name, 3, raw=True)


def test_the_pipeline_through_edesc_imports_nothing_slow():
    result = sh(
        "dcli embed $EXAMPLES/customers.csv --id id --with ngram"
        " | PYTHONPROFILEIMPORTTIME=1 dcli cluster --algo edesc --jobs 1 2> log"
        " | dcli eval --truth $EXAMPLES/customers-truth.csv --json"
    )
    assert result.json["ari"] > 0.85
    with open("log") as log:
        lines = log.read().splitlines()
    imported = {line.rpartition("|")[2].strip() for line in lines}
    assert "torch.nn" in imported and not imported & {"sklearn.base", "torch._dynamo", "torch_geometric.utils"}
    assert any(line.startswith("edesc: 10 epochs of pretraining and ") for line in lines)


def test_a_graph_network_is_silent_when_asked():
    np.save("vectors.npy", blobs(30, 3)[0])
    result = sh("dcli cluster vectors.npy --algo sdcn -k 3 --hidden 32 --jobs 1 --quiet")
    assert result.err == "" and len({line["cluster"] for line in result.lines}) == 3


@given(st.integers(0, 99), st.integers(2, 60), st.integers(1, 60))
def test_ward_equals_the_dense_method(seed, count, k):
    points = np.random.default_rng(seed).normal(size=(count, 3)).astype(np.float32)
    wanted = reference.AgglomerativeClustering(min(k, count)).fit_predict(points)
    assert groups(ward(points, k)) == groups(wanted)


def test_ward_gives_k_clusters_among_ties():
    grid = np.indices((6, 6)).reshape(2, -1).T.astype(np.float32)
    assert [len(set(ward(grid, k))) for k in (1, 7, 35)] == [1, 7, 35]


def test_birch_halves_its_radius_until_it_has_k_clusters():
    vectors, truth = blobs()
    assert ari(truth, run(vectors / 1000, "birch", 6).clusters) == 1
    result = run(vectors / 1000, "birch", 40)
    assert result.clusters.max() + 1 == 40 and result.details["radius"] < 0.005


def test_kmeans_counts_copies_and_can_start_from_linkage():
    line = np.array([[0.0], [4.0], [10.0]])
    assert run(line, "kmeans", 2).clusters.tolist() == [0, 0, 1]
    assert run(np.repeat(line, [50, 50, 1], axis=0), "kmeans", 2).clusters[[0, 50, 100]].tolist() == [0, 1, 1]
    vectors, truth = blobs(k=30)
    assert ari(truth, run(vectors, "kmeans", 30, seeding="linkage").clusters) == 1


@pytest.mark.parametrize("scale", [np.asarray, unit_length])
def test_density_methods_agree_with_those_that_see_all_distances(scale):
    vectors = scale(blobs(noise=0.5)[0])
    repeated = np.concatenate([vectors, vectors[:30]])
    ours = run(repeated, "dbscan", min_size=4, radius=2.8 if scale is np.asarray else 0.5)
    wanted = reference.DBSCAN(ours.details["radius"], min_samples=4).fit_predict(repeated)
    assert 0 < ours.details["outliers"] == (wanted < 0).sum() < 100
    assert groups(ours.clusters[wanted >= 0]) == groups(wanted[wanted >= 0])
    wanted = reference.HDBSCAN(5, copy=True).fit_predict(vectors)
    assert groups(run(vectors, "hdbscan", min_size=5).clusters) == groups(wanted)


def test_hdbscan_takes_clusters_that_no_neighbour_joins():
    vectors, truth = blobs(200, 4)
    assert ari(truth, run(vectors, "hdbscan", min_size=10).clusters) == 1


def test_the_elbow_is_where_distances_take_off():
    assert elbow(np.array([9, 1.0, 1.1, 1.2, 5, 1.3, 1.4], np.float32)) == pytest.approx(1.4)


def test_dbscan_warns_when_it_has_merged_most_items(capsys):
    run(blobs()[0], "dbscan", radius=100)
    assert "one cluster holds 100%" in capsys.readouterr().err


@given(st.integers(0, 99), st.integers(2, 25))
def test_the_weighted_silhouette_is_that_of_all_copies(seed, k):
    random = np.random.default_rng(seed)
    vectors, labels, weights = random.normal(size=(30, 4)), random.permutation(30) % k, random.integers(1, 3, 30)
    wanted = silhouette_score(vectors.repeat(weights, axis=0), labels.repeat(weights))
    assert silhouette(vectors.astype(np.float32), labels, weights) == pytest.approx(wanted, abs=1e-4)


def test_a_sampled_silhouette_keeps_small_clusters_whole():
    vectors, truth = blobs(1000, 500)
    assert silhouette(vectors, truth, sample=100) == pytest.approx(silhouette_score(vectors, truth), abs=0.03)
    assert silhouette(vectors, np.zeros(1000)) is None
