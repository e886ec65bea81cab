"""English nicknames that their spelling does not give away, and that stand for one name only."""

from __future__ import annotations

import numpy as np

from dcli_resolve.lines import Lines

_NAMES = """
andrew andy, anthony tony, barbara barbie, catherine cathy, charles charlie chuck, cynthia cindy, daniel danny,
david dave, deborah debbie, donald donnie, dorothy dottie, edward eddie, elizabeth betty betsy lizzie,
frederick freddie, gerald gerry, henry hank, jacob jake, james jim jimmy, jennifer jenny, john johnny, joseph joe joey,
judith judy, kenneth kenny, lawrence larry, margaret maggie peggy, michael mike, nicholas nick,
patricia patty trish, rebecca becky, richard dick rick ricky, robert bob bobby robbie, ronald ronnie, sandra sandy,
susan sue susie, thomas tom tommy, timothy timmy, victoria vicky, william bill billy willie
"""
_FULL = {short: names[0] for names in map(str.split, _NAMES.split(",")) for short in names[1:]}


def in_full(names: Lines) -> Lines:
    """Write out those folded given names that are nicknames."""
    places = np.flatnonzero(np.isin(names.hashes, Lines.of(list(_FULL)).hashes))
    return names.replace(places, [_FULL[name] for name in names.take(places)])
