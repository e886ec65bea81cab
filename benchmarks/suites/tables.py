"""`dcli group`: quality and time, with and without headers, and on small samples."""

import random

from samples import precision_and_recall

# The best ARI known of another method, the target ARI, and the most seconds.
SETS = {"webtables": (0.61, 0.75, 10), "santos-small": (0.93, 0.97, None)}
SAMPLES = 30


def _small_samples(bench):
    import dcli
    from dcli_group import group

    bench.table("Small and uniform collections", "Set", "Collection", "Precision", "Recall")
    chance = random.Random(0)
    for name in SETS:
        truth, types = dcli.read_truth(bench.data / "tables" / name / "truth.csv"), {}
        for table in dcli.load(bench.data / "tables" / name / "tables", unit="tables").tables:
            types.setdefault(truth[table.id], []).append(table)
        pairs = (chance.sample(list(types.values()), 2) for _ in range(SAMPLES))
        collections = {
            "two of one type, one of another": [[*chance.sample(one, 2), chance.choice(other)] for one, other in pairs],
            "the four largest types, each alone": sorted(types.values(), key=len)[-4:],
        }
        for title, samples in collections.items():
            results = (group(dcli.Tables(tables), labeller="header", quiet=True) for tables in samples)
            bench.row(name, title, *precision_and_recall(results, truth))


def run(bench):
    bench.table("dcli group", "Set", "ARI", "Best other", "Target", "No headers", "Seconds", "Target", "MB")
    for name, (other, target, seconds) in SETS.items():
        if bench.wanted(name):
            folder = bench.data / "tables" / name
            script = f"dcli group {folder / 'tables'}"
            taken = bench.measure(script)
            ari = bench.score(taken.output, folder / "truth.csv")["ari"]
            blind = bench.score(bench.measure(f"{script} --evidence values", 1).output, folder / "truth.csv")["ari"]
            bench.row(name, ari, other, target, blind, taken.seconds, seconds, taken.megabytes)
    if bench.wanted("samples"):
        _small_samples(bench)
