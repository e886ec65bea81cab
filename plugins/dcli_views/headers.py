"""What a header says."""

from __future__ import annotations

import re
from functools import lru_cache

from dcli_text import fold, header_text

# What spreadsheets, pandas, R, polars, Spark and databases call a column that has no name.
_PLACEHOLDER = re.compile(
    r"(col|column|unnamed|untitled|field|var|attr|attribute|null|nbsp)?[\d ]*|[cfvx] ?\d[\d ]*|unnamed \d+ level \d+"
)


@lru_cache(maxsize=2**16)
def header_words(name: str) -> str:
    """Return a header as folded words, or nothing for a placeholder such as ``col3`` or ``Unnamed: 2``.

    A bare number is a placeholder too, unless it could be a year.
    """
    text = fold(header_text(name))
    return "" if _PLACEHOLDER.fullmatch(text) and not re.fullmatch(r"(19|20)\d\d[\d ]*", text) else text
