"""The deep clusterers' formulas, transcribed with no thought for cost: every copy of an item, every pair.

The tests hold the plugins to these losses and gradients, and the speed suite times them.
"""

import torch
from torch.nn.functional import elu, mse_loss, relu


def autoencode(network, x):
    """Return the encoder's hidden layer, the latent vectors and the reconstruction loss."""
    e = relu(network.widen(x))
    h = network.narrow(e)
    return e, h, mse_loss(network.rebuild(relu(network.unfold(h))), x)


def target(q):
    p = q**2 / q.sum(0)
    return (p / p.sum(1, keepdim=True)).detach()


def kl(p, q):
    return (p * (p / q).log()).sum() / len(p)


def edesc(network, x, D, d):
    """D holds the bases side by side, d columns each."""
    _, h, reconstruction = autoencode(network, x)
    K = D.shape[1] // d
    s = torch.stack([((h @ D[:, k * d : (k + 1) * d]) ** 2).sum(1) for k in range(K)], 1) + 5 * d
    q = s / s.sum(1, keepdim=True)
    gram, blocks = D.T @ D, torch.block_diag(*[torch.ones(d, d)] * K)
    bases = (gram.diag() - 1).norm() + (gram * (1 - blocks)).norm()
    return reconstruction + 0.1 * kl(target(q), q) / K + 0.001 * bases


def sdcn(network, x, A, centres, W1, W2, W3):
    """A is the row-normalised graph, with self-loops."""
    e, h, reconstruction = autoencode(network, x)
    G1 = relu(A @ (x @ W1))
    G2 = relu(A @ ((G1 + e) / 2 @ W2))
    Y = (A @ ((G2 + h) / 2 @ W3)).softmax(1)
    s = 1 / (1 + ((h[:, None] - centres) ** 2).sum(2))
    q = s / s.sum(1, keepdim=True)
    p = target(q)
    return reconstruction + 0.1 * kl(p, q) + 0.01 * kl(p, Y)


def tabledc(network, x, centres):
    _, h, reconstruction = autoencode(network, x)
    L = torch.linalg.cholesky(0.01 * torch.eye(h.shape[1]))
    delta = torch.linalg.solve_triangular(L, (h[:, None] - centres).mT, upper=False).norm(dim=1)
    q = 1 / (1 + delta / 0.5**2)
    return reconstruction + 0.9 * kl(target(q), q.softmax(1))


def att_hgnn(layer, X, A):
    """One layer. X and the results are by node type, and A[a][b] is the row-normalised relation from b to a."""
    outputs, alphas = {}, {}
    for a, own in layer.items():
        m = [X[a] @ own.messages[0]] + [A[a][b] @ X[b] @ W for b, W in zip(A[a], own.messages[1:], strict=True)]
        w = own.score.T.flatten()
        alphas[a] = torch.stack([elu(torch.cat([mr @ own.key, m[0] @ own.query], 1) @ w) for mr in m], 1).softmax(1)
        outputs[a] = sum(alphas[a][:, [r]] * mr for r, mr in enumerate(m)) + own.bias
    return outputs, alphas


def shgp(network, head, X, A):
    """Return the items' log-probabilities of each pseudo-label without dropout, and both layers' attention."""
    hidden, first = att_hgnn(network.first, X, A)
    outputs, second = att_hgnn(network.second, {a: elu(value) for a, value in hidden.items()}, A)
    return head(outputs["item"]).log_softmax(1), [first, second]


def att_lpa_votes(Y, A, attention):
    """Push one-hot labels Y, by node type, through the layers' attention."""
    for alphas in attention:
        Y = {
            a: alphas[a][:, [0]] * Y[a] + sum(alphas[a][:, [r]] * (A[a][b] @ Y[b]) for r, b in enumerate(A[a], 1))
            for a in Y
        }
    return Y
