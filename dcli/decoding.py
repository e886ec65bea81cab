"""Bytes to text: strict, honouring a byte-order mark, and never guessing."""

from __future__ import annotations

import codecs
from collections.abc import Iterator
from functools import partial

import webencodings

from dcli import limits
from dcli.errors import InputError, UsageError
from dcli.sources import Source


def _encoding(name: str) -> webencodings.Encoding:
    if known := webencodings.lookup(name):
        return known
    try:
        "".encode(name)  # Refuses codecs that are not for text, such as zlib.
        return webencodings.Encoding(name, codecs.lookup(name))
    except (LookupError, ValueError):
        raise UsageError(f"there is no encoding {name!r}", hint="try windows-1252, utf-16le or shift_jis") from None


def pieces(source: Source, encoding: str | None) -> Iterator[str]:
    """Yield a source's text in pieces of any length."""
    lines = 1
    with source.open() as stream:
        try:
            blocks = iter(partial(stream.read, 2**18), b"")
            for piece in webencodings.iter_decode(blocks, _encoding(encoding or "utf-8"), "strict")[0]:
                yield piece
                lines += piece.count("\n")
        except UnicodeDecodeError as error:
            line = lines + error.object.count(b"\n", 0, error.start)
            raise InputError(
                f"{source.label}, line {line}, is not {(encoding or error.encoding).upper()} text",
                hint="try another --encoding" if encoding else "name its encoding, such as --encoding windows-1252",
            ) from None


def blocks(source: Source, encoding: str | None) -> Iterator[str]:
    """Yield a source's text in blocks of whole lines."""
    held: list[str] = []
    length = 0
    for piece in pieces(source, encoding):
        end = piece.rfind("\n") + 1 or piece.rfind("\r", 0, -1) + 1
        if end:
            yield "".join([*held, piece[:end]])
            held, length = [], 0
        held.append(piece[end:])
        length += len(piece) - end
        if length > limits.LINE:
            raise InputError(
                f"{source.label} has a line of more than {limits.LINE:,} characters", hint="check the file's format"
            )
    if length:
        yield "".join(held)
