"""The views of a table, and their weights."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from dcli import Context, Floats, Items, Tables
from dcli.arrays import encoded, fold, unit_length
from dcli_sbert.model import SentenceEncoder, load_encoder
from dcli_subject import Subject
from dcli_subject.background import BACKGROUND
from dcli_subject.summary import summarise
from dcli_views.blocks import Fitted, joined, less, listed, sketch, weighed

WEIGHTS = {"subject": 1.0, "headers": 0.2, "names": 0.15, "words": 0.3}
"""Before the collection has its say."""
NARROW = 4
"""Beyond this many headers, a table is known less by its topic and more by the very names of its columns."""
_SAMPLE = 512


def _sample(block: Floats) -> Floats:
    filled = np.flatnonzero(block.any(axis=1))
    return block[filled[:: len(filled) // _SAMPLE + 1]]


def _meaning(texts: Sequence[str], background: Sequence[str], model: SentenceEncoder) -> Floats:
    """Encode texts, less the mean over kinds of table: those of the background and those of the collection."""
    block, known = unit_length(model.encode(texts)), unit_length(model.encode(background))
    sample = _sample(block)
    rough = less(sample, known.mean(axis=0))
    shares = 1 / (rough @ rough.T > 0.3).sum(axis=1, dtype=np.float32)  # Tables that are alike count as one.
    return less(block, (known.sum(axis=0) + shares @ sample) / (len(known) + shares.sum()))


def _agreement(block: Floats) -> float:
    """Return about the odds that a view finds a table's three nearest others alike.

    That is high where the view sorts this collection well, and near 1 for a handful of tables.
    """
    nearest = [np.sort(row)[-4:-1].clip(0, 1) for row in _sample(block) @ block.T]
    likeness = (float(sum(map(np.sum, nearest))) + 5) / (sum(map(len, nearest)) + 10)
    return likeness / (1.1 - likeness)


def fit(options: Subject, items: Items, context: Context) -> Fitted:
    assert isinstance(items, Tables)
    model = load_encoder(options.model, context)
    first, kinds = fold(encoded(items.contents()))
    tables = [summarise(items.tables[i], items.evidence) for i in context.progress(first.tolist(), "Reading tables")]
    usual_headers, usual_subjects = zip(*BACKGROUND, strict=True)
    views = {
        "subject": _meaning([table.subject for table in tables], usual_subjects, model),
        "headers": _meaning([listed(table.headers, 200) for table in tables], usual_headers, model),
        "names": sketch(({t: 1.0 for h in table.headers for t in (f"={h}", *h.split())} for table in tables), "names"),
        "words": sketch((table.words for table in tables), "words"),
    }
    subject, headers, names, words = (weighed(view, WEIGHTS[key] * _agreement(view)) for key, view in views.items())
    topic = weighed(np.hstack([subject, headers]), [NARROW / max(NARROW, len(table.headers)) for table in tables])
    return Fitted(joined([topic, names + words], len(items)), dict(zip(items.ids, kinds.tolist(), strict=True)))
