import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dcli import Column
from dcli_units import converter, dimension, parse_unit, quantities, split_header, unit_of


def symbol(name, values, unit=None):
    found = unit_of(Column("t.c", "t", name, values, unit=unit))
    return found and found.symbol


@pytest.mark.parametrize(
    ("header", "unit"),
    [
        ("price_eur", "EUR"),
        ("Price ($)", "USD"),
        ("Weight [kg]", "kg"),
        ("weight_g", "g"),
        ("Weight in grams", "g"),
        ("length_in", "in"),
        ("powerPS", "PS"),
        ("PRICEEUR", "EUR"),
        ("weightgrams", "g"),
        ("energy_kWh", "kWh"),
        ("Kilometers_Driven", "km"),
        ("duration_min", "min"),
        ("Temp (°F)", "°F"),
        ("price_eur_per_kg", "EUR/kg"),
        ("Revenue (USD millions)", "million USD"),
        ("Revenue (k€)", "thousand EUR"),
        ("Revenue (USD '000)", "thousand USD"),
        ("revenue_usd_mn", "million USD"),
        ("Sales ($m)", "USD m"),
        ("price_gbp_pence", "cent GBP"),
        ("Speed (Mb/s)", "Mbps"),
        ("Speed (MB/s)", "MB/s"),
        ("Battery (mWh)", "mWh"),
        ("energy_mwh", "MWh"),
        ("distance_nautical_miles", "nmi"),
        ("weight_troy_oz", "ozt"),
        ("weight_short_tons", "shortton"),
        ("Temperature rise (°F)", "deltaF"),
        ("Drop point (°F)", "°F"),
        ("Rate (mb/s)", "MB/s"),
        ("density_kg_m3", "kg_m3"),
        ("Enzyme (U/L)", "U/L"),
        *(
            (header, None)
            for header in ("check_in", "price_min", "year", "m", "sales_last_30_days", "Price (net)", "Mars")
        ),
    ],
)
def test_units_in_headers(header, unit):
    assert symbol(header, ["12", "15.5"]) == unit


def test_metadata_comes_before_the_header_and_the_header_before_cells():
    assert symbol("weight_kg", ["1", "2"], unit="lbs") == "lb"
    assert symbol("weight_kg", ["1", "2", "500 g"]) == "kg"
    assert symbol("Engine", ["1248 CC", "998 CC", "n/a"]) == "cc"


def test_doubtful_columns_have_no_unit():
    assert symbol("hp", ["Potter", "Granger"]) is None
    assert symbol("network", ["5G", "4G"]) is None
    assert symbol("weight", ["500 g", "1 kg", "2 kg", "3"]) is None
    assert symbol("revenue", ["5m", "3m", "200"]) is None


def test_cells_are_read_as_one_column():
    read = quantities(["1,5 kg", "1.200 g", "-3 kg", "heavy", "5-6 kg"])
    assert {cell: (q.number, q.unit.symbol) for cell, q in read.items()} == {
        "1,5 kg": ("1.5", "kg"),
        "1.200 g": ("1200", "g"),
        "-3 kg": ("-3", "kg"),
    }
    assert quantities(["$5"], split_header("price_cad")[1])["$5"].unit.symbol == "CAD"


@pytest.mark.parametrize(
    ("unit", "name"),
    [("cc", "volume"), ("ccm", "volume"), ("cubic inches", "volume"), ("kW", "power"), ("EUR", "price")],
)
def test_dimensions(unit, name):
    assert dimension(parse_unit(unit)) == name


@pytest.mark.parametrize(
    ("number", "source", "target", "expected"),
    [
        (1, "lb", "kg", 0.45359237),
        (212, "°F", "°C", 100),
        (100, "PS", "kW", 73.549875),
        (7.25, "lakh INR", "INR", 725_000),
        (1, "EUR/lb", "EUR per kg", 2.20462262),
        (1, "furlong", "m", 201.168),
    ],
)
def test_conversions(number, source, target, expected):
    assert converter(parse_unit(source), parse_unit(target))(number) == pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize(
    "pair", ["EUR USD", "EUR/kg USD/kg", "kg km", "mpg kmpl", "gal l", "GB %", "deg %", "boxes crates", "9**9**9**9 kg"]
)
def test_no_fixed_conversion(pair):
    assert converter(*map(parse_unit, pair.split())) is None


def test_every_spelling_is_known_to_pint_and_survives_a_schema_file():
    from dcli_units.units import _spelt

    for unit in set(_spelt()[0].values()):
        assert dimension(unit) and parse_unit(unit.symbol).expression == unit.expression


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from([*"/ _()$%°2m", "per", "kg", "degC", "EUR", "million", "dB", "nan", "1,5"]), max_size=5)
)
def test_any_text_can_be_offered_as_a_unit(pieces):
    text = "".join(pieces)
    for unit in filter(None, (parse_unit(text), unit_of(Column("c", "t", text, [text, f"1{text}"])))):
        assert isinstance(dimension(unit), str)
        assert converter(unit, unit)(2) == 2
        assert (converter(unit, parse_unit("g")) is None) == (converter(parse_unit("g"), unit) is None)
