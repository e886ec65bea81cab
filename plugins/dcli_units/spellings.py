"""How people write units. pint alone would read PS as petasiemens and a header's "in" as inches."""

from __future__ import annotations

# For the words of a header that announce a dimension: pint's name of each unit, then its symbol and other spellings.
PHYSICAL: dict[str, dict[str, str]] = {
    "length width height depth distance diameter radius thickness altitude elevation size range dimension": {
        "nanometer": "nm",
        "micrometer": "µm μm um micron microns",
        "millimeter": "mm millimeter millimeters millimetre millimetres",
        "centimeter": "cm centimeter centimeters centimetre centimetres",
        "meter": "m meter meters metre metres",
        "kilometer": "km kms kilometer kilometers kilometre kilometres",
        "inch": 'in inch inches " ″',
        "foot": "ft feet",
        "yard": "yd yds yards",
        "mile": "mi miles",
        "nautical_mile": "nmi nauticalmile nauticalmiles",
    },
    "weight wt mass gewicht poids peso load payload dose": {
        "microgram": "µg μg ug mcg",
        "milligram": "mg milligrams",
        "gram": "g gr gram grams gramm",
        "kilogram": "kg kgs kilo kilos kilogram kilograms",
        "metric_ton": "t tonne tonnes metricton metrictons",
        "short_ton": "shortton shorttons",
        "long_ton": "longton longtons",
        "ton": "ton tons",
        "ounce": "oz ounce ounces",
        "troy_ounce": "ozt troyoz troyounce troyounces",
        "pound": "lb lbs pound pounds",
        "stone": "st stone",
    },
    "volume vol capacity displacement engine tank content": {
        "milliliter": "ml milliliters millilitres",
        "centiliter": "cl",
        "deciliter": "dl",
        "liter": "l L ltr liter liters litre litres",
        "cubic_centimeter": "cc ccm",
        "cubic_inch": "in3 cid",
        "US_fluid_ounce": "floz",
        "gallon": "gal gallon gallons",
        "US_liquid_gallon": "USgal usgallons",
        "imperial_gallon": "impgal ukgal imperialgallons",
    },
    "area surface": {"hectare": "ha hectare hectares", "acre": "acres acre", "m**2": "m2 sqm qm", "ft**2": "ft2 sqft"},
    "duration time runtime latency age delay period life warranty": {
        "nanosecond": "ns nanoseconds",
        "millisecond": "ms msec milliseconds",
        "second": "s sec secs second seconds",
        "minute": "min mins minute minutes",
        "hour": "h hr hrs hour hours",
        "day": "days day",
        "week": "weeks week wks",
        "month": "months month",
        "year": "years year yr yrs",
    },
    "power output wattage leistung": {
        "milliwatt": "mW",
        "watt": "W watt watts",
        "kilowatt": "kW kilowatts",
        "megawatt": "MW megawatts",
        "horsepower": "hp bhp horsepower",
        "metric_horsepower": "PS",
    },
    "energy consumption battery": {
        "joule": "J joules",
        "kilojoule": "kJ",
        "kilocalorie": "kcal",
        "BTU": "BTU",
        "milliwatt_hour": "mWh",
        "watt_hour": "Wh",
        "kilowatt_hour": "kWh",
        "megawatt_hour": "MWh",
        "gigawatt_hour": "GWh",
    },
    "speed velocity": {"km/hour": "km/h kmh kph kmph", "mile/hour": "mph", "knot": "knots kn kt"},
    "economy mileage": {"km/liter": "km/l kmpl", "mile/gallon": "mpg", "centiliter/km": "l/100km"},
    "temperature temp": {"degC": "°C ℃ degC celsius C", "degF": "°F ℉ degF fahrenheit F", "kelvin": "kelvin"},
    "warming cooling": {"delta_degC": "deltaC", "delta_degF": "deltaF"},
    "pressure": {
        "pascal": "Pa",
        "hectopascal": "hPa mbar",
        "kilopascal": "kPa",
        "megapascal": "MPa",
        "bar": "bar",
        "psi": "psi",
        "mmHg": "mmHg",
        "atm": "atm",
    },
    "force thrust": {"newton": "N", "kilonewton": "kN", "force_pound": "lbf"},
    "torque": {"newton*meter": "Nm", "force_pound*foot": "lbft ftlb"},
    "frequency clock": {"hertz": "Hz", "kilohertz": "kHz", "megahertz": "MHz", "gigahertz": "GHz", "rpm": "rpm"},
    "voltage": {"millivolt": "mV", "volt": "V volt volts", "kilovolt": "kV"},
    "current": {"milliampere": "mA", "ampere": "amps amp"},
    "charge": {"milliampere_hour": "mAh", "ampere_hour": "Ah"},
    "memory storage ram size disk": {
        "byte": "bytes",
        "kilobyte": "kB",
        "megabyte": "MB",
        "gigabyte": "GB",
        "terabyte": "TB",
        "kibibyte": "KiB",
        "mebibyte": "MiB",
        "gibibyte": "GiB",
    },
    "bandwidth bitrate": {
        "kilobit/second": "kbps kb/s kbit/s",
        "megabit/second": "Mbps Mb/s Mbit/s",
        "gigabit/second": "Gbps Gb/s Gbit/s",
        "kilobyte/second": "kB/s KB/s kBps KBps",
        "megabyte/second": "MB/s MBps",
        "gigabyte/second": "GB/s GBps",
    },
    "substance": {"mole": "mol", "millimole": "mmol", "micromole": "µmol μmol umol", "nanomole": "nmol"},
    "resistance": {"ohm": "ohm ohms Ω", "kiloohm": "kohm kΩ"},
    "angle": {"degree": "deg ° degree degrees", "radian": "rad radians"},
    "share rate": {"percent": "% pct percent", "ppm": "ppm"},
}
CASED = frozenset({"mWh", "kb/s", "Mb/s", "Gb/s", "kBps", "KBps", "MBps", "GBps"})
"""Spellings that hold only in this case. In any other they are the commoner unit."""
CHANGES = frozenset({"rise", "drop", "change", "difference", "diff", "increase", "decrease", "anomaly"})
"""The last words of a header that make its degrees a difference of temperatures, which converts without an offset."""
REGIONAL = frozenset({"ton", "gallon", "mile/gallon", "US_fluid_ounce"})
"""Units whose size depends on the country. They have a dimension, but are never converted."""

MONEY_WORDS = "price cost amount total fee salary revenue value preis prix precio"
_CODES = (
    "AED ARS BDT BGN BHD BYN CHF CLP COP CRC CZK DKK DZD EGP ETB GHS HKD HRK HUF IDR IQD IRR ISK JOD KES KWD KZT LKR "
    "MXN MYR NGN NOK NPR NZD OMR PHP PKR QAR RON RSD SAR SEK SGD THB TND TWD TZS UAH UGX UYU VND XAF XOF ZAR"
)
CURRENCIES = {
    **dict.fromkeys(_CODES.split(), ""),
    "AUD": "A$ AU$",
    "BRL": "R$",
    "CAD": "C$ CA$",
    "CNY": "RMB yuan",
    "EUR": "€ euro euros",
    "GBP": "£",
    "ILS": "₪",
    "INR": "₹ rupees",
    "JPY": "¥ yen",
    "KRW": "₩",
    "PLN": "zł",
    "RUB": "₽",
    "TRY": "₺",
    "USD": "$ US$ dollars",
}
SHARED_SIGNS = {"$": ("ARS", "AUD", "CAD", "CLP", "COP", "HKD", "MXN", "NZD", "SGD", "TWD"), "¥": ("CNY",)}
"""The other currencies that a sign may mean, in a column that names one of them."""

SCALES = {"cent": 0.01, "thousand": 1e3, "lakh": 1e5, "million": 1e6, "crore": 1e7, "billion": 1e9}
MONEY_SCALES = {
    **dict.fromkeys(["k", "000", "000s", "tsd"], "thousand"),
    **dict.fromkeys(["mn", "mln", "mio"], "million"),
    **dict.fromkeys(["bn", "bln", "mrd"], "billion"),
    "pence": "cent",
    **dict.fromkeys(["m", "mm", "b", "t"], ""),
}
"""Short forms that scale a currency. The last few have several meanings, so such money converts to no other."""

_ALSO_WORDS = (
    "in mi ft nm um ug st gr cl dl ha ns ms hr yr ps kn kt pa mv ma ah gb tb mw qm cid min sec day week month year "
    "hour minute second meter yards ton bar rad deg degree amp pound pounds stone atm "
    "cad cop crc irr php ron rub sar try"
)
DOUBTFUL = frozenset(_ALSO_WORDS.split())
"""Spellings that mean other things too. Like single letters, they count in a header that announces their dimension."""
