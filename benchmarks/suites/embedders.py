"""The embedders' speed and quality. Rows are named stock, quality/SET/EMBEDDER and scale/EMBEDDER."""

import json
from functools import cache

import numpy as np
from harness import HERE

import dcli
from dcli_sbert.model import load_encoder
from dcli_text import texts

ROWS = {"id": "id", "source": "source"}
ROW_FLAGS = "--id id --source source"
SETS = {
    "musicbrainz-2k": ("rows/musicbrainz-2k/rows.csv", ROWS),
    "geoset": ("rows/geoset/rows.csv", ROWS),
    "camera": ("columns/camera/tables", {"unit": "columns"}),
    "webtables": ("tables/webtables/tables", {"unit": "tables"}),
    "santos-small": ("tables/santos-small/tables", {"unit": "tables"}),
}
NETWORKS = ("tabnet", "tabtransformer")
EMBEDDERS = ("sbert", "ngram", "fasttext", "embdi", *NETWORKS)
TARGETS = {
    ("musicbrainz-2k", "embdi"): 0.51,
    ("geoset", "embdi"): 0.61,
    **{("webtables", name): 0.30 for name in NETWORKS},
    **{("santos-small", name): 0.80 for name in NETWORKS},
}


def ari(vectors, truth_file):
    """Score average linkage, given the true K, on the items that have a label."""
    truth = dcli.read_truth(truth_file)
    kept = [i for i, id_ in enumerate(vectors.ids) if id_ in truth]
    labelled = dcli.Vectors(vectors.array[kept], [vectors.ids[i] for i in kept], vectors.unit)
    found = dcli.cluster(labelled, "linkage", k=len(set(truth.values())), quiet=True)
    return dcli.evaluate(found, truth_file, evaluators=["ari"])["ari"]


def against_stock(bench):
    path = bench.data / SETS["musicbrainz-2k"][0]
    (bench.scratch / "texts.json").write_text(json.dumps(texts(dcli.load(path, **ROWS))))
    load_encoder(context=dcli.Context(device="cpu"))  # Prepares the model.
    stock = bench.measure(f"HF_HUB_OFFLINE=1 python {HERE / 'stock_sbert.py'} texts.json stock.npy")
    ours = bench.measure(f"dcli embed {path} {ROW_FLAGS} --with sbert --device cpu -o ours.npy")
    cosines = (np.load(bench.scratch / "stock.npy") * np.load(bench.scratch / "ours.npy")).sum(axis=1)
    bench.table("sbert on musicbrainz-2k", "", "Seconds", "MB", "Speed-up (target 4)", "Least cosine (target 0.999)")
    bench.row("sentence-transformers", stock.seconds, stock.megabytes, None, None)
    bench.row("dcli embed", ours.seconds, ours.megabytes, stock.seconds / ours.seconds, f"{cosines.min():.6f}")


def quality(bench, cases):
    @cache
    def items(name):
        return dcli.load(bench.data / SETS[name][0], **SETS[name][1])

    def score(name, embedder, **options):
        vectors = dcli.embed(items(name), dcli.plugin("embedder", embedder, **options), quiet=True)
        return ari(vectors, (bench.data / SETS[name][0]).parent / "truth.csv")

    bench.table("Embedders, with linkage and the true K", "Set", "Embedder", "ARI", "Untrained", "Target")
    for name, embedder in cases:
        untrained = score(name, embedder, epochs=0) if embedder in NETWORKS else None
        bench.row(name, embedder, score(name, embedder), untrained, TARGETS.get((name, embedder)))


def scale(bench, embedders):
    folder = bench.data / "rows/musicbrainz-20k"
    bench.table("Embedders on musicbrainz-20k", "Embedder", "Seconds (target 120)", "MB", "ARI, true K")
    for embedder in embedders:
        measure = bench.measure(f"dcli embed {folder / 'rows.csv'} {ROW_FLAGS} --with {embedder} -o v.npy")
        score = ari(dcli.read_vectors(bench.scratch / "v.npy"), folder / "truth.csv")
        bench.row(embedder, measure.seconds, measure.megabytes, score)


def run(bench):
    if bench.wanted("stock"):
        against_stock(bench)
    if cases := [(name, e) for name in SETS for e in EMBEDDERS if bench.wanted(f"quality/{name}/{e}")]:
        quality(bench, cases)
    if embedders := [embedder for embedder in EMBEDDERS if bench.wanted(f"scale/{embedder}")]:
        scale(bench, embedders)
