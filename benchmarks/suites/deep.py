"""ARI of the paper's clusterers beside the paper's own, with sbert vectors and the true K. Rows are set/clusterer."""

from statistics import mean

import dcli

SEEDS = range(3)
ROWS = {"id": "id", "source": "source"}
SETS = {
    "webtables": ("tables/webtables/tables", {"unit": "tables"}),
    "musicbrainz-2k": ("rows/musicbrainz-2k/rows.csv", ROWS),
    "geoset": ("rows/geoset/rows.csv", ROWS),
    "camera-pairs": ("columns/camera-pairs/columns.jsonl", {}),
    "monitor-pairs": ("columns/monitor-pairs/columns.jsonl", {}),
}
PAPER = {  # Its best SBERT row for each set above. It gives AE and SDCN one cell.
    "ae": (0.46, 0.77, 0.85, 0.86, 0.64),
    "sdcn": (0.46, 0.77, 0.85, 0.86, 0.64),
    "edesc": (0.41, 0.43, 0.81, 0.81, 0.62),
    "shgp": (0.10, 0.16, 0.72, 0.66, 0.59),
    "kmeans": (0.27, 0.38, 0.74, 0.73, 0.58),
    "birch": (0.33, 0.56, 0.31, 0.78, 0.60),
    "dbscan": (0.0, 0.0, 0.0, 0.73, 0.27),
}
DEEP = ("ae", "sdcn", "edesc", "shgp", "tabledc")
PRETRAINING = {"raw": True, "init": "random", "pretrain_epochs": 30, "copies": 1, "latent": 100}
PUBLISHED_SETTINGS = {  # For web tables.
    "ae": PRETRAINING | {"then": "birch"},
    "sdcn": PRETRAINING | {"start": "birch", "patience": 0},
    "edesc": PRETRAINING | {"start": "birch", "patience": 0, "rank": 4, "latent": 104},
    "shgp": {"raw": True, "hidden": 1000, "latent": 26, "start": "lpa", "patience": 0},
    "tabledc": PRETRAINING | {"start": "birch", "patience": 0},
}


class Embedded:
    """A labelled set, embedded once."""

    def __init__(self, bench, path, reading):
        self.items = dcli.load(bench.data / path, **reading)
        self.vectors = dcli.embed(self.items, "sbert", quiet=True)
        self.truth = dcli.read_truth((bench.data / path).parent / "truth.csv")
        self.k = len(set(self.truth.values()))

    def run(self, name, seed=0, **options):
        """Return the ARI and the run's details."""
        clusterer = dcli.plugin("clusterer", name, **options)
        found = dcli.cluster(self.vectors, clusterer, k=self.k, items=self.items, seed=seed, quiet=True)
        return dcli.evaluate(found, self.truth, evaluators=["ari"])["ari"], found.details


def on_the_papers_vectors(bench):
    folder = bench.data / "vectors/webtables-paper"
    vectors, truth = dcli.read_vectors(folder / "sbert.npy"), dcli.read_truth(folder / "truth.csv")
    bench.table("The paper's own vectors of webtables", "Clusterer", "Paper", "Its settings", "Our defaults")
    for algo, published in PUBLISHED_SETTINGS.items():
        means = []
        for options in (published, {}):
            clusterer = dcli.plugin("clusterer", algo, **options)
            runs = (dcli.cluster(vectors, clusterer, k=len(set(truth.values())), seed=s, quiet=True) for s in SEEDS)
            means.append(mean(dcli.evaluate(found, truth, evaluators=["ari"])["ari"] for found in runs))
        bench.row(algo, f"{PAPER[algo][0]:.2f}" if algo in PAPER else None, *means)


def run(bench):
    if bench.wanted("paper-vectors"):
        on_the_papers_vectors(bench)
    headers = "ARI", "Range", "Paper", "Epochs", "Kept epochs", "Last epoch's ARI", "Birch start", "Trained from it"
    bench.table("The paper's clusterers", "Set", "Clusterer", *headers)
    for place, (name, source) in enumerate(SETS.items()):
        algos = ("linkage", *DEEP, "kmeans", "birch", "dbscan", "hdbscan")
        algos = [algo for algo in algos if bench.wanted(f"{name}/{algo}")]
        data = algos and Embedded(bench, *source)
        for algo in algos:
            seeds = SEEDS if algo in (*DEEP, "kmeans") else [0]
            scores, details = zip(*(data.run(algo, seed) for seed in seeds), strict=True)
            training = []
            if details[0].get("epochs"):
                training = [" ".join(str(each[key]) for each in details) for key in ("epochs", "kept_epoch")]
                training.append(data.run(algo, patience=0, epochs=details[0]["epochs"])[0])
                if algo != "shgp":
                    training += [data.run(algo, start="birch", **options)[0] for options in ({"epochs": 0}, {})]
            paper = f"{PAPER[algo][place]:.2f}" if algo in PAPER else None
            bench.row(
                name, algo, mean(scores), max(scores) - min(scores), paper, *training, *[None] * (5 - len(training))
            )
