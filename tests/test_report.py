"""What the report asks and holds. `test_report_page.py` opens it in a browser."""

import json
import re

import numpy as np
import pytest
from helpers import EXAMPLES, sh, write_csv
from hypothesis import given
from hypothesis import strategies as st

import dcli
from dcli_report import report
from dcli_report.questions import questions
from dcli_report.scoring import Scoring


def data_of(page):
    return json.loads(re.search(r'id="data">(.*?)</script>', page)[1])


def asked(clusters, edges, kinds=None, **options):
    left, right = np.array([edge[:2] for edge in edges], np.int64).reshape(-1, 2).T
    scores = np.array([edge[2] for edge in edges], np.float32)
    kinds = np.array(kinds or range(len(clusters)))
    scoring = Scoring(left, right, scores, 0.5, lambda *_: dcli.Explanation(0.0, {}), kinds, probabilities=True)
    return questions(np.array(clusters), scoring, **options)


def links(same=(), different=()):
    return dcli.Links(*(np.array(pairs, np.int64).reshape(-1, 2) for pairs in (same, different)))


CLUSTERS = [0, 0, 0, 0, 1, 1, 2, 3, 4]
EDGES = [
    *[(0, 1, 1), (2, 3, 1), (0, 2, 0.6), (0, 3, 0.6), (1, 2, 0.7), (1, 3, 0.6)],  # Two halves, weakly joined.
    *[(4, 5, 1), (4, 6, 0.4), (5, 6, 0.3)],
    *[(7, 8, 0.45), (6, 7, 0)],
]


def test_questions_come_in_the_order_of_what_they_would_change():
    found = [(q.left, q.right, q.together, q.pairs) for q in asked(CLUSTERS, EDGES)]
    assert found == [(1, 2, True, 4), (4, 6, False, 2), (7, 8, False, 1)]
    assert len(asked(CLUSTERS, EDGES, limit=2)) == 2


def test_clusters_that_compete_for_a_source_without_duplicates_come_last():
    def order(sources):
        return [q.left for q in asked(CLUSTERS, EDGES, sources=list(sources))]

    assert order("abcdabacd") == [1, 7, 4]
    assert order("aacdabacd") == [1, 4, 7]


def test_what_is_answered_is_not_asked_again():
    found = asked(CLUSTERS, EDGES, answered=links(same=[(0, 3)], different=[(5, 6)]))
    assert [(q.left, q.right) for q in found if q.pairs != 3] == [(7, 8)]


def test_copies_count_but_are_not_asked_about_and_unscored_members_are():
    found = asked([0, 0, 0, 1, 2, 2], [(0, 3, 0.1)], kinds=[0, 0, 0, 1, 2, 3])
    assert [(q.left, q.right, q.pairs) for q in found] == [(4, 5, 1), (0, 3, 3)]


@given(
    st.lists(st.integers(0, 3), min_size=8, max_size=8),
    st.lists(st.tuples(st.integers(0, 7), st.integers(0, 7), st.floats(0, 1)), max_size=20),
)
def test_at_most_one_question_for_a_pair_of_clusters(clusters, edges):
    found = asked(clusters, edges)
    assert len({frozenset([clusters[q.left], clusters[q.right]]) for q in found}) == len(found)
    assert all(q.left < q.right and q.together == (clusters[q.left] == clusters[q.right]) for q in found)


def test_the_given_partition_is_shown_and_its_planted_errors_are_asked_about():
    rows, truth = dcli.load(EXAMPLES / "customers.csv"), dcli.read_truth(EXAMPLES / "customers-truth.csv")
    clusters = np.unique([truth[id_] for id_ in rows.ids], return_inverse=True)[1]
    largest, second = np.argsort(-np.bincount(clusters))[:2]
    clusters[clusters == second] = largest
    assignments = dcli.Assignments(rows.ids, clusters)
    page = report(assignments, rows, truth=truth)
    data = data_of(page)
    assert [data["numbers"][cluster] for cluster in data["clusters"]] == list(map(str, clusters))
    assert [(error["kind"], error["pairs"]) for error in data["errors"]] == [("mixed", data["summary"]["false_pairs"])]
    first = data["questions"][0]
    assert set(clusters[first["members"]]) == {largest} and len({data["truth"][i] for i in first["members"]}) == 2
    assert page == report(assignments, rows, truth=truth)


@pytest.mark.parametrize("cells", [["a"], ["Ann", "Bob"], ["", "", ""], ["Ann"] * 12, ["Ann", "ann", "", "Bo", "Cy"]])
@pytest.mark.parametrize("with_vectors", [False, True])
def test_case_16_tiny_equal_and_blank_inputs(cells, with_vectors):
    rows = dcli.load(dcli.Table("rows", {"name": cells}))
    vectors = dcli.embed(rows, "ngram") if with_vectors else None
    data = data_of(report(dcli.Assignments(rows.ids, np.arange(len(cells)) // 2), rows, vectors=vectors))
    assert data["summary"]["items"] == len(cells)
    assert len(data["map"] or []) == len(cells) * with_vectors


@pytest.mark.parametrize(("unit", "count"), [("columns", 4), ("tables", 2)])
def test_the_unit_is_found_from_the_assignments(unit, count):
    write_csv("t/a.csv", ["city", "year"], [["Oslo", 1999]])
    write_csv("t/b.csv", ["town", "born"], [["Rome", 2001]])
    dcli.write_assignments(dcli.cluster(dcli.embed(dcli.load("t", unit=unit), "ngram"), "linkage"), "found.jsonl")
    data = data_of(sh("dcli report --items t --with ngram < found.jsonl").text)
    assert (data["unit"], len(data["ids"]), len(data["heat"]["cosines"])) == (unit, count, count)
    assert "Oslo" in str(data["samples"])
    assert "--items" in sh("dcli report found.jsonl", code=2).err


def test_bad_input():
    write_csv("rows.csv", ["name"], [["Ann"]])
    assert "dcli dedupe" in sh("dcli report rows.csv", code=1).err
    with pytest.raises(dcli.InputError, match="lack the id 'x'"):
        report(dcli.Assignments(["x"], np.array([0])), "rows.csv")
    with pytest.raises(dcli.InputError, match="no rows"):
        report(dcli.Assignments([], np.array([], np.int64)), "rows.csv")
