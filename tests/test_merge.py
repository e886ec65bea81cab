import csv

import pandas
import pytest
from helpers import EXAMPLES, sh, write_csv
from hypothesis import given
from hypothesis import strategies as st

import dcli
from dcli_merge import merge

HEADER = ["id", "source", "name", "phone", "a=b", "updated", "cluster", "score"]
ROWS = [
    ["007", "crm", "Ann Lee", "", "x", "9 Jan 2021", "4", "0.9"],
    ["7", "erp", "Ann Lee", "+39011", "x", "2020-12-31", "4", "0.9"],
    ["b", "crm", "Bob", "n/a", "01001", "", "2", "1.0"],
    ["a;1", "web", "Annabel Lee", "n/a", "xyz", "2021-02-01", "4", "0.6"],
    ["c", "web", "A. Lee", "n/a", "", "", "4", "0.6"],
]


def table(header=HEADER, rows=ROWS):
    return dcli.Table.from_rows("rows", header, rows)


def test_the_commonest_real_value_wins_and_cells_stay_as_they_were():
    assert merge(table()).columns == {
        "cluster": ["4", "2"],
        "name": ["Ann Lee", "Bob"],
        "phone": ["+39011", "n/a"],
        "a=b": ["x", "01001"],
        "updated": ["9 Jan 2021", ""],
        "member_count": ["4", "1"],
        "member_ids": ['007;7;"a;1";c', "b"],
        "member_sources": ["crm;erp;web", "crm"],
    }


@pytest.mark.parametrize(
    ("rule", "name"),
    [
        ("longest", "Annabel Lee"),
        ("newest:updated", "Annabel Lee"),
        ("source:erp,web", "Ann Lee"),
        ("source:web", "Annabel Lee"),
    ],
)
def test_rules(rule, name):
    records = merge(table(), {"name": rule, "phone": rule}).columns
    assert (records["name"][0], records["phone"][0], records["a=b"][0]) == (name, "+39011", "x")


def test_each_source_has_its_own_order_of_day_and_month(capsys):
    days = [
        ("uk", "13/06/2024"),
        ("us", "12/02/2024"),
        ("uk", "14/06/2024"),
        ("us", "12/17/2024"),
        ("uk", "15/06/2024"),
    ]
    rows = [[str(i), source, source, day, str(i // 2)] for i, (source, day) in enumerate(days)]
    found = merge(table(["id", "source", "phone", "seen", "cluster"], rows), {"phone": "newest:seen"})
    assert found.columns["phone"] == ["us", "us", "uk"]
    merge(table(["id", "land", "phone", "seen", "cluster"], rows), {"phone": "newest:seen"})
    assert capsys.readouterr().err.count("mixes day-first") == 1


def test_rules_on_the_command_line():
    write_csv("rows.csv", HEADER, ROWS)
    first = sh("dcli merge --rule a=b=longest --rule source:crm < rows.csv").rows[0]
    assert (first["a=b"], first["updated"]) == ("xyz", "9 Jan 2021")
    assert "two rules" in sh("dcli merge rows.csv --rule name=longest --rule name=commonest", code=2).err


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ({"nam": "longest"}, "no column 'nam'"),
        ({"name": "shortest"}, "no rule 'shortest'"),
        ({"name": "newest"}, "no rule 'newest'"),
        ({"name": "newest:name"}, "not dates or numbers"),
        ({"name": "source:cmr"}, "no row has the source 'cmr'"),
    ],
)
def test_bad_rules(rules, message):
    with pytest.raises(dcli.DcliError, match=message):
        merge(table(), rules)


def test_bad_and_empty_tables():
    with pytest.raises(dcli.InputError, match="no column 'cluster'"):
        merge(table(["id", "name"], [["1", "a"]]))
    with pytest.raises(dcli.InputError, match="not a whole number"):
        merge(table(["id", "name", "cluster"], [["1", "a", ""]]))
    assert len(merge(table(rows=[]))) == 0
    assert len(merge(table(["name", "cluster"], [["a", "-1"], ["b", "-1"]]))) == 2


def test_ids_under_another_name_and_ids_that_repeat_across_sources(capsys):
    rows = [["Ann", "k1", "0", "1"], ["Ann", "k2", "0", "1"]]
    keyed = table(["member_ids", "key", "cluster", "score"], rows)
    named = merge(keyed, reading={"id": "key"}).columns
    assert (named["member_ids"], named["member_ids_1"], "key" in named) == (["k1;k2"], ["Ann"], False)
    assert merge(keyed).columns["member_ids"] == ["k1;k2"] and "taking 'key'" in capsys.readouterr().err
    twice = table(["id", "name", "source", "cluster"], [["1", "Ann", "a", "0"], ["1", "Ann", "b", "0"]])
    assert merge(twice).columns["member_ids"] == ["a:1;b:1"]


@given(
    st.lists(st.tuples(st.sampled_from(["", " ", "a", "A", "bb", "n/a"]), st.sampled_from("012")), min_size=1),
    st.randoms(),
)
def test_row_order_changes_no_record_and_no_row_is_lost(cells, random):
    rows = [[f'"{i};', *row] for i, row in enumerate(cells)]

    def records(rows):
        merged = merge(table(["id", "value", "cluster"], rows)).columns
        ids = map(frozenset, csv.reader(merged["member_ids"], delimiter=";"))
        return dict(zip(ids, merged["value"], strict=True))

    found = records(rows)
    assert found == records(random.sample(rows, len(rows)))
    assert sorted(id_ for ids in found for id_ in ids) == sorted(row[0] for row in rows)


def test_dedupe_then_merge_is_the_whole_job():
    clustered = sh(f"dcli dedupe {EXAMPLES}/customers.csv")
    records = sh("dcli merge", stdin=clustered.data).rows
    members = {id_: record["cluster"] for record in records for id_ in record["member_ids"].split(";")}
    assert members == {row["id"]: row["cluster"] for row in clustered.rows}
    assert len(records) == len(set(members.values())) < len(members)


def test_a_frame_comes_back_with_its_types():
    frame = pandas.DataFrame({"id": ["a", "b", "c"], "age": pandas.array([None, 41, 7]), "cluster": [0, 0, 1]})
    records = merge(frame)
    assert (records["age"].tolist(), records["age"].dtype) == ([41, 7], frame["age"].dtype)


@pytest.mark.parametrize("untidy", ["ana ruiz", "ANA RUIZ", "Ana Ruiz "])
def test_a_tie_goes_to_the_neater_spelling(untidy):
    assert merge(table(["name", "cluster"], [[untidy, "0"], ["Ana Ruiz", "0"]])).columns["name"] == ["Ana Ruiz"]
