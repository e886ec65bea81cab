"""The steps of entity resolution, in order."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from dcli import Clustering, Context, Dataset, Explanation, Ints, Links, Rows, UsageError
from dcli_graph.kernels import Array, in_chunks
from dcli_resolve import Resolve
from dcli_resolve.compare import CLASH, FLAGS
from dcli_resolve.cut import LOWEST
from dcli_resolve.distinct import Distinct, fold_rows
from dcli_resolve.engine import engine_of
from dcli_resolve.fields import telling
from dcli_resolve.known import hold_known
from dcli_resolve.linking import Linker, join, membership
from dcli_resolve.model import Model, sigmoid
from dcli_resolve.pairs import Comparer
from dcli_resolve.shortlist import Shortlist
from dcli_resolve.start import Start, find_start
from dcli_resolve.strays import strays
from dcli_resolve.training import self_train, take_answers

_COPY_LOG_ODDS = 8


@dataclass(frozen=True)
class _Judge:
    """Gives pairs their log-odds under a model. Rows that fold to the same text always match."""

    comparer: Comparer
    content: Ints
    context: Context
    model: Model

    def __call__(self, left: Array, right: Array, evidence: Array | None = None) -> Array:
        def part(start: int, stop: int) -> Array:
            a, b = left[start:stop], right[start:stop]
            odds = self.model.log_odds(self.comparer(a, b) if evidence is None else evidence[start:stop])
            return np.where(self.content[a] == self.content[b], np.maximum(odds, _COPY_LOG_ODDS), odds)

        size = self.comparer.corpus.batch if evidence is None else 32_768
        return np.concatenate(list(in_chunks(part, len(left), size, self.context, "Scoring")))


def _explain(rows: Distinct, start: Start, judge: _Judge, left: int, right: int) -> Explanation:
    a, b = np.sort(rows.kinds[[left, right]]).astype(np.int32)[:, None]
    names, evidence = rows.names, judge.comparer(a, b)
    clashing = (name for name, flags in zip(names, evidence[0, :, FLAGS], strict=True) if flags & CLASH)
    notes = [f"{name} differs just in a number or code, which marks two different things" for name in clashing]
    if start.groups is not None and start.groups[a] == start.groups[b] >= 0 and (a != b or start.recurring[a]):
        notes.append("both are from one source, which is taken to have no duplicates inside")
    contributions = dict(zip(names, judge.model.contributions(evidence).tolist(), strict=True))
    return Explanation(float(sigmoid(judge(a, b))[0]), contributions, notes)


def resolve(options: Resolve, data: Dataset, context: Context) -> Clustering:
    if not isinstance(data.items, Rows):
        raise UsageError(f"resolve compares rows, not {data.unit}", hint="use `dcli match` or `dcli group`")
    if context.k is not None:
        raise UsageError("resolve finds the number of entities itself", hint="use --threshold, or --algo linkage")
    if options.one_per_source == "on" and data.sources is None:
        raise UsageError(
            "--one-per-source on needs sources",
            hint="give --source COL, or several files that are not parts of one table",
        )
    engine = engine_of(data.items, context)
    fields = telling(engine.fields())
    if not fields:
        return Clustering(np.arange(len(data)), np.ones(len(data)), options.threshold, apart=np.ones(len(data), bool))

    rows = fold_rows(data, fields, context.links)
    comparer, blank = Comparer.of(engine.corpus(rows), rows), rows.blank
    rows, fields = replace(rows, fields=[field.codes_only() for field in rows.fields]), []  # Frees their memory.
    wanted = np.flatnonzero(~blank if rows.known is None else ~blank & (rows.known < 0))
    start = find_start(Shortlist.of(comparer, rows.sources, wanted, context), rows, options.one_per_source)
    pairs = start.pairs
    link = Linker(len(blank), start.groups, replace(rows.links, same=rows.links.same[:0]), context.seed, engine.link)
    if rows.known is not None:
        same, groups, pairs = hold_known(rows.known, start.groups, pairs)
        link = replace(link, groups=groups, links=Links(same, rows.links.different))
    judge_by = partial(_Judge, comparer, rows.content, context)

    model = self_train(start.model, pairs, judge_by, link)
    judge = judge_by(take_answers(model, comparer, rows, start.groups) if context.links else model)
    odds = judge(pairs.left, pairs.right, pairs.evidence)
    labels = link(pairs.left, pairs.right, odds, options.threshold, judge)
    left, right = pairs.lacking(*strays(rows.fields, labels, link.groups))
    late = judge(left, right)
    labels = link.grow(labels, left, right, late, options.threshold, judge)
    left, right, odds = map(np.concatenate, ((pairs.left, left), (pairs.right, right), (odds, late)))
    if len(rows.links.same):
        labels = join(labels, rows.links, rows.known)

    near = odds > -5
    clean = 0 if start.groups is None else len(np.unique(start.groups[start.groups >= 0]))
    return Clustering(
        labels[rows.kinds],
        membership(labels, rows.weights, left, right, odds, start.cut < LOWEST)[rows.kinds],
        options.threshold,
        partial(_explain, rows, start, judge),
        (rows.first[left[near]], rows.first[right[near]], sigmoid(odds[near])),
        (blank | start.recurring & (rows.weights > 1))[rows.kinds],
        {"first_cut": round(start.cut, 2), "clean_sources": clean},
    )
