"""Runs the installed command line. Every test starts in an empty folder of its own."""

import csv
import io
import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "examples"
BIN = Path(sys.executable).parent


@dataclass
class Result:
    code: int
    data: bytes
    err: str

    @property
    def text(self):
        return self.data.decode()

    @property
    def json(self):
        return json.loads(self.data)

    @property
    def lines(self):
        return [json.loads(line) for line in self.data.splitlines()]

    @property
    def rows(self):
        return list(csv.DictReader(io.StringIO(self.text, newline="")))


def environment(**extra):
    return {**os.environ, "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}", "EXAMPLES": str(EXAMPLES), **extra}


def sh(script, stdin=b"", code=0, **env):
    """Run a shell line, and check its exit code (None accepts any). $EXAMPLES is the examples folder."""
    done = subprocess.run(
        ["bash", "-o", "pipefail", "-c", script], input=stdin, capture_output=True, env=environment(**env), check=False
    )
    result = Result(done.returncode, done.stdout, done.stderr.decode())
    assert "Traceback" not in result.err and "unexpected " not in result.err, result.err
    assert code in (None, result.code), f"exit {result.code}: {result.err}"
    return result


def write_csv(path, header, rows):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    with open(path, "w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header, *rows])


def partition(ids, clusters):
    """Return a partition in a form that compares equal however its clusters are numbered."""
    groups = {}
    for id_, cluster in zip(ids, clusters, strict=True):
        groups.setdefault(cluster, set()).add(id_)
    return {frozenset(group) for group in groups.values()}


def pip_install(project, target):
    """Install a project's folder or archive into a folder for PYTHONPATH, with no network."""
    flags = "--quiet --no-deps --no-index --no-build-isolation --no-compile --disable-pip-version-check"
    sh(f"'{sys.executable}' -m pip install {flags} --target '{target}' '{Path(project).resolve()}'")
