"""Rohs's method, against the paper's own arithmetic."""

import random
from itertools import product
from statistics import fmean, stdev

import pytest

from freeciv_tms.learning import OpponentError, PreferenceModel


def as_published(peace, war):
    """Section 3.3 to the letter: the whole table of V, then of f, then a score for each column."""
    columns = list(product(range(-100, 101, 10), range(-10, 11)))
    assert len(columns) == 441
    table = {w: [w[0] * cities + w[1] * units for cities, units in peace + war] for w in columns}
    low, high = min(map(min, table.values())), max(map(max, table.values()))
    f = {w: [(v + abs(low)) / (abs(low) + high) * 100 for v in table[w]] for w in columns}
    n = len(peace)
    score = {w: (n * 100 - sum(f[w][:n]) + sum(f[w][n:])) / len(f[w]) for w in columns}
    best = max(columns, key=score.get)
    states = [(fmean(s), stdev(s) / len(s) ** 0.5) for s in (f[best][:n], f[best][n:])]
    limits = [fmean(mean + side * 2 * sem for mean, sem in states) for side in (-1, 1)]
    return [*best, score[best], *limits]


@pytest.mark.parametrize("seed", range(5))
def test_the_fit_is_the_published_calculation(seed):
    dice = random.Random(seed)
    peace = [(dice.randint(-5, 4), dice.randint(-40, 50)) for _ in range(41)]
    war = [(dice.randint(-3, 8), dice.randint(-60, 50)) for _ in range(12)]
    m = PreferenceModel.fit(peace=peace, war=war)
    found = [m.city_weight, m.unit_weight, m.score, m.peace_limit, m.war_limit]
    assert found == pytest.approx(as_published(peace, war))


def test_a_conqueror_prefers_war_when_ahead_and_is_unreadable_in_between():
    model = PreferenceModel.fit(peace=[(-2, -20), (0, 0)] * 9, war=[(3, 30), (5, 50)] * 9)
    assert (model.city_weight, model.unit_weight) == (100, 10)
    assert [model.predict(leads) for leads in [(0, 0), (1, 20), (4, 0)]] == ["peace", "grey", "war"]
    assert (model.preference((-5, -50)), model.preference((5, 50))) == (0, 100)


def test_a_leader_who_never_declares_war_cannot_be_modelled():
    with pytest.raises(OpponentError, match="two of war"):
        PreferenceModel.fit(peace=[(0, 0), (1, 1)], war=[])
