import numpy as np
import pytest
from sklearn.datasets import make_swiss_roll

from mapcheck.compute.evidence.tuning.candidates import candidates
from mapcheck.compute.evidence.tuning.island_faults import are_alike, hidden_by
from mapcheck.compute.evidence.tuning.ranking import Ranking
from mapcheck.compute.evidence.tuning.search_log import Log, Scores, Trial
from mapcheck.compute.maps.tsne import TSNE
from mapcheck.compute.maps.umap import UMAP
from mapcheck.compute.studies.search_trials import Mapper

DEFAULT, OTHER = UMAP(), UMAP(n_neighbors=30)
CANDIDATES = candidates([DEFAULT, TSNE()], 1000, 1000)


def trial(method, overlap=0.5, geodesic=0.7, torn=0, hidden=0, wide=0.95):
    scores = Scores(
        overlap=overlap, geodesic=geodesic, trustworthiness=0.98, wide_trustworthiness=wide
    )
    return Trial(method=method, scores=scores, seconds=1, islands=3, torn=torn, hidden=hidden)


def ranked(*others, torn=(0, 0, 0)):
    seeds = [
        trial(UMAP(seed=seed), geodesic=geodesic, torn=torn[seed])
        for seed, geodesic in enumerate((0.7, 0.65, 0.75))
    ]
    return Ranking(Log(trials=[*seeds, *others]), CANDIDATES, 2)


@pytest.mark.parametrize(
    ("scores", "wins"),
    [
        ({"geodesic": 0.78}, False),
        ({"geodesic": 0.85}, True),
        ({"overlap": 0.51}, False),
        ({"overlap": 0.55}, True),
        ({"overlap": 0.7, "geodesic": 0.6}, False),
        ({"overlap": 0.45, "geodesic": 1}, False),
        ({"geodesic": 1, "wide": 0.9}, False),
        ({"overlap": 0.9, "torn": 1}, False),
        ({"overlap": 0.9, "hidden": 1}, False),
        ({"overlap": 0.9, "torn": None}, False),
    ],
)
def test_only_a_gain_beyond_the_seeds_and_at_no_cost_leaves_the_default(scores, wins):
    assert ranked(trial(OTHER, **scores)).best.method == (OTHER if wins else DEFAULT)


def test_fewer_tears_win_unless_another_seed_of_the_default_has_as_few():
    assert ranked(trial(OTHER), torn=(2, 1, 2)).best.method == OTHER
    assert ranked(trial(OTHER), torn=(2, 0, 2)).best.method == DEFAULT
    whole, torn = trial(TSNE(perplexity=50), 0.55), trial(TSNE(), 0.58, torn=1)
    assert ranked(torn, whole, torn=(2, 2, 2)).best.method == whole.method


def test_the_range_ends_at_the_first_value_that_does_less_well():
    overlaps = {10: 0.6, 20: 0.53, 30: 0.6, 40: 0.605, 50: 0.6, 60: 0.55, 80: 0.6}
    ranking = ranked(*(trial(TSNE(perplexity=p), overlap) for p, overlap in overlaps.items()))
    assert ranking.best.method == TSNE()
    assert ranking.range == {"perplexity": (30, 50)}


def test_large_data_leaves_out_the_widest_neighbourhoods():
    assert max(one.graph_width for one in CANDIDATES) == 450
    assert max(one.graph_width for one in candidates([DEFAULT, TSNE()], 3000, 70_000)) == 150


def test_a_real_boundary_must_show_as_two_islands():
    groups = np.repeat([0, 1, 2], 100)
    one = 0 * groups
    assert hidden_by(groups, groups, [True] * 3) == 0
    assert hidden_by(one, groups, [True] * 3) == 2
    assert hidden_by(one, groups, [True, True, False]) == 1
    assert hidden_by(one, groups, [False] * 3) == 0
    assert are_alike(groups, 2 - groups) and not are_alike(groups, np.roll(groups, 20))


def test_the_global_score_prefers_a_roll_that_is_unrolled_to_one_seen_from_its_end():
    points, turn = make_swiss_roll(1200, random_state=3)
    score = Mapper(points, "euclidean").geodesics.correlation
    assert score(np.column_stack([turn**2 / 2, points[:, 1]])) > 0.99
    assert score(points[:, [0, 2]]) < 0.5


def test_a_mended_tear_pays_for_hiding_a_likely_boundary_but_not_a_real_one():
    likely = trial(OTHER, 0.6).model_copy(update={"likely_hidden": 1})
    assert ranked(likely).best.method == DEFAULT
    assert ranked(likely, torn=(2, 2, 2)).best.method == OTHER
    assert ranked(trial(OTHER, 0.6, hidden=1), torn=(2, 2, 2)).best.method == DEFAULT
