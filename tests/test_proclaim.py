"""PROCLAIM's parts, on the worked examples of its paper where it has them."""

from pathlib import Path

import numpy as np
import pytest
from helpers import partition, sh, write_csv

import dcli
from dcli import Assignments, Column, Columns, Context, Table, Vectors
from dcli_optics.passes import reachability
from dcli_profile.cells import Cells, log_bin
from dcli_profile.encoder import name_tokens
from dcli_words import stems

ENGINES = [
    ("ENGINE", "The engine displacement: the volume of the engine, in cc"),
    ("DISP.", "Represents the engine displacement"),
    ("ENGINE_DISPLACEMENT", "In ccm"),
    ("ENGINE_POWER", "In kW"),
]


def columns(*specs):
    """Each spec is a header, and optionally a description and cells."""
    padded = [(*spec, *(None, [])[len(spec) - 1 :]) for spec in specs]
    return Columns([Column(f"t{i}.{name}", f"t{i}", name, cells, text) for i, (name, text, cells) in enumerate(padded)])


def labelled(items, clusters, **options):
    found = dcli.label(
        Assignments(items.ids, np.array(clusters)), items, dcli.plugin("labeller", "proclaim", **options)
    )
    return found.facts["label"], found.clusters.tolist()


@pytest.mark.parametrize(
    ("figures", "bins"),
    [
        ((90.9, 113.75, 144.5, 180, 302, 32), (5, 5, 5, 5, 6, 3)),
        ((993, 1198, 1497, 1995, 2982, 101), (7, 7, 7, 8, 8, 5)),
        ((1124, 1400, 1600, 1968, 2967, 158), (7, 7, 7, 8, 8, 5)),
        ((44, 65, 80, 103, 161.5, 114), (4, 4, 4, 5, 5, 5)),
    ],
)
def test_the_papers_statistics(figures, bins):
    *percentiles, count = figures
    values = np.repeat(percentiles, np.diff(np.rint(np.array([0, 0.15, 0.38, 0.62, 0.85, 1]) * count).astype(int)))
    cells = Cells(map(str, values))
    assert cells.percentiles() == pytest.approx(percentiles)
    assert tuple(int(feature.partition(":")[2]) for feature in cells.statistics(10)) == bins


def test_bins_cover_zero_and_negatives():
    assert [log_bin(number) for number in (-993, 0, 993)] == [-7, 0, 7]


def test_the_papers_stems():
    assert set(stems(ENGINES[0][1])) == {"displac", "volum", "engin", "cc"}
    assert set(stems(ENGINES[1][1])) == {"displac", "engin", "repres"}


def test_the_papers_labels_and_merge():
    corpus = Path("corpus.txt")
    corpus.write_text("engine displacement\nThe engine displacement.\ndisplacement volume\nengine power\n")
    items = columns(*ENGINES)
    assert labelled(items, [0, 0, 1, 1], corpus=corpus) == (["engine displacement"] * 4, [0, 0, 1, 1])
    assert labelled(items, [0, 0, 1, 1], corpus=corpus, merge=True)[1] == [0, 0, 0, 0]
    corpus.write_text("nothing of use\n")
    assert labelled(items, [0, 0, 1, 1], corpus=corpus)[0] == ["engine"] * 4


def test_the_papers_judgements():
    found = Assignments(list("abcd"), np.arange(4), facts={"label": ["price converted", "weight", "doors", None]})
    scores = dcli.evaluate(found, {"a": "price", "b": "address", "c": "door_count", "d": "x"}, evaluators=["labels"])
    assert [scores[f"label_{key}"] for key in ("precision", "recall", "f", "coverage")] == pytest.approx(
        [2 / 3, 2 / 4, 4 / 7, 3 / 4]
    )


def test_the_five_types():
    numbers, days = [f"{n} CC" for n in range(8)], [f"2020-01-0{n}" for n in range(1, 9)]
    cells = [
        [*numbers, "", "null", "x"],
        ["a"] * 10,
        [*numbers, "x", "y"],
        [*days, "x", "y"],
        [*numbers, "x", "y", "z"],
    ]
    vectors = dcli.embed(columns(*(("c", None, some) for some in cells)), "profile")
    assert vectors.facts["type"] == ["rare", "unique", "numerical", "date", "categorical"]


def test_names_split_where_another_stands():
    assert name_tokens("enginepower", {"power", "year"}) >= {"engin", "power"}


def test_blocks_are_selected_and_weighted():
    items = columns(("size_cc", None, ["1"]), ("tank (litres)", None, ["9000"]))

    def cosine(*blocks):
        first, second = dcli.embed(items, dcli.plugin("embedder", "profile", blocks=blocks)).array
        return float(first @ second)

    assert [cosine("unit"), cosine("name"), cosine("unit", "name"), cosine("unit:3", "name")] == pytest.approx(
        [1, 0, 0.5, 0.75]
    )
    for bad in ("units", "unit:0"):
        with pytest.raises(dcli.UsageError):
            cosine(bad)


def test_the_ordering_is_scikit_learns():
    from sklearn.cluster import OPTICS

    points = np.random.default_rng(0).normal(size=(60, 4)).astype(np.float32)
    reach, _, order = reachability(points, 3, Context())
    reference = OPTICS(min_samples=3).fit(points.astype(np.float64))
    assert order.tolist() == reference.ordering_.tolist()
    assert reach == pytest.approx(reference.reachability_, rel=1e-5)


def test_optics_counts_copies_and_keeps_types_and_strangers_apart():
    array = np.eye(5, dtype=np.float32)[[0, 0, 0, 0, 0, 0, 1, 1, 1, 2, 3, 4]]
    vectors = Vectors(array, list("abcdefghijkl"), facts={"type": list("nnndddnnnnnn")})
    found = dcli.cluster(vectors, "optics")
    assert partition(found.ids, found.clusters) == set(map(frozenset, ["abc", "def", "ghi", "j", "k", "l"]))


def test_the_second_pass_clusters_outliers_of_the_first():
    points = np.random.default_rng(1).normal(size=(120, 2)) + 20
    one, two = (dcli.cluster(points, dcli.plugin("clusterer", "optics", passes=passes)) for passes in (1, 2))
    assert two.details["outliers"] < one.details["outliers"]
    assert {group for group in partition(one.ids, one.clusters) if len(group) > 1} < partition(two.ids, two.clusters)


def test_types_travel_down_the_pipe():
    for table in "abc":
        write_csv(f"t/{table}.csv", ["when"], [[n] for n in range(12)])
        write_csv(f"t/{table}{table}.csv", ["when"], [[f"2020-01-{n + 10}"] for n in range(12)])
    lines = sh("dcli embed t --unit columns --with profile --blocks name | dcli cluster --algo optics").lines
    assert partition([line["table"] for line in lines], [line["cluster"] for line in lines]) == {
        frozenset("abc"),
        frozenset(["aa", "bb", "cc"]),
    }


@pytest.mark.parametrize(
    ("specs", "label"),
    [
        ([("price_eur",), ("Price (USD)",), ("cost",)], "price"),
        ([("dateOfBirth",), ("Date of birth",), ("dob",)], "date of birth"),
        ([("lat", "Latitude of the shop")], "latitude"),
        ([("region", "The city or area"), ("Location", "City of sale")], "city"),
        ([("col3", "Postcode"), ("Unnamed: 2",)], "postcode"),
        ([("col3",)], "col3"),
        ([("Цена товара",), ("цена_товара",)], "цена товара"),
    ],
)
def test_readable_labels(specs, label):
    assert labelled(columns(*specs), [0] * len(specs))[0][0] == label


def test_equal_labels_merge_only_when_asked_and_synonyms_when_listed():
    items = columns(("door",), ("doors",), ("cost",), ("Prices",), ("fee",), ("col1",), ("col1",))
    assert labelled(items, range(7))[1] == list(range(7))
    assert labelled(items, range(7), merge=True)[1] == [0, 0, 1, 2, 3, 4, 5]
    Path("synonyms.txt").write_text("price, cost\nfee,cost\n")
    labels, clusters = labelled(items, range(7), synonyms=Path("synonyms.txt"))
    assert (labels[2:5], clusters) == (["price"] * 3, [0, 1, 2, 2, 2, 3, 4])
    with pytest.raises(dcli.InputError, match="cannot read"):
        labelled(items, range(7), synonyms=Path("missing.txt"))


def test_tables_are_named_by_their_files_or_else_their_headers():
    headers = {
        "sales_2023": "id a",
        "sales_2024": "id b",
        "t1": "id country capital area",
        "t2": "id country capital area",
    }
    items = dcli.load([Table(name, {h: [] for h in text.split()}) for name, text in headers.items()], unit="tables")
    assert labelled(items, [0, 0, 1, 1])[0] == ["sales", "sales", "country, capital, area", "country, capital, area"]
