"""The space race: the buildings that belong to it, and how far our ship has come."""

from collections.abc import Iterator

from freeciv_tms import facts
from freeciv_tms.advisor._observe.ruleset_facts import causes_of
from freeciv_tms.engine import Fact
from freeciv_tms.game import Game, Spaceship

_PARTS = {"structurals": "SS_Structural", "components": "SS_Component", "modules": "SS_Module"}


def space_facts(game: Game) -> Iterator[Fact]:
    """Nothing is told once the ship is launched, or if no victory can come of it."""
    ship = game.player.spaceship or Spaceship()
    if "SPACERACE" not in game.settings.victories or ship.state != "started":
        return
    for name in causes_of(game.ruleset, "Building", "Enable_Space"):
        yield facts.OpensSpace(facts.Building(name))
    for part, effect in _PARTS.items():
        for name in causes_of(game.ruleset, "Building", effect):
            yield facts.ShipPart(facts.Building(name), part, getattr(ship, part))
    placed = ship.habitation, ship.life_support, ship.solar_panels, ship.fuel, ship.propulsion
    if all(placed) and ship.success_pct != 0:
        yield facts.ShipCanFly()


def of_the_race(game: Game) -> set[str]:
    """The ship's parts and what opens the way to them, for as long as the race is on."""
    told = space_facts(game)
    return {fact.building for fact in told if isinstance(fact, facts.OpensSpace | facts.ShipPart)}
