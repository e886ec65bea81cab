"""`dcli group` and its embedder `subject`."""

import random

import pytest
from helpers import partition, sh, write_csv

import dcli
from dcli_group import group
from dcli_text import subject_column

NAMES = {
    "country": "France, Kenya, Brazil, Japan, Norway, Chile, India, Canada, Egypt, Poland, Peru, Vietnam, Ghana, Spain",
    "bird": "robin, grey heron, barn owl, wren, kestrel, mallard, goldfinch, raven, swift, puffin, skylark, magpie",
    "film": "Casablanca, The Godfather, Vertigo, Jaws, Alien, Pulp Fiction, Psycho, Titanic, Rocky, Fargo, The Matrix",
}


def table(name, kind, subject, *others):
    chance = random.Random(name)
    numbers = {header: [str(chance.randrange(1000)) for _ in range(7)] for header in others}
    return dcli.Table(name, {"no": list("1234567"), subject: chance.sample(NAMES[kind].split(", "), 7), **numbers})


TABLES = [
    table("gdp", "country", "Country", "GDP", "Growth"),
    table("census", "country", "nation", "population"),
    table("sightings", "bird", "Species", "Seen"),
    table("rings", "bird", "common name", "wingspan", "mass"),
    table("takings", "film", "Film", "Gross"),
    table("ratings", "film", "title", "stars", "votes"),
]


@pytest.mark.parametrize("evidence", ["both", "values"])
def test_tables_group_by_subject_whatever_their_other_columns(evidence):
    assert group(dcli.load(TABLES, unit="tables", evidence=evidence)).clusters.tolist() == [0, 0, 1, 1, 2, 2]


def test_two_or_three_tables():
    assert group(TABLES[:2]).clusters.tolist() == [0, 0]
    assert group(TABLES[::2]).clusters.tolist() == [0, 1, 2]
    assert group(TABLES[:1]).clusters.tolist() == [0]


def test_a_collection_of_one_type_stays_whole():
    headers = ["area", "exports", "medals", "rainfall", "visitors"]
    tables = [table(f"t{n}", "country", ["country", "nation", "name"][n % 3], headers[n % 5]) for n in range(40)]
    assert set(group(tables).clusters) == {0}


def test_tables_of_numbers_group_by_their_headers():
    def numbers(name, *headers):
        return dcli.Table(name, {header: [str(len(name) * i) for i in range(5)] for header in headers})

    tables = [numbers("may", "pressure", "wind"), numbers("june", "wind", "pressure"), numbers("sales", "units", "tax")]
    assert group(tables).clusters.tolist() == [0, 0, 1]


def test_blank_tables_match_nothing_and_copies_match():
    blank = [dcli.TableItem("none", []), dcli.TableItem("empty", [dcli.Column("empty.col1", "empty", "col1", [""])])]
    copies = [dcli.TableItem(name, [dcli.Column(f"{name}.bird", name, "bird", ["wren", "robin"])]) for name in "ab"]
    result = group(dcli.Tables(blank + copies), labeller="header")
    assert result.clusters.tolist() == [0, 1, 2, 2]
    assert result.facts["label"] == ["none", "empty", "bird", "bird"]


def test_the_subject_is_the_first_column_of_distinct_names():
    cells = {
        "rank": ["1", "2", "3", "4"],
        "code": ["FRA", "KEN", "BRA", "JPN"],
        "status": ["member"] * 4,
        "country": ["France", "Kenya", "Brazil", "Japan"],
        "capital": ["Paris", "Nairobi", "Brasilia", "Tokyo"],
        "名前": ["法国", "肯尼亚", "巴西", "日本"],
    }
    columns = [dcli.Column(name, "t", name, values) for name, values in cells.items()]
    assert subject_column(columns).name == "country"
    assert subject_column([*columns[:3], columns[-1]]).name == "名前"
    assert subject_column(columns[:2]) is None


def test_the_command_equals_its_pipeline():
    for one in TABLES:
        write_csv(f"tables/{one.name}.csv", list(one.columns), zip(*one.columns.values(), strict=True))
    lines = sh("dcli group tables").lines
    assert {"gdp", "census"} in partition([line["id"] for line in lines], [line["cluster"] for line in lines])
    assert all(line.pop("label") for line in lines)
    assert lines == sh("dcli embed tables --unit tables | dcli cluster").lines
