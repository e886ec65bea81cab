"""The report in a real, headless Chromium."""

import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from helpers import EXAMPLES, sh
from playwright.sync_api import sync_playwright

import dcli
from dcli_report import report

ROWS, TRUTH = EXAMPLES / "customers.csv", EXAMPLES / "customers-truth.csv"


@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if program is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def visit(browser):
    """Open a report. Any error, dialog or request but that for the file itself fails the test."""
    page, problems = browser.new_page(), []
    page.on("pageerror", lambda error: problems.append(error))
    page.on("console", lambda message: problems.append(message.text))
    page.on("dialog", lambda dialog: (problems.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda request: request.url.endswith("report.html") or problems.append(request.url))

    def visit(text=None):
        if text:
            Path("report.html").write_text(text, "utf-8")
        page.goto(Path("report.html").resolve().as_uri())
        return page

    yield visit
    page.close()
    assert not problems


def exported(page):
    with page.expect_download() as download:
        page.keyboard.press("e")
    download.value.save_as(download.value.suggested_filename)
    return dcli.read_links("links.csv")


def ids_on(card):
    return card.locator("tbody td:first-child").all_text_contents()


def test_answers_by_keyboard_and_mouse_reach_dedupe(visit):
    sh(f"dcli dedupe {ROWS} | dcli report -o report.html")
    page = visit()
    cards = page.locator(".card")
    assert page.locator("#export").is_disabled() and page.locator("#scores line.cut").count() == 1
    assert cards.first.locator("td.differs").count() and cards.first.locator("tfoot .accept").count()
    for key in "arruj":
        page.keyboard.press(key)
    assert ids_on(page.locator(".current")) == ids_on(cards.nth(3))
    cards.nth(4).get_by_text("Accept").click()
    cards.nth(4).get_by_text("Reject").click()
    cards.nth(5).get_by_text("Accept").dblclick()  # The second click takes the answer back.
    assert page.locator("[aria-pressed=true]").count() == 3
    links = exported(page)
    assert links == [(*ids_on(cards.nth(i)), same) for i, same in [(0, True), (1, False), (4, False)]]

    cluster = {row["id"]: row["cluster"] for row in sh(f"dcli dedupe {ROWS} --links links.csv | tee next.csv").rows}
    assert all((cluster[left] == cluster[right]) == same for left, right, same in links)
    sh("dcli report next.csv --links links.csv -o report.html")
    assert exported(visit()) == links and not page.locator("[aria-pressed=true]").count()


def test_figures_errors_and_search(visit):
    vectors = dcli.embed(ROWS, "ngram")
    assignments = dcli.cluster(vectors, "linkage", k=120)
    page = visit(report(assignments, ROWS, vectors=vectors, truth=TRUTH))
    assert f"{dcli.evaluate(assignments, TRUTH)['ari']:.3f}" in page.inner_text("#summary")
    assert page.locator("#map circle").count() == 300 and page.locator("#heat canvas").is_visible()
    page.click("#tab-errors")
    assert "Wrong merge" in page.locator(".card").first.inner_text()
    page.locator("#map circle").last.click()
    assert page.locator(".card").count() == 1 and page.input_value("#search")[1:] in page.inner_text(".card h2")
    page.fill("#search", "")
    page.keyboard.type("array of nothing")  # Letters that are typed here answer no question.
    assert page.inner_text("#about") == "No clusters match." and page.inner_text("#progress") == "0 answers"


def test_users_text_stays_text(visit):
    texts = [
        "</script><script>alert(1)</script>",
        '<img src=x onerror="alert(2)">',
        "<!--<script>",
        "$data ${x} \\u003c",
    ]
    ids = ['a,"b"', "<b>1</b>", "007", "名前;'"]
    rows = dcli.Rows(ids, {"<i>h</i>": texts, "__proto__": ["Zoë"] * 4}, sources=texts)
    assignments = dcli.Assignments(ids, np.zeros(4, np.int64), facts={"label": texts})
    vectors = dcli.embed(rows, "ngram")
    page = visit(report(assignments, rows, vectors=vectors, truth=dict(zip(ids, texts, strict=True)), title=texts[0]))
    for tab in ("questions", "errors", "clusters"):
        page.click(f"#tab-{tab}")
        assert page.locator("img, i, main b").count() == 0 and page.locator("script").count() == 2
    assert {*texts, *ids, "<i>h</i>", "Zoë"} <= set(page.locator("td, th").all_text_contents())
    assert page.inner_text("h1") == texts[0]
    page.fill("#search", "ZOE")
    for button in page.get_by_text("Not the same").all():
        button.click()
    assert exported(page) == [(ids[0], other, False) for other in ids[1:]]


def test_fifty_thousand_clusters_make_few_elements(visit):
    clusters = np.append(np.arange(50_000), np.zeros(5000, np.int64))
    ids = [f"r{i}" for i in range(len(clusters))]
    rows = dcli.Rows(ids, {"name": [f"person {i}x" for i in range(len(ids))]})
    vectors = dcli.Vectors(np.eye(4, dtype=np.float32)[clusters % 4], ids)
    page = visit(report(dcli.Assignments(ids, clusters), rows, vectors=vectors))
    page.click("#tab-clusters")
    assert page.inner_text("#tab-clusters") == "Clusters 50,000" and page.locator("*").count() < 5000
    page.locator(".card").last.scroll_into_view_if_needed()
    page.locator(".card").nth(30).wait_for()
    page.fill("#search", "person 54321x")
    assert ids_on(page.locator(".card"))[:2] == ["r0", "r54321"]
