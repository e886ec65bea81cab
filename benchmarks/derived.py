"""Further row sets, derived from the labelled ones or generated, in regimes that those lack.

Each is a function of the data folder that returns a header and rows, the last cell of which is the label.
"""

import csv
import random
import zlib

from generate import HEADER, People


def read(data, name):
    with open(data / "rows" / name / "truth.csv", encoding="utf-8") as file:
        labels = dict(csv.reader(file))
    with open(data / "rows" / name / "rows.csv", encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    return header[1:], [[*row[1:], labels[row[0]]] for row in rows]


def share(text):
    """Return a fixed number from 0 to 1 for a text."""
    return zlib.crc32(text.encode()) / 2**32


def subset(name, keep, columns=None, source=None):
    """Keep the rows for which ``keep(row)`` holds, perhaps with fewer columns or a new source."""

    def make(data):
        header, rows = read(data, name)
        rows = [dict(zip([*header, "label"], row, strict=True)) for row in rows]
        names = columns or header
        if source:
            names = ["source", *(name for name in names if name != "source")]
            rows = [row | {"source": source(row, i)} for i, row in enumerate(rows)]
        return names, [[*(row[name] for name in names), row["label"]] for row in rows if keep(row)]

    return make


def entities(part):
    return lambda row: share(row["label"]) < part


def people(count, size, change=lambda row, rng: row, header=HEADER[1:]):
    """Generate ``count`` people with ``size(rng)`` rows each."""

    def make(_data):
        maker, rows = People(1), []
        for label in range(count):
            person = maker.person()
            copies = [person, *(maker.copy(person) for _ in range(size(maker.rng) - 1))]
            rows += [[*change(maker.with_gaps(copy), maker.rng), label] for copy in copies]
        return header, rows

    return make


def scattered(row, rng):
    """Spread a row over thirty-two columns, as if it came from one of four forms."""
    form = rng.randrange(4)
    return [cell if place == form or rng.random() < 0.02 else "" for cell in row for place in range(4)]


def misplaced(row, rng):
    """Move about a third of the cells into the first one."""
    moved = [i for i in range(1, len(row)) if rng.random() < 0.3]
    return [" ".join(row[i] for i in [0, *moved]), *("" if i in moved else row[i] for i in range(1, len(row)))]


def two_lists(data):
    header, rows = people(3000, lambda rng: 2)(data)
    kept = [["ab"[i % 2], *row] for i, row in enumerate(rows) if i > 1999 or i % 4 in (0, 3)]
    return ["source", *header], kept


def categories(_data):
    """Rows of nine columns with twelve values each. A tenth come again, with a typo."""
    maker, rows = People(1), []
    pools = [maker.rng.sample(maker.last.words, 12) for _ in range(9)]
    for label in range(300_000):
        rows.append(row := [*map(maker.rng.choice, pools), label])
        if label % 10 == 0:
            at = maker.rng.randrange(9)
            rows.append([*row[:at], maker.typo(row[at]), *row[at + 1 :]])
    return list("abcdefghi"), rows


def few(rng):
    return rng.choice([1, 1, 2, 3])


def without_contacts(row, _rng):
    return [*row[:2], *row[3:6]]


MAILING = without_contacts(HEADER[1:], None)
PRODUCT = ["name", "description", "price"]
SETS = {
    "20 people": people(12, few),
    "100 people": people(60, few),
    "households, no duplicates": people(5000, lambda rng: 1),
    "households, 2% duplicated": people(5000, lambda rng: 1 + (rng.random() < 0.02)),
    "a mailing list, no duplicates": people(5000, lambda rng: 1, without_contacts, MAILING),
    "a mailing list": people(5000, few, without_contacts, MAILING),
    "clusters of hundreds": people(12, lambda rng: rng.randrange(100, 600)),
    "one large cluster among singles": people(2000, lambda rng: 400 if rng.random() < 0.0007 else 1),
    "a cluster of 3,000 among small ones": people(30_000, lambda rng: 3000 if rng.random() < 1e-4 else few(rng)),
    "all one entity": people(1, lambda rng: 300),
    "only common values": categories,
    "32 sparse columns": people(2000, few, scattered, [f"{name}{i}" for name in HEADER[1:] for i in range(4)]),
    "values in the wrong field": people(2000, few, misplaced),
    "one text column": people(2000, few, lambda row, rng: [" ".join(row)], ["text"]),
    "tracks, 50 rows": subset("musicbrainz-20k", entities(0.0025)),
    "tracks, titles alone": subset("musicbrainz-2k", entities(1), ["title"]),
    "tracks, two sources as one": subset("musicbrainz-2k", entities(1), source=lambda r, i: max(r["source"], "s2")),
    "places, names alone": subset("geoset", entities(1), ["name"]),
    "historical, 200 rows": subset("historical-50k", entities(0.004)),
    "historical, full names alone": subset("historical-50k", entities(0.05), ["full_name"]),
    "historical, random sources": subset("historical-50k", entities(0.05), source=lambda r, i: str(i % 2)),
    "febrl, random sources": subset("febrl3", entities(1), source=lambda r, i: str(i % 2)),
    "papers, titles alone": subset("dblp-acm", entities(1), ["title"]),
    "people, two lists, 80% shared": two_lists,
    "products, no sources": subset("abt-buy", entities(1), PRODUCT),
    "products, one shop": subset("abt-buy", lambda r: r["source"] == "abt", PRODUCT),
    "products, a third shared": subset("abt-buy", lambda r: abs(share(r["label"]) - (r["source"] == "abt")) < 0.67),
    "products, none shared": subset("abt-buy", lambda r: abs(share(r["label"]) - (r["source"] == "abt")) < 0.5),
}


def write(name, data, folder):
    """Write one set as rows.csv and truth.csv."""
    header, rows = SETS[name](data)
    random.Random(0).shuffle(rows)
    folder.mkdir(parents=True, exist_ok=True)
    for path, lines in (
        (folder / "rows.csv", [["id", *header], *([f"r{i}", *row[:-1]] for i, row in enumerate(rows))]),
        (folder / "truth.csv", [["id", "label"], *([f"r{i}", row[-1]] for i, row in enumerate(rows))]),
    ):
        with open(path, "w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(lines)
