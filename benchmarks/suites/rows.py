"""dcli dedupe beside Splink on the labelled sets, on sets derived from them, and with --known."""

import csv
import sys

import derived
import numpy as np

# Set, flags, and the ARI aimed at. Where nothing should merge, the aim is a count of wrong pairs.
SOURCE, BLIND = "--source source", "--exclude source"
RUNS = [
    ("musicbrainz-2k", SOURCE, 0.99),
    ("musicbrainz-2k", BLIND, 0.98),
    ("geoset", SOURCE, 0.985),
    ("geoset", BLIND, 0.90),
    ("musicbrainz-20k", SOURCE, 0.985),
    ("musicbrainz-116k", SOURCE, 0.96),
    ("historical-50k", "", 0.92),
    ("fake-1000", "", 0.93),
    ("febrl3", "", 0.998),
    ("cora", "", 0.90),
    ("dblp-acm", SOURCE, 0.985),
    ("abt-buy", SOURCE, 0.93),
    ("musicbrainz-rare", "", 0.89),
    ("historical-rare", "", 0.80),
    ("dblp-rare", "", 0.55),
    ("febrl-unique", "", 2),
    ("musicbrainz-unique", "", 20),
]


def quality(scores):
    """Return the ARI or, for a set with no duplicates, the wrong pairs."""
    return scores["ari"] if scores["true_pairs"] + scores["missed_pairs"] else f"{scores['false_pairs']} wrong"


def aurocs(output, truth):
    """Return how well low scores find misplaced rows, and any row whose cluster is not exactly right."""
    from sklearn.metrics import roc_auc_score

    import dcli
    from dcli.arrays import codes

    found, known = dcli.read_assignments(output), dcli.read_truth(truth)
    true = codes([known[id_] for id_ in found.ids])
    both = np.unique(true * len(true) + found.clusters, return_inverse=True)[1]
    shared, larger = np.bincount(both)[both], np.maximum(*(np.bincount(x)[x] for x in (true, found.clusters)))
    errors = (2 * shared <= larger, shared < larger)
    return [round(roc_auc_score(wrong, -found.scores), 2) if 0 < wrong.mean() < 1 else None for wrong in errors]


def splink(bench, folder, flags):
    """Return Splink's better run: plain or, where there are sources, told of them."""
    runs = []
    for mode in ("", "--by-source")[: 1 + (flags == SOURCE)]:
        try:
            runs.append(bench.peer("run_splink.py", f"{folder} {mode}"))
        except RuntimeError as error:
            print(f"Splink failed on {folder.name}: {str(error).splitlines()[-1]}", file=sys.stderr)
    return max(filter(None, runs), key=lambda run: run["ari"], default={})


def labelled(bench):
    headers = "ARI", "Aim", "Splink", "AUROC", "AUROC, strict", "Seconds", "Splink's", "MB", "Splink's"
    bench.table("Deduplication", "Set", "Flags", *headers)
    for name, flags, aim in RUNS:
        folder = bench.data / "rows" / name
        if bench.wanted(name):
            ours = bench.measure(f"dcli dedupe {folder}/rows.csv --id id {flags}")
            score, ranking = bench.score(ours.output, folder / "truth.csv"), aurocs(ours.output, folder / "truth.csv")
            peer = splink(bench, folder, flags)
            theirs = peer and (peer["ari"] if isinstance(aim, float) else f"{peer['n'] - peer['k']} wrong")
            costs = (
                f"{ours.seconds:.2f}",
                peer.get("wall_s") and f"{peer['wall_s']:.1f}",
                ours.megabytes,
                peer.get("rss_mb"),
            )
            bench.row(name, flags, quality(score), aim, theirs or None, *(r and f"{r:.2f}" for r in ranking), *costs)


def other_regimes(bench):
    bench.table("Other regimes", "Set", "Rows", "ARI", "Pair precision", "Pair recall")
    for name in filter(lambda name: bench.wanted(f"derived {name}"), derived.SETS):
        derived.write(name, bench.data, bench.scratch)
        flags = SOURCE if ",source," in (bench.scratch / "rows.csv").read_text()[:99] else ""
        scores = bench.score(bench.measure(f"dcli dedupe rows.csv {flags}", 1).output, bench.scratch / "truth.csv")
        ratios = (scores["pair_precision"], scores["pair_recall"]) if scores["true_pairs"] else (None, None)
        bench.row(name, scores["items"], quality(scores) if scores["true_clusters"] > 1 else None, *ratios)


def incremental(bench):
    folder = bench.data / "rows" / "musicbrainz-20k"
    with open(folder / "rows.csv", newline="", encoding="utf-8") as file:
        header, *rows = csv.reader(file)
    for name, part in (("old", rows[len(rows) // 10 :]), ("new", rows[: len(rows) // 10])):
        with open(bench.scratch / f"{name}.csv", "w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([header, *part])
    bench.measure(f"dcli dedupe old.csv {SOURCE} -o known.csv", 1)
    bench.table("Adding a tenth of musicbrainz-20k", "Run", "ARI", "Seconds")
    for name, arguments in (("all rows", folder / "rows.csv"), ("--known", "new.csv --known known.csv")):
        ours = bench.measure(f"dcli dedupe {arguments} {SOURCE}")
        bench.row(name, bench.score(ours.output, folder / "truth.csv")["ari"], f"{ours.seconds:.2f}")


def run(bench):
    small = f"dcli dedupe {bench.data}/rows/fake-1000/rows.csv"
    bench.measure(small, 1)
    labelled(bench)
    other_regimes(bench)
    if bench.wanted("known"):
        incremental(bench)
    if bench.wanted("first run"):
        bench.table("The first run, which compiles", "Seconds")
        bench.row(f"{bench.measure(f'NUMBA_CACHE_DIR={bench.scratch}/fresh {small}', 1).seconds:.1f}")
