"""The space race: the buildings that belong to it, and how far our ship has come."""

from collections.abc import Iterator
from functools import lru_cache

from freeciv_tms import facts
from freeciv_tms._rounding import divided_up
from freeciv_tms.advisor._observe.ruleset_facts import causes_of
from freeciv_tms.advisor._observe.view import View
from freeciv_tms.engine import Fact
from freeciv_tms.game import Game, Ruleset, Spaceship

_PARTS = {"structurals": "SS_Structural", "components": "SS_Component", "modules": "SS_Module"}


def space_facts(view: View) -> Iterator[Fact]:
    """Nothing is told once the ship is launched, or if no victory can come of it."""
    game = view.game
    if not race_buildings(game):
        return
    ship = game.player.spaceship or Spaceship()
    for name, part in _buildings(game.ruleset):
        if part:
            yield facts.ShipPart(facts.Building(name), part, getattr(ship, part))
        else:
            yield facts.OpensSpace(facts.Building(name))
    yield facts.ShipResearch(turns_of_research(view))
    placed = ship.habitation, ship.life_support, ship.solar_panels, ship.fuel, ship.propulsion
    if all(placed) and ship.success_pct != 0:
        yield facts.ShipCanFly()


def race_buildings(game: Game) -> set[str]:
    """The ship's parts and what opens the way to them, for as long as the race is on."""
    launched = game.player.spaceship and game.player.spaceship.state != "started"
    if launched or "SPACERACE" not in game.settings.victories:
        return set()
    return {name for name, _ in _buildings(game.ruleset)}


def yards_of(game: Game) -> list[str]:
    """The buildings that a city must have before it can begin one of those."""
    return sorted(_required(game, "Building"))


def techs_for_the_race(game: Game) -> set[str]:
    """The techs that the buildings of the race still wait for."""
    return _required(game, "Tech") - game.player.techs


def turns_of_research(view: View) -> int:
    """How long the furthest of those techs would take, if all trade went to science."""
    game = view.game
    pace = sum(city._science_of_all_trade for city in view.economy) - game.tech_upkeep
    return divided_up(max(map(game.bulbs_to, techs_for_the_race(game)), default=0), max(1, pace))


def _required(game: Game, kind: str) -> set[str]:
    reqs = (req for name in race_buildings(game) for req in game.ruleset.buildings[name].reqs)
    return {req.name for req in reqs if req.kind == kind and req.present}


@lru_cache(maxsize=4)
def _buildings(ruleset: Ruleset) -> list[tuple[str, str | None]]:
    """Each with the kind of part that it adds, or None if it opens the way."""
    effects = [("Enable_Space", None), *((effect, part) for part, effect in _PARTS.items())]
    return [
        (name, part) for effect, part in effects for name in causes_of(ruleset, "Building", effect)
    ]
