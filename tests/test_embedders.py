"""What every general embedder promises, and what each one's method must do."""

import io
import json
import math
import shutil
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from helpers import EXAMPLES, sh, write_csv
from hypothesis import given
from hypothesis import strategies as st

import dcli
from dcli import Column, Columns, Rows, TableItem, Tables
from dcli.arrays import unit_length
from dcli_embdi import EmbDi
from dcli_embdi.graph import build, smoothed, tokens
from dcli_text import fold, texts

CONTEXT = dcli.Context(jobs=1, quiet=True)
QUICK = {
    "sbert": {},
    "ngram": {},
    "fasttext": {"epochs": 2},
    "embdi": {"visits": 20},
    "tabnet": {"epochs": 1, "width": 16},
    "tabtransformer": {"epochs": 1, "width": 16},
}
every = pytest.mark.parametrize("name", QUICK)


def embed(items, name, seed=0, **options):
    return dcli.embed(items, dcli.plugin("embedder", name, **options), seed=seed, jobs=1, quiet=True).array


def rows(*cells):
    return Rows([str(i) for i in range(len(cells))], {"text": list(cells)})


def suppliers(unit, evidence="both"):
    items = dcli.load(EXAMPLES / "suppliers", unit=unit, evidence=evidence)
    return items.take(range(min(len(items), 20)))


@pytest.fixture(scope="module")
def customers():
    """All the records of some customers, and who each is."""
    items, truth = dcli.load(EXAMPLES / "customers.csv", id="id"), dcli.read_truth(EXAMPLES / "customers-truth.csv")
    repeated = sorted(label for label, count in Counter(truth.values()).items() if count > 1)[:60]
    items = items.take([i for i, id_ in enumerate(items.ids) if truth[id_] in repeated])
    return items, np.array([truth[id_] for id_ in items.ids])


def nearest_is_right(vectors, labels):
    vectors = unit_length(vectors - vectors.mean(axis=0))
    return np.mean(labels[(vectors @ vectors.T - 3 * np.eye(len(labels))).argmax(axis=1)] == labels)


@every
@pytest.mark.parametrize("unit", ["rows", "columns", "tables"])
def test_every_unit_gives_unit_vectors_whatever_the_order(name, unit):
    items = suppliers(unit)
    vectors = embed(items, name, **QUICK[name])
    assert np.allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-4)
    assert len(np.unique(vectors, axis=0)) == len(items)
    assert np.array_equal(embed(items.take(range(len(items))[::-1]), name, **QUICK[name])[::-1], vectors)


@every
def test_evidence_limits_what_is_read(name):
    columns = [
        Column(str(i), None, *parts)
        for i, parts in enumerate([("city", ["Oslo"]), ("city", ["Rome"]), ("town", ["Rome"])])
    ]
    tables = [TableItem(column.id, [column]) for column in columns]
    for evidence, expected in [("schema", [True, False]), ("values", [False, True]), ("both", [False, False])]:
        for items in (Columns(columns, evidence=evidence), Tables(tables, evidence=evidence)):
            a, b, c = embed(items, name, **QUICK[name])
            assert [np.allclose(a, b, atol=1e-5), np.allclose(b, c, atol=1e-5)] == expected


@every
def test_few_equal_blank_and_odd_items(name):
    def run(items):
        return embed(items, name, **QUICK[name])

    with pytest.raises(dcli.InputError):
        run(rows())
    assert run(rows("one")).any()
    assert len(np.unique(run(rows("one", "two")), axis=0)) == 2
    assert len(np.unique(run(rows(*["same"] * 10)), axis=0)) == 1
    assert not run(rows("", "n/a", " ")).any()
    odd = run(rows("", "Москва", "北京", "القاهرة", "+++", "1.5", "\ud800", "x" * 200_000))
    assert odd.any(axis=1).tolist() == [False] + [True] * 7
    assert not run(Tables([TableItem("bare", []), TableItem("nameless", [Column("c", None, "", [""])])])).any()
    assert run(Columns([Column("c", None, "city", [])])).any()


@pytest.mark.parametrize("name", ["fasttext", "embdi", "tabnet", "tabtransformer"])
def test_the_seed_alone_decides_the_bytes_and_stderr_stays_empty(name):
    flags = " ".join(f"--{name}-{option} {value}" for option, value in QUICK[name].items())
    result = sh(f"dcli embed $EXAMPLES/suppliers --unit tables --with {name} {flags} --seed 3 --jobs 1")
    vectors = np.load(io.BytesIO(result.data))
    assert result.err == ""
    assert np.array_equal(vectors, embed(suppliers("tables"), name, 3, **QUICK[name]))
    assert not np.array_equal(vectors, embed(suppliers("tables"), name, 4, **QUICK[name]))


@pytest.mark.parametrize("name", ["sbert", "ngram", "fasttext", "embdi"])
def test_a_records_nearest_neighbour_is_its_duplicate(name, customers):
    assert nearest_is_right(embed(customers[0], name), customers[1]) > 0.9


def test_joined_cosines_are_the_weighted_mean_of_the_parts():
    result = sh("dcli embed $EXAMPLES/suppliers --unit tables --with sbert:3+ngram --ngram-width 64")
    joined, items = np.load(io.BytesIO(result.data)), suppliers("tables")
    meaning, spelling = embed(items, "sbert"), embed(items, "ngram", width=64)
    assert joined.shape[1] == 384 + 64
    assert np.allclose(joined @ joined.T, 0.75 * meaning @ meaning.T + 0.25 * spelling @ spelling.T, atol=1e-4)
    assert "weight" in sh("dcli embed $EXAMPLES/customers.csv --with sbert:0+ngram", code=2).err


def test_only_embedders_that_ignore_the_collection_have_a_fingerprint():
    fitted = {name: dcli.plugin("embedder", name, **QUICK[name]).fit(rows("a b", "b c"), CONTEXT) for name in QUICK}
    assert [name for name, encoder in fitted.items() if hasattr(encoder, "fingerprint")] == ["sbert"]
    by_cell = dcli.plugin("embedder", "sbert", cells=True).fit(rows("a"), CONTEXT)
    assert by_cell.fingerprint != fitted["sbert"].fingerprint


def test_ngram_approximates_exact_tfidf(customers):
    from sklearn.feature_extraction.text import TfidfVectorizer

    documents = [f" {fold(text)} " for text in texts(customers[0])]
    exact = TfidfVectorizer(analyzer="char", ngram_range=(3, 3), sublinear_tf=True).fit(set(documents))
    exact, hashed = exact.transform(documents).toarray(), embed(customers[0], "ngram", width=8192)
    assert np.abs(hashed @ hashed.T - exact @ exact.T).max() < 0.07


def test_ngram_imports_nothing_heavy():
    err = sh(f"{sys.executable} -X importtime -m dcli embed $EXAMPLES/customers.csv --with ngram -o v.npy").err
    imported = {line.split("|")[-1].strip() for line in err.splitlines()}
    assert "dcli_text.tfidf" in imported and not imported & {"sklearn", "scipy", "torch", "numba"}


def shipped(name):
    import gensim

    return Path(gensim.__file__).parent / "test" / "test_data" / name


def test_fasttext_bin_covers_unknown_words_and_vec_skips_them():
    from gensim.models import KeyedVectors
    from gensim.models.fasttext import load_facebook_vectors

    items = rows("government, police", "police governmentt", "qqzzqq")
    table = load_facebook_vectors(str(shipped("lee_fasttext_new.bin")))
    means = [table["government"] + table["police"], table["police"] + table["governmentt"], table["qqzzqq"]]
    found = embed(items, "fasttext", model=str(shipped("lee_fasttext_new.bin")))
    assert np.allclose(found, unit_length(np.array(means)), atol=1e-5)

    table = KeyedVectors.load_word2vec_format(str(shipped("lee_fasttext.vec")))
    means = [table["government"] + table["police"], table["police"], 0 * table["police"]]
    found = embed(items, "fasttext", model=str(shipped("lee_fasttext.vec")))
    assert np.allclose(found, unit_length(np.array(means)), atol=1e-5)


def test_fasttext_loads_a_cached_hub_repository():
    home = Path("hub/models--someone--vectors")
    for folder in ("refs", "snapshots/abc"):
        (home / folder).mkdir(parents=True)
    (home / "refs/main").write_text("abc")
    shutil.copy(shipped("lee_fasttext.bin"), home / "snapshots/abc/model.bin")
    write_csv("rows.csv", ["text"], [["police"]])
    script = "dcli embed rows.csv --with fasttext --model someone/vectors --format jsonl"
    vector = json.loads(sh(script, HF_HUB_CACHE="hub", HF_HUB_OFFLINE="1").data)["vector"]
    assert np.allclose(vector, embed(rows("police"), "fasttext", model=str(shipped("lee_fasttext.bin")))[0])


@pytest.mark.parametrize("name", ["lee_fasttext_new.bin", "lee_fasttext.vec"])
@pytest.mark.parametrize("kept", [0, 0.01, 0.3])
def test_fasttext_refuses_a_cut_file(name, kept):
    whole = shipped(name).read_bytes()
    Path(name).write_bytes(whole[: int(kept * len(whole))])
    with pytest.raises(dcli.InputError, match="cannot read"):
        embed(rows("police"), "fasttext", model=name)


def test_fasttexts_fingerprint_follows_the_content():
    prints = set()
    for number in "12":
        Path("tiny.vec").write_text(f"1 2\nword 1 {number}\n")
        prints.add(dcli.plugin("embedder", "fasttext", model="tiny.vec").fit(rows("word"), CONTEXT).fingerprint)
    assert len(prints) == 2


def test_embdi_flattens_words_and_rounds_only_decimals():
    assert tokens("New York", 4, True) == ["new york", "new", "york"]
    assert tokens("New York", 4, False) == ["new york"]
    assert [tokens(n, 4, True) for n in ("35.22531", "-0.0012345678", "123456.7", "01234567")] == [
        ["35.23"],
        ["-0.001235"],
        ["123457"],
        ["01234567"],
    ]
    assert np.allclose(smoothed(np.array([1, 200, 10**6]), "exponential"), [1, 0.51, 0.5])


def test_embdi_walks_follow_edges_in_proportion_to_the_smoothing():
    items = [[(("a", "rare"), ("b", "common"))], *([(("b", "common"),)] for _ in range(3))]
    graph = build(items, EmbDi(smoothing="inverse"), header_words=False)
    rare, common = graph.first_value, graph.first_value + 1
    walks = graph.walks(np.tile([rare, common], 10_000), 6, np.random.default_rng(0))
    assert (graph.items, graph.first_value, graph.size) == (4, 6, 8)
    assert set(walks[::2, 0]) == {0} and set(walks[1::2, 0]) == {0, 1, 2, 3}
    assert graph.edges.toarray()[walks[:, :-1], walks[:, 1:]].all()
    assert np.mean(walks[walks[:, 2] == 0, 3] == common) == pytest.approx(0.25 / 1.25, abs=0.02)


@given(st.lists(st.floats(-50, 50), min_size=1, max_size=12))
def test_sparsemax_and_its_gradient_equal_the_sorting_formula(scores):
    import torch

    from dcli_tabnet.network import sparsemax

    z = torch.tensor(scores, dtype=torch.float64, requires_grad=True)
    ordered = z.sort(descending=True).values
    size = int((1 + torch.arange(1, len(z) + 1) * ordered > ordered.cumsum(0)).sum())
    literal, ours = (z - (ordered[:size].sum() - 1) / size).clamp(min=0), sparsemax(z[None])[0]
    assert torch.allclose(ours, literal)
    assert torch.allclose(*(torch.autograd.grad(p.square().sum(), z)[0] for p in (ours, literal)))


@pytest.fixture(scope="module")
def domains():
    """Columns whose headers share no letters, so that only what is learnt from their values can unite them."""
    random = np.random.default_rng(0)

    def word():
        return "".join(random.choice(list("abcdefghijklmnopqrstuvwxyz"), 6))

    columns, labels = [], []
    for domain in range(8):
        headers, values = [word() for _ in range(4)], [word() for _ in range(12)]
        for i in range(40):
            columns.append(Column(f"{domain}.{i}", None, headers[i % 4], random.choice(values, 4).tolist()))
            labels.append(domain)
    return Columns(columns), np.array(labels)


@pytest.mark.parametrize("name", ["tabnet", "tabtransformer"])
def test_training_beats_the_untrained_network(name, domains):
    items, labels = domains
    trained, untrained = (dcli.plugin("embedder", name, epochs=n, width=64).fit(items, CONTEXT) for n in (15, 0))

    def separation(encoder):
        vectors = encoder.transform(items)
        vectors = unit_length(vectors - vectors.mean(axis=0))
        cosines, same = vectors @ vectors.T, labels[:, None] == labels
        return (cosines[same].mean() - cosines[~same].mean()) / math.sqrt(cosines[same].var() + cosines[~same].var())

    assert min(trained.losses) < 0.9 * untrained.losses[0]
    assert separation(trained) > 1.2 * separation(untrained)


def test_tabtransformer_ignores_the_order_of_cells_and_reads_numbers():
    fields = {"a": ["red", "red", "red"], "b": ["big", "big", "small"], "x": ["1.5", "90.5", "1.5"]}
    encoder = dcli.plugin("embedder", "tabtransformer", epochs=1).fit(Rows(list("012"), fields), CONTEXT)
    vectors = encoder.transform(Rows(list("012"), fields))
    assert np.allclose(encoder.transform(Rows(list("012"), dict(reversed(fields.items())))), vectors, atol=0.01)
    tokens_only = unit_length(vectors[:, :128])
    assert np.allclose(tokens_only[0], tokens_only[1], atol=1e-5) and not np.allclose(vectors[0], vectors[1], atol=0.01)
    with pytest.raises(dcli.UsageError, match="heads"):
        embed(rows("a"), "tabtransformer", heads=7)
