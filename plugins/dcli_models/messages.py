"""What the user gets to see of a library's own messages."""

from __future__ import annotations

import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def hushed() -> Iterator[None]:
    """Keep the warnings and logs of libraries off stderr."""
    level = logging.root.manager.disable
    logging.disable(logging.CRITICAL)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.disable(level)


def first_line(error: BaseException) -> str:
    """Return the start of a library's message, to quote in a line of ours."""
    return (str(error).strip() or type(error).__name__).splitlines()[0][:200]
