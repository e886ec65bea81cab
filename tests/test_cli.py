"""The command line itself: flags, errors, help and terminals."""

import os
import pty
import re
import subprocess
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import click
import numpy as np
import pytest
from helpers import environment, sh, write_csv

import dcli
from dcli import Option, UsageError, registry
from dcli.cli import command
from dcli.cli.app import app
from dcli.cli.flags import SettingFlag
from dcli.options import settings


@pytest.fixture
def files():
    write_csv("rows.csv", ["id", "title"], [["a", "red fox"], ["b", "red foxes"], ["c", "blue whale"]])
    np.save("three.npy", np.eye(3, dtype=np.float32))
    np.save("nan.npy", np.array([[1, 0], [np.nan, 1]], np.float32))
    Path("cut.npy").write_bytes(Path("three.npy").read_bytes()[:-5])


@command("probe", example="dcli probe", reads=True, runs=True, chooses={"embedder": "embedder", "algo": "clusterer"})
@click.option("--with", "embedder")
@click.option("--algo")
def probe(embedder, algo, reading, run, plugins):
    """Return what a command's function is given."""
    return plugins, reading, run


def parsed(line):
    return probe.main(line.split(), standalone_mode=False)


@pytest.fixture(autouse=True)
def own_environment(monkeypatch):
    monkeypatch.setattr(os, "environ", os.environ.copy())  # Commands size thread pools through it.


@pytest.mark.parametrize("flag", ["--threshold 0.25", "--linkage-threshold 0.25", "--threshold=0.25"])
def test_an_option_is_a_plain_and_a_prefixed_flag(flag):
    plugins, _, _ = parsed(f"{flag} --algo linkage")
    assert plugins.make("clusterer", "linkage").threshold == 0.25


def test_an_ambiguous_option_needs_its_prefix():
    plugins, _, _ = parsed("--with ngram:2+embdi --ngram-width 8 --embdi-width 16 --size 2")
    ngram, embdi = plugins.embedder("ngram:2+embdi").parts
    assert (ngram.width, ngram.size, embdi.width) == (8, 2, 16)
    with pytest.raises(UsageError) as raised:
        parsed("--with ngram+embdi --width 8")
    assert "--ngram-width or --embdi-width" in raised.value.hint


def test_shared_flags_and_loaders_options_reach_the_function():
    _, reading, run = parsed('--fields a,"b,c" --delimiter ; --seed 3 --quiet')
    assert reading["fields"] == ("a", "b,c")
    assert [one.delimiter for one in reading["loaders"] if registry.name_of(one) == "csv"] == [";"]
    assert (run["seed"], run["quiet"]) == (3, True)


def test_the_environment_sets_options_and_flags_override_it():
    os.environ["DCLI_LINKAGE_THRESHOLD"] = "0.3"
    lines = ("--algo linkage", "--algo linkage --threshold 0.6", "")  # The last as when the input picks the default.
    assert [parsed(line)[0].make("clusterer", "linkage").threshold for line in lines] == [0.3, 0.6, 0.3]
    os.environ["DCLI_LINKAGE_THRESHOLD"] = "7"
    with pytest.raises(click.BadParameter, match="DCLI_LINKAGE_THRESHOLD must be"):
        parsed("--algo linkage")


def test_a_flag_of_the_wrong_default_is_not_ignored():
    dcli.write_vectors(dcli.Vectors(np.eye(2, dtype=np.float32), ["t.a", "t.b"], "columns"), "columns.npy")
    assert "goes to the clusterer holistic" in sh("dcli cluster columns.npy --threshold 0.5", code=2).err


def test_a_switch_that_is_on_can_be_turned_off():
    @dataclass(frozen=True)
    class Plugin:
        tidy_up: Annotated[bool, Option("Tidy up.")] = True

    (setting,) = settings(Plugin)
    one = click.Command("one", params=[SettingFlag(setting, [setting.flag], "value", "", None)])
    assert [one.make_context("one", args).params["value"] for args in ([], ["--no-tidy-up"])] == [True, False]


@pytest.mark.parametrize(
    ("options", "message"),
    [({"size": 0}, "at least 1"), ({"size": 17}, "at most 16"), ({"size": "3"}, "whole"), ({"sise": 2}, "no option")],
)
def test_the_api_checks_options_too(options, message):
    with pytest.raises(UsageError, match=message):
        dcli.plugin("embedder", "ngram", **options)


@pytest.mark.parametrize(
    ("line", "code", "message", "hint"),
    [
        ("dcli cluster </dev/null", 1, "standard input is empty", "before this one"),
        ("dcli cluster cut.npy", 1, "cut", ""),
        ("dcli cluster nan.npy", 1, "'1' holds NaN", "mend"),
        ("dcli cluster three.npy -k 4", 1, "more than the 3", "lower -k"),
        ("dcli cluster three.npy -k 0", 2, "at least 1", "leave it out"),
        ("dcli cluster three.npy -k few", 2, "'few'", "dcli cluster --help"),
        ("dcli cluster three.npy --algo edsc", 2, "no clusterer 'edsc'", "'edesc'"),
        ("dcli cluster three.npy --min-samples 2", 2, "no option --min-samples", "hdbscan"),
        ("dcli embed rows.csv --with sbrt", 2, "no embedder 'sbrt'", "'sbert'"),
        ("dcli embed rows.csv --with ngram --size 99", 2, "at most 16", "dcli embed --help"),
        ("dcli load rows.csv --fields titel", 1, "no column 'titel'", "'title'"),
        ("dcli load missing.csv", 1, "missing.csv does not exist", "path"),
        ("dcli dedup rows.csv", 2, "no command 'dedup'", "'dedupe'"),
    ],
)
def test_bad_input_gets_one_line_and_a_hint(files, line, code, message, hint):
    result = sh(line, code=code)
    first, second = result.err.splitlines()
    assert first.startswith(" ".join(line.split()[:2]) + ": ") and message in first
    assert second.startswith("hint: ") and hint in second
    assert result.data == b""


def test_a_traceback_is_shown_on_request():
    done = subprocess.run(["dcli", "load", "nowhere"], env=environment(DCLI_TRACEBACK="1"), capture_output=True)
    assert done.returncode == 1 and b"Traceback" in done.stderr


@pytest.mark.parametrize("name", app.list_commands(click.Context(app)))
def test_help_shows_defaults_and_an_example(name, capsys):
    app.main([name, "--help"], "dcli", standalone_mode=False, terminal_width=500, max_content_width=500)
    options, _, example = capsys.readouterr().out.partition("\nExample:\n")
    assert f"dcli {name}" in example
    one = app.get_command(click.Context(app), name)
    flags = one.get_params(one.make_context(name, [], resilient_parsing=True))
    for flag in (flag for flag in flags if isinstance(flag, click.Option) and not flag.is_flag):
        if isinstance(flag.default, str | int | float) and flag.default != "":
            assert re.search(rf"{flag.opts[-1]} [^\n]*\n?[^\n]*\[default: {re.escape(str(flag.default))}", options)


def test_dcli_alone_lists_every_command():
    listed = re.findall(r"^  (\w+)  ", sh("dcli").text.partition("Commands:")[2], re.MULTILINE)
    assert set(listed) == {"load", "embed", "cluster", "eval", "plugins", *registry.entries("command")}


def on_terminal(line, **env):
    """Run a shell line whose stdout and stderr are a terminal, and return its exit code and what it showed."""
    ours, theirs = pty.openpty()
    env = environment(**{"TERM": "xterm-256color", "NO_COLOR": "", **env})
    process = subprocess.Popen(["bash", "-c", line], stdin=theirs, stdout=theirs, stderr=theirs, env=env)
    os.close(theirs)
    shown = b""
    with open(ours, "rb", buffering=0) as terminal, suppress(OSError):  # Linux ends the output with an error.
        while chunk := terminal.read(4096):
            shown += chunk
    return process.wait(), shown.decode()


def test_progress_is_shown_only_on_a_terminal_and_respects_no_color(files):
    line, colour = "dcli embed rows.csv --with ngram -o rows.npy", r"\x1b\[(\d+;)*[349]\d[;m]"
    code, shown = on_terminal(line)
    assert code == 0 and "Embedding" in shown and re.search(colour, shown)
    _, shown = on_terminal(line, NO_COLOR="1")
    assert "Embedding" in shown and not re.search(colour, shown)
    assert on_terminal(f"{line} --quiet") == (0, "")
    assert sh(line).err == ""


def test_binary_is_never_written_to_a_terminal(files):
    code, shown = on_terminal("dcli embed rows.csv --with ngram")
    assert code == 2 and "-o FILE" in shown and "NUMPY" not in shown


def test_a_terminal_is_not_waited_on_for_input():
    code, shown = on_terminal("dcli cluster")
    assert code == 2 and "there is no input" in shown
