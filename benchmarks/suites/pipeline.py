"""The main pipeline, start-up, and dcli cluster on many vectors."""

import sys

import numpy as np
from harness import HERE


def many_vectors(bench, count):
    """Write ``count`` by 384 vectors: those of generated rows, so that they are as uneven as real ones."""
    bench.measure(f"python {HERE}/generate.py rows.csv truth.csv --count {count} --seed 3", 1)
    bench.measure("dcli embed rows.csv --with ngram --width 384 -o vectors.npy", 1)


def recall(path):
    """Return the share of 500 items' true 10 nearest neighbours that the search finds, and of their very nearest."""
    import dcli
    from dcli_graph.neighbours import centred, nearest

    vectors = centred(np.load(path, mmap_mode="r"))
    found = nearest(vectors, 16, dcli.Context())[0][:500]
    exact = np.array([np.argsort(-row)[1:11] for at in range(0, 500, 50) for row in vectors[at : at + 50] @ vectors.T])
    hits = (exact[:, :, None] == found[:, None]).any(axis=2)
    return float(hits.mean()), float(hits[:, 0].mean())


def run(bench):
    bench.table("The main pipeline, with no K", "Set", "ARI", "Aim", "Seconds", "MB")
    for name, aim in (("musicbrainz-2k", 0.90), ("geoset", 0.83)):
        folder = bench.data / "rows" / name
        if bench.wanted(name):
            script = f"dcli embed {folder}/rows.csv --id id --source source --with sbert | dcli cluster --algo edesc"
            ours = bench.measure(script)
            bench.row(
                name, bench.score(ours.output, folder / "truth.csv")["ari"], aim, f"{ours.seconds:.1f}", ours.megabytes
            )
    if bench.wanted("start-up"):
        bench.table("Start-up", "Command", "Seconds")
        for script in ("dcli --help", "dcli plugins", f"{sys.executable} -c pass"):
            bench.row(script.replace(sys.executable, "python"), bench.measure(script, 9).seconds)
    bench.table("dcli cluster on 384-wide vectors", "Vectors", "ARI", "Seconds", "MB", "Recall at 10", "Recall at 1")
    for name, count in (("100k", 100_000), ("1M", 1_000_000)):
        if bench.wanted(name):
            many_vectors(bench, count)
            ours = bench.measure("dcli cluster vectors.npy", 1)
            ari = bench.score(ours.output, bench.scratch / "truth.csv")["ari"]
            bench.row(name, ari, f"{ours.seconds:.1f}", ours.megabytes, *recall(bench.scratch / "vectors.npy"))
