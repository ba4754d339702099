"""The first two stages of a turn, as the searches would have them: rates, then citizens.

Citizens are placed under the rates that are advised, and later stages are valued on the cities as
these two leave them. So no shortfall is cured twice.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

import attrs

from freeciv_tms._memo import memoized
from freeciv_tms.advisor._observe.city_facts import Town
from freeciv_tms.advisor._observe.enemies import enemy_facts
from freeciv_tms.advisor._observe.forecasts import difference, signed
from freeciv_tms.advisor._observe.prospects import Prospects
from freeciv_tms.advisor._observe.ruleset_facts import trait_counts
from freeciv_tms.advisor._observe.shopping import first_claim, worth_of_gold
from freeciv_tms.advisor._observe.valuation import Claim, Valuation
from freeciv_tms.advisor._observe.view import View
from freeciv_tms.economy import (
    Aims,
    Arrangement,
    CityModel,
    Economy,
    GovernmentChoice,
    choose_government,
    place_all,
)
from freeciv_tms.engine import Fact
from freeciv_tms.facts import (
    Arrange,
    BetterArrangement,
    Build,
    Calms,
    Celebrates,
    DependsOn,
    FundsPurchases,
    KeepsOrder,
    LetsCelebrate,
    Prospect,
    Revolution,
    SetRates,
    Specialist,
    Tile,
)
from freeciv_tms.game import Rates

_LEAST_GAIN = 0.1  # points; a placement that ends a deficit is worth making, whatever it costs


class Course:
    """The advised rates and placements of one view."""

    def __init__(self, view: View, towns: Sequence[Town]) -> None:
        self.view, self.towns = view, towns
        self.valuation = Valuation(view)

    @property
    def horizon(self) -> int:
        return max(1, min(int(self.view.setting("basics.horizon")), self.view.turns_left))

    @cached_property
    def enemies(self) -> list[Fact]:
        return list(enemy_facts(self.view))

    @cached_property
    def prospects(self) -> Prospects:
        return Prospects(self.view, self.towns, self.valuation)

    @cached_property
    def worth_of_gold(self) -> float:
        wanted = self.view.wants(Build)
        return worth_of_gold(self.view, self.towns, self.prospects) if wanted else 0

    @cached_property
    def first(self) -> Claim:
        return first_claim(
            self.view, self.prospects, self.enemies, self.valuation.bulb, self.worth_of_gold
        )

    def _todays_aims(self, model: CityModel) -> Aims:
        return self.valuation.aims(model, self.first)

    @cached_property
    def key(self) -> object:
        """All that the searches rest on."""
        player, wishes = self.view.game.player, self.view.wishes
        cities = [(town.model.key, self.aims(town)) for town in self.towns]
        nation = player.techs, player.government, player.revolution_finishes, player.gold
        return cities, nation, self.view.game.turn, self.horizon, wishes, self._candidates

    def search(self, research: Sequence[str] = ()) -> GovernmentChoice:
        return choose_government(
            self.view.economy,
            self._todays_aims,
            difficulty="novice",
            horizon=self.horizon,
            research=research,
            among=self._candidates,
        )

    @cached_property
    def _candidates(self) -> list[str]:
        """A government with fewer traits that favour growth is tried only for a large army."""
        game, traits = self.view.game, trait_counts(self.view.game.ruleset)
        soldiers = sum(game.ruleset.unit_types[u.type].is_military for u in game.units.values())
        martial = soldiers > self.view.setting("government.large_army") * len(game.cities)
        least = 0 if martial else traits[game.player.government]
        return [name for name in game.ruleset.governments if traits[name] >= least]

    @cached_property
    def choice(self) -> GovernmentChoice:
        """The government search. Rates that gain too little, or are vetoed, are passed over."""
        view, found = self.view, self.view.recall("government", self.key, self.search)
        present, margin = found.present, view.setting("government.rates_margin")
        allowed = [
            each
            for each in found.outlooks
            if each.regime.government == present.regime.government
            and each.worth - present.worth >= max(1, margin * len(self.towns))
            and SetRates(*each.regime.rates) not in view.wishes.vetoed
            and not self._upsets_pinned(each.regime.rates)
        ]
        best = max(allowed, key=lambda each: each.worth, default=present)
        return attrs.evolve(found, best_rates=best)

    @cached_property
    def new_rates(self) -> Rates | None:
        """The rates that are advised, if they are not ours already."""
        if not (self.towns and self.view.wishes.sets_rates and self.view.wants(Revolution)):
            return None
        best = self.choice.best_rates
        return None if best is self.choice.present else best.regime.rates

    @cached_property
    def economy(self) -> Economy:
        """The cities under the advised rates, with their citizens where they are."""
        economy = self.view.economy
        return economy.under(rates=self.new_rates) if self.new_rates else economy

    @cached_property
    def better(self) -> dict[int, Arrangement]:
        """The new arrangement of each city that should have one."""
        if not self.view.wants(Arrange):
            return {}
        stores = [town.city.food_stock for town in self.towns]
        return self.view.recall("placements", (self.key, self.new_rates, stores), self._placed)

    def aims(self, town: Town) -> Aims:
        return self._aims(town.city.id)

    @memoized
    def _aims(self, id: int) -> Aims:
        return self._todays_aims(self.view.economy.city(id))

    def calmed(self, town: Town) -> Town:
        """The city on which later stages are forecast: if in disorder, as these two leave it."""
        if not town.model.report.disorder:
            return town
        model = self.economy.city(town.city.id)
        return Town(
            self.view, model.with_arrangement(self.better.get(model.city.id, model.arrangement))
        )

    def worked(self, town: Town) -> frozenset[tuple[int, int]]:
        """The tiles that a city will work."""
        return self.better.get(town.city.id, town.model.arrangement).worked

    def gain(self, town: Town, arrangement: Arrangement) -> float:
        """The points a turn that an arrangement would add, under the advised rates."""
        before, aims = self.economy.city(town.city.id), self.aims(town)
        after, points = before.with_arrangement(arrangement), self.valuation.points
        return points(after, after.report, aims) - points(before, before.report, aims)

    def arrangement_facts(self, town: Town) -> Iterator[Fact]:
        better, staged = self.better[town.city.id], self.economy.city(town.city.id)
        tiles = tuple(map(Tile, sorted(better.worked)))
        staff = tuple((Specialist(kind), number) for kind, number in better.specialists.items())
        action, after = Arrange(town.name, tiles, staff), staged.with_arrangement(better)
        gain = self.gain(town, better)
        yield BetterArrangement(action)
        yield Prospect(action, round(gain if self.cedes(town) else max(gain, _LEAST_GAIN), 1))
        yield from difference(action, staged, after)
        if not after.report.disorder:
            yield KeepsOrder(action)
        if self.aims(town).celebration and after.report.happy and not staged.report.happy:
            yield Celebrates(action)
        if self.new_rates and town.model.with_arrangement(better).report.disorder:
            yield DependsOn(action, SetRates(*self.new_rates))
        if self.new_rates and staged.report.disorder and not town.model.report.disorder:
            yield DependsOn(SetRates(*self.new_rates), action)

    def cedes(self, town: Town) -> bool:
        """Whether a neighbour is to have one of the city's tiles."""
        return not self.claimed.isdisjoint(town.city.worked - self.worked(town))

    def rate_facts(self) -> Iterator[Fact]:
        if self.new_rates:
            yield from rate_change(self.view, self.towns, self.new_rates, self.economy)
            yield from self._purposes(self.new_rates)

    def _purposes(self, rates: Rates) -> Iterator[Fact]:
        """What the advised rates achieve that their figures do not show."""
        action, now, festive = SetRates(*rates), self.view.game.player.rates, 0
        for town in self.towns:
            staged = self.economy.city(town.city.id)
            if _falls_into_disorder(staged, town.model):
                yield Calms(action, town.name)
            placed = staged.with_arrangement(self.better.get(town.city.id, staged.arrangement))
            festive += bool(self.aims(town).celebration) and placed.report.happy
        if festive and rates.luxury > now.luxury:
            yield LetsCelebrate(action, festive)
        if self.first.output == "gold" and rates.tax > now.tax:
            yield FundsPurchases(action)

    @cached_property
    def claimed(self) -> set[tuple[int, int]]:
        return {tile for each in self.better.values() for tile in each.worked}

    def _placed(self) -> dict[int, Arrangement]:
        free = [town for town in self.towns if town.name not in self.view.wishes.pinned]
        placements = place_all(self.economy, {town.city.id: self.aims(town) for town in free})
        placed = {id: found.arrangement for id, found in placements.items()}
        game = self.view.game
        if game.player.government == game.ruleset.parameters.during_revolution:
            for id, found in placements.items():
                if game.cities[id].food_stock + found.report.surplus.food < 0:
                    placed[id] = self._fed_in_disorder(id, placed)
        return {
            id: each for id, each in placed.items() if each != self.economy.city(id).arrangement
        }

    def _fed_in_disorder(self, id: int, placed: Mapping[int, Arrangement]) -> Arrangement:
        """Everyone on the land, if that saves a citizen: an anarchy ends, and its riots with it."""
        model = self.economy.city(id)
        taken = {tile for other, each in placed.items() if other != id for tile in each.worked}
        free = sorted(set(model.workable) - taken, key=lambda p: (-model.tile_yield(p).food, p))
        if len(free) < model.city.size:
            return placed[id]
        farming = Arrangement(frozenset(free[: model.city.size]), {})
        fed = model.city.food_stock + model.with_arrangement(farming).report.surplus.food >= 0
        return farming if fed else placed[id]

    def _upsets_pinned(self, rates: Rates) -> bool:
        pinned = (town.model for town in self.towns if town.name in self.view.wishes.pinned)
        return any(_falls_into_disorder(model, model.under(rates=rates)) for model in pinned)


def _falls_into_disorder(before: CityModel, after: CityModel) -> bool:
    return after.report.disorder and not before.report.disorder


def rate_change(view: View, towns: Sequence[Town], rates: Rates, after: Economy) -> Iterator[Fact]:
    """What other rates would do with the citizens where they are, and the unrest they would end."""
    action = SetRates(*rates)
    changes = [
        new.report.surplus.minus(old.report.surplus)
        for old, new in zip(view.economy, after, strict=True)
    ]
    yield from signed(action, "food", sum(change.food for change in changes))
    yield from signed(action, "shield", sum(change.shield for change in changes))
    yield from signed(action, "gold", sum(change.gold for change in changes))
    yield from signed(action, "science", sum(change.science for change in changes))
    eased = sum(
        min(0, town.unentertained.under(rates=rates).luxury_margin)
        - town.unentertained.luxury_margin
        for town in towns
        if town.unentertained.luxury_margin < 0
    )
    yield from signed(action, "luxury", eased)
