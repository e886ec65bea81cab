"""`dcli schema`: quality on the cars tables, PROCLAIM by profile block, and a collection of its paper's size."""

import csv
import json
import random
from itertools import cycle

PARTS = (
    "pump valve drill casing tubing bit motor rotor shaft bearing seal filter tank pipe hose cable sensor gauge packer "
    "liner nozzle piston turbine boiler cooler heater mixer crane winch anchor buoy hull deck mast rudder keel frame "
    "panel door roof floor wall beam column bridge tunnel track wheel axle brake"
)
# A property's name, its other name, and its two units or else its kind of value.
PROPERTIES = [
    *(("length", "len", "m ft"), ("width", "breadth", "cm inches"), ("diameter", "diam", "mm inches")),
    *(("weight", "mass", "kg lb"), ("pressure", "press", "bar psi"), ("temperature", "temp", "degC degF")),
    *(("power", "output", "kW hp"), ("volume", "capacity", "ml litres"), ("speed", "velocity", "kmh mph")),
    *(("price", "cost", "EUR USD"), ("torque", "moment", "Nm lbft"), ("voltage", "tension", "kV volts")),
    *(("count", "quantity", "number"), ("rating", "score", "number"), ("cycles", "runs", "number")),
    *(("maker", "manufacturer", "word"), ("material", "alloy", "word"), ("colour", "color", "word")),
    *(("status", "state", "word"), ("location", "site", "word"), ("inspector", "examiner", "word")),
    *(("serial", "serial no", "code"), ("installed", "install date", "date")),
    *(("serviced", "service date", "date"), ("expiry", "expiry date", "date")),
]
BLOCKS = ("statistics", "description", "name", "unit", "statistics,description", "statistics,description,unit")


def _cells(chance, concept, kind, unit, count):
    own = random.Random(concept)
    if kind == "word":
        words = ["".join(own.choice("bdklmnrst") + own.choice("aeiou") for _ in range(3)) for _ in range(8)]
        return chance.choices(words, k=count)
    if kind == "code":
        prefix = "".join(own.choices("ABCDEFGHKLMN", k=2))
        return [f"{prefix}-{chance.randrange(10**6):06}" for _ in range(count)]
    if kind == "date":
        year = own.randrange(1990, 2030)
        return [
            f"{year + chance.randrange(3)}-{chance.randint(1, 12):02}-{chance.randint(1, 28):02}" for _ in range(count)
        ]
    size = 10 ** own.uniform(1, 4)
    return [f"{size * chance.uniform(0.5, 1.5):.1f}{unit}" for _ in range(count)]


def generate(folder, sources=44_000, rows=10, seed=0):
    """Write small tables on 25 properties of 50 parts, under 5,000 headers. Return the true labels."""
    chance, truth = random.Random(seed), {}
    folder.mkdir(parents=True, exist_ok=True)
    for number, part in zip(range(sources), cycle(PARTS.split())):
        columns = {}
        for name, other, kind in chance.sample(PROPERTIES, chance.randint(8, 16)):
            units = kind.split() if " " in kind else ["", ""]
            header, unit = chance.choice(
                [
                    (f"{part} {name}" + f" ({units[0]})" * bool(units[0]), ""),
                    (f"{part}_{other}_{units[1]}".replace(" ", "_").strip("_"), ""),
                    (f"{part}{name.title()}", f" {units[0]}".rstrip()),
                    (f"{other} of {part}".upper(), f" {units[1]}".rstrip()),
                ]
            )
            columns[header] = _cells(chance, f"{part} {name}", kind, unit, rows)
            truth[f"s{number}.{header}"] = f"{part} {name}"
        with open(folder / f"s{number}.csv", "w", newline="") as file:
            csv.writer(file).writerows([columns, *zip(*columns.values(), strict=True)])
    return truth


def _cars(bench):
    folder = bench.data / "columns" / "cars"
    described, published = f"--descriptions {folder}/descriptions.csv", "--with profile --algo optics"
    runs = [
        ("default", described, "ARI 0.85, F 0.85"),
        ("default, no descriptions", "", None),
        ("PROCLAIM", f"{described} {published}", "F 0.77 on its own tables"),
        ("PROCLAIM, no descriptions", published, None),
        ("PROCLAIM, headers not pooled", f"{described} {published} --pool never", None),
        ("PROCLAIM, 2 points", f"{described} {published} --min-points 2", None),
        *((f"PROCLAIM, {blocks}", f"{described} {published} --blocks {blocks}", None) for blocks in BLOCKS),
    ]
    keys = ("ari", "label_precision", "label_recall", "label_f", "label_coverage")
    bench.table("schema on cars (model-labelled)", "method", *keys, "seconds", "target")
    for name, flags, target in runs:
        done = bench.measure(f"dcli schema {folder}/tables {flags} --format assignments")
        scores = bench.score(done.output, folder / "truth.csv")
        bench.row(name, *(scores[key] for key in keys), done.seconds, target)


def _collection(bench):
    import numpy as np

    import dcli

    truth = generate(bench.scratch / "collection")
    headers = {id_.partition(".")[2] for id_ in truth}
    title = f"schema on 44,000 generated sources ({len(truth):,} columns, {len(headers):,} headers)"
    bench.table(title, "method", "attributes", "ari by property", "ari by part and property", "seconds", "MB", "target")
    done = bench.measure("dcli schema collection", repeats=1)
    attributes = json.loads(done.output.read_text())["attributes"]
    ids, clusters = zip(*((id_, i) for i, one in enumerate(attributes) for id_ in one["columns"]), strict=True)
    found = dcli.Assignments(list(ids), np.array(clusters))
    properties = {id_: label.split()[1] for id_, label in truth.items()}
    aris = (dcli.evaluate(found, labels, evaluators=["ari"])["ari"] for labels in (properties, truth))
    bench.row("default", len(attributes), *aris, done.seconds, done.megabytes, "120 s, 2,048 MB")


def run(bench):
    if bench.wanted("cars"):
        _cars(bench)
    if bench.wanted("collection"):
        _collection(bench)
