"""Chooses the phrase that names a cluster of columns."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import permutations
from typing import NamedTuple

from dcli_units import split_header
from dcli_words import STOP_WORDS, split_words, stem, stems
from dcli_words.abbreviations import in_full

MAX_WORDS = 3
TOP_WORDS = 5
Phrase = tuple[str, ...]

_DESCRIBED = 2 / 3
"""A description's vote, beside a header's 1: one header beats one description, and two descriptions beat it."""

_PLACEHOLDER = re.compile(r"(?i)[\W_]*(?:col|column|field|unnamed|untitled|var|attr|feature|[cfvx])?[\W_\d]*")
_CLAUSE_END = re.compile(r"[,;:.!?()\[\]\n]")


class Member(NamedTuple):
    """What a column says of itself."""

    name: str
    description: str


Cluster = Mapping[Member, int]
"""The distinct members of a cluster, and how often each stands in it."""


def is_placeholder(header: str) -> bool:
    """Say whether a header, such as ``col3`` or ``Unnamed: 2``, says nothing."""
    return bool(_PLACEHOLDER.fullmatch(header))


def _clauses(text: str) -> list[Phrase]:
    return [split_words(clause) for clause in _CLAUSE_END.split(text)]


def _headers(cluster: Cluster) -> dict[Member, Phrase]:
    """Return each header's words without its unit, spelling out ``disp`` if the cluster has ``displacement``."""
    spoken = [word for member in sorted(cluster) for text in member for word in split_words(text)]

    def spelt_out(word: str, member: Member) -> str:
        own = split_words(member.description)
        if len(word) < 3 or word in STOP_WORDS or stem(word) in map(stem, own):
            return word
        offers = (*own, *spoken) if member.name.endswith(".") else own
        return next((long for long in offers if long.startswith(word) and len(long) > len(word) + 2), word)

    def words(member: Member) -> Phrase:
        whole, bare = split_words(member.name), split_words(split_header(member.name)[0])
        return () if is_placeholder(member.name) else bare if bare[:1] == whole[:1] else whole

    return {member: tuple(spelt_out(word, member) for word in words(member)) for member in cluster}


def _grams(words: Phrase) -> Iterator[Phrase]:
    for size in range(1, MAX_WORDS + 1):
        yield from zip(*(words[start:] for start in range(size)), strict=False)


def _content(words: Iterable[str]) -> set[str]:
    return {stem(word) for word in words if word not in STOP_WORDS}


def typical(clusters: Sequence[Cluster]) -> list[str]:
    """Name each cluster by the header that most members have, or else by its most telling phrase."""
    headers = [_headers(cluster) for cluster in clusters]
    everywhere = Counter[str]()
    for cluster, words in zip(clusters, headers, strict=True):
        for member, copies in cluster.items():
            everywhere.update(dict.fromkeys(_content((*words[member], *split_words(member.description))), copies))
    return [_typical(cluster, words, everywhere) for cluster, words in zip(clusters, headers, strict=True)]


def _support(cluster: Cluster, headers: Mapping[Member, Phrase], everywhere: Counter[str]) -> dict[str, float]:
    """Score each stem from 0 to 1, for being usual in the headers or for telling this cluster from the rest."""
    named, described, users = Counter[str](), Counter[str](), Counter[str]()
    for member, copies in cluster.items():
        header, description = _content(headers[member]), set(stems(member.description))
        for counts, words in ((named, header), (described, description), (users, header | description)):
            counts.update(dict.fromkeys(words, copies))
    units = _content(word for words in headers.values() for word in words if split_header(word)[1])
    telling = {
        word: (named[word] + _DESCRIBED * described[word]) * count / everywhere[word]
        for word, count in users.items()
        if named[word] or count > 1 or not named  # One description alone does not overrule the headers.
        if word not in units or 2 * count > sum(cluster.values())  # A unit is a name only if most use it as one.
    }
    best, usual = max(telling.values(), default=1), max([2, *named.values()])
    return {word: max(score / best, named[word] / usual) for word, score in telling.items()}


def _typical(cluster: Cluster, headers: Mapping[Member, Phrase], everywhere: Counter[str]) -> str:
    whole, anywhere = Counter[Phrase](), Counter[Phrase]()
    for member, copies in cluster.items():
        whole[headers[member]] += copies
        for words in (headers[member], *_clauses(member.description)):
            anywhere.update(dict.fromkeys(_grams(words), copies))
    usual, count = whole.most_common(1)[0]
    if 2 * count > whole.total() and 0 < len(usual) <= MAX_WORDS:
        return " ".join(usual)
    support = _support(cluster, headers, everywhere)

    def rank(phrase: Phrase) -> tuple[float, int, int, int, Phrase]:
        gain = sum(support.get(word, 0) - 0.5 for word in sorted(_content(phrase)))
        return -round(gain, 9), -whole[phrase], len(phrase), -anywhere[phrase], phrase

    # A phrase neither starts nor ends with a stop word, unless it is a whole header.
    phrases = [p for p in anywhere if whole[p] or not (p[0] in STOP_WORDS or p[-1] in STOP_WORDS)]
    best = " ".join(min(phrases, key=rank, default=()))
    return in_full(best) if whole[tuple(in_full(best).split())] else best


def longest(clusters: Sequence[Cluster], corpus: Iterable[str] | None) -> list[str]:
    """Name each cluster as published: by the longest phrase of its commonest words that the corpus attests.

    Without a corpus, all headers and descriptions stand in for one.
    """
    if corpus is None:
        corpus = (text for member in set().union(*clusters) for text in member)
    pools = [_pool(cluster) for cluster in clusters]
    offers = [[p for size in range(2, MAX_WORDS + 1) for p in permutations(pool, size)] for pool in pools]
    wanted = set[Phrase]().union(*offers)
    clauses = (tuple(stems(clause)) for text in corpus for clause in _CLAUSE_END.split(text))
    attested = Counter(gram for clause in clauses for gram in _grams(clause) if gram in wanted)
    labels = []
    for pool, offered in zip(pools, offers, strict=True):
        found = [phrase for phrase in offered if attested[phrase]]
        best = min(found, key=lambda p: (-len(p), -attested[p], p), default=tuple(pool)[:1])
        labels.append(" ".join(pool[word] for word in best))
    return labels


def _pool(cluster: Cluster) -> dict[str, str]:
    """Return a cluster's commonest stems, the top one first, each with its commonest spelling."""
    counts, spelt = Counter[str](), defaultdict[str, Counter[str]](Counter)
    for (member, copies), header in zip(cluster.items(), _headers(cluster).values(), strict=True):
        for word in (*header, *split_words(member.description)):
            if word not in STOP_WORDS:
                counts[stem(word)] += copies
                spelt[stem(word)][word] += copies
    return {word: commonest(spelt[word])[0] for word in commonest(counts)[:TOP_WORDS]}


def commonest(counts: Mapping[str, float]) -> list[str]:
    """Rank strings by count, and alphabetically on a tie."""
    return sorted(counts, key=lambda text: (-counts[text], text))
