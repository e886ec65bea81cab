"""`dcli match`: quality and time beside Valentine, with and without headers, on small samples, and as input grows."""

import random
from dataclasses import replace

from samples import precision_and_recall

# The target ARI, and the most seconds. Where that is None, the target is a fifth of Valentine's time.
SETS = {
    "camera-pairs": (0.87, 15),
    "monitor-pairs": (0.70, 15),
    "camera": (0.75, None),
    "cars": (0.82, ""),
    "biodivtab": (0.88, None),
    "gittables": (0.50, 120),
}
SAMPLED = ("camera", "cars", "biodivtab")
SAMPLES = 20


def _whole_sets(bench):
    headers = ("Set", "ARI", "Target", "No headers", "Seconds", "Target", "MB", "Valentine ARI", "Valentine seconds")
    bench.table("dcli match", *headers)
    for name, (target, seconds) in SETS.items():
        if not bench.wanted(name):
            continue
        folder = bench.data / "columns" / name
        script = f"dcli match {folder / ('columns.jsonl' if name.endswith('pairs') else 'tables')}"
        taken = bench.measure(script)
        ari = blind = bench.score(taken.output, folder / "truth.csv")["ari"]
        if name != "gittables":
            blind = bench.score(bench.measure(f"{script} --evidence values", 1).output, folder / "truth.csv")["ari"]
        peer = (bench.peer("run_valentine.py", folder) if name in SAMPLED else None) or {}
        limit = peer["wall_s"] / 5 if seconds is None and peer else seconds
        bench.row(name, ari, target, blind, taken.seconds, limit, taken.megabytes, peer.get("ari"), peer.get("wall_s"))


def _small_samples(bench):
    import dcli
    from dcli_match import match

    def results(samples, evidence):
        for tables in samples:
            columns = [replace(column, table=str(i)) for i, table in enumerate(tables) for column in table.columns]
            yield match(dcli.Columns(columns, evidence=evidence), labeller="header", quiet=True)

    chance = random.Random(0)
    sets = {name: dcli.load(bench.data / "columns" / name / "tables", unit="tables").tables for name in SAMPLED}
    bench.table("Two or three tables", "Set", "Precision", "Recall", "Precision, no headers", "Recall, no headers")
    for name, tables in sets.items():
        truth = dcli.read_truth(bench.data / "columns" / name / "truth.csv")
        samples = [chance.sample(tables, 2 + number % 2) for number in range(SAMPLES)]
        bench.row(name, *(x for e in ("both", "values") for x in precision_and_recall(results(samples, e), truth)))

    samples = [[chance.choice(sets[name]) for name in chance.sample(SAMPLED, 2)] for _ in range(SAMPLES)]
    bench.table("Two tables from different sets", "Evidence", "Columns", "Matches")
    for evidence in ("both", "values"):
        found = list(results(samples, evidence))
        bench.row(evidence, sum(map(len, found)), sum(len(result) - len(set(result.clusters)) for result in found))


def _growth(bench):
    files = sorted((bench.data / "columns/gittables/tables").iterdir())
    bench.table("dcli match on parts of gittables", "Tables", "Seconds", "MB")
    for step in (8, 4, 2):
        taken = bench.measure(f"dcli match {' '.join(map(str, files[::step]))}")
        bench.row(len(files[::step]), taken.seconds, taken.megabytes)


def run(bench):
    _whole_sets(bench)
    if bench.wanted("samples"):
        _small_samples(bench)
    if bench.wanted("growth"):
        _growth(bench)
