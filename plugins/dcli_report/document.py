"""Joins the page's files and its data into one document."""

from __future__ import annotations

import json
from base64 import b64encode
from collections.abc import Mapping
from hashlib import sha256
from importlib.resources import files
from string import Template
from typing import Any

_SCRIPTS = ("base.js", "answers.js", "charts.js", "cards.js", "list.js")


def document(content: Mapping[str, Any]) -> str:
    """Return the page. Users' text enters it only as JSON, and its policy lets nothing else run or load."""
    page = files("dcli_report") / "page"
    style = (page / "page.css").read_text("utf-8")
    script = "\n".join((page / name).read_text("utf-8") for name in _SCRIPTS)
    data = json.dumps(content, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c")
    return Template((page / "page.html").read_text("utf-8")).substitute(
        style=style, style_hash=_hash(style), script=script, script_hash=_hash(script), data=data
    )


def _hash(text: str) -> str:
    return b64encode(sha256(text.encode()).digest()).decode()
