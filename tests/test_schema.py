"""The commands schema and stack."""

import csv
import json
import sqlite3
from collections import Counter
from pathlib import Path

import duckdb
import jsonschema
import pytest
from helpers import EXAMPLES, sh, write_csv
from hypothesis import given, settings
from hypothesis import strategies as st

import dcli
from dcli import Table
from dcli.tables import concatenate
from dcli_schema import Attribute, Method, Schema, schema, write_schema
from dcli_stack import stack

SUPPLIERS = EXAMPLES / "suppliers"


def stacked(tables, attributes, **reading):
    """Stack tables, given as dictionaries, under attributes."""
    tables = [Table(name, columns) for name, columns in tables.items()]
    return concatenate("", stack(tables, Schema(attributes), reading=reading)).columns


def one_attribute(name="x", unit=None, **tables):
    ids = [f"{table}.{header}" for table, columns in tables.items() for header in columns]
    columns = stacked(tables, [Attribute(name, unit=unit, columns=ids)])
    return {header: cells for header, cells in columns.items() if header not in ("id", "source")}


def groups(found):
    return {frozenset(attribute.columns) for attribute in found.attributes}


@pytest.fixture(scope="module")
def suppliers():
    return schema(SUPPLIERS)


def test_the_suppliers_schema(suppliers):
    by_name = {attribute.name: attribute for attribute in suppliers.attributes}
    weight, price = by_name["weight_kg"], by_name["price"]
    assert (weight.type, weight.unit, weight.coverage) == ("numerical", "kg", 1)
    assert sorted(weight.units.values()) == ["g", "kg", "kg", "lb"]
    assert (price.unit, len(price.columns)) == (None, 4)
    assert set(by_name["brand"].columns) >= {"bolt-and-co.Manufacturer", "toolhouse.maker"}
    assert by_name["lastUpdated"].type == "date" and by_name["lastUpdated"].coverage < 0.3
    ids = [id_ for attribute in suppliers.attributes for id_ in attribute.columns]
    assert sorted(ids) == sorted(dcli.load(SUPPLIERS, unit="columns").ids)


def test_a_saved_schema_stacks_as_a_fresh_one_does():
    sh("dcli schema $EXAMPLES/suppliers -o schema.json")
    saved = sh("dcli stack $EXAMPLES/suppliers --schema schema.json")
    dcli.write_table(stack(SUPPLIERS), "fresh.csv")
    assert saved.data == Path("fresh.csv").read_bytes()
    assert list(saved.rows[0])[:2] == ["id", "source"]
    assert "kept apart by unit (EUR, USD)" in saved.err and "converted" in saved.err
    assert all(bool(row["price_usd"]) == (row["source"] == "bolt-and-co") for row in saved.rows)
    assert len(sh("dcli stack $EXAMPLES/suppliers/acme.csv --schema schema.json").rows) < len(saved.rows)


def test_stack_then_dedupe_finds_the_products():
    sh("dcli stack $EXAMPLES/suppliers/ | dcli dedupe - --source source > found.csv")
    scores = dcli.evaluate(dcli.read_assignments("found.csv"), EXAMPLES / "suppliers-truth.csv", evaluators=["ari"])
    assert scores["coverage"] == 1 and scores["ari"] > 0.9


def test_rare_and_constant_columns_are_kept_and_marked():
    table = Table("t", {"country": ["NL"] * 12, "note": ["late", "broken", *[""] * 10], "n": list(map(str, range(12)))})
    for method in (Method(), Method("profile", "optics")):
        marks = {attribute.name: attribute.marks for attribute in schema(table, method).attributes}
        assert marks == {"country": ["constant"], "note": ["rare"], "n": []}


def test_proclaim_as_published():
    described = [("table", "column", "description", "unit")]
    for table, size, weight in zip("abc", ("disp", "engine", "motor"), ("wt", "mass", "kerb"), strict=True):
        write_csv(f"t/{table}.csv", [size, weight, "town"], [[1500 + n, 900 + n, f"{table}{n}x"] for n in range(12)])
        described += [(table, size, "Engine displacement", "cc"), (table, weight, "Weight", "kg")]
    write_csv("about.csv", described[0], described[1:])
    lines = sh("dcli schema t --descriptions about.csv --with profile --algo optics --format assignments").lines
    assert [line["label"] for line in lines] == ["engine displacement", "weight", None] * 3
    assert [line["cluster"] for line in lines] == [0, 1, 2] * 3


def test_columns_of_different_dimensions_or_of_one_row_are_not_one_attribute():
    numbers, days = [str(n) for n in range(20, 32)], [f"2020-01-{n}" for n in range(10, 22)]
    tables = [
        Table("a", {"mileage (km)": numbers, "start date": days, "end date": days[::-1]}),
        Table("b", {"end date": days[::-1], "start date": days, "mileage (mpg)": numbers}),
    ]
    expected = [["a.mileage (km)"], ["b.mileage (mpg)"], ["a.start date", "b.start date"], ["a.end date", "b.end date"]]
    lumping = dcli.plugin("clusterer", "holistic", threshold=0.1, same_table=0)
    for pool in ("never", "always"):
        assert groups(schema(tables, Method(algo=lumping, pool=pool))) == set(map(frozenset, expected))


def test_pooling_joins_equal_headers_but_not_positions_or_other_kinds():
    from dcli_schema.pooling import pools

    tables = [
        Table(name, {"col1": ["x"], "Size": [size], "attr_70": ["y"]})
        for name, size in zip("abcd", ("12", "14", "large", ""), strict=True)
    ]
    found = pools(dcli.load(tables, unit="columns").columns, by_name_alone=False)
    assert sorted((pool[0].name, len(pool)) for pool in found if pool[0].name != "col1") == [
        ("Size", 1),
        ("Size", 3),
        ("attr_70", 4),
    ]
    assert len(found) == 7


AWKWARD = {
    'say "hi"; DROP TABLE x;--': ["it's", "b"],
    "select": ["1", "-2"],
    "ID": ["01001", "7"],
    "Source": ["1.5", ""],
    "1:00-2:00AM": ["2024-02-29", "2023-01-01"],
    "価格\nline": ["2024-02-29 10:00:00", "2023-01-01"],
    "name": ["2023-02-30", "2023-01-01"],
    "NAME": ["12345678901234567890", "1"],
}


def test_ddl_and_json_schema_describe_what_stack_writes(suppliers):
    awkward = Table("t", AWKWARD)
    for inputs, found in ((SUPPLIERS, suppliers), (awkward, schema(awkward))):
        write_schema(found, "table.sql")
        write_schema(found, "row.json", "jsonschema")
        dcli.write_table(stack(inputs, found, quiet=True), "all.csv")
        with open("all.csv", newline="", encoding="utf-8") as file:
            header, *rows = csv.reader(file)
        lite, duck = sqlite3.connect(":memory:"), duckdb.connect()
        for database in (lite, duck):
            database.execute(Path("table.sql").read_text())
            assert [column[0] for column in database.execute("SELECT * FROM stacked").description] == header
        lite.executemany(
            f"INSERT INTO stacked VALUES ({','.join('?' * len(header))})", [[c or None for c in r] for r in rows]
        )
        duck.execute("COPY stacked FROM 'all.csv' (HEADER, AUTO_DETECT false)")
        assert duck.execute("SELECT count(*) FROM stacked").fetchone() == (len(rows),)
        document = json.loads(Path("row.json").read_text())
        jsonschema.Draft202012Validator.check_schema(document)
        validator = jsonschema.Draft202012Validator(document)
        for row in lite.execute("SELECT * FROM stacked"):
            validator.validate(dict(zip(header, row, strict=True)))
    types = [row[1] for row in duck.execute("DESCRIBE stacked").fetchall()][2:]
    assert types == ["VARCHAR", "BIGINT", "VARCHAR", "DOUBLE", "DATE", "TIMESTAMP", "VARCHAR", "VARCHAR"]


def test_the_terminal_table_shows_cells_as_text():
    write_schema(schema(Table("t", {"[bold]a": ["\x1b[2Jx", "[/red]"]})), "shown.txt", "table")
    text = Path("shown.txt").read_text()
    assert "[bold]a" in text and "[/red]" in text and "\x1b" not in text


def test_known_units_are_converted_and_what_cannot_be_says_its_unit():
    tables = {
        "a": {"w_kg": ["1.50", "500 g"]},
        "b": {"Weight (lb)": ["10", "5-6", "n/a", "3 km"]},
        "c": {"w": ["2,5 kg"]},
    }
    assert one_attribute("weight", **tables) == {"weight": ["1.50", "0.5", "4.5359237", "5-6 lb", "n/a", "3 km", "2.5"]}
    assert one_attribute("t", "°C", a={"temp_f": ["32", "212", "-40"]}) == {"t": ["0", "100", "-40"]}


def test_cells_that_need_no_conversion_stay_as_written():
    assert one_attribute(a={"p": ["$5.00", "$1,200"]}, b={"q": ["$7.10"]}) == {"x": ["$5.00", "$1,200", "$7.10"]}


def test_conflicting_units_are_kept_apart():
    found = one_attribute("price", a={"price_eur": ["5"]}, b={"cost": ["$6"]}, c={"price": ["7"]})
    assert found == {"price_eur": ["5", "", ""], "price_usd": ["", "$6", ""], "price": ["", "", "7"]}


def test_an_unstated_unit_is_assumed_only_aloud_and_at_the_same_size(capsys):
    assert one_attribute(a={"weight_kg": ["2", "3"]}, b={"weight": ["2.5"]}) == {"x": ["2", "3", "2.5"]}
    assert "no unit is stated for b.weight" in capsys.readouterr().err
    assert one_attribute(a={"weight_kg": ["2"]}, b={"weight": ["2500"]}) == {"x_kg": ["2", ""], "x": ["", "2500"]}


def test_units_can_be_given_in_the_schema_or_in_descriptions():
    tables, ids = {"a": {"w": ["1"]}, "b": {"w": ["500"]}}, ["a.w", "b.w"]
    assert stacked(tables, [Attribute("w", None, "kg", ids, {"a.w": "kg", "b.w": "g"})])["w"] == ["1", "0.5"]
    write_csv("about.csv", ["table", "column", "unit"], [["a", "w", "kg"], ["b", "w", "grams"]])
    assert stacked(tables, [Attribute("w", None, "g", ids)], descriptions="about.csv")["w"] == ["1000", "500"]


def test_two_columns_of_one_table_never_overwrite_each_other():
    found = one_attribute("day", a={"start": ["1"], "end": ["2"]}, b={"end": ["4"], "start": ["3"]})
    assert found == {"day": ["1", "3"], "end": ["2", "4"]}


def test_ids_and_sources():
    tables = {"a": {"id": ["007", "7"], "source": ["web", "shop"]}, "b": {"id": ["1", "1"]}}
    assert stacked(tables, []) == {
        "id": ["a:007", "a:7", "b:0", "b:1"],
        "source": ["a", "a", "b", "b"],
        "id_1": ["007", "7", "1", "1"],
        "source_1": ["web", "shop", "", ""],
    }
    found = stacked({"a": {"sku": ["1", "1"], "shop": ["x", "y"]}}, [], id="sku", source="shop")
    assert (found["id"], found["source"]) == (["x:1", "y:1"], ["x", "y"])
    with pytest.raises(dcli.InputError, match="twice"):
        stacked(tables, [], id="id")


def test_rows_and_columns_beyond_the_sample_are_kept():
    records = [{"weight_lb": 1}] * 70_000 + [{"weight_lb": 2, "late": "here"}]
    Path("a.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
    parts = list(stack("a.jsonl", Schema([Attribute("w", unit="oz", columns=["a.weight_lb"])]), reading={"sample": 5}))
    whole = concatenate("", parts).columns
    assert len(parts) > 1 and len(set(whole["id"])) == len(records)
    assert (whole["w"][-2:], whole["late"][-2:]) == (["16", "32"], ["", "here"])


def test_tables_with_no_rows_give_a_header():
    assert concatenate("", stack(Table("t", {"a": [], "b": []}))).columns == {"id": [], "source": [], "a": [], "b": []}


@pytest.mark.parametrize(
    ("attributes", "message"),
    [
        ("[", "not valid JSON"),
        ("{}", 'no list of "attributes"'),
        ("[3]", "attribute 1 of s.json is not an object"),
        ('[{"columns": []}]', "has no name"),
        ('[{"name": "x", "columns": "a.w"}]', "a list of column ids"),
        ('[{"name": "x", "columns": [], "unti": "kg"}]', "unknown key 'unti'"),
        ('[{"name": "x", "columns": [], "unit": 3}]', "not text"),
        ('[{"name": "x", "columns": [], "units": []}]', "do not map"),
        ('[{"name": "x", "columns": ["a.wieght_kg"]}]', "which the input lacks"),
        ('[{"name": "x", "columns": []}, {"name": "X", "columns": []}]', "two attributes named"),
        ('[{"name": "x", "columns": ["a.weight_kg"]}, {"name": "y", "columns": ["a.weight_kg"]}]', "and again in"),
        ('[{"name": "x", "unit": "km", "columns": ["a.weight_kg"]}]', "cannot be converted"),
        ('[{"name": "x_kg", "unit": "lb", "columns": ["a.weight_kg"]}]', "is named for kg"),
    ],
)
def test_a_bad_schema_file_is_refused(attributes, message):
    Path("s.json").write_text(f'{{"attributes": {attributes}}}')
    with pytest.raises(dcli.InputError, match=message) as caught:
        stack(Table("a", {"weight_kg": ["1"]}), "s.json")
    assert caught.value.hint


def test_bad_input_writes_nothing():
    write_csv("t/a.csv", ["x"], [[1]])
    write_csv("t/b.csv", ["x", "y"], [[1, 2], [1, 2, 3]])
    Path("s.json").write_text('{"attributes": []}')
    result = sh("dcli stack t --schema s.json", code=1)
    assert result.data == b"" and "b.csv" in result.err


HEADERS = st.lists(
    st.sampled_from(["id", "ID", "source", "x", "X", "x_1", "a.b", "price_eur", "usd"]), min_size=1, unique=True
)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(HEADERS, min_size=1, max_size=3), st.data())
def test_no_cell_is_lost_under_any_schema(headers, data):
    numbers = map(str, range(100, 1000))
    tables = {f"t{i}": {h: [next(numbers), next(numbers)] for h in some} for i, some in enumerate(headers)}
    homes = {
        f"{t}.{h}": data.draw(st.sampled_from(["id", "x", "x_1", "price", None])) for t in tables for h in tables[t]
    }
    names = sorted(set(homes.values()) - {None})
    found = stacked(tables, [Attribute(name, columns=[i for i in homes if homes[i] == name]) for name in names])
    assert len({name.lower() for name in found}) == len(found)
    rows = [Counter(filter(None, row[2:])) for row in zip(*found.values(), strict=True)]
    assert rows == [Counter(row) for table in tables.values() for row in zip(*table.values(), strict=True)]


def test_the_sample_settles_the_decimal_mark_of_later_rows():
    write_csv("a.csv", ["weight_g"], [["2,5"], *[["1.200"]] * 70_000])
    parts = stack("a.csv", Schema([Attribute("w", unit="kg", columns=["a.weight_g"])]), quiet=True)
    assert set(concatenate("", parts).columns["w"]) == {"0.0025", "1.2"}


def test_a_stored_number_and_the_other_columns_settle_the_decimal_mark():
    tables = [
        Table.from_typed("sheet", {"weight_g": [120, 250, 4.125, 310]}),
        Table("de", {"weight_g": ["1,250", "2x500g", "5 to 6", "7"], "price": ["12,99", "8,50", "3", "4"]}),
        Table("uk", {"weight_g": ["1.250"], "sizes": ["8,10"]}),
    ]
    parts = stack(
        tables,
        Schema([Attribute("w", unit="mg", columns=["sheet.weight_g", "de.weight_g", "uk.weight_g"])]),
        quiet=True,
    )
    assert concatenate("", parts).columns["w"][2:] == ["4125", "310000", "1250", "2x500g", "5 to 6 g", "7000", "1250"]


def test_a_difference_of_temperatures_converts_without_an_offset():
    assert list(one_attribute(a={"rise (°C)": ["5"]}, b={"rise (°F)": ["9 °F"]}).values()) == [["5", "5"]]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("OK to call", "Do Not Call"),
        ("Email opt in", "Email opt out"),
        ("Created Date", "lastmodifieddate"),
        ("Monthly salary", "Annual salary"),
        ("Price ex VAT", "Price inc VAT"),
        ("Units sold", "Units returned"),
    ],
)
def test_opposite_columns_are_not_stacked(one, other):
    found = schema([Table(name, {header: ["1", "0", "1", "1"]}) for name, header in (("a", one), ("b", other))])
    assert len(found.attributes) == 2


def test_stack_says_which_headers_it_joined(capsys):
    tables = [dcli.Table(name, {header: ["1", "2", "5"]}) for name, header in (("a", "qty"), ("b", "quantity"))]
    list(stack(tables))
    assert "quantity: joins 'qty', 'quantity'" in capsys.readouterr().err
    list(stack(tables, schema(tables)))
    assert "joins" not in capsys.readouterr().err


def test_stack_warns_of_dates_and_numbers_written_two_ways(capsys):
    ours = dcli.Table("de", {"date": ["03/04/2024", "25/04/2024"], "price": ["12,50", "8,10"]})
    theirs = dcli.Table("us", {"date": ["03/04/2024", "04/25/2024"], "price": ["12.50", "9.00"]})
    list(stack([ours, theirs]))
    notes = capsys.readouterr().err
    assert "de.date has the day first and us.date has the month first" in notes
    assert "de.price has decimal commas and us.price has decimal points" in notes
