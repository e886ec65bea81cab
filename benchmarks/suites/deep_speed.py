"""Speed of the deep clusterers: against the literal formulas, at K = 10,000, and as N and K grow."""

import time
from dataclasses import replace
from importlib import import_module

import numpy as np

import dcli
from suites.deep import DEEP, ROWS, SETS, Embedded

TARGETS = {"musicbrainz-2k": 5, "camera-pairs": 10}
SHAPES = [(1000, 100), (2000, 100), (4000, 100), (8000, 100), (4000, 400), (4000, 1600)]


def timed(function, *arguments, **options):
    start = time.perf_counter()
    result = function(*arguments, **options)
    return time.perf_counter() - start, result


def literal_seconds(algo, vectors, k, details):
    """Time the literal formulas' epochs alone. Their start, their graph and any scoring come free."""
    import literal
    import torch

    from dcli_deep.autoencoder import Autoencoder
    from dcli_deep.graph import Relation
    from dcli_graph.adjacency import neighbour_graph

    x = torch.as_tensor(vectors)
    rank = min(max(128 // k, 1), 4)
    z = k * rank if algo == "edesc" else 128
    network = Autoencoder(x.shape[1], 1000, z)
    shapes = [(z, z)] if algo == "edesc" else [(k, z), (x.shape[1], 1000), (1000, z), (z, k)]
    own = [torch.nn.init.xavier_uniform_(torch.empty(shape)).requires_grad_() for shape in shapes]
    if algo == "sdcn":
        graph = Relation(neighbour_graph(vectors, 10, dcli.Context(quiet=True)), x.device)._sparse
    optimiser = torch.optim.Adam([*network.parameters(), *own], 0.001)

    def step(loss):
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()

    start = time.perf_counter()
    for _ in range(details["pretrain_epochs"]):
        for rows in torch.randperm(len(x)).split(256):
            step(literal.autoencode(network, x[rows])[2])
    for _ in range(details["epochs"]):
        step(literal.edesc(network, x, *own, rank) if algo == "edesc" else literal.sdcn(network, x, graph, *own))
    return time.perf_counter() - start


def warm_up():
    """Pay for imports and compiled kernels before any clock starts."""
    import_module("torch._dynamo")  # The literal formulas' optimiser loads it.
    for algo in DEEP:
        dcli.cluster(np.eye(20), algo, k=2, quiet=True)


def against_literal(bench):
    headers = "Set", "Clusterer", "Epochs", "Literal s", "Ours s", "Times faster", "Target"
    bench.table("Against the literal formulas, for the same epochs", *headers)
    for name, target in TARGETS.items():
        algos = [algo for algo in ("edesc", "sdcn") if bench.wanted(f"literal/{name}/{algo}")]
        data = algos and Embedded(bench, *SETS[name])
        for algo in algos:
            ours, found = timed(dcli.cluster, data.vectors, algo, k=data.k, device="cpu", quiet=True)
            theirs = literal_seconds(algo, data.vectors.array, data.k, found.details)
            epochs = f"{found.details['pretrain_epochs']} + {found.details['epochs']}"
            bench.row(name, algo, epochs, f"{theirs:.1f}", f"{ours:.1f}", f"{theirs / ours:.1f}", target)


def at_scale(bench, data, algos):
    dcli.write_vectors(data.vectors, bench.scratch / "20k.npy")
    dcli.write_items(data.items, bench.scratch / "20k.jsonl")
    headers = "Clusterer", "Seconds (target 300)", "MB (target 4096)", "ARI", "Its note"
    bench.table("musicbrainz-20k, K = 10,000, whole process", *headers)
    for algo in algos:
        items = "--items 20k.jsonl" * (algo == "shgp")
        done = bench.measure(f"dcli cluster 20k.npy --algo {algo} -k {data.k} {items} 2> note")
        note = (bench.scratch / "note").read_text().splitlines()[0]
        bench.row(algo, f"{done.seconds:.0f}", done.megabytes, bench.score(done.output, data.truth)["ari"], note)


def growth(bench, data):
    bench.table("Seconds (and epochs after pretraining) on the first N rows of musicbrainz-20k", "N", "K", *DEEP)
    for count, k in SHAPES:
        vectors = replace(data.vectors, array=data.vectors.array[:count], ids=data.vectors.ids[:count], facts={})
        runs = [timed(dcli.cluster, vectors, algo, k=k, quiet=True) for algo in DEEP]
        bench.row(count, k, *(f"{seconds:.1f} ({found.details['epochs']})" for seconds, found in runs))


def run(bench):
    warm_up()
    against_literal(bench)
    algos = [algo for algo in DEEP if bench.wanted(f"musicbrainz-20k/{algo}")]
    if algos or bench.wanted("growth"):
        data = Embedded(bench, "rows/musicbrainz-20k/rows.csv", ROWS)
        if algos:
            at_scale(bench, data, algos)
        if bench.wanted("growth"):
            growth(bench, data)
