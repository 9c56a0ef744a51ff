"""Kept answers for assignment 5, and the feedback on each. Students never get this file."""

import numpy as np
from scipy.linalg import eigh

from clusterlib.course.checks import Kept
from clusterlib.laplacians import laplacian, normalised_cut, ratio_cut

kept = Kept()
right, wrong, mistake = kept.right, kept.wrong, kept.mistake

kept.explain(
    "reading",
    why="Zeros count the components, and eigenvalues near 0 count the cheap cuts.",
    hints=lambda counts: {
        (
            "components",
            counts["clusters"],
        ): "A small eigenvalue is a weak link, but it still connects.",
        ("clusters", counts["components"]): "Take tiny values as 0 too, and find the jump.",
        (
            "clusters",
            counts["clusters"] + 1,
        ): "Count the eigenvalues before the jump, not the one after.",
        ("zeros_after", 0): "A constant vector stretches no edge, in any graph.",
        ...: "A vector costs 0 if it is constant on each component, and little if it nearly is.",
    },
)
right("reading")({"components": 2, "clusters": 4, "zeros_after": 1})
wrong("reading", "still connects")({"components": 4, "clusters": 4, "zeros_after": 3})
wrong("reading", "jump")({"components": 2, "clusters": 2, "zeros_after": 1})

kept.explain(
    "by_hand",
    why="Both measures divide the same cut. They differ only in what they call size.",
    hints={"ncut": "Work it out once more, and round to two decimals only at the end."},
)


@kept.slips("by_hand")
def cut_slips(W, f):
    L, labels, cut = laplacian(W), [0, 0, 1, 1, 1], W[:2, 2:].sum()
    rows = {
        "That is row C of W. Subtract it from row C of D.": W[2],
        "That is W − D: the signs are the wrong way round.": -L[2],
        "The weights are subtracted, so they get a minus sign.": abs(L[2]),
        "A degree adds up the edges' weights; it does not count them.": [0, 0, 3, 0, 0] - W[2],
    }
    costs = {
        "Each edge counts once, not once from each end.": 2 * f @ L @ f,
        "Square each difference.": np.sum(W * abs(f[:, None] - f)) / 2,
        "Multiply each squared difference by its edge's weight.": f @ laplacian(np.sign(W)) @ f,
    }
    inside = np.array([W[:2, :2].sum(), W[2:, 2:].sum()])
    cuts = {
        "That divides by the numbers of vertices; Ncut takes volumes.": ratio_cut(W, labels),
        "That divides by the volumes; RatioCut counts vertices.": normalised_cut(W, labels),
        "A cut adds up the edges' weights; it does not count them.": ratio_cut(np.sign(W), labels),
        "That is the cut itself. Divide it by each cluster's size, and add.": cut,
        "A volume adds up whole degrees, the edges that are cut included.": sum(cut / inside),
        "A volume adds up degrees, so an edge inside a cluster counts twice.": sum(
            cut / (inside / 2 + cut)
        ),
        "Some books halve the sum. The lesson does not.": ratio_cut(W, labels) / 2,
        "That is the term for {A, B}. Add the one for {C, D, E}.": cut / 2,
    }
    return {"row_C": rows, "cost": costs, "ratio_cut": cuts, "ncut": cuts}


HAND = {"row_C": (-1, -2, 6, -3, 0), "cost": 15.0, "ratio_cut": 2.5, "ncut": 0.43}
right("by_hand")(HAND)
wrong("by_hand", "does not count them")(HAND | {"row_C": [-1, -2, 3, -3, 0]})
wrong("by_hand", "counts once")(HAND | {"cost": 30})
wrong("by_hand", "whole degrees")(HAND | {"ncut": 0.56})


def chosen(X, k, first=1):
    ranks = np.linalg.norm(X[:, None] - X, axis=2).argsort().argsort()
    return 1.0 * ((first <= ranks) & (ranks < first + k))


def averaged(S):
    return (S + S.T) / 2


right("knn_graph")(lambda X, k: averaged(chosen(X, k)).tolist())
mistake("knn_graph", "That is S, in which a choice can be one-way. Average it with its transpose.")(
    chosen
)
mistake("knn_graph", "Each object has chosen itself, at distance 0. Leave the diagonal out.")(
    lambda X, k: averaged(chosen(X, k, first=0))
)
mistake("knn_graph", "An edge that only one end chooses weighs 1/2, not 1.")(
    lambda X, k: np.ceil(averaged(chosen(X, k)))
)


def laplacian(W):
    return np.diag(W.sum(axis=1)) - W


def eigenvectors(W):
    return np.linalg.eigh(laplacian(W)).eigenvectors


@right("embedding")
def turned_and_mirrored(W, c):
    rotation = np.linalg.qr(np.random.default_rng(0).normal(size=(c, c))).Q
    return -eigh(laplacian(W))[1][:, :c] @ rotation


mistake(
    "embedding", "These are the eigenvectors of the highest eigenvalues, which stretch the most."
)(lambda W, c: eigenvectors(W)[:, -c:])
mistake("embedding", "Does eigh return the eigenvectors as rows or as columns?")(
    lambda W, c: eigenvectors(W)[:c].T
)
mistake("embedding", "You skip the first eigenvector. It is constant, but it is one of the c.")(
    lambda W, c: eigenvectors(W)[:, 1 : c + 1]
)
wrong("embedding", "length 1")(lambda W, c: 2 * eigenvectors(W)[:, :c])


def sweep_by(size, tried=slice(None)):
    def sweep(W, f):
        splits = [f > threshold for threshold in sorted(f)[:-1]]
        return min(
            splits[tried] or splits, key=lambda s: (s @ W @ ~s) * (1 / size(W, s) + 1 / size(W, ~s))
        )

    return sweep


by_volume = right("sweep_cut")(sweep_by(lambda W, side: W[side].sum()))
mistake("sweep_cut", "Yours has the lowest RatioCut. Ncut divides by the volumes.")(
    sweep_by(lambda W, side: side.sum())
)
mistake("sweep_cut", "Yours has the lowest RatioCut. Ncut divides by the volumes.")(
    lambda W, f: ~sweep_by(lambda W, side: side.sum())(W, f)
)
mistake("sweep_cut", "Yours is the split at 0. Try every threshold.")(lambda W, f: f > 0)
wrong("sweep_cut")(lambda W, f: np.sort(by_volume(W, f)))
wrong("sweep_cut", "has Ncut")(sweep_by(lambda W, side: 1))


def path(*links):
    return np.diag(links, 1) + np.diag(links, -1)


right("awkward_graph")(path(10, 10, 10, 10, 10, 10, 10, 4, 10).tolist())
wrong("awkward_graph", "not 1.2")(path(1, 0.01, 1, 1, 1))
wrong("awkward_graph", "is 0 at vertex 2")(path(1, 1, 1, 1))
wrong("awkward_graph", "repeated")(1 - np.eye(4))
wrong("awkward_graph", "2 components")(path(1, 0, 1))

kept.explain(
    "findings",
    why=("The graph sets the Gentoos apart for free. The eigenvectors find the one real cut."),
    hints=lambda found: {
        (
            "pieces",
            found["pieces"] - 1,
        ): "Components are numbered from 0, so the highest number is one short.",
        "pieces": "cl.graphs.components(W) gives each vertex the number of its component.",
        "apart": "Count the species in each component, with cl.metrics.contingency_table.",
        "wrong": "Count the species in each cluster, and add up all but each cluster's largest.",
    },
)
right("findings")({"pieces": 85, "apart": "Gentoo", "wrong": 7})
wrong("findings", "one short")({"pieces": 84, "apart": "gentoo", "wrong": 7})


def settled(W, known, rounds):
    f = np.zeros(len(W))
    for _ in range(rounds):
        f = W @ f / W.sum(axis=1)
        f[list(known)] = list(known.values())
    return f


def solved(L, known):
    L, fixed = L.copy(), np.zeros(len(L))
    L[list(known)], fixed[list(known)] = np.eye(len(L))[list(known)], list(known.values())
    return np.linalg.solve(L, fixed)


right("spread")(lambda W, known: solved(laplacian(W), known))
wrong("spread")(lambda W, known: settled(W, known, rounds=2))
mistake("spread", "You count the edges, but leave out their weights.")(
    lambda W, known: solved(laplacian(1.0 * (W > 0)), known)
)
wrong("spread")(lambda W, known: W @ settled(W, known, 50) / W.sum(axis=1))

wrong("spread")(lambda W, known: settled(W, known, rounds=1000))
mistake(
    "spread", "For whole values in `known`, your f holds integers, so its decimals are cut off."
)(lambda W, known: solved(laplacian(W), known).astype(np.array([*known.values()]).dtype))
mistake("knn_graph", "That is S + S′: halve it.")(lambda X, k: 2 * averaged(chosen(X, k)))
mistake("knn_graph", "An edge that only one end chooses weighs 1/2, not 0.")(
    lambda X, k: np.floor(averaged(chosen(X, k)))
)
wrong("sweep_cut", "has Ncut")(sweep_by(lambda W, side: W[side].sum(), slice(1, None)))
wrong("sweep_cut", "has Ncut")(sweep_by(lambda W, side: W[side].sum(), slice(-1)))
