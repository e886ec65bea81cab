"""Scores `match` and `group` on many small samples, pair by pair."""

from collections import Counter


def _pairs(keys):
    return sum(count * (count - 1) // 2 for count in Counter(keys).values())


def precision_and_recall(results, truth):
    """Pool the pairs of labelled items over several results."""
    both = found = true = 0
    for result in results:
        labelled = [
            (cluster, truth[id_]) for id_, cluster in zip(result.ids, result.clusters, strict=True) if id_ in truth
        ]
        both += _pairs(labelled)
        found += _pairs(cluster for cluster, _ in labelled)
        true += _pairs(label for _, label in labelled)
    return both / max(found, 1), both / max(true, 1)
