"""sbert against sentence-transformers itself, and its handling of model files."""

import json
import shutil
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import numpy as np
import pytest
from helpers import sh, write_csv

import dcli
from dcli.arrays import unit_length
from dcli_models.hub import cache_folder
from dcli_sbert import DEFAULT_MODEL, Sbert
from dcli_sbert.files import locate
from dcli_sbert.model import SentenceEncoder, load_encoder
from dcli_sbert.prepared import cache_home

CPU = dcli.Context(device="cpu", jobs=2, quiet=True)
TEXTS = ["Ann Lee, 12 High St", "Ann Lee, 21 High St", "x", "Ёлка 北京", "http://example.net/a.png", "word " * 900]


def reference(folder):
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(str(folder), device="cpu")


@pytest.fixture(scope="module")
def stock():
    return reference(locate(DEFAULT_MODEL, CPU).folder)


@pytest.fixture(scope="module")
def small_original(tmp_path_factory):
    """A small model of another shape: first-token pooling, a dense stage and no normalising."""
    import torch
    from sentence_transformers import SentenceTransformer
    from sentence_transformers.sentence_transformer.modules import Dense, Pooling, Transformer
    from transformers import AutoTokenizer, BertConfig, BertModel

    base, folder = tmp_path_factory.mktemp("base"), tmp_path_factory.mktemp("small")
    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 16}
    BertModel(BertConfig(**sizes, initializer_range=0.5)).save_pretrained(base)
    AutoTokenizer.from_pretrained(locate(DEFAULT_MODEL, CPU).folder).save_pretrained(base)
    stages = [Transformer(str(base), max_seq_length=24), Pooling(16, "cls"), Dense(16, 8)]
    SentenceTransformer(modules=stages, device="cpu").save(str(folder), create_model_card=False)
    return folder


@pytest.fixture
def small(small_original, tmp_path, monkeypatch):
    monkeypatch.setenv("DCLI_CACHE_DIR", str(tmp_path / "cache"))
    return Path(shutil.copytree(small_original, tmp_path / "small"))


@pytest.fixture
def empty_hub():
    """A hub of our own, which has no models and notes what it is asked."""
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

        do_HEAD = do_GET

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", asked
        server.shutdown()


def edit(path, change):
    content = json.loads(path.read_text())
    change(content)
    path.write_text(json.dumps(content))


def test_a_prepared_model_gives_stock_vectors_without_torch_or_the_network(stock, empty_hub):
    load_encoder(context=CPU)
    write_csv("rows.csv", ["text"], [[text] for text in TEXTS])
    script = f"{sys.executable} -X importtime -m dcli embed rows.csv --with sbert --device cpu -o v.npy"
    imported = {line.split("|")[-1].strip() for line in sh(script, HF_ENDPOINT=empty_hub[0]).err.splitlines()}
    assert "onnxruntime" in imported
    assert not imported & {"torch", "transformers", "sentence_transformers", "sklearn", "scipy"}
    assert not empty_hub[1]
    assert (np.load("v.npy") * stock.encode(TEXTS)).sum(axis=1).min() > 0.9999


def test_cells_are_summed_and_a_column_is_read_apart_and_together(stock):
    ann, oslo, city, both = stock.encode(["Ann", "Oslo", "city", "city: Oslo"])
    rows = dcli.Rows(["0"], {"name": ["Ann"], "phone": [""], "city": ["Oslo"]})
    columns = dcli.Columns([dcli.Column("c", None, "City", ["Oslo"])])
    found = [dcli.embed(rows, Sbert(cells=True)), dcli.embed(columns, Sbert(cells=True)), dcli.embed(columns, Sbert())]
    expected = unit_length(np.array([ann + oslo, city + oslo, (city + oslo) / 2 + both]))
    assert np.allclose(np.vstack([vectors.array for vectors in found]), expected, atol=1e-3)


def test_each_distinct_text_is_encoded_once():
    seen = []

    class Lengths:
        width = 1

        def run(self, texts):
            seen.extend(texts)
            return np.array([[len(text)] for text in texts], np.float32)

    encoder = SentenceEncoder(Lengths(), "")
    assert encoder.encode(["bb", "a", " bb ", ""]).ravel().tolist() == [2, 1, 2, 0]
    assert encoder.encode(["ccc", "a"]).ravel().tolist() == [3, 1]
    assert seen == ["a", "bb", "ccc"]


def test_a_folder_is_prepared_by_content_and_a_damaged_copy_is_replaced(small):
    first = load_encoder(str(small), CPU)
    before = first.encode(TEXTS)
    assert type(first.runner).__name__ == "OnnxRunner"
    assert np.allclose(before, reference(small).encode(TEXTS), atol=1e-4)
    assert np.allclose(before, load_encoder(str(small), CPU, "torch").encode(TEXTS), atol=1e-4)

    (network,) = cache_home().glob("*/network.onnx")
    network.write_bytes(network.read_bytes()[:-100] + bytes(100))
    assert np.array_equal(load_encoder(str(small), CPU).encode(TEXTS), before)

    weights = small / "2_Dense" / "model.safetensors"  # The same name and size, but another last weight.
    weights.write_bytes(weights.read_bytes()[:-4] + np.float32(3).tobytes())
    second = load_encoder(str(small), CPU)
    assert second.fingerprint != first.fingerprint
    assert not np.allclose(second.encode(TEXTS), before, atol=1e-2)
    assert np.allclose(second.encode(TEXTS), reference(small).encode(TEXTS), atol=1e-4)


def test_a_model_whose_export_differs_runs_on_sentence_transformers(small):
    prompts = {"prompts": {"query": "query: "}, "default_prompt_name": "query"}
    edit(small / "config_sentence_transformers.json", lambda config: config.update(prompts))
    encoder = load_encoder(str(small), CPU)
    assert type(encoder.runner).__name__ == "StockRunner"
    assert np.allclose(encoder.encode(TEXTS), reference(small).encode(TEXTS), atol=1e-4)


def test_a_cache_that_cannot_be_written_costs_only_speed(small, capsys):
    cache_home().parent.write_text("a file")
    vectors = load_encoder(str(small), dcli.Context(device="cpu")).encode(TEXTS)
    assert "DCLI_CACHE_DIR" in capsys.readouterr().err
    assert np.allclose(vectors, reference(small).encode(TEXTS), atol=1e-4)


def test_a_run_leaves_no_telemetry_of_the_runtime(small, monkeypatch):
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY")
    write_csv("rows.csv", ["text"], [[text] for text in TEXTS])
    (home := small.parent / "home").mkdir()
    folders = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "TMPDIR"], str(home.absolute()))
    sh("dcli embed rows.csv --with sbert --model small --device cpu", **folders)
    assert not [*home.rglob("Microsoft"), *home.rglob(".ses")]


def test_two_first_runs_at_once_agree_and_leave_one_whole_entry(small):
    write_csv("rows.csv", ["text"], [[text] for text in TEXTS])
    with ThreadPoolExecutor(2) as pool:
        one, other = pool.map(sh, ["dcli embed rows.csv --with sbert --model small --device cpu"] * 2)
    assert one.data == other.data
    assert one.err == other.err == ""
    (entry,) = (path for path in cache_home().iterdir() if path.is_dir())
    assert {path.name for path in entry.iterdir()} == {"checksum", "network.onnx", "tokenizer.json"}


@pytest.mark.parametrize("name", ["model.safetensors", "tokenizer.json", "config.json", "modules.json"])
def test_a_cut_file_says_how_to_mend_it(small, name):
    (small / name).write_bytes((small / name).read_bytes()[:50])
    with pytest.raises(dcli.InputError, match="cannot load the model") as caught:
        load_encoder(str(small), CPU)
    assert "restore" in caught.value.hint
    assert not list(cache_home().glob("*/checksum"))


def test_a_damaged_or_partial_download_says_how_to_mend_it(small, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(Path("hub").absolute()))
    home = cache_folder("someone/small")
    snapshot = Path(shutil.copytree(small, home / "snapshots" / ("a" * 40)))
    (home / "refs").mkdir()
    (home / "refs" / "main").write_text("a" * 40)
    (snapshot / "model.safetensors").write_bytes(b"cut")
    with pytest.raises(dcli.InputError) as caught:
        load_encoder("someone/small", CPU)
    assert caught.value.hint.startswith(f"delete {home} ")

    (snapshot / "model.safetensors").unlink()
    write_csv("rows.csv", ["text"], [["a"]])
    result = sh("dcli embed rows.csv --model someone/small", code=1, HF_HUB_CACHE="hub", HF_HUB_OFFLINE="1")
    assert "lacks" in result.err and "download it afresh" in result.err


def test_a_missing_model_is_one_clear_error(empty_hub):
    write_csv("rows.csv", ["text"], [["a"]])
    for name in ("someone/absent", "./absent"):
        result = sh(f"dcli embed rows.csv --model {name}", code=1, HF_ENDPOINT=empty_hub[0], HF_HUB_CACHE="hub")
        message, hint = result.err.splitlines()
        assert name in message and hint.startswith("hint:")


def test_a_models_own_code_is_never_run(small):
    (small / "custom.py").write_text("open('ran', 'w')\nclass Stage: pass")
    edit(small / "modules.json", lambda stages: stages[-1].update(type="custom.Stage"))
    with pytest.raises(dcli.InputError, match="code of its own"):
        load_encoder(str(small), CPU)
    assert not Path("ran").exists()


@pytest.mark.parametrize("stage", [".", "2_Dense"])
def test_pickled_weights_are_refused(small, stage):
    (small / stage / "model.safetensors").rename(small / stage / "pytorch_model.bin")
    with pytest.raises(dcli.InputError, match="pickled"):
        load_encoder(str(small), CPU)
