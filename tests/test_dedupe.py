import json
import random
import uuid

import numpy as np
import pytest
from helpers import EXAMPLES, partition, sh, write_csv
from hypothesis import given
from hypothesis import strategies as st

import dcli
from dcli.partitions import origins
from dcli_dedupe import assign, dedupe
from dcli_resolve.spelling import edits

CUSTOMERS, TRUTH = EXAMPLES / "customers.csv", EXAMPLES / "customers-truth.csv"


def word(rng, length=7):
    return "".join(rng.choice("bcdfghklmnprstvz" if i % 2 == 0 else "aeiou") for i in range(length)).title()


def typo(rng, text):
    at = rng.choice([i for i in range(1, len(text) - 1) if text[i].isalpha()])
    return text[:at] + rng.choice(["", "x", text[at] * 2]) + text[at + 1 :]


def people(count, seed=0):
    rng = random.Random(seed)
    return [[f"{word(rng, 5)} {word(rng)}", word(rng, 8), f"{word(rng)} Road"] for _ in range(count)]


def clusters(rows, algo="resolve", header=None, **reading):
    table = dcli.Table.from_rows("rows", header or [f"field{i}" for i in range(len(rows[0]))], rows)
    return assign(dcli.load(table, **reading), algo=algo).clusters.tolist()


def test_every_row_and_cell_comes_back_with_a_cluster_and_a_score():
    result = sh("dcli dedupe $EXAMPLES/customers.csv | tee out.csv")
    given_rows = sh("cat $EXAMPLES/customers.csv").rows
    assert [dict(list(row.items())[:-2]) for row in result.rows] == given_rows
    assert list(result.rows[0])[-2:] == ["cluster", "score"]
    assert all(0 <= float(row["score"]) <= 1 for row in result.rows)
    assert "rows: 300" in result.err
    assert sh("dcli eval out.csv --truth $EXAMPLES/customers-truth.csv --json").json["ari"] > 0.85


def test_the_recipe_equals_the_pipeline_whatever_the_threads_and_imports_no_torch():
    recipe = sh("dcli dedupe $EXAMPLES/customers.csv --assignments --jobs 2", PYTHONPROFILEIMPORTTIME="1")
    assert recipe.data == sh("dcli load $EXAMPLES/customers.csv | dcli cluster --algo resolve --jobs 1").data
    assert "torch" not in recipe.err and "sklearn" not in recipe.err


def test_row_order_does_not_change_the_partition():
    rows = dcli.load(CUSTOMERS)
    shuffled = rows.take(random.Random(1).sample(range(len(rows)), len(rows)))
    assert partition(rows.ids, assign(rows).clusters) == partition(shuffled.ids, assign(shuffled).clusters)


def test_the_threshold_trades_recall_for_precision():
    low, high = (
        dcli.evaluate(assign(CUSTOMERS, algo=dcli.plugin("clusterer", "resolve", threshold=t)), TRUTH)
        for t in (0.02, 0.99)
    )
    assert low["pair_recall"] > high["pair_recall"]
    assert high["pair_precision"] >= max(low["pair_precision"], 0.99)


def test_low_scores_find_the_errors():
    result, truth = assign(CUSTOMERS), dcli.read_truth(TRUTH)
    labels = np.array([truth[id_] for id_ in result.ids])
    found, true = result.clusters[:, None] == result.clusters, labels[:, None] == labels
    misplaced = 2 * (found & true).sum(axis=1) <= np.maximum(found.sum(axis=1), true.sum(axis=1))
    assert (result.scores[misplaced, None] < result.scores[~misplaced]).mean() > 0.8


def test_meaning_is_further_evidence():
    result = assign(CUSTOMERS, "sbert")
    assert dcli.evaluate(result, TRUTH)["ari"] > 0.85
    assert "(meaning)" in result.explain(0, 1).contributions


def test_case_9_an_empty_column_is_no_evidence():
    write_csv("rows.csv", ["colour", "note"], [[["red", "green", "blue", "black"][i % 4], ""] for i in range(1000)])
    rows = sh("dcli dedupe rows.csv").rows
    assert len({row["cluster"] for row in rows}) == 4
    assert np.isfinite([float(row["score"]) for row in rows]).all()


def test_case_10_unlike_rows_stay_apart():
    assert len(set(clusters(people(200)))) == 200


def test_case_11_blanks_and_fillers_are_no_evidence():
    rows = [[name, ["", "n/a", "0000000000"][i % 3]] for i, (name, *_) in enumerate(people(170))]
    assert len(set(clusters([*rows, ["", "n/a"], ["", "N/A"], ["", ""], ["", ""]]))) == 174


def test_case_12_one_row_does_not_join_two_groups():
    rng, (a, b, *others) = random.Random(0), people(60)
    group_a, group_b = ([[typo(rng, row[0]), *row[1:]] for _ in range(6)] for row in (a, b))
    found = clusters([*group_a, *group_b, [f"{x} {y}" for x, y in zip(a, b, strict=True)], *others])
    assert len(set(found[:6])) == len(set(found[6:12])) == 1
    assert found[0] != found[6]


@pytest.mark.parametrize("others", [0, 40])
@pytest.mark.parametrize(
    "key", [lambda i: str(1001 + i), lambda i: f"row-{i}", lambda i: str(uuid.uuid5(uuid.NAMESPACE_OID, str(i)))]
)
def test_case_13_a_running_number_or_uuid_is_no_evidence(key, others):
    rows = people(others + 1)
    found = clusters([[key(i), *row] for i, row in enumerate([rows[0], *rows])])
    assert found == [0, *range(others + 1)]


def test_case_14_copies_are_one_cluster_and_all_come_back():
    write_csv("rows.csv", ["name", "city"], [["Ada Byron", "London"]] * 10)
    rows = sh("dcli dedupe rows.csv").rows
    assert [(row["name"], row["city"], row["cluster"]) for row in rows] == [("Ada Byron", "London", "0")] * 10


def test_case_15_six_names_many_times():
    names = ["Ann Lee", "Bob Stone", "Carla Diaz", "Dmitri Ivanov", "Eve Adams", "Farid Khan"]
    assert clusters([[name] for name in names] * 10_000) == list(range(6)) * 10_000


@pytest.mark.parametrize("count", [0, 1, 2, 5])
def test_case_16_tiny_inputs(count):
    write_csv("rows.csv", ["name", "city", "street"], people(count))
    result = sh("dcli dedupe rows.csv")
    assert result.text.startswith("id,name,city,street,cluster,score")
    assert [row["cluster"] for row in result.rows] == list(map(str, range(count)))


def test_case_17_ties_do_not_depend_on_order():
    rows = [[f"{a} {b}"] for a in ("north", "south", "east") for b in ("gate", "gates", "gatex", "park", "parks")]
    found = partition(map(str, rows), clusters(rows))
    for seed in range(4):
        random.Random(seed).shuffle(rows)
        assert partition(map(str, rows), clusters(rows)) == found


def test_case_18_memory_is_linear_and_progress_shows():
    peaks = []
    for count in (25_000, 100_000):
        write_csv("rows.csv", ["name", "city"], [row[:2] for row in people(count)])
        peak = "import resource as r; print('peak', r.getrusage(r.RUSAGE_CHILDREN).ru_maxrss)"
        script = f"import pty; pty.spawn('dcli dedupe rows.csv -o out.csv'.split()); {peak}"
        shown = sh(f'python -c "{script}"', TERM="xterm").text
        peaks.append(int(shown.split()[-1]))
    assert "Comparing" in shown and "rows: 100,000" in shown
    assert peaks[1] < 4 * peaks[0]


@pytest.mark.parametrize("others", [6, 150])
@pytest.mark.parametrize(
    ("one", "other"),
    [
        (
            ["Lakeside Growth Fund II", "Boston", "Unit 7 Harbour Road"],
            ["Lakeside Growth Fund III", "Boston", "Unit 7 Harbour Road"],
        ),
        (["Harbour Lofts", "Leeds", "Unit 12 Canal Road"], ["Harbour Lofts", "Leeds", "Unit 21 Canal Road"]),
    ],
)
def test_case_21_a_number_keeps_rows_apart(one, other, others):
    rng = random.Random(0)
    rows = [
        [f"{name} Fund {'I' * (i % 3 + 1)}", city, f"Unit {i + 30} {road}"]
        for i, (name, city, road) in enumerate(people(others))
    ]
    twins = [[typo(rng, name[:12]) + name[12:], *rest] for name, *rest in rows[: others // 2]]
    found = clusters([one, other, *rows, *twins])
    assert found[0] != found[1]
    assert found[2 : 2 + len(twins)] == found[-len(twins) :]


@pytest.mark.parametrize(
    "groups",
    [
        [
            ["Acme Corporation", "ACME Corporation Ltd.", "Acme Corporaton"],
            ["Globex Industries", "Globex Industries Inc"],
            ["Initech"],
            ["Umbrella Health"],
        ],
        [
            ["ООО Ромашка Москва", "Ромашка Москва", "ооо «Ромашкa Москва»"],
            ["Газпром нефть", "ГАЗПРОМ НЕФТЬ ПАО"],
            ["Сбербанк"],
        ],
        [["شركة النور للتجارة", "شركه النور للتجاره"], ["مؤسسة الأمل الطبية", "مؤسسة الامل الطبية"], ["بنك الرياض"]],
        [["北京华夏科技有限公司", "北京华夏科技公司"], ["上海东方贸易有限公司", "上海东方贸易"], ["深圳腾飞电子厂"]],
    ],
)
def test_case_23_one_column_in_any_script(groups):
    names = [name for group in groups for name in group]
    assert partition(names, clusters([[name] for name in names])) == set(map(frozenset, groups))


def test_all_rows_one_entity():
    rng, row = random.Random(0), ["Margaret Hamilton", "Cambridge", "Kendall Square"]
    assert set(clusters([[typo(rng, cell) if rng.random() < 0.5 else cell for cell in row] for _ in range(200)])) == {0}


def test_clusters_of_hundreds():
    rng = random.Random(0)
    rows = [[typo(rng, cell) if rng.random() < 0.6 else cell for cell in row] for row in people(4) for _ in range(300)]
    assert clusters(rows) == [i // 300 for i in range(1200)]


def test_shared_boilerplate_does_not_make_one_entity():
    rows = [
        [f"Member of the Northern Counties Chess Union since its founding: {name}", "UK"] for name, *_ in people(80)
    ]
    assert len(set(clusters(rows))) == 80


def test_values_in_the_wrong_field():
    rows = people(50)
    found = clusters([*rows, *([city, f"{name} {road}", ""] for name, city, road in rows[:20])])
    assert found == [*range(50), *range(20)]


def test_a_product_code_outweighs_shared_prose():
    rng, prose = random.Random(0), "with remote control, two year warranty and energy saving standby mode"
    makes = [word(rng) for _ in range(8)]
    codes = [(rng.choice(makes), word(rng, 2).upper(), 100 + 7 * i) for i in range(90)]
    rows = [[f"{make} flat panel television {a}-{b}X", prose] for make, a, b in codes]
    rows += [[f"{make.upper()} TV {a}{b}X black", "ships in two days"] for make, a, b in codes[:40]]
    assert clusters(rows) == [*range(90), *range(40)]


def test_sizes_and_colours_of_one_product_stay_apart():
    ranges = [("Levi's 501 Original Jeans", "59.99"), ("Nike Air Zoom Running Shoe", "99.99")]
    rows = [
        [f"{name} {colour} {size}", price]
        for name, price in ranges
        for colour in ("Black", "Navy", "Red")
        for size in "SML"
    ]
    assert len(set(clusters(rows))) == len(rows)


def test_sizes_and_colours_in_columns_of_their_own_stay_apart():
    rng = random.Random(0)
    products = [(f"{word(rng)} {word(rng)} Red Jacket", f"{rng.randrange(9, 99)}.99") for _ in range(60)]
    hues = "Grey", "Dark Grey", "Dark Blue", "Red"
    rows = [[*one, hue, size] for one in products for hue in hues for size in ("S", "L", "XL", "XXL")]
    again = [[*rows[0][:2], "gry", "Small"], [typo(rng, rows[9][0]), *rows[9][1:]]]
    assert clusters(rows + again, header=["title", "price", "Colour", "Size"]) == [*range(len(rows)), 0, 9]


def test_when_a_row_was_made_and_how_a_phone_is_written_are_no_evidence():
    rows = [
        [name, f"(617) 555-{7919 * i % 10_000:04}", f"2024-03-{i + 1:02}"] for i, (name, *_) in enumerate(people(12))
    ]
    again = [[name, "+1 " + phone.replace("-", " "), "2025-01-31"] for name, phone, _ in rows[:3]]
    assert clusters(rows + again, header=["name", "phone", "created_at"]) == [*range(12), 0, 1, 2]
    assert len(set(clusters([[f"Unit {i}", "Harbour Lofts", "Leeds"] for i in range(1, 30)]))) == 29


def test_relatives_stay_apart_and_a_move_does_not():
    header, (home, away) = ["name", "phone", "born", "street", "city", "zip"], people(2, seed=1)
    born = [f"{1950 + i}-0{i % 9 + 1}-{10 + i % 17}" for i in range(40)]
    rows = [
        [name, str(7919 * (i + 999) ** 2), born[i], road, city, city[::-1]]
        for i, (name, city, road) in enumerate(people(40))
    ]
    rows += [["Ann Okafor", "", "1961-04-02", *home], ["Ben Okafor", "", "1988-11-23", *home]]
    assert clusters([*rows, [*rows[0][:3], *away]], header=header) == [*range(42), 0]


def siblings(shared, own, count=200):
    """Return rows in groups that agree on all but the first cells."""
    rng, rows = random.Random(3), []
    for _ in range(count):
        common = shared(rng)
        rows += [[*own(rng, i), *common] for i in range(rng.choice([1, 1, 2, 3]))]
    return rows


def home(rng):
    return [word(rng), f"{rng.randrange(1, 99)} {word(rng)} Road", word(rng, 8)]


@pytest.mark.parametrize(
    ("header", "layout"),
    [
        ("FirstName,LastName,address,city", "{0};{1};{2};{3}"),
        ("first_name,last_name,email,company", "{0};{1};{1}{3}@mail.org;{2}"),
        ("name,address,city", "Miss {0} {1};{2};{3}"),
        ("Full Name,address,city", "{1}, {0};{2};{3}"),
        ("title,company,description", "{0};{1};Join us at {2} in {3}"),
    ],
)
def test_rows_that_share_all_but_a_name_stay_apart(header, layout):
    rows = siblings(home, lambda rng, _: [word(rng, 6)])
    again = [[typo(random.Random(i), first), *rest] for i, (first, *rest) in enumerate(rows[:20])]
    cells = [layout.format(*row).split(";") for row in rows + again]
    assert clusters(cells, header=header.split(",")) == [*range(len(rows)), *range(20)]


def test_another_name_or_house_number_is_an_error_where_errors_are_rife():
    rng = random.Random(0)
    rows = [[word(rng, 6), *home(rng), rng.randrange(1, 99), rng.randrange(10**7, 10**8)] for _ in range(600)]
    again = [list(row) for row in rows]
    for i, row in enumerate(again[:240]):
        row[(0, 1, 4)[i % 3]] = rng.randrange(1, 99) if i % 3 == 2 else word(rng, 6)
    found = clusters(
        [list(map(str, row)) for row in rows + again], header=["first", "last", "street", "city", "house", "code"]
    )
    assert found == [*range(600)] * 2


def test_a_nickname_is_no_other_name():
    rows = [
        *siblings(home, lambda rng, _: [word(rng, 6)]),
        *([name, *home(random.Random(0))] for name in ["Robert J", "Bob J", "Ruth J"]),
    ]
    robert, bob, ruth = clusters(rows, header=["first_name", "last_name", "street", "city"])[-3:]
    assert robert == bob != ruth


@pytest.mark.parametrize(
    "header",
    [
        "colour,title,gtin,price",
        "size,company,website,phone",
        "title,Lead Name,company,salary",
        "suite,company,street,city",
    ],
)
def test_a_header_rule_holds_only_for_the_things_that_it_is_about(header):
    rng = random.Random(0)
    rows = [[rng.choice(["Black", "Olive", "Mauve"]), *(word(rng, 9) for _ in range(3))] for _ in range(300)]
    again = [["White", *row[1:]] for row in rows[:100]]
    assert clusters(rows + again, header=header.split(",")) == [*range(300), *range(100)]


def test_the_flats_of_one_building_stay_apart():
    rows = siblings(lambda rng: [*home(rng), word(rng), word(rng)], lambda rng, i: ["ABC"[i] if i else "5A"])
    again = ["Apt 5A", *rows[0][1:]]
    header = ["Unit", "agent", "street", "city", "builder", "manager"]
    assert clusters([*rows, again], header=header) == [*range(len(rows)), 0]


def test_columns_that_files_name_differently_are_pointed_out():
    write_csv("a.csv", ["name", "town", "street"], people(3))
    write_csv("b.csv", ["who", "city", "street"], people(3))
    assert "only one source fills each of: name, town, who, city" in sh("dcli dedupe a.csv b.csv").err


def test_several_files_link_by_column_name():
    rng, rows = random.Random(0), people(30)
    write_csv("a.csv", ["name", "city", "street"], rows)
    write_csv("b.csv", ["street", "Name"], [[street, typo(rng, name)] for name, _, street in rows[:20]])
    found = sh("dcli dedupe a.csv b.csv").rows
    assert [row["id"] for row in found[29:31]] == ["a:29", "b:0"]
    assert [int(row["cluster"]) for row in found] == [*range(30), *range(20)]


def test_one_row_a_source_holds_only_where_the_data_bears_it_out():
    rng, rows = random.Random(0), people(120)
    twins = [[typo(rng, row[0]), *row[1:]] for row in rows]
    linked = [["a", *row] for row in rows] + [["b", *row] for row in twins]
    own = [["b", row[0], typo(rng, row[1]), row[2]] for row in rows]

    def joined(extra, rule):
        algo = dcli.plugin("clusterer", "resolve", one_per_source=rule)
        return 120 + len(extra) - len(set(clusters(linked + extra, algo, ["from", "x", "y", "z"], source="from")))

    assert joined(own[:40], "auto") == 40
    assert joined(own[:40], "on") == 0
    assert joined(own[:1], "off") == 1


@pytest.mark.parametrize("name", ["part-0000{}-c000", "part.{}", "data_{}", "0000000{}"])
def test_splitting_a_table_into_parts_changes_nothing(name):
    rng, header, rows = random.Random(0), ["id", "title", "fit", "price", "ean"], []
    for _ in range(300):
        title, price = f"{word(rng)} {word(rng)} Jacket", f"{rng.randrange(9, 99)}.99"
        rows += [[f"r{len(rows) + i}", title, fit, price, rng.randrange(10**12)] for i, fit in enumerate("SMLX")]
    write_csv("whole.csv", header, rows)
    for i in range(4):
        write_csv(f"parts/{name.format(i)}.csv", header, rows[i::4])
    whole, parts = (assign(dcli.load(path, id="id", fields=header[1:])) for path in ("whole.csv", "parts"))
    assert partition([id_.rpartition(":")[2] for id_ in parts.ids], parts.clusters) == partition(
        whole.ids, whole.clusters
    )
    assert len(set(parts.clusters.tolist())) == len(rows)


def test_a_clear_best_partner_is_sure_although_weak_pairs_match_too():
    rng, shops = random.Random(0), {"a": [], "b": []}
    for _ in range(100):
        brand = " ".join(word(rng) for _ in range(3))
        for extra, model in enumerate(f"{word(rng)} {word(rng)}" for _ in range(4)):
            for rows in shops.values():
                rows.append([" ".join([brand, model, *(word(rng) for _ in range(2 * extra))])])
    found = assign({name: dcli.Table.from_rows(name, ["text"], rows) for name, rows in shops.items()})
    assert found.details["first_cut"] < 0.35 and (found.clusters[:400] == found.clusters[400:]).mean() > 0.98
    assert np.median(found.scores) > 0.5


def test_the_parts_of_two_tables_are_two_sources():
    names = ["crm/part-0", "crm/part-1", "erp/part-0", "day=1/part-0_1", "part-7-c000", "000123", "data"]
    assert origins(names) == ["crm", "crm", "erp", "day=1", None, "000123", "data"]


def test_a_frame_comes_back_as_a_frame():
    import pandas

    frame = dedupe(pandas.DataFrame({"name": ["Ada Byron", "Ada Byrn", "Grace Hopper"], "born": [1815, 1815, 1906]}))
    assert frame["cluster"].tolist() == [0, 0, 1]
    assert frame["born"].dtype == "int64"


def test_wrong_usage_is_refused():
    assert "--threshold" in sh("dcli dedupe $EXAMPLES/customers.csv -k 5", code=2).err
    assert "--source" in sh("dcli dedupe $EXAMPLES/customers.csv --one-per-source on", code=2).err


@given(st.lists(st.lists(st.text(max_size=12), min_size=2, max_size=2), min_size=1, max_size=12))
def test_any_rows_get_a_cluster_and_a_score(rows):
    result = assign(dcli.Table.from_rows("rows", ["a", "b"], rows))
    assert len(result.clusters) == len(rows)
    assert ((result.scores >= 0) & (result.scores <= 1)).all()
    json.dumps(result.details)


@given(st.text("abc", min_size=1, max_size=9), st.text("abc", max_size=9))
def test_edit_distance_equals_the_textbook_table(a, b):
    table = [[max(i, j) for j in range(len(b) + 1)] for i in range(len(a) + 1)]
    for i in range(1, len(a) + 1):
        for j in range(1, len(b) + 1):
            table[i][j] = min(table[i - 1][j] + 1, table[i][j - 1] + 1, table[i - 1][j - 1] + (a[i - 1] != b[j - 1]))
            if i > 1 and j > 1 and a[i - 2 : i] == b[j - 2 : j][::-1]:
                table[i][j] = min(table[i][j], table[i - 2][j - 2] + 1)
    text = np.frombuffer((a + b).encode(), np.uint8).copy()
    assert edits(text, 0, len(a), len(a), len(b), np.zeros(256, np.uint64)) == table[-1][-1]
