import re

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from scipy import stats
from scipy.sparse.csgraph import connected_components
from sklearn.datasets import load_wine, make_moons

import clusterlib as cl
from clusterlib.analysis import Chains, JoinedMixture, prepare
from clusterlib.analysis.candidates import centres, mixture
from clusterlib.analysis.chains import growing, lifetimes
from clusterlib.analysis.describing import portraits
from clusterlib.analysis.valleys import Border, one_hill
from clusterlib.course.cli import main
from clusterlib.metrics import adjusted_rand_score
from clusterlib.numerics.noise import box_noise


def reproduced(analysis, table):
    scope = {"table": table}
    exec(analysis.code_, scope)
    return scope["labels"]


def survey(n=150):
    rng = np.random.default_rng(0)
    group = rng.integers(3, size=n)
    answers = np.where(rng.random((n, 5)) < 0.85, group[:, None], rng.integers(3, size=(n, 5)))
    table = pd.DataFrame(np.array(list("abc"))[answers]).add_prefix("q").assign(age=rng.random(n))
    table.iloc[0] = None
    return table.mask(rng.random(table.shape) < 0.04), group


@pytest.fixture(scope="module")
def penguins():
    X, species = cl.datasets.penguins()
    return X, species, cl.analyze(X)


def test_the_three_species_are_found_and_described_in_their_units(penguins):
    X, species, found = penguins
    assert found.n_clusters_ == 3 and adjusted_rand_score(species, found.labels_) > 0.9
    np.testing.assert_allclose(found.profiles_, X.groupby(found.labels_).mean())
    assert found.clusters_["size"].tolist() == np.bincount(found.labels_).tolist()
    for cluster, members in found.clusters_["typical members"].items():
        assert set(found.labelled().loc[members, "cluster"]) == {cluster}
    assert_array_equal(reproduced(found, X), found.labels_)


@pytest.mark.parametrize(
    ("make", "family"), [(lambda: cl.datasets.rings(200), "chains"), (survey, "medoids")]
)
def test_shapes_and_categories_go_to_their_own_family(make, family):
    table, truth = make()
    found = cl.analyze(table)
    assert found.verdict_.chosen.family == family
    assert adjusted_rand_score(truth, found.labels_) > 0.85
    assert_array_equal(reproduced(found, table), found.labels_)


@pytest.mark.parametrize(
    "draw",
    [
        lambda rng: rng.normal(size=(100, 3)),
        lambda rng: rng.random((150, 2)),
        lambda rng: rng.random((150, 2)) @ [[9, 9], [-1, 1]],
        lambda rng: rng.integers(1, 6, size=(150, 2)),
        lambda rng: rng.normal(size=(30, 200)),
    ],
    ids=["gaussian", "uniform", "elongated", "answers", "wide"],
)
def test_noise_is_one_cluster(draw):
    found = cl.analyze(draw(np.random.default_rng(0)))
    assert found.n_clusters_ == 1 and not found.labels_.any()
    assert found.conclusion_.startswith("No clusters")


def test_one_hill_is_nearly_the_best_beta_density():
    x = np.random.default_rng(0).beta(2, 5, 300)
    assert one_hill(x)(x).sum() == pytest.approx(
        stats.beta.logpdf(x, *stats.beta.fit(x)).sum(), abs=1.5
    )


def test_a_valley_parts_two_gaussians_but_not_the_halves_of_a_box():
    rng, first = np.random.default_rng(0), np.arange(300) < 150
    assert Border((0, 1), rng.normal(4 * first), first).valley > 10
    assert Border((0, 1), rng.random(300) + first, first).valley < -5


def test_the_dip_beside_a_shoulder_is_filled_at_no_cost():
    share = (np.arange(400) + 0.5) / 400
    x = np.r_[stats.norm.ppf(share, 0, 0.7), stats.triang.ppf(share, 0, -1, 9)]
    border = Border((0, 1), x, x < 1.5)
    assert border.valley > 5 and border.dip < 0
    assert Border((0, 1), x + 3 * (x >= 1.5), x < 1.5).dip > 5


def arms(count, n):
    t, arm = np.tile(np.linspace(0.04, 1, n) ** 0.5, count), np.arange(count).repeat(n)
    angle = 2 * np.pi * (t + arm / count)
    return np.c_[t * np.cos(angle), t * np.sin(angle)], arm


def bars(seed, n=500):
    """Two squares, each crowded into a corner beside the narrow gap between them."""
    rng, side = np.random.default_rng(seed), np.arange(n) % 2
    X = np.where(rng.random((n, 1)) < 0.3, rng.random((n, 2)), rng.beta(1, 2.2, (n, 2)))
    return np.add(X, [0.1, -0.5]) * (2 * side - 1)[:, None], side


@pytest.mark.parametrize("made", [arms(3, 70), arms(4, 75), bars(0)], ids=["3", "4", "bars"])
def test_thin_curves_and_narrow_gaps_are_found(made):
    X, truth = made
    found = cl.analyze(X)
    assert adjusted_rand_score(truth, found.labels_) > 0.98
    assert_array_equal(reproduced(found, X), found.labels_)


def test_a_lifetime_by_hand():
    # The ends of a row of ten have their second neighbour at 2. The rows are 11 apart.
    X = np.r_[0:10, 20:30][:, None] * 1.0
    assert lifetimes(X) == {2: pytest.approx(0.8 * np.log(2) + np.log(11 / 2))}


@pytest.mark.parametrize("seed", range(3))
def test_the_groups_at_each_radius_are_those_of_brute_force(seed):
    X = np.random.default_rng(seed).normal(size=(80, 2))
    D, (links, groups, *_) = cl.pairwise_distances(X), growing(X)
    core = np.sort(D)[:, 2]
    reach = np.maximum(D, np.maximum.outer(core, core))
    for i in np.flatnonzero(np.diff(links["weight"]) > 1e-6):
        chain = connected_components(reach <= links["weight"][i] + 1e-7)[1]
        assert np.sum(np.bincount(chain) >= np.sqrt(80)) == groups[i]


def test_strays_and_copies_join_a_chain_and_make_none():
    X, truth = arms(2, 60)
    labels = Chains(2).fit_predict(np.r_[X, X[:9], [[9, 9], [9, 9.1], [-7, 0]]])
    assert adjusted_rand_score(np.r_[truth, truth[:9]], labels[:-3]) == 1 and labels.max() == 1
    with pytest.raises(ValueError, match="10 distinct rows, not 3"):
        Chains().fit(X[[0, 1, 2] * 9])


@pytest.mark.parametrize("spread", [1, 8])
def test_a_small_group_far_off_is_not_swallowed_by_a_chain(spread):
    truth = np.repeat([0, 1, 2], [300, 100, 12])
    middles, spreads = np.array([[0, 0], [12, 0], [0, 25 * spread]]), np.c_[[1, 1, spread]]
    X = np.random.default_rng(0).normal(middles[truth], spreads[truth])
    assert adjusted_rand_score(truth, Chains(2).fit_predict(X)) == 1


def test_equal_rows_share_a_label_although_the_chains_see_them_blurred():
    X = make_moons(300, noise=0.08, random_state=0)[0].round(1)
    table = prepare(np.array([[1, 1]] * 3 + [[2, 5]] * 3 + [[4, 2]]))
    assert_array_equal(table.by_majority(np.array([0, 2, 0, 2, 1, 2, 2])), [0, 0, 0, 1, 1, 1, 1])
    found = cl.analyze(X)
    assert found.labelled().groupby([0, 1])["cluster"].nunique().max() == 1
    assert "by_majority" in found.code_
    assert_array_equal(reproduced(found, X), found.labels_)


@pytest.mark.parametrize("seed", range(10))
def test_a_heavy_tail_is_no_evidence_for_the_centres(seed):
    rng = np.random.default_rng(seed)
    assert centres(prepare(rng.standard_t(3, (200, 3))).blurred, 8, rng).evidence < 3


def test_the_bends_of_a_crowded_curve_are_no_clear_valleys():
    X = prepare(make_moons(2000, noise=0.07, random_state=1)[0]).blurred
    assert mixture(X, 8, np.random.default_rng(0)).tiles


def test_the_gaussians_that_pave_a_strip_are_joined():
    rng = np.random.default_rng(0)
    X = np.r_[rng.random((300, 2)) * [10, 1], rng.normal([5, 6], 0.4, (60, 2))]
    assert adjusted_rand_score(np.arange(360) < 300, JoinedMixture(4).fit_predict(X)) == 1


def test_what_measures_nothing_is_left_out_and_named():
    rng, n = np.random.default_rng(0), 40
    table = pd.DataFrame(
        {
            "id": np.arange(n) + 100,
            "name": [f"person {i}" for i in range(n)],
            "when": pd.date_range("2020-01-01", periods=n),
            "constant": 1,
            "batch place": np.arange(n) % 20,
            "cluster": np.arange(n) % 3,
            "share": [f"{value:.1f}%" for value in rng.random(n) * 100],
            "income": np.exp(stats.norm.ppf(np.linspace(0.01, 0.99, n)) * 2),
            "member": np.arange(n) % 2,
        }
    )
    table.loc[5, ["share", "income", "member"]] = None
    prepared = prepare(table)
    assert list(prepared.mixed) == ["share", "income", "member"]
    assert prepared.quantities.shape == (39, 2) and not prepared.used[5]
    assert re.findall(r"Left out '(.+?)'", " ".join(prepared.choices)) == list(table)[:6]
    np.testing.assert_allclose(prepared.mixed["income"], np.log(table["income"].dropna()))


def test_an_empty_cell_is_filled_from_the_most_similar_row():
    table = pd.DataFrame({"a": [0, 0.1, 5, 9, 9.2], "b": [1, None, 4, 7, None]})
    assert prepare(table, scale=False).quantities[:, 1].tolist() == [1, 1, 4, 7, 7]


@pytest.mark.parametrize(
    ("table", "cause"),
    [([[1, 2], [3, 5], [4, 9]], "too few"), (np.ones((30, 2)), "No column is left")],
)
def test_a_table_that_cannot_be_judged_is_refused(table, cause):
    with pytest.raises(ValueError, match=cause):
        cl.analyze(table)


def test_the_command_labels_every_row_and_keeps_text_as_text(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    X, truth = cl.datasets.blobs(60)
    table = pd.DataFrame(X, columns=["<b>x</b>", "y"]).assign(
        name=["=Ann", *map("p{}".format, range(58)), "=Ann"]
    )
    table.to_csv("t.csv", index=False)
    assert main(["analyze", "t.csv", "--out", "first"]) == 0
    assert main(["analyze", "first/labels.csv", "--out", "again"]) == 0
    for out in "first", "again":
        labelled = cl.read_table(f"{out}/labels.csv")
        assert list(labelled) == [*table, "cluster"] and labelled["name"].equals(table["name"])
        assert adjusted_rand_score(truth, labelled["cluster"]) == 1
    page = (tmp_path / "first/report.html").read_text(encoding="utf-8")
    assert "3 clusters" in page and "&lt;b&gt;x" in page and "<b>x" not in page
    (tmp_path / "first/report.html").write_text("my notes")
    assert main(["analyze", "t.csv", "--out", "first"]) == 1
    assert (tmp_path / "first/report.html").read_text() == "my notes"


def correlated(seed, n=200):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(n, 3)) + rng.normal(size=(n, 1))


@pytest.mark.parametrize(
    "table",
    [
        np.floor(np.exp(0.8 * correlated(0))),
        correlated(1).clip(max=0.75),
        correlated(2) * np.where(np.arange(200) < 3, 30, 1)[:, None],
    ],
    ids=["counts", "ceiling", "outliers"],
)
def test_piles_and_outliers_are_no_clusters(table):
    assert cl.analyze(table).n_clusters_ == 1


def test_a_typing_error_does_not_set_the_scale():
    table = pd.DataFrame({"x": np.r_[-1e6, np.linspace(0, 1, 99)], "y": np.sin(np.arange(100))})
    ready = prepare(table)
    assert ready.quantities[1:, 0].std() > 0.8 and "outliers of 'x'." in ready.choices[0]
    assert ready.columns["x"][0] == -1e6 == prepare(table, scale=False).quantities[0, 0]


def test_units_are_read_as_a_file_would_be():
    cells = {"price": ["$1,200.50", "$30", "$5"], "fat": ["4,5%", "12%", "0,25%"]}
    assert prepare(cells).columns.to_numpy().T.tolist() == [[1200.5, 30, 5], [4.5, 12, 0.25]]
    with pytest.raises(ValueError, match="decimals or separate thousands"):
        prepare({"price": ["$1,200", "$30", "$5"]})


def test_a_weak_gap_does_not_outrank_round_groups():
    X, cultivar = load_wine(return_X_y=True)
    assert adjusted_rand_score(cultivar, cl.analyze(X).labels_) > 0.6


@pytest.mark.slow
def test_the_seed_does_not_choose_k():
    birds = cl.read_table(cl.datasets.field_sheet()).filter(regex="Culmen|Flipper|Mass|Delta")
    assert {cl.analyze(birds, random_state=seed).n_clusters_ for seed in range(4)} == {5}


def test_the_even_box_has_the_covariances_of_the_data():
    X = correlated(0, 20_000)
    noise = box_noise(X, np.random.default_rng(0))
    np.testing.assert_allclose(np.cov(noise.T), np.cov(X.T), atol=0.06)


def test_a_typical_member_has_no_filled_in_cells():
    X, y = cl.datasets.blobs(60)
    centres = np.array([X[y == j].mean(axis=0) for j in range(3)])
    table = pd.DataFrame(np.vstack([X, centres])).assign(z=lambda rows: rows[0] + rows[1])
    table.loc[60:, "z"] = np.nan
    labels = np.r_[y, 0, 1, 2]
    members = portraits(cl.analysis.prepare(table), labels, np.ones(3))["typical members"]
    assert all(len(rows) == 3 and max(rows) < 60 for rows in members)
    table.loc[np.flatnonzero(y == 0), "z"] = np.nan
    members = portraits(cl.analysis.prepare(table), labels, np.ones(3))["typical members"]
    assert members.map(len).tolist() == [0, 3, 3]
