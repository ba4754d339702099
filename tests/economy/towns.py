"""Small made-up games: cities on a plain, with whatever tiles a test cares about."""

import attrs

from freeciv_tms.economy import Economy
from freeciv_tms.game import (
    City,
    Effect,
    Game,
    Grid,
    Map,
    Player,
    Rates,
    Requirement,
    Tile,
    load_ruleset,
)

GRID = Grid(16, 12)
CENTRE = (4, 4)
FIELDS = GRID.within(CENTRE, 5)[1:]


def town(size=3, *, id=1, position=CENTRE, worked=None, buildings=("Palace",), **more):
    """A city that works its nearest tiles, or the given ones with everybody else entertaining."""
    worked = frozenset(GRID.within(position, 5)[1 : size + 1] if worked is None else worked)
    more.setdefault("specialists", {"elvis": size - len(worked)} if size > len(worked) else {})
    return City(
        id=id,
        name=f"Town {id}",
        owner=0,
        position=position,
        size=size,
        worked=worked,
        buildings=frozenset(buildings),
        **more,
    )


def world(
    *cities,
    ruleset=None,
    ground="Grassland",
    tiles=None,
    government="Monarchy",
    rates=(40, 0, 60),
    techs=(),
    **more,
):
    """A game of these cities. With `ground` None, only `tiles` and the centres are known."""
    known = dict.fromkeys(GRID.positions(), Tile(ground, continent=1)) if ground else {}
    known.update(tiles or {})
    for city in cities:
        for position in (city.position, *city.worked):
            tile = known.get(position, Tile("Grassland"))
            known[position] = attrs.evolve(tile, worked_by=city.id)
    player = Player(
        number=0, name="Ada", government=government, rates=Rates(*rates), techs=frozenset(techs)
    )
    return Game(
        ruleset=ruleset or load_ruleset("classic"),
        turn=50,
        map=Map(GRID, known, frozenset(known)),
        player=player,
        cities={city.id: city for city in cities},
        **more,
    )


def model(city, **surroundings):
    return Economy(world(city, **surroundings)).city(city.id)


def land(terrain, *extras):
    return Tile(terrain, frozenset(extras), continent=1)


def amended(*effects, version=(3, 0)):
    """The classic ruleset with more effects, each a type, a value and requirements."""
    classic = load_ruleset("classic", version=version)
    more = [Effect(type, n, tuple(Requirement(*r) for r in reqs)) for type, n, *reqs in effects]
    return attrs.evolve(classic, effects=(*classic.effects, *more))
