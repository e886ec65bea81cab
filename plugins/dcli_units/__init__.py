"""Finds the unit of a column in its metadata, header or cells, and converts between units.

Finding a unit needs only a table of spellings. pint is imported when a dimension or a conversion is asked for.
"""

from dcli_units.cells import Quantity, quantities, unit_of
from dcli_units.headers import split_header
from dcli_units.units import Unit, converter, dimension, known_unit, parse_unit

__all__ = [
    "Quantity",
    "Unit",
    "converter",
    "dimension",
    "known_unit",
    "parse_unit",
    "quantities",
    "split_header",
    "unit_of",
]
