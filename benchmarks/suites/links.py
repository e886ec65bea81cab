"""What answering the report's first questions gains. The truth stands in for the person who answers."""

import csv
import json
import re
import statistics

import dcli

SETS = ("historical-rare", "dblp-rare", "cora")
OTHERS = ("fake-1000", "dblp-acm", "abt-buy", "geoset")  # Outside the target: answers should do no harm.
ANSWERS = 50


def _answer(page, truth, path):
    data = json.loads(re.search(r'id="data">(.*?)</script>', page.read_text("utf-8"))[1])
    links, overturned = [], 0
    for question in data["questions"][:ANSWERS]:
        left, right = (data["ids"][position] for position in question["members"])
        links.append((left, right, truth[left] == truth[right]))
        overturned += links[-1][2] != question["together"]
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("left", "right", "same"), *links])
    return overturned


def run(bench):
    names = [name for name in SETS + OTHERS if bench.wanted(name)]
    if not names:
        return
    bench.table(
        f"Answering {ANSWERS} questions", "Set", "Overturned", "ARI before", "ARI after", "Error gone", "Target"
    )
    errors = []
    for name in names:
        folder = bench.data / "rows" / name
        truth = dcli.read_truth(folder / "truth.csv")
        with (folder / "rows.csv").open(encoding="utf-8") as file:
            flags = "--id id" + " --source source" * ("source" in next(csv.reader(file)))
        dedupe = f"dcli dedupe '{folder}/rows.csv' {flags}"
        page = bench.measure(f"{dedupe} -o before.csv && dcli report before.csv {flags}", 1).output
        overturned = _answer(page, truth, bench.scratch / "links.csv")
        bench.measure(f"{dedupe} --links links.csv -o after.csv", 1)
        before, after = (1 - bench.score(bench.scratch / file, truth)["ari"] for file in ("before.csv", "after.csv"))
        errors += [(before, after)] * (name in SETS)
        bench.row(name, overturned, 1 - before, 1 - after, 1 - after / before if before else None, None)
    if len(errors) == len(SETS):
        before, after = map(statistics.mean, zip(*errors, strict=True))
        bench.row(f"mean of the first {len(SETS)}", None, 1 - before, 1 - after, 1 - after / before, 0.25)
