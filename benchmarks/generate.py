"""Write dirty records of invented people, with their truth. The same seed gives the same files.

Names, streets and cities are skewed as real ones are, and some people share a household. A duplicate
has typos, gaps, swapped fields, initials, abbreviations, and sometimes a new address or phone.
"""

import argparse
import csv
import datetime
import itertools
import random
import string
from pathlib import Path

HEADER = ["id", "first_name", "surname", "born", "street", "city", "postcode", "email", "phone"]
FIRST = """James Maria John Anna David Sarah Michael Emma Daniel Laura Thomas Sofia Peter Olivia Ahmed Julia Robert
Fatima Carlos Hannah Luca Chloe Mark Elena Paul Priya Omar Grace Wei Alice Ivan Nina Samuel Clara Hugo Mei Lucas Zoë
José Ingrid"""
LAST = """Smith Garcia Brown Müller Jones Khan Wilson Rossi Taylor Chen Martin Nguyen Walker Silva Clarke Patel Novak
Evans Schmidt Lopez Wright Kim Murphy Dubois Hall Singh Jansen Green Kowalski Baker Muñoz Hughes Ali Larsen Turner
Costa Ward Tanaka Fischer O'Brien"""
ROADS = {"Street": "St", "Road": "Rd", "Avenue": "Ave", "Lane": "Ln", "Close": "Cl", "Drive": "Dr"}
SYLLABLES = [
    a + b + c
    for a in ["b", "br", "c", "ch", "d", "f", "g", "h", "j", "k", "l", "m", "n", "p", "r", "s", "st", "t", "v", "w"]
    for b in "aeiou"
    for c in ("", *"lnrs")
]


class Skewed:
    """Draws words by Zipf's law: the given ones are commonest, and invented ones make the tail."""

    def __init__(self, rng, given, size, offset, endings=("",)):
        invented = ("".join(rng.choices(SYLLABLES, k=rng.choice((2, 2, 3)))) + rng.choice(endings) for _ in range(size))
        self.rng, self.words = rng, [*given.split(), *(word.title() for word in invented)]
        self.totals = list(itertools.accumulate(1 / (rank + offset) for rank in range(len(self.words))))

    def draw(self):
        return self.rng.choices(self.words, cum_weights=self.totals)[0]


class People:
    def __init__(self, seed):
        self.rng = rng = random.Random(seed)
        self.first, self.last = Skewed(rng, FIRST, 3000, 4), Skewed(rng, LAST, 60_000, 10)
        self.streets = Skewed(rng, "High Station Church Park Mill Victoria Green Manor", 20_000, 5)
        self.cities = Skewed(rng, "", 2000, 2, ("ton", "ford", "bury", "field"))
        self.previous = None

    def address(self):
        rng, city = self.rng, self.cities.draw()
        street = f"{int(rng.expovariate(1 / 40)) + 1} {self.streets.draw()} {rng.choice(list(ROADS))}"
        return {"street": street, "city": city, "postcode": f"{city[:2].upper()}{len(city)} {rng.randrange(100, 999)}"}

    def phone(self):
        return f"07{self.rng.randrange(1000):03} {self.rng.randrange(10**6):06}"

    def person(self):
        rng = self.rng
        row = {"first_name": self.first.draw(), "surname": self.last.draw(), **self.address()}
        if self.previous and rng.random() < 0.1:
            row |= {key: self.previous[key] for key in ("surname", "street", "city", "postcode")}
        row["born"] = str(datetime.date(1940, 1, 1) + datetime.timedelta(rng.randrange(24_000)))
        user = rng.choice(["{}.{}", "{:.1}{}", "{}_{:.1}"]).format(row["first_name"], row["surname"]).lower()
        row["email"] = f"{user}{rng.choice(['', rng.randrange(100)])}@example.{rng.choice(['com', 'org', 'net'])}"
        row["phone"] = self.phone()
        self.previous = row
        return row

    def typo(self, text):
        rng = self.rng
        at = rng.randrange(len(text))
        key = rng.choice(string.digits if text[at].isdigit() else string.ascii_lowercase)
        here, after = text[at], text[at + 1 : at + 2]
        return text[:at] + rng.choice([after + here, after, key + after, here + key + after]) + text[at + 2 :]

    def copy(self, person):
        rng, row = self.rng, dict(person)
        if rng.random() < 0.08:
            row |= self.address()
        if rng.random() < 0.1:
            row["phone"] = self.phone()
        if rng.random() < 0.3:
            start, _, road = row["street"].rpartition(" ")
            row["street"] = f"{start} {ROADS[road]}"
        if rng.random() < 0.08:
            row["first_name"] = row["first_name"][0] + "."
        if rng.random() < 0.05:
            row["first_name"], row["surname"] = row["surname"], row["first_name"]
        row = {key: self.typo(cell) if rng.random() < 0.12 else cell for key, cell in row.items()}
        return {key: cell.upper() for key, cell in row.items()} if rng.random() < 0.1 else row

    def with_gaps(self, row):
        return ["" if self.rng.random() < (0.25 if key in HEADER[-2:] else 0.05) else row[key] for key in HEADER[1:]]


def generate(rows_path, truth_path, count, duplicates=0.3, seed=0):
    """Write ``count`` rows, of which about the share ``duplicates`` repeat a person."""
    people, rows = People(seed), []
    for label in itertools.count():
        person = people.person()
        rows.append((label, people.with_gaps(person)))
        while people.rng.random() < duplicates and len(rows) < count:
            rows.append((label, people.with_gaps(people.copy(person))))
        if len(rows) >= count:
            break
    people.rng.shuffle(rows)
    for path, header, lines in (
        (rows_path, HEADER, ([f"c{i}", *cells] for i, (_, cells) in enumerate(rows))),
        (truth_path, ["id", "label"], ([f"c{i}", label] for i, (label, _) in enumerate(rows))),
    ):
        with open(path, "w", newline="", encoding="utf-8") as file:
            csv.writer(file, lineterminator="\n").writerows(itertools.chain([header], lines))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", type=Path, help="where the rows go")
    parser.add_argument("truth", type=Path, help="where the truth goes")
    parser.add_argument("--count", type=int, default=1000)
    parser.add_argument("--duplicates", type=float, default=0.3, help="share of rows that repeat a person")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    generate(args.rows, args.truth, args.count, args.duplicates, args.seed)
