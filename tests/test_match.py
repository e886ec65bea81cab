"""`dcli match`, its embedder `domain` and the labeller `header`."""

import os
import pty
import random
import subprocess
from dataclasses import replace

import numpy as np
import pytest
from helpers import EXAMPLES, environment, partition, sh, write_csv

import dcli
from dcli_match import match
from dcli_views import blocks
from dcli_views.headers import header_words

FIRST = ["Anna", "Ben", "Carla", "David", "Elena", "Farid", "Grace", "Hugo", "Ines", "Jonas", "Keiko", "Liam"]
LAST = ["Smith", "Garcia", "Novak", "Okafor", "Tanaka", "Rossi", "Dubois", "Khan", "Larsen", "Murphy"]
CITIES = ["London", "Paris", "Berlin", "Madrid", "Rome", "Lisbon", "Vienna", "Oslo", "Dublin", "Prague"]
KINDS = {
    "person": lambda r: f"{r.choice(FIRST)} {r.choice(LAST)}",
    "email": lambda r: f"{r.choice(FIRST)}.{r.choice(LAST)}@example.com".lower(),
    "phone": lambda r: f"{r.randint(200, 999)}-555-{r.randint(1000, 9999)}",
    "city": lambda r: r.choice(CITIES),
    "date": lambda r: f"{r.randint(2018, 2024)}-{r.randint(1, 12):02}-{r.randint(1, 28):02}",
    "salary": lambda r: str(r.randint(30, 120) * 1000),
    "degrees": lambda r: f"{r.uniform(-5, 35):.1f}",
    "percent": lambda r: str(r.randint(20, 99)),
    "sky": lambda r: r.choice(["sunny", "rain", "cloudy", "fog"]),
}


def table(name, rows=30, **kinds):
    chance = random.Random(name)
    return dcli.Table(name, {header: [KINDS[kind](chance) for _ in range(rows)] for header, kind in kinds.items()})


CRM = table("crm", full_name="person", email="email", phone="phone", city="city", salary="salary")
MAILING = table("mailing", Town="city", Tel="phone", Customer="person", EMail="email")
WEATHER = table("weather", temperature="degrees", humidity="percent", conditions="sky")
MATCHES = {
    frozenset({f"crm.{left}", f"mailing.{right}"})
    for left, right in [("full_name", "Customer"), ("email", "EMail"), ("phone", "Tel"), ("city", "Town")]
}


def matches(result):
    return {group for group in partition(result.ids, result.clusters) if len(group) > 1}


def save(*tables):
    for one in tables:
        write_csv(f"tables/{one.name}.csv", list(one.columns), zip(*one.columns.values(), strict=True))


def test_two_tables_match_and_an_unrelated_one_stays_apart():
    assert matches(match([CRM, MAILING])) == MATCHES
    assert matches(match([CRM, MAILING, WEATHER])) == MATCHES
    assert matches(match([CRM, WEATHER])) == set()


def test_the_suppliers_example():
    result = match(EXAMPLES / "suppliers")
    found = partition(result.ids, result.clusters)
    assert {"acme.brand", "bolt-and-co.Manufacturer", "nordwerk.Brand Name", "toolhouse.maker"} in found
    assert {"acme.price_eur", "bolt-and-co.Price (USD)", "nordwerk.Unit Price", "toolhouse.priceEUR"} in found
    assert {"toolhouse.lastUpdated"} in found


@pytest.mark.parametrize("others", [0, 1, 2, 3])
def test_two_columns_of_one_table_stay_apart_among_few_tables(others):
    tables = [table("orders", billing_city="city", shipping_city="city")]
    result = match(tables + [table(f"t{number}", city="city") for number in range(others)])
    assert result.clusters[0] != result.clusters[1]
    assert len(set(result.clusters)) == 2


def test_columns_that_stand_side_by_side_in_many_tables_are_two_domains():
    result = match([table(f"t{number}", start_date="date", end_date="date") for number in range(20)])
    assert result.clusters.tolist() == [0, 1] * 20


def test_many_tables_may_vouch_for_a_second_column_of_one():
    tables = [table(f"t{number}", phone="phone", city="city") for number in range(12)]
    result = match([table("both", phone="phone", telephone="phone"), *tables])
    assert result.clusters[0] == result.clusters[1] == result.clusters[2] != result.clusters[3]


def test_placeholders_say_nothing_and_neither_does_position():
    left = dcli.Table("a", {f"col{i}": cells for i, cells in enumerate(CRM.columns.values())})
    right = dcli.Table("b", {f"col{i}": cells for i, cells in enumerate(MAILING.columns.values())})
    result = match([left, right])
    assert matches(result) == {frozenset({f"a.col{i}", f"b.col{j}"}) for i, j in [(0, 2), (1, 3), (2, 1), (3, 0)]}
    blind = dcli.load([CRM, MAILING], unit="columns", evidence="values")
    assert np.array_equal(dcli.embed(blind).array, dcli.embed(dcli.load([left, right], unit="columns")).array)


def test_what_counts_as_a_placeholder():
    assert not any(map(header_words, ["", "col3", "Unnamed: 2", "Column 1", "_c0", "V12", "7", "field_4", "#"]))
    assert all(map(header_words, ["colour", "x", "C", "2019", "co2", "город", "field name"]))


def test_schema_evidence_ignores_cells():
    tables = [table("a", city="city", phone="phone"), table("b", city="phone", phone="city")]
    assert match(dcli.load(tables, unit="columns", evidence="schema")).clusters.tolist() == [0, 1, 0, 1]
    assert match(dcli.load(tables, unit="columns", evidence="values")).clusters.tolist() == [0, 1, 1, 0]


def test_descriptions_and_units_tell_like_columns_apart():
    def column(owner, name, description, unit):
        return dcli.Column(
            f"{owner}.{name}",
            owner,
            name,
            table(owner + name, x="salary" if "istance" in description else "percent").columns["x"],
            description,
            unit,
        )

    columns = [
        column("a", "mileage", "Distance driven so far", "km"),
        column("a", "eco", "Fuel economy", "km/l"),
        column("b", "odo", "Total distance on the odometer", "miles"),
        column("b", "mileage", "Fuel efficiency", "mpg"),
    ]
    assert match(dcli.Columns(columns)).clusters.tolist() == [0, 1, 0, 1]
    bare = match(dcli.Columns([replace(c, description=None, unit=None) for c in columns])).clusters
    assert bare[0] == bare[3]


def test_single_values_are_read_with_the_others_of_their_header():
    cells = [(name, cell) for one in (CRM, MAILING) for name, column in one.columns.items() for cell in column]
    result = match(dcli.Columns([dcli.Column(str(i), None, name, [cell]) for i, (name, cell) in enumerate(cells)]))
    cluster = dict(zip(result.facts["name"], result.clusters, strict=True))
    assert len(set(result.clusters)) == 5
    assert cluster["phone"] == cluster["Tel"] and cluster["city"] == cluster["Town"]


def test_a_crowd_is_pooled_by_header_and_kind_and_gets_narrow_vectors(monkeypatch):
    tables = [table(f"t{n}", 8, **{"rate": "sky" if n % 2 else "salary", "phone": "phone"}) for n in range(12)]
    monkeypatch.setattr(blocks, "MOST_FLOATS", 24 * 200)
    vectors = dcli.embed(dcli.load(tables, unit="columns"), dcli.plugin("embedder", "domain", pool_above=10))
    assert vectors.array.shape == (24, 200)
    assert len(np.unique(vectors.array, axis=0)) == 3
    clusters = dcli.cluster(vectors).clusters
    assert set(clusters[1::2]).isdisjoint(clusters[::2])


def test_the_order_of_tables_columns_and_rows_changes_nothing():
    tables = [CRM, MAILING, WEATHER]
    turned = [dcli.Table(t.name, {h: cells[::-1] for h, cells in reversed(t.columns.items())}) for t in tables[::-1]]
    one, other = match(tables), match(turned)
    assert other.ids == one.ids[::-1]
    assert matches(one) == matches(other)
    assert np.array_equal(one.scores, other.scores[::-1])


@pytest.mark.parametrize(
    ("columns", "clusters"),
    [
        ([("name", ["Anna"])], [0]),
        ([("", []), ("col1", ["", ""]), ("col1", ["n/a"])], [0, 1, 2]),
        ([("col1", [""]), ("col1", [""])], [0, 1]),
        ([("city", CITIES)] * 10, [0] * 10),
        ([("notes", []), ("Notes", [])], [0, 0]),
        ([("n", ["9" * 400, "1e999", "-0", "\ud800"]), ("城市", ["北京", "上海", "广州"])], [0, 1]),
    ],
)
def test_few_equal_blank_and_odd_columns(columns, clusters):
    result = match(dcli.Columns([dcli.Column(str(i), f"t{i}", *column) for i, column in enumerate(columns)]))
    assert result.clusters.tolist() == clusters
    assert all(result.facts["label"])


def test_another_embedder_is_centred_and_another_clusterer_is_used():
    assert matches(match([CRM, MAILING, WEATHER], "sbert")) == MATCHES
    assert len(set(match([CRM, MAILING], algo="linkage", k=3).clusters)) == 3


def test_the_header_labeller_takes_the_commonest_header_or_else_values():
    tables = [table("a", homeTown="city"), table("b", home_town="city"), table("c", town="city", col2="sky")]
    *towns, sky = match(tables, labeller="header").facts["label"]
    assert towns == ["home town"] * 3
    assert set(sky.split(", ")) < {"sunny", "rain", "cloudy", "fog"}


def test_the_command_equals_its_pipeline():
    save(CRM, MAILING, WEATHER)
    lines = sh("dcli match tables").lines
    piped = sh("dcli embed tables --unit columns | dcli cluster").lines
    assert [line | {"label": None} for line in lines] == [line | {"label": None} for line in piped]
    assert {line["id"]: line["label"] for line in lines}["weather.humidity"] == "humidity"


def test_granularity_and_links_on_the_command_line():
    save(CRM, MAILING)
    write_csv(
        "links.csv",
        ["left", "right", "same"],
        [["crm.city", "mailing.Town", "no"], ["crm.salary", "mailing.Town", "yes"]],
    )
    cluster = {line["id"]: line["cluster"] for line in sh("dcli match tables --links links.csv -k 5").lines}
    assert cluster["crm.salary"] == cluster["mailing.Town"] != cluster["crm.city"]
    assert len(set(cluster.values())) == 5
    assert (
        len({line["cluster"] for line in sh("dcli load tables --unit columns | dcli match --threshold 1").lines}) == 9
    )
    assert "give one of them" in sh("dcli match tables -k 2 --threshold 0.5", code=2).err


def test_a_terminal_gets_a_tree_in_which_headers_are_only_text():
    save(table("a", city="city", **{"[red]x\x1b[2J": "salary"}), table("b", City="city"))
    reader, terminal = pty.openpty()
    subprocess.run(["dcli", "match", "tables"], stdout=terminal, env=environment(TERM="dumb"), check=True)
    os.close(terminal)
    shown = os.read(reader, 65536).decode()
    os.close(reader)
    assert shown.splitlines() == [
        "city (2)",
        "├── a.city",
        "└── b.City",
        "columns that match no other (1)",
        "└── a.[red]x\\x1b[2J",
    ]


@pytest.mark.parametrize(
    ("left", "right", "kind", "same"),
    [
        ("width_cm", "height_cm", "percent", False),
        ("start_date", "end_date", "date", False),
        ("minSalary", "maxSalary", "salary", False),
        ("billing_city", "shipping_city", "city", False),
        ("phone", "fax", "phone", False),
        ("start_date", "Date Started", "date", True),
        ("dob", "birth_date", "date", True),
        ("qty", "quantity", "percent", True),
    ],
)
def test_headers_decide_between_columns_whose_values_are_alike(left, right, kind, same):
    tables = [table("a", who="person", **{left: kind}), table("b", who="person", **{right: kind})]
    assert (frozenset({f"a.{left}", f"b.{right}"}) in matches(match(tables))) == same


def test_opposites_still_find_their_own_kind():
    headers = {"a": "width", "b": "height", "c": "Width (cm)", "d": "item_height"}
    found = match([table(name, **{header: "percent"}) for name, header in headers.items()])
    assert matches(found) == {frozenset({"a.width", "c.Width (cm)"}), frozenset({"b.height", "d.item_height"})}


def test_an_abbreviated_header_matches_whatever_the_format():
    ours = dcli.Table("a", {"customer_id": ["1", "2", "3", "4"], "gender": ["M", "F", "F", "M"]})
    theirs = dcli.Table("b", {"CustNo": ["C501", "C502", "C503"], "Sex": ["Female", "Male", "Male"]})
    assert matches(match([ours, theirs])) == {
        frozenset({"a.customer_id", "b.CustNo"}),
        frozenset({"a.gender", "b.Sex"}),
    }


def test_dates_alone_do_not_relate_two_tables():
    assert not matches(match([table("staff", employee="person", hired="date"), table("sky", sky="sky", day="date")]))
