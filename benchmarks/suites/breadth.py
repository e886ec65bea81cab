"""Every command and plugin, by the CLI and the API, on generated inputs that nothing was tuned on. Needs no data.

CLI is a whole process. API and the baseline are calls in a process that has done its imports. A baseline is the
nearest plain way to do the job with pandas or scikit-learn; for a method that they lack, it is only a yardstick.
Rows are named as in ``small/clusterer/edesc``, for ``--only``.
"""

import contextlib
import io
import sqlite3
import sys
import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import generate
import pandas as pd
from sklearn import cluster, metrics, neighbors
from sklearn.feature_extraction.text import TfidfVectorizer

import dcli
from dcli import registry
from dcli.sources import read_table
from dcli_compare import compare
from dcli_dedupe import dedupe
from dcli_explain import explain
from dcli_group import group
from dcli_match import match
from dcli_merge import merge
from dcli_report import report
from dcli_schema import schema
from dcli_stack import stack
from suites import schema as tables

SEED = 20_270_102
SIZES = {"small": (300, 300, 8), "large": (20_000, 2_000, 60)}
"""Rows; rows for a method that trains, runs a model or is timed against a quadratic baseline; tables."""
LIMIT = 30  # Seconds, after which a command is given up.
LONG = 10  # Seconds, above which start-up is too small a share for the API to differ, and it is not timed.
QUICK_EMBEDDERS = ("ngram",)


@dataclass
class Job:
    items: str
    line: str
    call: Callable[[], object]
    baseline: tuple[str, Callable[[], object]]


class People:
    """Generated rows, and what the steps make of them, in files under a stem."""

    def __init__(self, stem, count):
        self.stem, self.size, self.csv, self.truth = stem, f"{count:,} rows", f"{stem}.csv", f"{stem}-truth.csv"
        generate.generate(self.csv, self.truth, count, seed=SEED)
        self.frame = pd.read_csv(self.csv, dtype=str, keep_default_na=False)
        self.labels = pd.read_csv(self.truth)["label"]
        self.npy, self.jsonl, self.clustered = f"{stem}.npy", f"{stem}-found.jsonl", f"{stem}-clustered.csv"
        self.vectors = dcli.embed(self.csv, dcli.plugin("embedder", "ngram", width=128))
        self.found = dcli.cluster(self.vectors)
        dcli.write_vectors(self.vectors, self.npy)
        dcli.write_assignments(self.found, self.jsonl)
        self.frame.assign(cluster=self.found.clusters, score=1.0).to_csv(self.clustered, index=False)

    @cached_property
    def tfidf(self):
        texts = self.frame.drop(columns="id").agg(" ".join, axis=1)
        return "TfidfVectorizer", lambda: TfidfVectorizer(analyzer="char", ngram_range=(3, 3)).fit_transform(texts)


class Folder:
    """Generated tables, and the columns' matches."""

    def __init__(self, path, count):
        self.path, self.size = path, f"{count} tables"
        truth = tables.generate(Path(path), count, rows=50, seed=SEED)
        pd.DataFrame(truth.items(), columns=["id", "label"]).to_csv(f"{path}-truth.csv", index=False)
        self.concat = "pandas read, concat", lambda: pd.concat(map(pd.read_csv, sorted(Path(path).iterdir())))

    @cached_property
    def matches(self):
        found = match(self.path, "ngram")
        dcli.write_assignments(found, f"{self.path}.jsonl")
        return found


def command(name, rows, few, folder):
    csv, path, frame = rows.csv, folder.path, rows.frame
    read = "pandas.read_csv", lambda: pd.read_csv(csv, dtype=str)
    exact = "pandas drop_duplicates", lambda: pd.read_csv(csv, dtype=str).drop_duplicates(frame.columns[1:])
    first = "pandas groupby", lambda: pd.read_csv(rows.clustered, dtype=str).groupby("cluster").first()
    page = "pandas to_html", lambda: pd.read_csv(rows.clustered, dtype=str).to_html()
    near = "kneighbors_graph, 15", lambda: neighbors.kneighbors_graph(rows.vectors.array, 15)
    ari = "adjusted_rand_score", lambda: metrics.adjusted_rand_score(rows.labels, rows.found.clusters)
    size, arguments, call, baseline = {
        "load": (rows.size, csv, lambda: dcli.write_items(dcli.load(csv), "out"), read),
        "embed": (rows.size, f"{csv} --with ngram", lambda: dcli.embed_to("out", csv, "ngram"), rows.tfidf),
        "cluster": (rows.size, rows.npy, lambda: dcli.cluster(rows.vectors), near),
        "eval": (rows.size, f"{rows.jsonl} --truth {rows.truth}", lambda: dcli.evaluate(rows.found, rows.truth), ari),
        "plugins": ("", "", lambda: [registry.working(kind) for kind in registry.KINDS], ("", None)),
        "dedupe": (rows.size, csv, lambda: dedupe(csv, quiet=True), exact),
        "explain": (rows.size, f"{csv} c0 c1", lambda: explain(csv, "c0", "c1"), exact),
        "merge": (rows.size, rows.clustered, lambda: merge(rows.clustered, quiet=True), first),
        "report": (rows.size, rows.clustered, lambda: report(rows.found, csv, quiet=True), page),
        "compare": (few.size, f"{few.csv} --with ngram", lambda: compare(few.csv, ["ngram"], ["linkage"]), few.tfidf),
        "match": (folder.size, path, lambda: match(path), folder.concat),
        "group": (folder.size, path, lambda: group(path), folder.concat),
        "schema": (folder.size, path, lambda: schema(path), folder.concat),
        "stack": (folder.size, path, lambda: dcli.write_table(stack(path), "out"), folder.concat),
    }[name]
    return Job(size, f"{name} {arguments}", call, baseline)


def loader(name, rows, few, folder):
    path = f"{rows.stem}-in{registry.find('loader', name).extensions[0]}"

    def query():
        with contextlib.closing(sqlite3.connect(path)) as database:
            return pd.read_sql("select * from people", database)

    if name == "sqlite":
        with contextlib.closing(sqlite3.connect(path)) as database:
            rows.frame.to_sql("people", database, index=False)
    else:
        dcli.write_table(rows.frame, path)
    baseline = {
        "csv": lambda: pd.read_csv(path, dtype=str),
        "excel": lambda: pd.read_excel(path, dtype=str, engine="calamine"),
        "json": lambda: pd.read_json(path, dtype=False),
        "jsonl": lambda: pd.read_json(path, dtype=False, lines=True),
        "parquet": lambda: pd.read_parquet(path),
        "sqlite": query,
    }[name]
    return Job(rows.size, f"load {path}", lambda: dcli.load(path), ("pandas", baseline))


def writer(name, rows, few, folder):
    """Every command that writes a table does other work too; `merge` does the least."""
    path, frame, table = f"out{registry.find('writer', name).extensions[0]}", rows.frame, read_table(rows.csv)
    baseline = {
        "csv": lambda: frame.to_csv(path),
        "tsv": lambda: frame.to_csv(path, sep="\t"),
        "json": lambda: frame.to_json(path, orient="records"),
        "jsonl": lambda: frame.to_json(path, orient="records", lines=True),
        "parquet": lambda: frame.to_parquet(path),
        "xlsx": lambda: frame.to_excel(path, engine="xlsxwriter"),
    }[name]
    line = f"merge {rows.clustered} -o {path}"
    return Job(rows.size, line, lambda: dcli.write_table(table, path), ("pandas", baseline))


def embedder(name, rows, few, folder):
    unit = getattr(registry.find("embedder", name), "units", ["rows"])[0]
    people = rows if name in QUICK_EMBEDDERS else few
    size, path, baseline = (
        (people.size, people.csv, people.tfidf) if unit == "rows" else (folder.size, folder.path, folder.concat)
    )
    line = f"embed {path} --unit {unit} --with {name}"
    return Job(size, line, lambda: dcli.embed(dcli.load(path, unit=unit), name), baseline)


def clusterer(name, rows, few, folder):
    if name == "resolve":
        line = f"load {rows.csv} | dcli cluster --algo resolve"
        return Job(rows.size, line, lambda: dcli.cluster(dcli.load(rows.csv), name), rows.tfidf)
    k = few.labels.nunique()
    agglomerative = cluster.AgglomerativeClustering(k, metric="cosine", linkage="average")
    model = {
        "linkage": agglomerative,
        "holistic": agglomerative,
        "birch": cluster.Birch(n_clusters=k, threshold=0.25),
        "dbscan": cluster.DBSCAN(0.9, min_samples=2),
        "hdbscan": cluster.HDBSCAN(2),
        "optics": cluster.OPTICS(min_samples=2, algorithm="ball_tree"),
    }.get(name, cluster.KMeans(k, n_init=1, random_state=0))
    baseline = type(model).__name__, lambda: model.fit(few.vectors.array)
    return Job(few.size, f"cluster {few.npy} --algo {name}", lambda: dcli.cluster(few.vectors, name), baseline)


def evaluator(name, rows, few, folder):
    if name == "labels":
        truth, found = f"{folder.path}-truth.csv", folder.matches
        line = f"eval {folder.path}.jsonl --truth {truth} --with labels"
        read = "pandas.read_csv of the truth", lambda: pd.read_csv(truth)
        return Job(folder.size, line, lambda: dcli.evaluate(found, truth, evaluators=[name]), read)
    with_vectors = "vectors" in registry.find("evaluator", name).needs
    people = few if with_vectors else rows
    score = {"nmi": metrics.normalized_mutual_info_score, "pairs": metrics.pair_confusion_matrix}.get(
        name, metrics.silhouette_score if with_vectors else metrics.adjusted_rand_score
    )
    vectors, against = (people.vectors, people.vectors.array) if with_vectors else (None, people.labels)
    return Job(
        people.size,
        f"eval {people.jsonl} --truth {people.truth} --with {name}" + f" --vectors {people.npy}" * with_vectors,
        lambda: dcli.evaluate(people.found, people.truth, vectors=vectors, evaluators=[name]),
        (score.__name__, lambda: score(against, people.found.clusters)),
    )


def labeller(name, rows, few, folder):
    found, columns = folder.matches, dcli.load(folder.path, unit="columns")
    frame = pd.DataFrame({"cluster": found.clusters, "name": found.facts["name"]})
    commonest = "pandas groupby, mode", lambda: frame.groupby("cluster")["name"].agg(lambda names: names.mode()[0])
    line = f"match {folder.path} --with ngram --labeller {name}"
    return Job(folder.size, line, lambda: dcli.label(found, columns, name), commonest)


def seconds(call):
    """Time a call. One that was short, or that had libraries to import, is timed again."""
    for _ in range(2):
        modules, start = len(sys.modules), time.perf_counter()
        with contextlib.redirect_stderr(io.StringIO()):
            call()
        taken = time.perf_counter() - start
        if taken > 0.3 and len(sys.modules) - modules < 30:
            break
    return taken


def measure(bench, name, job, baselines):
    try:
        process = bench.measure(f"timeout {LIMIT} dcli {job.line} || {{ [ $? = 124 ] && touch late; }}")
    except RuntimeError as error:
        bench.row(name, job.items, f"failed: {str(error).splitlines()[-1]}", *[None] * 4)
        return
    if Path("late").exists():
        Path("late").unlink()
        bench.row(name, job.items, f"over {LIMIT}", *[None] * 4)
        return
    title, call = job.baseline
    key = (title, job.items, title == "pandas" and name)
    if call and key not in baselines:
        baselines[key] = seconds(call)
    api = seconds(job.call) if call and process.seconds < LONG else None
    bench.row(name, job.items, f"{process.seconds:.2f}", process.megabytes, api, title, baselines.get(key))


def run(bench):
    names = {
        kind: list(registry.entries(kind.__name__))
        for kind in (loader, writer, embedder, clusterer, evaluator, labeller)
    }
    names = {command: ["load", "embed", "cluster", "eval", "plugins", *registry.entries("command")], **names}
    for size, (count, fewer, table_count) in SIZES.items():
        wanted = [(kind, n) for kind in names for n in names[kind] if bench.wanted(f"{size}/{kind.__name__}/{n}")]
        if not wanted:
            continue
        with contextlib.chdir(bench.scratch), warnings.catch_warnings(action="ignore"):
            rows = People(size, count)
            inputs = rows, rows if fewer == count else People("fewer", fewer), Folder(f"{size}-tables", table_count)
            bench.table(f"Breadth, {size}", "What", "Input", "CLI s", "CLI MB", "API s", "Baseline", "Baseline s")
            baselines = {}
            for kind, name in wanted:
                measure(bench, f"{kind.__name__} {name}", kind(name, *inputs), baselines)
