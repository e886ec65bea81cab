"""Drives gensim's skip-gram training one round at a time, to show progress and to take new text each round."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any

from dcli import Context
from dcli_text.hub import hushed


def train_skipgram(
    model: Any, counts: Mapping[Any, int], rounds: Iterable[Sequence[Sequence[Hashable]]], total: int, context: Context
) -> None:
    """Train on ``total`` rounds of sentences, while the rate falls to its least. One worker keeps it repeatable."""
    first, last = model.alpha, model.min_alpha
    with hushed():
        model.build_vocab_from_freq(counts)
        for done, sentences in enumerate(context.progress(rounds, "Training", total)):
            start, end = (first + (last - first) * part / total for part in (done, done + 1))
            model.train(sentences, total_examples=len(sentences), epochs=1, start_alpha=start, end_alpha=end)
