"""What one player can tell about each rival in one turn.

Everything that the opponent model knows comes through here, from a `Game`, in training as in
play. So it cannot lean on anything that the player does not see.
"""

from collections.abc import Iterable
from typing import NamedTuple

from freeciv_tms.game import City, Game, Rival, Unit

TREATIES = ("Cease-fire", "Armistice", "Peace", "Alliance")
NEAR = 3  # steps from a city, within which soldiers menace it


class Entanglements(NamedTuple):
    """A rival's dealings with third players. It takes contact or an embassy to learn them."""

    enemies: int
    allies: int
    allies_we_fight: int
    allies_in_truce: int  # those with whom we have only a cease-fire
    common_allies: int
    common_enemies: int


class Sighting(NamedTuple):
    """A rival that we have met. Each lead is the rival's figure less ours, as far as we know it."""

    turn: int
    relation: str
    turns_left: int
    attitude: int | None
    grievance: bool  # it has an excuse to break our treaty
    city_lead: int
    unit_lead: int
    score_lead: int | None
    distance: int | None
    soldiers_near: int
    trespassers: int  # our soldiers inside its borders
    our_wars: int
    our_allies: int
    entanglements: Entanglements | None

    def lapses_by(self, turn: int) -> bool:
        """Whether it shows a cease-fire that runs out, and so turns into war, by that turn."""
        return self.relation == "Cease-fire" and self.turn + self.turns_left <= turn


def sightings(game: Game) -> dict[int, Sighting]:
    """The living rivals that we have met, by number. Barbarians and team mates make no treaties."""
    return {
        rival.number: _sighting(game, rival)
        for rival in _nations(game)
        if rival.relation in ("War", *TREATIES)
    }


def soldiers_near(game: Game, rival: int, cities: Iterable[City]) -> int:
    """How many of a rival's soldiers can be seen near these cities."""
    places, distance = [city.position for city in cities], game.map.grid.distance
    return sum(
        any(distance(unit.position, place) <= NEAR for place in places)
        for unit in game.foreign_units.values()
        if unit.owner == rival and _is_soldier(game, unit)
    )


def _nations(game: Game) -> list[Rival]:
    return [rival for rival in game.rivals.values() if rival.is_alive and not rival.barbarian]


def _is_soldier(game: Game, unit: Unit) -> bool:
    kind = game.ruleset.unit_types[unit.type]
    return kind.is_military and kind.attack > 0


def _sighting(game: Game, rival: Rival) -> Sighting:
    cities = [city for city in game.foreign_cities.values() if city.owner == rival.number]
    units = sum(unit.owner == rival.number for unit in game.foreign_units.values())
    distances = (
        game.map.grid.distance(ours.position, theirs.position)
        for ours in game.cities.values()
        for theirs in cities
    )
    others = [other for other in _nations(game) if other is not rival]
    return Sighting(
        turn=game.turn,
        relation=rival.relation,
        turns_left=rival.turns_left if rival.relation in ("Cease-fire", "Armistice") else 0,
        attitude=rival.attitude,
        grievance=rival.has_reason_to_cancel,
        city_lead=len(cities) - len(game.cities),
        unit_lead=units - len(game.units),
        score_lead=None if rival.score is None else rival.score - game.player.score,
        distance=min(distances, default=None),
        soldiers_near=soldiers_near(game, rival.number, game.cities.values()),
        trespassers=_trespassers(game, rival),
        our_wars=sum(other.relation == "War" for other in others),
        our_allies=sum(other.relation == "Alliance" for other in others),
        entanglements=_entanglements(rival, others),
    )


def _trespassers(game: Game, rival: Rival) -> int:
    return sum(
        (tile := game.map.tiles.get(unit.position)) is not None
        and tile.owner == rival.number
        and _is_soldier(game, unit)
        for unit in game.units.values()
    )


def _entanglements(rival: Rival, others: list[Rival]) -> Entanglements | None:
    if others and not rival.relations:
        return None

    def ours_with(*its_relations: str) -> list[str]:
        return [o.relation for o in others if rival.relations.get(o.number) in its_relations]

    allies, enemies = ours_with("Alliance", "Team"), ours_with("War")
    return Entanglements(
        enemies=len(enemies),
        allies=len(allies),
        allies_we_fight=allies.count("War"),
        allies_in_truce=allies.count("Cease-fire"),
        common_allies=allies.count("Alliance") + allies.count("Team"),
        common_enemies=enemies.count("War"),
    )
