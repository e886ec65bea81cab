"""The docs are true: their commands and code run, their links lead somewhere, and nothing is left out.

A ``console`` block is run, beside a copy of examples/. Lines that start with ``$`` are commands, and the others
must appear in the output, apart from spacing, with ``...`` for anything. An ``sh`` block is only checked to name
real commands, flags and plugins. A ``python`` block is run on the pages in `RUN_PYTHON`, and elsewhere its imports
are checked. A block whose first line is a comment that holds only a path is that file.
"""

import ast
import importlib
import os
import re
import shlex
import shutil
from itertools import dropwhile, groupby
from pathlib import Path

import click
import pytest
from helpers import EXAMPLES, ROOT, pip_install, sh

from dcli import UsageError, registry
from dcli.cli import Command
from dcli.cli.app import app

PAGES = {str(path.relative_to(ROOT)): path for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
RUN_PYTHON = ("docs/python.md",)
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
COMMANDS = app.list_commands(click.Context(app))

each_page = pytest.mark.parametrize("page", PAGES)


def blocks(page):
    return BLOCK.findall(PAGES[page].read_text())


def prose(path):
    return BLOCK.sub("", path.read_text())


def run_session(text):
    for step in re.split(r"^\$ ", text.replace("\\\n", " "), flags=re.MULTILINE)[1:]:
        line, *expected = step.splitlines()
        # `head` may close a pipe on a program that dies of it, which is no failure.
        shown = sh(f"exec 2>&1; {line}\nstatus=$?; exit $((status == 141 ? 0 : status))", code=None, PYTHONPATH="site")
        assert shown.code == 0 and "Traceback" not in shown.text, f"$ {line}\n{shown.text}"
        squeezed = "".join(shown.text.split())
        for wanted in expected:
            pattern = ".*".join(map(re.escape, "".join(wanted.split()).split("...")))
            assert re.search(pattern, squeezed), f"$ {line}\ndoes not print\n{wanted}\nbut\n{shown.text[:3000]}"


def check_imports(code):
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("dcli"):
            assert all(hasattr(importlib.import_module(node.module), alias.name) for alias in node.names), code
        elif isinstance(node, ast.Attribute) and getattr(node.value, "id", None) == "dcli":
            assert hasattr(importlib.import_module("dcli"), node.attr), code


@each_page
def test_the_examples_run(page):
    shutil.copytree(EXAMPLES, "examples")
    namespace = {}
    for language, text in blocks(page):
        if named := re.match(r"# ([\w/-]+\.\w+)\n", text):
            Path(named[1]).parent.mkdir(parents=True, exist_ok=True)
            Path(named[1]).write_text(text)
        elif language == "console":
            run_session(text)
        elif language == "python" and page in RUN_PYTHON:
            exec(compile(text, page, "exec"), namespace)
        elif language == "python":
            check_imports(text)
        elif (project := re.match(r"pip install -e (\w\S*)\n", text)) and os.path.isdir(project[1]):
            pip_install(project[1], "site")  # A project that the page itself has written.


def dcli_lines(script):
    """Yield the arguments of each call of dcli in a script."""
    for line in script.replace("\\\n", " ").splitlines():
        lexer = shlex.shlex(line, posix=True, punctuation_chars=True)
        lexer.whitespace_split = True
        for _, group in groupby(lexer, lambda word: word[:1] in tuple("|&;<>()")):
            program, *args = [*dropwhile(lambda word: "=" in word, group)] or [""]
            if program.rpartition("/")[2] == "dcli" and args:
                yield args


def check_line(name, *args):
    if name.startswith("-"):
        return
    command = app.get_command(click.Context(app), name)
    context = command.make_context(name, list(args), click.Context(app, **app.context_settings), resilient_parsing=True)
    flags = {flag for one in command.get_params(context) for flag in (*one.opts, *one.secondary_opts)}
    assert {arg.partition("=")[0] for arg in args if re.match("--?[a-z]", arg)} <= flags, (name, args)
    for parameter, kind in command.chooses.items():
        for term in filter(None, re.split("[,+]", context.params[parameter] or "")):
            assert term.isupper() or term.partition(":")[0] in registry.entries(kind), (name, args)


@each_page
def test_commands_that_are_not_run_exist(page):
    for language, text in blocks(page):
        for words in dcli_lines(text) if language == "sh" else ():
            check_line(*words)


@pytest.mark.parametrize(
    "call", ["dcli clump", "dcli load --idd x", "dcli cluster --algo=x", "dcli cluster --radius 1"]
)
def test_a_wrong_command_would_be_noticed(call):
    _, wrong = dcli_lines(f"dcli load a.csv | \\\n  X=1 .venv/bin/{call} > b  # it's wrong")
    with pytest.raises((AssertionError, UsageError)):
        check_line(*wrong)


@pytest.mark.parametrize("name", COMMANDS)
def test_the_examples_in_the_help_exist(name):
    command = app.get_command(click.Context(app), name)
    assert isinstance(command, Command)
    calls = list(dcli_lines(command.example))
    assert name in [words[0] for words in calls]
    for words in calls:
        check_line(*words)


def test_every_command_and_plugin_is_documented():
    text = "".join(path.read_text() for path in PAGES.values())
    missing = [f"dcli {name}" for name in COMMANDS if not re.search(rf"\bdcli {name}\b", text)]
    for kind in set(registry.KINDS) - {"command"}:
        missing += [f"{kind} {n}" for n in registry.entries(kind) if not re.search(rf"`\.?{n}`|\n#+ {n}\n", text)]
    assert missing == []


def anchors(path):
    headings = re.findall(r"^#+ (.*)", prose(path), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    for target, anchor in re.findall(r"\]\((?!\w+:)([^)#\s]*)#?([^)\s]*)\)", prose(PAGES[page])):
        yield (PAGES[page].parent / target).resolve() if target else PAGES[page].resolve(), anchor


@each_page
def test_no_link_is_dead(page):
    dead = [
        (path, anchor) for path, anchor in links(page) if not path.exists() or (anchor and anchor not in anchors(path))
    ]
    assert dead == []


def test_the_readme_links_every_page():
    linked = {path for path, _ in links("README.md")}
    assert [page for page, path in PAGES.items() if path.resolve() not in linked and page != "README.md"] == []
