"""Folds many texts at once. It gives what `dcli_text.folding.fold` would, which it asks about each character."""

from __future__ import annotations

import html
import re
import unicodedata

import numpy as np

import dcli_values
from dcli_graph.kernels import Array, inner_kernel
from dcli_resolve.lines import Lines, decoded
from dcli_text.folding import fold

_FILLERS = Lines.of([fold(filler) for filler in dcli_values.FILLERS if fold(filler)])
_CODE = re.compile(
    r"""(?<![\w/-]) (?:
        (?=[a-z\d/-]*\d) (?:[a-z]{1,4} | [a-z]*\d+[a-z][a-z\d]* | [a-z]+\d+) (?:[/-][a-z\d]+)+ | \d{3}-\d+-\d+
    )""",
    re.IGNORECASE | re.VERBOSE,
)
"""A code such as DVP-FX820/R, which people write with and without its marks."""
_BEYOND = 0xFFFF
"""Stands for all characters from here on."""
_BOUND = "\0"
"""What a character folds to if it may compose with the one before, so that only the whole text can be folded."""


def _unquoted(text: str) -> str:
    return text.replace("'", "").replace("’", "")


def _unmarked(text: str) -> str:
    return _CODE.sub(lambda code: code[0].replace("-", "").replace("/", ""), _unquoted(html.unescape(text)))


def _folded_alone(code: int) -> str:
    text = fold(_unquoted(f"0{chr(code)}0"))[1:-1]
    bound = text and (unicodedata.category(text[0])[0] == "M" or "\u1160" <= text[0] <= "\u11ff")
    return _BOUND if bound or code == _BEYOND else text


_ASCII = list(map(_folded_alone, range(128)))


@inner_kernel
def _find_marked(data: Array, bounds: Array, marked: Array) -> None:
    """A quick first test for `_unmarked`: an ampersand, or digits and a dash or slash after letters or three digits."""
    for line in range(len(marked)):
        run = letters = 0
        entity = digits = mark = False
        for byte in data[bounds[line] : bounds[line + 1]]:
            digit, letter = (byte >= 48) & (byte < 58), (byte > 127) | (byte | 32 >= 97) & (byte | 32 < 123)
            mark |= ((byte == 45) | (byte == 47)) & (letters > 0) | (byte == 45) & (run == 3)
            entity, digits, goes_on = (
                entity | (byte == 38),
                digits | digit | (byte > 127),
                digit | letter | (byte == 39),
            )
            run, letters = (run + 1) * goes_on, (letters + letter) * goes_on
        marked[line] = entity | digits & mark


@inner_kernel
def _find_characters(data: Array, present: Array) -> None:
    at = 0
    while at < len(data):
        code, at = decoded(data, at)
        present[min(code, _BEYOND)] = True


@inner_kernel
def _fold(data: Array, places: Array, folds: Array, starts: Array, out: Array, bounds: Array, bound: Array) -> None:
    """Fold by the character, leave single spaces, and blank the likes of 00000. Mark the texts that are ``bound``."""
    at = end = line = 0
    last = np.uint8(32)
    while at < len(data):
        code, at = decoded(data, at)
        if code != 10:
            place = places[np.uint32(min(code, _BEYOND))]
            for i in range(starts[place], starts[place + 1] - 1):
                byte = folds[np.uint32(i)]
                out[np.uint64(end)], end, last = byte, end + ((byte != 32) | (last != 32)), byte
                if byte == 0:
                    bound[line] = True
            continue
        start = bounds[line]
        end -= end > start and last == 32
        if end - start > 4 and (out[start] == 48 or out[start] == 57 or out[start] == 120):
            same = spaces = 0
            for byte in out[start:end]:
                same, spaces = same + (byte == out[start]), spaces + (byte == 32)
            end = start if same > 4 and same + spaces == end - start else end
        out[end], end, line, last = 10, end + 1, line + 1, np.uint8(32)
        bounds[line] = end


def folded(texts: Lines) -> Lines:
    """Fold texts, without apostrophes or the marks within codes. Fillers become blanks."""
    marked = np.empty(len(texts), bool)
    _find_marked(texts.data, texts.bounds, marked)
    places = np.flatnonzero(marked)
    plain = texts.replace(places, list(map(_unmarked, texts.take(places))))

    present = np.arange(_BEYOND + 1) < 128
    if plain.data.max(initial=0) > 127:
        _find_characters(plain.data, present)
    folds = Lines.of([*_ASCII, *map(_folded_alone, np.flatnonzero(present)[128:].tolist())])
    out = np.empty(len(plain.data) * (np.diff(folds.bounds).max() + 1) // 2, np.uint8)  # Two bytes may grow so.
    bounds, bound = np.zeros_like(plain.bounds), np.zeros(len(plain), bool)
    _fold(plain.data, np.cumsum(present, dtype=np.uint32) - 1, folds.data, folds.bounds, out, bounds, bound)
    places = np.flatnonzero(bound)
    result = Lines(out[: bounds[-1]], bounds).replace(places, [fold(_unquoted(text)) for text in plain.take(places)])

    places = np.flatnonzero(np.isin(result.hashes, _FILLERS.hashes))
    blanks = places[[dcli_values.is_blank(text) for text in texts.take(places)]]
    return result.replace(blanks, [""] * len(blanks))
