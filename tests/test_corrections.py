"""Checking and correcting a result: explain, --links and --known."""

import numpy as np
import pytest
from helpers import EXAMPLES, sh, write_csv
from hypothesis import given
from hypothesis import strategies as st

import dcli
from dcli.links import components
from dcli_dedupe import assign
from dcli_explain import explain

CUSTOMERS = EXAMPLES / "customers.csv"
PEOPLE = [["Ada Byron", "London"], ["Ada Byrron", "London"], ["Grace Hopper", "Arlington"], ["Alan Turing", "Wilmslow"]]


def test_explain_shows_the_scoring_that_decided():
    result = assign(CUSTOMERS)
    left, right, probability = result.pairs
    for pair in (probability.argmax(), probability.argmin()):
        verdict = explain(CUSTOMERS, result.ids[left[pair]], result.ids[right[pair]])
        assert verdict.score == pytest.approx(probability[pair], abs=1e-3)
        assert verdict.together == (result.clusters[left[pair]] == result.clusters[right[pair]])
        assert (sum(field.contribution for field in verdict.fields) > 0) == verdict.together


def test_explain_prints_cells_as_text():
    write_csv("rows.csv", ["name", "city"], [["[bold]Ada\x1b[2J", "London"], *PEOPLE])
    shown = sh("dcli explain rows.csv 0 3").text
    assert "[bold]Ada\\x1b[2J" in shown and "Grace Hopper" in shown and "Apart" in shown
    assert sh("dcli explain rows.csv 1 2 --json").json["together"]
    assert "no row with the id '9'" in sh("dcli explain rows.csv 1 9", code=1).err


def test_links_hold_and_contradictions_name_their_pairs():
    write_csv("rows.csv", ["name", "city"], [*PEOPLE, PEOPLE[3]])
    write_csv("links.csv", ["left", "right", "same"], [[0, 1, "false"], [1, 2, "true"], [3, 4, "no"]])
    assert [row["cluster"] for row in sh("dcli dedupe rows.csv --links links.csv").rows] == list("01123")
    write_csv("links.csv", ["left", "right", "same"], [[0, 1, "true"], [1, 2, "true"], [2, 0, "false"]])
    assert "'2' and '0' differ, but '2' = '1', '1' = '0'" in sh("dcli dedupe rows.csv --links links.csv", code=1).err


def test_links_may_use_the_ids_of_each_file():
    write_csv("a.csv", ["id", "name", "city"], [["x", *PEOPLE[0]], ["y", *PEOPLE[2]]])
    write_csv("b.csv", ["id", "name", "city"], [["z", *PEOPLE[3]]])
    assert assign(["a.csv", "b.csv"], links=[("a:y", "z", True)]).clusters.tolist() == [0, 1, 1]


@pytest.mark.parametrize("algo", ["resolve", "linkage"])
@given(st.lists(st.tuples(st.integers(0, 7), st.integers(0, 7), st.booleans()), max_size=7))
def test_any_links_hold_or_are_refused(algo, links):
    rows = dcli.load(dcli.Table.from_rows("rows", ["name", "city"], PEOPLE * 2))
    data = rows if algo == "resolve" else dcli.embed(rows, "ngram")
    groups = components(8, np.array([(a, b) for a, b, same in links if same], int).reshape(-1, 2))
    named = [(str(a), str(b), same) for a, b, same in links]
    if any(groups[a] == groups[b] for a, b, same in links if not same):
        with pytest.raises(dcli.InputError):
            dcli.cluster(data, algo, links=named)
    else:
        found = dcli.cluster(data, algo, links=named).clusters
        assert all((found[a] == found[b]) == same for a, b, same in links)


def test_case_19_new_rows_join_known_clusters():
    write_csv("old.csv", ["name", "city"], PEOPLE)
    write_csv("new.csv", ["city", "name"], [["Arlington", "Grace Hoper"], *[["Zurich", "Niklaus Wirth"]] * 2])
    before = sh("dcli dedupe old.csv | tee known.csv").rows
    after = sh("dcli dedupe new.csv --known known.csv").rows
    assert after[:4] == before
    assert [(row["id"], row["cluster"]) for row in after[4:]] == [("4", "1"), ("5", "3"), ("6", "3")]


def test_a_row_that_bridges_two_known_clusters_joins_the_nearer():
    known = [["a", "Ada King Byron", "London", 70, 1], ["b", "Ada King Biron", "Londen", 12, 1]]
    write_csv("known.csv", ["id", "name", "city", "cluster", "score"], [*known, ["c", *PEOPLE[2], 3, 1]])
    write_csv("new.csv", ["id", "name", "city"], [["d", "Ada K. Biron", "Londen"], ["e", *PEOPLE[3]]])
    assert [row["cluster"] for row in sh("dcli dedupe new.csv --known known.csv").rows] == ["70", "12", "3", "12", "71"]
    write_csv("links.csv", ["left", "right", "same"], [["a", "b", "true"]])
    assert "known cluster" in sh("dcli dedupe new.csv --known known.csv --links links.csv", code=1).err
    assert "both among" in sh("dcli dedupe known.csv --known known.csv", code=1).err


def test_new_rows_with_a_source_and_another_id_column():
    write_csv("old.csv", ["key", "shop", "name", "city"], [[i, "ab"[i % 2], *row] for i, row in enumerate(PEOPLE)])
    write_csv("new.csv", ["key", "shop", "name", "city"], [[0, "c", "Alan Turring", "Wilmslow"]])
    flags = "--id key --source shop"
    rows = sh(f"dcli dedupe old.csv {flags} -o known.csv && dcli dedupe new.csv {flags} --known known.csv").rows
    assert [(row["key"], row["cluster"]) for row in rows] == list(zip("01230", "00122", strict=True))


def test_a_new_file_is_one_more_source():
    for name, rows in (("a", PEOPLE[:1]), ("b", PEOPLE[2:]), ("c", PEOPLE[1:2])):
        write_csv(f"{name}.csv", ["name", "city"], rows)
    last = sh("dcli dedupe a.csv b.csv -o known.csv && dcli dedupe c.csv --known known.csv").rows[-1]
    assert (last["id"], last["source"], last["cluster"]) == ("c:0", "c", "0")


def test_ids_that_look_like_row_numbers_are_kept_and_not_taken_twice():
    for name, rows in (("a", PEOPLE[:1]), ("b", PEOPLE[2:]), ("c", PEOPLE[1:2])):
        write_csv(f"{name}.csv", ["id", "name", "city"], [[i, *row] for i, row in enumerate(rows)])
    sh("dcli dedupe a.csv b.csv -o known.csv && dcli dedupe c.csv --known known.csv -o more.csv")
    assert sh("dcli merge more.csv").rows[0]["member_ids"] == "a:0;c:0"
    assert "'c:0' is both" in sh("dcli dedupe c.csv --known more.csv", code=1).err


def test_new_parts_with_old_names_are_numbered_on():
    for i, row in enumerate(PEOPLE):
        write_csv(f"year={i % 2}/part-{i // 2}.csv", ["name", "city"], [row])
    rows = sh("dcli dedupe year=0 -o known.csv && dcli dedupe year=1 --known known.csv").rows
    assert [row["id"] for row in rows] == ["part-0:0", "part-1:0", "part-0:1", "part-1:1"]
    assert [row["year"] for row in rows] == list("0011")
