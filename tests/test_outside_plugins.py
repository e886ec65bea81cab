"""Plugins from other distributions: a good one is found everywhere, and a faulty one fails alone."""

import shutil
import subprocess
from pathlib import Path

import pytest
from helpers import EXAMPLES, environment, pip_install, sh, write_csv

HEAD = "from dataclasses import dataclass\nfrom typing import Annotated\nimport dcli\n"


def distribution(name, entry_points, body):
    """Lay out an installed distribution of one module under site/. ``entry_points`` maps kinds to names."""
    info = Path("site", f"{name}-1.dist-info")
    info.mkdir(parents=True)
    (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}\nVersion: 1\n")
    (info / "entry_points.txt").write_text("".join(f"[dcli.{k}s]\n{n} = {name}\n" for k, n in entry_points.items()))
    Path("site", f"{name}.py").write_text(HEAD + body)


def plugin(kind, *lines):
    body = "".join(f"    {line}\n" for line in lines)
    return f"@dataclass\nclass {kind}:\n{body}@dcli.hookimpl\ndef dcli_{kind}(): return {kind}\n"


def run(line, code=0):
    return sh(line, code=code, PYTHONPATH="site")


@pytest.fixture(autouse=True)
def files(in_scratch_folder):
    write_csv("in/a.csv", ["id", "name"], [["1", "Ada"], ["2", "Bo"]])
    write_csv("truth.csv", ["id", "label"], [["1", "x"], ["2", "y"]])
    Path("found.jsonl").write_text('{"id": "1", "cluster": 0}\n{"id": "2", "cluster": 1}\n')


def test_the_example_installs_with_pip_and_is_found_everywhere():
    pip_install(shutil.copytree(EXAMPLES / "dcli-leader", "source"), "site")
    assert [p["error"] for p in run("dcli plugins --json").json if p["name"] == "leader"] == [None]
    shown = " ".join(run("dcli cluster --algo leader --help").text.split())
    assert "--similarity, --leader-similarity FLOAT Least cosine to a leader. [default: 0.5]" in shown
    for line, offered in (("dcli cluster --algo le", "leader"), ("dcli dedupe --algo leader --sim", "--similarity")):
        assert run(f"_DCLI_COMPLETE=fish _DCLI_LINE='{line}' dcli").text.startswith(f"{offered}\t")
    rows, truth = "$EXAMPLES/customers.csv --with ngram", "--truth $EXAMPLES/customers-truth.csv --json"
    ari = run(f"dcli embed {rows} | dcli cluster --algo leader --similarity 0.4 | dcli eval {truth}").json["ari"]
    (cell,) = run(f"DCLI_LEADER_SIMILARITY=0.4 dcli compare {rows} --algo leader {truth}").json
    assert ari > 0.8 and cell["ari"] == pytest.approx(ari, abs=1e-3)
    assert "2 passed" in run("pytest -q -p no:cacheprovider source/tests").text


def test_each_kind_of_fault_is_reported_by_name_and_stops_nothing_else():
    load = "def load(self, source, reading): ..."
    faults = {
        "raises": ("raise RuntimeError('two\\nlines')", "RuntimeError: two lines"),
        "exits": ("print('noise'); raise SystemExit(3)", "SystemExit"),
        "misspelt": ("@dcli.hookimpl\ndef dcli_laoder(): ...", "dcli_laoder"),
        "hookless": ("", "does not implement"),
        "methodless": (plugin("loader", "extensions = ('.q',)"), "load method"),
        "unclaiming": (plugin("loader", load), "extensions"),
        "undefaulted": (plugin("loader", "extensions = ('.q',)", "x: int", load), "'x'"),
        "mistyped": (plugin("loader", "x: Annotated[dict, dcli.Option('X.')] = None", load), "option x"),
    }
    for name, (body, _) in faults.items():
        distribution(name, {"loader": name}, body)
    distribution("idle", {"command": "idle"}, "@dcli.hookimpl\ndef dcli_command(): return print")
    distribution("usurper", {"command": "load"}, "raise RuntimeError")
    errors = {p["name"]: p["error"] for p in run("dcli plugins --json").json if p["error"]}
    assert errors.keys() == {*faults, "idle", "load"}
    assert all(message in errors[name] for name, (_, message) in faults.items())
    result = run("dcli load in/a.csv")
    assert len(result.lines) == 2 and "warning" not in result.err
    result = run("dcli --help")
    assert "dedupe" in result.text and "the command 'idle' is broken" in result.err
    assert "uninstall idle" in run("dcli idle", 1).err


def test_files_that_a_broken_plugin_might_have_read_or_written_are_not_passed_over_in_silence():
    distribution("bad", {"loader": "avro", "writer": "avro"}, "import nowhere")
    Path("in/b.other").write_text("id,name\n3,Cy\n")
    assert "warning: the loader 'avro' is broken" in run("dcli load in").err
    Path("in/b.other").rename("in/b.avro")
    for line in ("dcli load in", "dcli load in/b.avro"):
        assert "the loader 'avro' is broken" in run(line, 1).err
    assert "the writer 'avro' is broken" in run("dcli dedupe in/a.csv -o out.avro", 1).err


def test_a_clash_of_names_stops_only_what_needs_that_name():
    distribution("rival", {"loader": "excel", "clusterer": "kmeans", "command": "merge"}, "")
    assert len(run("dcli load in").lines) == 2
    Path("in/b.xlsx").write_bytes(b"PK")
    for line in ("dcli load in", "dcli cluster --algo kmeans", "dcli merge"):
        assert "is claimed by dcli-toolkit and rival" in run(line, 1).err


def test_a_second_loader_for_an_extension_does_not_take_it_over():
    load = "def load(self, source, reading): yield dcli.Table('t', {'x': ['mine']})"
    distribution("acsv", {"loader": "acsv"}, plugin("loader", "extensions = ('.csv',)", load))
    result = run("dcli load in/a.csv")
    assert len(result.lines) == 2 and "'csv' and 'acsv' claim .csv files; 'csv' is used" in result.err
    assert run("dcli load in/a.csv --loader acsv").lines[0]["fields"] == {"x": "mine"}


def test_faulty_evaluators_are_named_and_change_no_other_score():
    distribution("gone", {"evaluator": "gone"}, "import nowhere")
    for name, result in (("crash", "1 / 0"), ("copy", "{'ari': -5}")):
        distribution(name + "es", {"evaluator": name}, plugin("evaluator", f"def evaluate(s, t, c): return {result}"))
    result = run("dcli eval found.jsonl --truth truth.csv --json")
    assert (result.json["ari"], result.json["copy.ari"]) == (1, -5)
    assert "'gone' is broken" in result.err and "'crash' failed: ZeroDivisionError" in result.err
    line = ["dcli", "eval", "found.jsonl", "--with", "crash"]
    done = subprocess.run(line, env=environment(PYTHONPATH="site"), capture_output=True, text=True)
    assert done.returncode == 1 and "in the evaluator 'crash'" in done.stderr and "Traceback" not in done.stderr


def test_flags_never_collide():
    def option(name):
        return f"{name}: Annotated[int, dcli.Option('A number.')] = 0"

    fit = "def fit(self, items, context): raise dcli.InputError(f'{self.seed} {self.row} {self.width} {context.seed}')"
    embedder = plugin("embedder", option("seed"), option("row"), option("width"), fit)
    loader = plugin("loader", "extensions = ('.q',)", option("width"), "def load(self, source, reading): ...")
    distribution("greedy", {"embedder": "header", "loader": "q"}, embedder + loader)
    flags = "--header-seed 1 --embedder-header-row 2 --width 3 --seed 4 --header-row 1 --q-width 5"
    assert "dcli embed: 1 2 3 4\n" in run(f"dcli embed in/a.csv --with header {flags}", 1).err
