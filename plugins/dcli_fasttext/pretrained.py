"""Loads pretrained word vectors. Neither format holds pickles."""

from __future__ import annotations

import gzip
import re
import struct
from dataclasses import dataclass
from pathlib import Path

from dcli import Context, Floats, InputError
from dcli_fasttext.words import WordMean, pieces
from dcli_models import hub
from dcli_models.digest import digest
from dcli_models.messages import first_line, hushed
from dcli_text import fold

_FILES = ["*.bin", "*.bin.gz", "*.vec", "*.vec.gz"]
_MAGIC = 793712314
_WORD = re.compile(r"[^\s!-/:-@\[-`{-~]+")  # Anything but spaces and ASCII punctuation.


@dataclass(frozen=True)
class Pretrained(WordMean):
    fingerprint: str


def _vectors_in(folder: Path | None) -> Path | None:
    return next((path for pattern in _FILES for path in sorted(folder.glob(pattern))), None) if folder else None


def _locate(name: str, context: Context) -> tuple[Path, str]:
    """Return the file, and how to mend it."""
    path = Path(name).expanduser()
    if name and path.exists():
        found, mend = _vectors_in(path) if path.is_dir() else path, "download it again if it was cut short"
    elif hub.is_hub_name(name) and not any(map(path.match, _FILES)):
        found = _vectors_in(hub.cached(name)) or _vectors_in(hub.download(name, _FILES, context, ["pytorch_model*"]))
        mend = f"delete {hub.cache_folder(name)} and run again to download it afresh"
    else:
        raise InputError(f"there is no file {name!r}", hint="give a .bin or .vec file, or a hub name as owner/model")
    if found is None or not any(map(found.match, _FILES)):
        raise InputError(f"{name!r} holds no fastText vectors", hint="they are a .bin or .vec file, perhaps gzipped")
    return found.absolute(), mend


def _check_vocabulary(path: Path) -> None:
    """Refuse a .bin that ends inside its list of words, which gensim would read for ever."""
    with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as stream:
        versioned = struct.unpack("<i", stream.read(4)) == (_MAGIC,)
        stream.seek(64 if versioned else 56)  # Past the training settings.
        (words,) = struct.unpack("<i", stream.read(4))
        stream.read(24 if versioned else 16)
        for _ in range(words):
            while stream.read(1) not in (b"\0", b""):
                pass
            if len(stream.read(9)) < 9:  # A count and a kind.
                raise EOFError("it ends inside its vocabulary")


def load(name: str, context: Context) -> Pretrained:
    """Load a .bin, whose subwords cover unknown words, or a .vec, with which they are skipped."""
    path, mend = _locate(name, context)
    with hushed():
        from gensim.models import KeyedVectors
        from gensim.models.fasttext import load_facebook_vectors

        binary = path.name.endswith((".bin", ".bin.gz"))
        try:
            if binary:
                _check_vocabulary(path)
            table = load_facebook_vectors(str(path)) if binary else KeyedVectors.load_word2vec_format(str(path))
        except Exception as error:  # gensim meets a damaged file with anything from an assertion to MemoryError.
            raise InputError(f"cannot read {name!r} as fastText vectors: {first_line(error)}", hint=mend) from None

    def vector(word: str) -> Floats | None:
        spelling = next((form for form in (word, word.lower(), fold(word)) if form in table.key_to_index), word)
        return table.get_vector(spelling) if spelling in table else None

    return Pretrained(lambda text: pieces(_WORD.findall(text)), vector, table.vector_size, digest([path]))
