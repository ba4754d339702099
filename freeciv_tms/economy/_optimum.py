"""The best way to share a city's citizens among kinds of work, found exactly.

Two stages, after section 7.1 of Houk (2004). The first lists every harvest that the tiles can give
and that no other harvest dominates. The second turns the remaining citizens into specialists,
skipping each harvest that could not win even if every specialist did every job at once.

One harvest dominates another only by food and shields. More trade is not always better: rounding
in the tax split can take away the point of luxury that kept order.

Harvests that would not feed the city are listed only if no other pays its upkeep in order.
"""

from bisect import bisect_left
from collections.abc import Callable, Hashable, Iterator
from functools import cache, lru_cache
from operator import itemgetter
from typing import NamedTuple

from freeciv_tms.economy._aims import LIKING_CEILING, SOLVENT, Merit, Wishes
from freeciv_tms.economy._ledger import Account, Ledger
from freeciv_tms.economy._outputs import FOOD, GOLD, LUXURY, SCIENCE, SHIELD, TRADE, Outputs


class Job(NamedTuple):
    """A kind of work: the tiles that have one yield, or one kind of specialist."""

    output: Outputs
    places: int
    specialist: bool


shared_job = lru_cache(maxsize=1 << 10)(Job)
"""One object for equal jobs, which the keys of the caches below hold by the thousand."""


class AvailableJobs(NamedTuple):
    """The work that a city has for its citizens."""

    citizens: int
    centre: Outputs
    jobs: tuple[Job, ...]


class Optimum(NamedTuple):
    merit: int
    staff: tuple[int, ...]  # citizens in each of the available jobs
    surplus: Outputs
    celebrates: bool = False


class _Group(NamedTuple):
    """What the harvests have in common that differ only in food and shields."""

    specialists: int  # placed already, since their kind yields food, shields or trade
    trade: int
    gold: int
    luxury: int
    science: int


_Option = tuple[int, int, int, int]
"""A harvest: the merit of its food and shields, the citizens left over, its key and its value."""


class _Desks(NamedTuple):
    """A way to fill the jobs that yield only gold, luxury and science."""

    gold: int
    luxury: int
    science: int
    staff: int  # packed


# Stage one adds up hundreds of vectors, so it packs each into an integer of 16-bit fields. Sums
# start from _ZERO in every field, which leaves room for a ruleset's negative yields.
_WIDTH = 16
_FIELD = (1 << _WIDTH) - 1
_ZERO = 1 << _WIDTH - 1


settled = lru_cache(maxsize=1 << 11)(Ledger.settle)
"""A city is mostly asked about with an arrangement that was searched out, or asked about before."""


@lru_cache(maxsize=1 << 12)
def optimum(ledger: Ledger, available: AvailableJobs, wishes: Wishes) -> Optimum:
    """The staffing of most merit that keeps order."""
    orderly = _best(ledger, available, wishes, float("-inf"), happy=False)
    assert orderly is not None, "a city of specialists is always in order"
    if not wishes.celebration:
        return orderly
    food, *others = wishes.outputs
    fed = wishes._replace(outputs=(food._replace(minimum=max(1, food.minimum or 0)), *others))
    festive = _best(ledger, available, fed, orderly.merit - wishes.celebration, happy=True)
    if festive is None or festive.surplus.food < 1:
        return orderly
    return festive._replace(merit=festive.merit + wishes.celebration, celebrates=True)


def _best(
    ledger: Ledger, available: AvailableJobs, wishes: Wishes, to_beat: float, *, happy: bool
) -> Optimum | None:
    """The best staffing above a merit that keeps the city in order, or even happy."""
    accounts, merits = ledger.accounts[:TRADE], wishes.outputs[:TRADE]
    options = _options(available, _food_needed(accounts[FOOD]), accounts, merits)
    best = _best_of(options, ledger, available, wishes, to_beat, happy)
    if (best.merit if best else to_beat) > SOLVENT:
        return best
    options = _options(available, -_ZERO, accounts, merits)
    return _best_of(options, ledger, available, wishes, to_beat, happy)


def _best_of(
    options: list[_Option],
    ledger: Ledger,
    available: AvailableJobs,
    wishes: Wishes,
    to_beat: float,
    happy: bool,
) -> Optimum | None:
    """Stage two."""
    accounts, moods, merits = ledger.accounts, ledger.mood_inputs.moods, wishes.outputs
    gold, luxury, science = (_appraiser(accounts[o], merits[o]) for o in (GOLD, LUXURY, SCIENCE))
    luxury_made = accounts[LUXURY].production
    best: tuple[int, int, int, int, _Desks] | None = None
    taxes = _tax_table(accounts[TRADE], ledger.routes, ledger.rates, merits[TRADE])

    def tax(gathered: int) -> tuple[int, ...]:
        made = accounts[TRADE].production(ledger.trade(gathered))
        return (merits[TRADE](accounts[TRADE].surplus(made)), *ledger.taxes(made))

    desk_jobs = tuple(
        (number, job.output) for number, job in enumerate(available.jobs) if _is_desk(job)
    )
    for material, unplaced, key, value in options:
        if material + LIKING_CEILING <= to_beat:
            break  # This harvest and all after it fall short of food or shields; the best does not.
        placed, trade, own_gold, own_luxury, own_science = _group(key >> _WIDTH)
        own_gold += ledger.tithes
        material -= wishes.specialist * (placed + unplaced)
        if trade not in taxes:
            taxes[trade] = tax(trade)
        trade_merit, gold_tax, luxury_tax, science_tax = taxes[trade]
        # The first entry is the bound: nothing after it yields more of anything.
        for number, desks in enumerate(_desks(desk_jobs, unplaced)):
            merit = (
                material
                + trade_merit
                + gold(own_gold + desks.gold, gold_tax)
                + luxury(own_luxury + desks.luxury, luxury_tax)
                + science(own_science + desks.science, science_tax)
            )
            if merit <= to_beat:
                if number == 0:
                    break
            elif number > 0:
                made = luxury_made(own_luxury + desks.luxury, luxury_tax)
                felt = moods(made, placed + unplaced)
                if felt._are_happy(available.citizens) if happy else felt.balance >= 0:
                    to_beat = merit
                    best = (merit, placed + unplaced, key, value, desks)
    return _conclude(ledger, available, *best) if best else None


def _conclude(
    ledger: Ledger,
    available: AvailableJobs,
    merit: int,
    specialists: int,
    key: int,
    value: int,
    desks: _Desks,
) -> Optimum:
    group = _group(key >> _WIDTH)
    shields, staff = divmod(value, 1 << _WIDTH * len(available.jobs))
    gathered = Outputs(
        (key & _FIELD) - _ZERO,
        shields - _ZERO,
        group.trade,
        group.gold + desks.gold,
        group.luxury + desks.luxury,
        group.science + desks.science,
    )
    counts = _unpack(staff + desks.staff, len(available.jobs))
    return Optimum(merit, tuple(counts), settled(ledger, gathered, specialists).surplus)


@lru_cache(maxsize=1 << 11)
def _appraiser(account: Account, merit: Merit) -> Callable[[int, int], int]:
    """The merit of gathering so much of one output, and of receiving so much more as taxes."""
    return cache(
        lambda gathered, taxed: merit(account.surplus(account.production(gathered, taxed)))
    )


@lru_cache(maxsize=1 << 9)
def _tax_table(*grounds: Hashable) -> dict[int, tuple[int, ...]]:
    """For the trade that is gathered, its merit and its taxes, as far as they are worked out."""
    return {}


@lru_cache(maxsize=1 << 9)
def _food_needed(account: Account) -> int:
    """The least that must be gathered for no citizen to go hungry."""
    amounts = range(-_ZERO, _ZERO)
    return bisect_left(amounts, 0, key=lambda n: account.surplus(account.production(n))) - _ZERO


@lru_cache(maxsize=1 << 9)
def _options(
    available: AvailableJobs,
    least_food: int,
    accounts: tuple[Account, ...],
    merits: tuple[Merit, ...],
) -> list[_Option]:
    """Of each group of harvests, that with the best food and shields. The best come first."""
    food, shield = (_appraiser(accounts[o], merits[o]) for o in (FOOD, SHIELD))
    options, shift = list[_Option](), _WIDTH * len(available.jobs)
    for unplaced, layer in enumerate(reversed(_harvests(available, least_food))):
        group = -1
        for key, value in layer.items():
            material = food((key & _FIELD) - _ZERO, 0) + shield((value >> shift) - _ZERO, 0)
            if key >> _WIDTH != group:
                group = key >> _WIDTH
                options.append((material, unplaced, key, value))
            elif material > options[-1][0]:
                options[-1] = material, unplaced, key, value
    options.sort(key=itemgetter(0), reverse=True)
    return options


@lru_cache(maxsize=1 << 7)
def _harvests(available: AvailableJobs, least_food: int) -> list[dict[int, int]]:
    """Stage one, a knapsack over the jobs.

    `layers[n]` holds the harvests of n citizens. A key packs food below everything that must be
    equal for dominance; its value packs shields above the staff that gathers them.
    """
    shield_shift = _WIDTH * len(available.jobs)
    layers: list[dict[int, int]] = [{} for _ in range(available.citizens + 1)]
    origin = _pack(*[_ZERO] * 6) + _key(available.centre, specialist=False)
    layers[0][origin] = _ZERO + available.centre.shield << shield_shift
    jobs = [(number, job) for number, job in enumerate(available.jobs) if not _is_desk(job)]
    food = [max(0, job.output.food) for _, job in jobs]
    for done, (number, job) in enumerate(jobs, 1):
        step = _key(job.output, specialist=job.specialist)
        gain = (job.output.shield << shield_shift) + (1 << _WIDTH * number)
        _hire(layers, job.places, step, gain)
        richest = max(food[done:], default=0)
        for placed, layer in enumerate(layers):
            hope = richest * (available.citizens - placed)
            layers[placed] = layer and _promising(layer, _ZERO + least_food - hope, shield_shift)
    return layers


def _hire(layers: list[dict[int, int]], places: int, step: int, gain: int) -> None:
    """Extend every harvest by up to `places` citizens in one more job."""
    for placed in range(len(layers) - 1, 0, -1):
        layer = layers[placed]
        known = layer.get
        for hired in range(1, min(places, placed) + 1):
            key_step, value_step = hired * step, hired * gain
            for key, value in layers[placed - hired].items():
                key += key_step
                value += value_step
                if value > known(key, 0):
                    layer[key] = value


def _promising(layer: dict[int, int], least_food: int, shield_shift: int) -> dict[int, int]:
    """Going from more food to less, a harvest is worth keeping only if it has more shields."""
    kept = {}
    group = most_shields = -1
    for key in sorted(layer, reverse=True):
        if key & _FIELD >= least_food:
            value = layer[key]
            if key >> _WIDTH != group or value >> shield_shift > most_shields:
                group, most_shields = key >> _WIDTH, value >> shield_shift
                kept[key] = value
    return kept


@lru_cache(maxsize=1 << 11)
def _group(packed: int) -> _Group:
    *gathered, specialists = (field - _ZERO for field in _unpack(packed, 5))
    return _Group(specialists, *gathered)


@lru_cache(maxsize=1 << 11)
def _desks(desks: tuple[tuple[int, Outputs], ...], citizens: int) -> list[_Desks]:
    """Every way to seat the citizens at desks, after an entry that bounds them all."""
    ways = list(_seatings(desks, citizens))
    return [_Desks(*map(max, zip(*ways, strict=True))), *ways] if ways else []


def _seatings(desks: tuple[tuple[int, Outputs], ...], citizens: int) -> Iterator[_Desks]:
    if citizens == 0:
        yield _Desks(0, 0, 0, 0)
    elif desks:
        number, output = desks[0]
        for seated in range(citizens, -1, -1):
            for rest in _seatings(desks[1:], citizens - seated):
                yield _Desks(
                    rest.gold + seated * output.gold,
                    rest.luxury + seated * output.luxury,
                    rest.science + seated * output.science,
                    rest.staff + (seated << _WIDTH * number),
                )


def _is_desk(job: Job) -> bool:
    return job.specialist and not any(job.output[:GOLD])


@lru_cache(maxsize=1 << 9)
def _key(output: Outputs, *, specialist: bool) -> int:
    return _pack(output.food, *output[TRADE:], specialist)


def _pack(*fields: int) -> int:
    return sum(field << _WIDTH * number for number, field in enumerate(fields))


def _unpack(packed: int, fields: int) -> list[int]:
    return [packed >> _WIDTH * number & _FIELD for number in range(fields)]
