import datetime
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dcli_values import canonical, is_blank, parse


@pytest.mark.parametrize(
    "cells",
    [
        ["1234.5", "-0.25", "17", "1200"],
        ["1,234.50", "(0.25)", "17.0", "1,200"],
        ["1.234,5", "0,25-", "17", "1.200"],
        ["1\u00a0234,5 €", "−0,25 €", "17 €", "1\u202f200 €"],
        ["$1,234.5", "-$.25", "$17", " $1'200 "],
        ["1.2345E+03", "-2.5E-01", "１７", "1.2e3"],
    ],
)
def test_numbers_get_one_spelling(cells):
    parsed = parse(cells)
    assert (parsed.kind, parsed.values) == ("number", [1234.5, -0.25, 17, 1200])
    assert parsed.texts == canonical(cells) == ["1234.5", "-0.25", "17", "1200"]


@pytest.mark.parametrize(
    "cells",
    [
        ["2024-03-01", "1999-12-25"],
        ["01.03.2024", "25.12.1999"],
        ["3/1/24", "12/25/99"],
        ["01/03/2024", "25/12/1999"],
        ["1 Mar 2024", "December 25th, 1999"],
        ["2024/03/01 00:00", "1999-12-25T01:30:00+01:30"],
        ["1. März 2024", "25-Dec-99 12:00 AM"],
    ],
)
def test_dates_get_one_spelling(cells):
    parsed = parse(cells)
    assert (parsed.kind, parsed.texts, parsed.values) == ("date", ["2024-03-01", "1999-12-25"], [19783, 10950])


def test_other_dates_settle_the_order():
    assert (
        set(canonical(["2024-03-01", "03/01/2024"])) == set(canonical(["2024-03-01", "01/03/2024"])) == {"2024-03-01"}
    )


def test_codes_and_strays_keep_their_spelling():
    kept = ["01001", "+39011", "1e5", "n/a", "about 3"]
    parsed = parse([*kept, *(f"{number},0" for number in range(9))])
    assert parsed.texts == [*kept, *"012345678"] and parsed.values[:5] == [None] * 5
    for cells in (["1.2.10", "1.3.11"], ["Unit 12", "Unit 21"], [], ["", "-"]):
        assert parse(cells).kind == "text"


def test_whole_numbers_show_whether_a_point_groups_thousands():
    assert canonical(["750", "4.520", "12.100"]) == ["750", "4520", "12100"]
    assert canonical(["2", "4.520", "12.100"]) == ["2", "4.52", "12.1"]
    assert canonical(["750", "4.520", "0.125"]) == ["750", "4.52", "0.125"]


def test_currencies_stay_apart():
    assert canonical(["$12", "12 €", "€12.00"]) == ["12 $", "12 €", "12 €"]


def test_text_is_composed_and_trimmed():
    assert canonical([" Mun\u0303oz\u00a0 Ana "]) == ["Muñoz Ana"]


def test_fillers():
    assert all(map(is_blank, ["", " ", "N/A", " null ", "-", "--", "?", "#N/A"]))
    assert not any(map(is_blank, ["0", "no", "Nancy", "-1"]))


@given(st.lists(st.text("0123456789.,-/:eE+ $()T", max_size=12) | st.text(max_size=5)))
def test_row_order_and_repeats_change_nothing(cells):
    mixed = random.Random(0).sample(cells * 2, 2 * len(cells))
    assert dict(zip(cells, canonical(cells), strict=True)) == dict(zip(mixed, parse(mixed).texts, strict=True))


@given(st.lists(st.dates(datetime.date(1000, 1, 1))), st.sampled_from(["%d.%m.%Y", "%m/%d/%Y", "%d %b %Y"]))
def test_any_dates_read_back(days, form):
    days.append(datetime.date(2001, 1, 31))
    assert canonical([day.strftime(form) for day in days]) == list(map(str, days))
