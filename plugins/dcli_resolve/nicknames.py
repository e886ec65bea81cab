"""English nicknames that their spelling does not give away, and that stand for one name only."""

from __future__ import annotations

import re

from dcli_resolve.lines import Lines

_NAMES = """
andrew andy, anthony tony, barbara barbie, catherine cathy, charles charlie chuck, cynthia cindy, daniel danny,
david dave, deborah debbie, donald donnie, dorothy dottie, edward eddie, elizabeth betsy lizzie,
frederick freddie, gerald gerry, henry hank, jacob jake, james jim jimmy, jennifer jenny, john johnny, joseph joe joey,
judith judy, kenneth kenny, lawrence larry, margaret maggie peggy, michael mike, nicholas nick,
patricia patty trish, rebecca becky, richard dick rick ricky, robert bob bobby robbie, ronald ronnie, sandra sandy,
susan sue susie, thomas tom tommy, timothy timmy, victoria vicky, william bill billy willie
"""
_FULL = {short: names[0] for names in map(str.split, _NAMES.split(",")) for short in names[1:]}
_SHORT = re.compile(rf"^(?:{'|'.join(_FULL)})\b", re.MULTILINE)


def in_full(names: Lines) -> Lines:
    """Write out the nickname that a folded given name starts with."""
    text = str(names)
    full = _SHORT.sub(lambda match: _FULL[match[0]], text)
    return names if full == text else Lines.of(full.split("\n")[:-1])
