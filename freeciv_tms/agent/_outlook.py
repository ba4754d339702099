"""What the agent's packs read beyond an advisor's own facts: time, rates, techs and offers.

Like the advisor's, these facts follow from the present moment alone.
"""

from collections.abc import Iterator
from functools import lru_cache

from freeciv_tms.advisor import city_names
from freeciv_tms.client import Client
from freeciv_tms.economy import Arrangement, CityModel, Economy
from freeciv_tms.engine import Fact
from freeciv_tms.facts import (
    Building,
    City,
    Government,
    GovernmentTrait,
    Helps,
    MartialLaw,
    NearestCity,
    Offers,
    Player,
    RateLimits,
    Resource,
    Tech,
    TechCost,
    TurnsLeft,
    Unit,
    UnlockedBy,
    WorksSea,
)
from freeciv_tms.game import Game, Ruleset

RESERVE = 5
"""The treasury may run down for as long as it would last this many turns."""

WORKER = 6
"""What a citizen at work is worth over an entertainer, in trade."""


class Outlook:
    """An observer for the agent's advisor."""

    def __init__(self, client: Client, last_turn: int | None, *, governs: bool) -> None:
        """Unless it `governs`, governments and rates are left to another observer."""
        self._client, self._last_turn, self._governs = client, last_turn, governs

    def __call__(self, game: Game) -> Iterator[Fact]:
        economy, names = Economy(game), city_names(game)
        yield TurnsLeft((self._last_turn or game.settings.endturn) - game.turn)
        yield from _uses(game.ruleset)
        yield from _open_techs(game)
        yield from _nearest_cities(game, names)
        yield from self._offers(game)
        if self._governs:
            yield from _traits(game.ruleset)
            if game.cities and game.ruleset.parameters.changable_tax:
                yield _rate_limits(economy)
        for town in economy:
            name, tiles = names[town.city.id], map(game.map.tiles.__getitem__, town.city.worked)
            if town.martial_law:
                yield MartialLaw(name)
            if sea := sum(game.ruleset.terrains[tile.terrain].oceanic for tile in tiles):
                yield WorksSea(name, sea)

    def _offers(self, game: Game) -> Iterator[Fact]:
        for number, clauses in self._client.offers.items():
            demands = sum(clause.startswith("give ") for clause in clauses)
            pacts = [clause for clause in clauses if not clause.startswith(("give ", "receive "))]
            yield Offers(Player(game.rivals[number].name), pacts[0] if pacts else "gifts", demands)


def _open_techs(game: Game) -> Iterator[Fact]:
    known = game.player.techs
    for tech in game.ruleset.techs.values():
        needed = {*tech.parents, *([tech.root] if tech.root else [])}
        if tech.name not in known and needed <= known and game.meets(tech.reqs):
            yield TechCost(Tech(tech.name), game.bulbs_to(tech.name))


def _nearest_cities(game: Game, names: dict[int, City]) -> Iterator[Fact]:
    tiles, distance = game.map.tiles, game.map.grid.distance
    sites = {city.position: id for id, city in game.cities.items()}
    for unit in game.units.values():
        here = unit.position
        reachable = [
            (distance(here, site), sites[site])
            for site in ([here] if here in sites else sites)
            if tiles[site].continent == tiles[here].continent
        ]
        if reachable:
            steps, id = min(reachable)
            yield NearestCity(Unit(unit.id), names[id], steps)


def _rate_limits(economy: Economy) -> RateLimits:
    """The least tax that keeps us solvent, and the luxury that frees more than it costs."""
    player, towns = economy.game.player, list(economy)
    most, trade = economy.max_rate // 10 * 10, sum(town.report.surplus.trade for town in towns)
    income = sum(town.report.surplus.gold - town.treasury_upkeep for town in towns)
    short = trade * player.rates.tax / 100 - income - player.gold / RESERVE
    tax = next((rate for rate in range(0, most, 10) if trade * rate / 100 >= short), most)
    wants = [(_luxury_wanted(town), town.report.surplus.trade) for town in towns]
    per_entertainer = economy.game.ruleset.parameters.happy_cost

    def cost(rate: int) -> float:
        lacking = (max(0, wanted - own * rate // 100) for wanted, own in wants if wanted > 0)
        return trade * rate / 100 + WORKER * sum(-(-each // per_entertainer) for each in lacking)

    return RateLimits(tax, min(range(0, min(most, 100 - tax) + 1, 10), key=cost), most)


def _luxury_wanted(town: CityModel) -> int:
    """The luxury that would keep order if the specialists went back to the fields."""
    if town.city.specialists:
        fields = sorted(town.workable)[: town.city.size]
        staff = {min(town.city.specialists): town.city.size - len(fields)}
        town = town.with_arrangement(Arrangement(frozenset(fields), staff))
    return town.report.production.luxury - town.luxury_margin


@lru_cache(maxsize=4)
def _uses(ruleset: Ruleset) -> list[Helps]:
    """What buildings are good for, as far as the effects that name them show."""
    uses: dict[Resource, list[str]] = {
        "food": _named(ruleset, "Building", "Output_Add_Tile", "food"),
        "growth": _named(ruleset, "Building", "Growth_Food"),
        "luxury": _named(ruleset, "Building", "Make_Content"),
        "science": _named(ruleset, "Building", "Output_Bonus", "science"),
    }
    return [
        Helps(Building(name), use)
        for use, names in uses.items()
        for name in names
        if not ruleset.buildings[name].is_wonder
    ]


@lru_cache(maxsize=4)
def _traits(ruleset: Ruleset) -> list[Fact]:
    penalised = _named(ruleset, "Gov", "Output_Penalty_Tile")
    generous = [Government(name) for name in ruleset.governments if name not in penalised]
    trading = map(Government, _named(ruleset, "Gov", "Output_Inc_Tile", "trade"))
    rapturous = map(Government, _named(ruleset, "Gov", "Rapture_Grow"))
    return [
        *(GovernmentTrait(name, "full yields") for name in generous),
        *(GovernmentTrait(name, "extra trade") for name in trading),
        *(GovernmentTrait(name, "rapture") for name in rapturous),
        *(
            UnlockedBy(Government(name), Tech(req.name))
            for name, government in ruleset.governments.items()
            for req in government.reqs
            if req.kind == "Tech" and req.present
        ),
    ]


def _named(ruleset: Ruleset, kind: str, effect_type: str, output: str | None = None) -> list[str]:
    """The buildings or governments that bring an effect of this type, for this output, unaided."""
    names: set[str] = set()
    for effect in ruleset.effects_of(effect_type):
        asked = {(req.kind, req.name) for req in effect.reqs if req.present}
        causes = [each for each in asked if each[0] in ("Building", "Gov")]
        fitting = output is None or ("OutputType", output) in asked
        if effect.value > 0 and fitting and len(causes) == 1:
            names.update(name for its_kind, name in causes if its_kind == kind)
    return sorted(names)
