"""Completions and man pages: fresh, and working in the shells that are installed."""

import os
import pty
import shutil
import subprocess
from pathlib import Path

import pytest
from helpers import ROOT, environment, sh, write_csv

from dcli.cli import generate
from dcli.cli.app import app
from dcli.cli.completion import candidates

HEADER = ["id", "Price (USD)", "a,b", "$(touch made)", "x:y"]


@pytest.fixture(autouse=True)
def table(in_scratch_folder):
    write_csv("rows.csv", HEADER, [["1", "2", "3", "4", "5"]])


def test_the_generated_files_are_fresh():
    kept = {str(p.relative_to(ROOT)): p.read_text() for name in ("man", "completions") for p in (ROOT / name).iterdir()}
    fresh = generate.files()
    stale = [path for path in kept.keys() | fresh.keys() if kept.get(path) != fresh.get(path)]
    assert not stale, "run `python -m dcli.cli.generate` in the root of the repository"


@pytest.mark.skipif(not shutil.which("groff"), reason="groff is not installed")
def test_a_page_renders_cleanly_with_plugin_options_and_examples():
    result = sh(f"groff -man -ww -Tascii -P-cbou '{ROOT}/man/dcli-cluster.1'")
    assert result.err == ""
    for text in ("--algo NAME", "--linkage-threshold", "DCLI_LINKAGE_THRESHOLD", "| dcli cluster --algo edesc"):
        assert text in result.text


@pytest.mark.parametrize(
    ("line", "offered", "not_offered"),
    [
        ("", "dedupe", "sbert"),
        ("embed --with ngram+", "ngram+sbert", "ngram+linkage"),
        ("compare --algo=kmeans,", "--algo=kmeans,edesc", "--algo=kmeans,sbert"),
        ("cluster --algo hdbscan --", "--hdbscan-min-samples", "--linkage-threshold"),
        ("cluster --algo nonsense --", "--seed", "--nonsense"),
        ("embed --unit ", "columns", "id"),
        ("load --loader ", "excel", "id"),
        ("dedupe rows.csv --id ", "Price (USD)", "rows.csv"),
        ("dedupe . --exclude id,", 'id,"a,b"', "id,a,b"),
    ],
)
def test_candidates(line, offered, not_offered):
    found = candidates(app, line.split(" "))
    assert offered in found and not_offered not in found


TYPED = {
    "dedu\t": ["dedupe"],
    "cluster --algo=ede\t": ["cluster", "--algo=edesc"],
    "cluster --algo linkage --linkage-thr\t": ["cluster", "--algo", "linkage", "--linkage-threshold"],
    "dedupe --links=ro\t": ["dedupe", "--links=rows.csv"],
    "dedupe rows.csv --id Pr\t": ["dedupe", "rows.csv", "--id", "Price (USD)"],
    "dedupe rows.csv --id 'Price (\t": ["dedupe", "rows.csv", "--id", "Price (USD)"],
    "dedupe rows.csv --id x:\t": ["dedupe", "rows.csv", "--id", "x:y"],
    "dedupe rows.csv --id \\$\t": ["dedupe", "rows.csv", "--id", "$(touch made)"],
}
SHELLS = {
    "bash": ("bash --norc -i", "source {}/dcli.bash"),
    "zsh": ("zsh -f -i", "fpath=({} $fpath); autoload compinit; compinit -u -D; bindkey -e"),
}


@pytest.mark.parametrize("shell", SHELLS)
def test_tab_completes_in_a_real_shell(shell):
    """Type each line, then have the shell print the words that it would have run."""
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not installed")
    program, setup = SHELLS[shell]
    lines = [setup.format(ROOT / "completions"), *(f"dcli {line}\x01printf '%s\\n' >>words " for line in TYPED), "exit"]
    ours, theirs = pty.openpty()
    env = environment(TERM="dumb", HOME=os.getcwd(), XDG_DATA_HOME=os.getcwd(), XDG_CONFIG_HOME=os.getcwd())
    process = subprocess.Popen(
        program.split(), stdin=theirs, stdout=theirs, stderr=theirs, env=env, start_new_session=True
    )
    os.close(theirs)
    os.write(ours, "".join(f"{line}\n" for line in lines).encode())
    with open(ours, "rb", buffering=0) as terminal:
        subprocess.run(["cat"], stdin=terminal, capture_output=True, timeout=60)
    process.wait()
    assert Path("words").read_text().splitlines() == [word for words in TYPED.values() for word in ("dcli", *words)]
    assert not Path("made").exists()


@pytest.mark.skipif(not shutil.which("fish"), reason="fish is not installed")
def test_fish_completes():
    lines = {
        "dedu": "dedupe",
        "load ro": "rows.csv",
        "dedupe --links=ro": "--links=rows.csv",
        "load . --id Pr": HEADER[1],
    }
    script = f"source {ROOT}/completions/dcli.fish\n" + "".join(f"complete -C 'dcli {line}'\n" for line in lines)
    shown = sh("fish --no-config", script.encode(), XDG_DATA_HOME=os.getcwd(), XDG_CONFIG_HOME=os.getcwd()).text
    assert [line.partition("\t")[0] for line in shown.splitlines()] == list(lines.values())
