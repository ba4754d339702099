"""The experiments `exploration` and `sites`."""

import pytest

from freeciv_tms.lab import _islands, experiments
from tests.servers import program


@pytest.mark.server
def test_every_city_that_is_measured_stands_on_the_first_island(monkeypatch):
    continents, foundings = set(), _islands._foundings

    def seen(game):
        continents.update(game.map.tiles[city.position].continent for city in game.cities.values())
        return foundings(game)

    monkeypatch.setattr(_islands, "_foundings", seen)
    figures = experiments()["exploration"](server=program(), turns=105).play(1003, "explorer")
    assert len(continents) == 1
    assert figures["unreached"] == []
    assert figures["settled"] == figures["foundings"][-1][0]
