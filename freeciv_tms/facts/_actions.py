"""What a plan can propose. `str(action)` is an order in a player's words."""

import attrs

from freeciv_tms._as_json import AsJson
from freeciv_tms.engine import Term, sentence
from freeciv_tms.facts._fields import (
    Building,
    City,
    Extra,
    Government,
    Player,
    Specialist,
    Tech,
    Terrain,
    Tile,
    Unit,
    UnitType,
)


@attrs.frozen
class Action(AsJson, Term):
    """The base of all actions. A subclass's docstring is its wording, with its fields in braces.

    An action with a `city` field is listed under that city.
    """

    def __str__(self) -> str:
        return sentence(self)


@attrs.frozen
class Build(Action):
    """build {building} in {city}"""

    city: City
    building: Building


@attrs.frozen
class Train(Action):
    """train {unit_type} in {city}"""

    city: City
    unit_type: UnitType


@attrs.frozen
class Buy(Action):
    """buy {item} in {city}"""

    city: City
    item: Building | UnitType


@attrs.frozen
class Worklist(Action):
    """queue buildings in {city}, in order"""

    city: City
    buildings: tuple[Building, ...]

    def __str__(self) -> str:
        return f"queue {', then '.join(self.buildings)} in {self.city}"


@attrs.frozen
class Reassign(Action):
    """move a citizen of {city} from {old} to {new}"""

    city: City
    old: Tile | Specialist
    new: Tile | Specialist


@attrs.frozen
class Arrange(Action):
    """have {city} work exactly these tiles, the centre aside, and employ these specialists"""

    city: City
    tiles: tuple[Tile, ...]
    specialists: tuple[tuple[Specialist, int], ...]

    def __str__(self) -> str:
        posts = [*map(str, self.tiles), *(f"{n} {kind}" for kind, n in self.specialists)]
        return f"rearrange {self.city} to {', '.join(posts)}"


@attrs.frozen
class Garrison(Action):
    """bring unit {unit} into {city}"""

    city: City
    unit: Unit


@attrs.frozen
class Improve(Action):
    """add {extra} at {tile} for {city}"""

    city: City
    tile: Tile
    extra: Extra


@attrs.frozen
class ImproveTwice(Action):
    """add {first} and then {extra} at {tile} for {city}"""

    city: City
    tile: Tile
    first: Extra
    extra: Extra


@attrs.frozen
class ImproveAndMove(Action):
    """add {extra} at {tile} and move a citizen of {city} there from {old}"""

    city: City
    tile: Tile
    extra: Extra
    old: Tile


@attrs.frozen
class Clean(Action):
    """clean {extra} from {tile} for {city}"""

    city: City
    tile: Tile
    extra: Extra


@attrs.frozen
class ChangeTerrain(Action):
    """turn {tile} into {terrain} for {city}"""

    city: City
    tile: Tile
    terrain: Terrain


@attrs.frozen
class Research(Action):
    """research {tech}"""

    tech: Tech


@attrs.frozen
class SetRates(Action):
    """set the rates to {tax}% tax, {luxury}% luxury and {science}% science"""

    tax: int
    luxury: int
    science: int


@attrs.frozen
class Revolution(Action):
    """start a revolution for {government}"""

    government: Government


@attrs.frozen
class Settle(Action):
    """found a city at {site} with unit {unit}"""

    unit: Unit
    site: Tile


@attrs.frozen
class Explore(Action):
    """explore with unit {unit}"""

    unit: Unit


@attrs.frozen
class Attack(Action):
    """attack {tile} with unit {unit}"""

    unit: Unit
    tile: Tile


@attrs.frozen
class Favour(Action):
    """place the citizens of {city} to value food, shields and trade as {food}:{shield}:{trade}"""

    city: City
    food: int
    shield: int
    trade: int


@attrs.frozen
class Celebrate(Action):
    """place the citizens of {city} so that it celebrates, if it can"""

    city: City


@attrs.frozen
class MendFamine(Action):
    """mend the famine in {city}"""

    city: City


@attrs.frozen
class MendRevolt(Action):
    """mend the revolt in {city}"""

    city: City


@attrs.frozen
class Join(Action):
    """add unit {unit} to the people of {city}"""

    city: City
    unit: Unit


@attrs.frozen
class Disband(Action):
    """disband unit {unit}"""

    unit: Unit


@attrs.frozen
class RefuseTreaty(Action):
    """refuse the treaty that {player} offers"""

    player: Player


@attrs.frozen
class SignTreaty(Action):
    """sign the treaty that {player} offers"""

    player: Player


@attrs.frozen
class Sell(Action):
    """sell {building} in {city}"""

    city: City
    building: Building


@attrs.frozen
class Upgrade(Action):
    """upgrade unit {unit} to {unit_type}"""

    unit: Unit
    unit_type: UnitType


@attrs.frozen
class Rehome(Action):
    """make {city} the home of unit {unit}"""

    city: City
    unit: Unit


@attrs.frozen
class HelpWonder(Action):
    """add unit {unit} to the wonder in {city}"""

    city: City
    unit: Unit


@attrs.frozen
class OpenRoute(Action):
    """open a trade route to {city} with unit {unit}"""

    city: City
    unit: Unit


@attrs.frozen
class Conquer(Action):
    """take the empty city at {tile} with unit {unit}"""

    unit: Unit
    tile: Tile


@attrs.frozen
class ProposeTreaty(Action):
    """offer {player} a treaty of {pact}, with {gold} gold"""

    player: Player
    pact: str
    gold: int


@attrs.frozen
class LaunchSpaceship(Action):
    """launch the spaceship"""


@attrs.frozen
class Sail(Action):
    """sail unit {unit} to {tile}"""

    unit: Unit
    tile: Tile


@attrs.frozen
class Embark(Action):
    """take unit {unit} to {tile} and aboard unit {ship}"""

    unit: Unit
    ship: Unit
    tile: Tile
