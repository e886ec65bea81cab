"""Trains subword vectors on the input itself."""

from __future__ import annotations

import math
import random
from collections import Counter
from collections.abc import Iterator

from gensim.models import FastText
from gensim.models.callbacks import CallbackAny2Vec

from dcli import Context, Floats, Items
from dcli.arrays import unit_length
from dcli_fasttext.words import WordMean, pieces
from dcli_models.messages import hushed
from dcli_text import texts, words
from dcli_text.whitening import Whitening

_WORDS = 1_500_000
"""Words read in training by default, over all passes. A larger input is sampled."""
_EPOCHS = 20


def _split(text: str) -> list[str]:
    return pieces(words(text) or text.split())


class _Progress(CallbackAny2Vec):  # type: ignore[misc]
    def __init__(self, epochs: Iterator[int]) -> None:
        self.epochs = epochs

    def on_epoch_begin(self, model: FastText) -> None:
        next(self.epochs)

    def on_train_end(self, model: FastText) -> None:
        next(self.epochs, None)


def train(items: Items, width: int, epochs: int | None, context: Context) -> WordMean:
    corpus = sorted(set(texts(items)))
    random.Random(context.seed).shuffle(corpus)
    sentences, total = [], 0
    for text in corpus:
        if epochs is None and total >= _WORDS:
            break
        sentences.append(_split(text))
        total += len(sentences[-1])
    if not total:
        return WordMean(_split, lambda _: None, width)
    counts = Counter(word for sentence in sentences for word in sentence)
    buckets = min(2**19, 16 * len(counts))
    model = FastText(vector_size=width, sg=1, min_count=1, bucket=buckets, seed=context.seed, workers=1)
    epochs = epochs or max(1, min(_EPOCHS, _WORDS // total))
    progress = _Progress(context.progress(range(epochs), "Training"))
    with hushed():  # One call for all epochs, since gensim sums every word's subwords again after each call.
        model.build_vocab_from_freq(counts)
        model.train(sentences, total_examples=len(sentences), epochs=epochs, callbacks=[progress])
    whiten = Whitening.fit(model.wv.vectors)
    spread = Counter(word for sentence in sentences for word in set(sentence))

    def vector(word: str) -> Floats:
        rarity = 1 + math.log((1 + len(sentences)) / (1 + spread[word]))
        return rarity * unit_length(whiten(model.wv[word][None]))[0]  # type: ignore[no-any-return]

    return WordMean(_split, vector, width)
