"""Each deep loss, and its gradients, against a literal transcription of the formulas."""

import runpy
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from helpers import ROOT

import dcli
from dcli_deep import blocks
from dcli_deep.autoencoder import Autoencoder, pretrain
from dcli_deep.optimiser import Adam
from dcli_deep.problem import Problem
from dcli_edesc.model import Subspaces, initial_bases
from dcli_sdcn.model import Structural
from dcli_shgp import propagation
from dcli_shgp.model import Pseudolabelled
from dcli_tabledc.model import CauchyCentres

literal = SimpleNamespace(**runpy.run_path(ROOT / "benchmarks" / "literal.py"))
COUNT, WIDTH, LATENT, K = 40, 12, 6, 5


@pytest.fixture
def problem(monkeypatch):
    """Items with one to four copies each, in blocks of a few rows."""
    monkeypatch.setattr(blocks, "CPU_ENTRIES", 35)
    torch.manual_seed(0)
    random = np.random.default_rng(0)
    ids = [str(i) for i in range(COUNT)]
    rows = dcli.Rows(
        ids, {"a": [f"x{i // 2} y{i % 11}" for i in range(COUNT)], "b": [f"z{i // 3}" for i in range(COUNT)]}
    )
    vectors = random.normal(size=(COUNT, WIDTH)).astype(np.float32)
    data = dcli.Dataset(ids, random.integers(1, 5, COUNT), vectors, "rows", rows)
    context = dcli.Context(k=K, start=np.arange(COUNT) % K, jobs=1)
    return Problem(data, context, dcli.plugin("clusterer", "ae", float32=True), torch.device("cpu"))


@pytest.fixture
def network(problem):
    """Its latent vectors are long, so that assignments are far from even and the divergence matters."""
    network = Autoencoder(WIDTH, 16, LATENT)
    with torch.no_grad():
        network.narrow.weight *= 10
        network.unfold.weight /= 100
    return network


def copies(problem):
    return torch.as_tensor(np.repeat(np.arange(COUNT), problem.weights.astype(int)))


def assert_same(model, ours, theirs):
    assert ours.item() == pytest.approx(theirs.item(), rel=1e-5)
    names, parameters = zip(*model.named_parameters(), strict=True)
    gradients = (torch.autograd.grad(loss, parameters, materialize_grads=True) for loss in (ours, theirs))
    for name, found, wanted in zip(names, *gradients, strict=True):
        assert (found - wanted).norm() <= 2e-4 * wanted.norm() + 1e-8, name


@pytest.mark.parametrize("rank", [1, 3])
def test_edesc(problem, network, rank):
    model = Subspaces(problem, network, torch.randn(K, rank, LATENT).numpy())
    side_by_side = model.clusters.flatten(0, 1).T
    assert_same(model, model.loss(), literal.edesc(network, problem.inputs[copies(problem)], side_by_side, rank))


def test_tabledc(problem, network):
    model = CauchyCentres(problem, network, torch.randn(K, LATENT).numpy())
    assert_same(model, model.loss(), literal.tabledc(network, problem.inputs[copies(problem)], model.clusters))


def test_tabledc_has_a_gradient_where_an_item_is_its_own_centre(problem, network):
    model = CauchyCentres(problem, network, network.encode(problem.inputs).latent[:K].detach().numpy())
    model.loss().backward()
    assert all(parameter.grad.isfinite().all() for parameter in model.parameters())


@pytest.mark.parametrize("sparse", [True, False], ids=["sparse product", "scatter, as on MPS"])
def test_sdcn(problem, network, sparse):
    model = Structural(problem, network, torch.randn(K, LATENT).numpy(), 3)
    if not sparse:
        model.smooth._sparse = None
    chosen = torch.zeros(COUNT, COUNT).scatter(1, (problem.inputs @ problem.inputs.T).topk(4).indices, 1)
    graph = torch.maximum(chosen, chosen.T)
    each = copies(problem)
    graph = (graph / graph.sum(1, keepdim=True) / problem.tensor(problem.weights))[each][:, each]
    weights = model.first.T, model.second.T, model.third.T
    assert_same(model, model.loss(), literal.sdcn(network, problem.inputs[each], graph, model.clusters, *weights))


def dense_shgp(problem):
    model = Pseudolabelled(problem, dcli.plugin("clusterer", "shgp", hidden=16, latent=LATENT, neighbours=3)).eval()
    relations = model.graph.relations
    edges = {a: {b: torch.as_tensor(r.matrix.toarray()) for b, r in relations[a].items()} for a in relations}
    return model, edges, *literal.shgp(model.network, model.head, model.graph.features, edges)


def test_shgp(problem):
    model, edges, log_probabilities, _ = dense_shgp(problem)
    assert {a: list(others) for a, others in edges.items()} == {
        "item": ["item", "word", "value"],
        "word": ["item"],
        "value": ["item"],
    }
    each = copies(problem)
    wanted = -log_probabilities[each, model.labels[each]].mean()
    assert_same(model, model.loss(propagate=False), wanted)


def test_att_lpa_moves_labels_as_the_dense_formula_does(problem, monkeypatch):
    monkeypatch.setattr(propagation, "_ROUNDS", 1)
    monkeypatch.setattr(propagation, "_FAINT", 0)
    model, edges, _, attention = dense_shgp(problem)
    before = model.labels
    one_hot = torch.eye(K)[before].split([len(features) for features in model.graph.features.values()])
    votes = literal.att_lpa_votes(dict(zip(edges, one_hot, strict=True)), edges, attention)
    model.loss(propagate=True)
    assert model.labels.tolist() == torch.cat(list(votes.values())).argmax(1).tolist()
    assert (model.labels != before).any()


def test_bases_are_orthonormal_and_span_even_the_smallest_cluster():
    latent = np.random.default_rng(0).normal(size=(6, 8)).astype(np.float32)
    bases = initial_bases(latent, np.array([1, 0, 1, 2, 1, 2]), np.ones(6, int), 3)
    np.testing.assert_allclose(bases @ bases.transpose(0, 2, 1), [np.eye(3)] * 3, atol=1e-5)
    np.testing.assert_allclose(latent[1] @ bases[0].T @ bases[0], latent[1], atol=1e-5)


@pytest.mark.parametrize("init", ["pca", "random"])
def test_pretraining_lowers_the_reconstruction_error(problem, init):
    def error(epochs):
        options = dcli.plugin("clusterer", "ae", init=init, pretrain_epochs=epochs, hidden=200, copies=1)
        return literal.autoencode(pretrain(problem, options, LATENT), problem.inputs[copies(problem)])[2].item()

    weighted = problem.vectors * np.sqrt(problem.shares.numpy())[:, None]
    best_linear = (np.linalg.svd(weighted)[1][LATENT:] ** 2).sum() / WIDTH
    assert error(0) == pytest.approx(best_linear, rel=1e-3) if init == "pca" else error(0) > best_linear
    assert error(150) < 0.8 * best_linear


def test_adam_follows_its_formula():
    weight = torch.tensor([1.0, -2.0], requires_grad=True)
    optimiser, wanted, mean, square = Adam([weight], 0.1, 0.01), np.array([1.0, -2.0]), 0, 0
    for step in range(1, 5):
        (weight**3).sum().backward()
        optimiser.step()
        gradient = 3 * wanted**2 + 0.01 * wanted
        mean, square = 0.9 * mean + 0.1 * gradient, 0.999 * square + 0.001 * gradient**2
        wanted = wanted - 0.1 * mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.999**step)) + 1e-8)
    np.testing.assert_allclose(weight.detach(), wanted, rtol=1e-5)
