"""How cities and the nation carry out plans. A method gives no order for what is so already."""

from collections import Counter
from collections.abc import Mapping

from freeciv_tms import client as orders
from freeciv_tms import facts
from freeciv_tms.agent._world import Alternatives, World, domain
from freeciv_tms.economy import Aims, Placement
from freeciv_tms.engine import ANY
from freeciv_tms.game import City, Position, Production
from freeciv_tms.planning import DoPlan, State

MENDING = Aims(weights={"food": 8, "shield": 3, "gold": 1, "science": 1})
FESTIVE = Aims(weights={"luxury": 10, "food": 1}, minimum={"food": 1})

domain.primitive(
    orders.AcceptTreaty, orders.Arrange, orders.Buy, orders.ChangeGovernment, orders.DeclineTreaty,
    orders.Produce, orders.Research, orders.ResearchGoal, orders.SetRates, orders.SetWorklist,
)  # fmt: skip


# Production


def _producing(city: City | None, item: Production) -> Alternatives:
    if city:
        yield [] if city.did_buy or city.production == item else [orders.Produce(city.id, item)]


@domain.method(facts.Build)
def build(state: State[World], task: facts.Build) -> Alternatives:
    return _producing(state.world.city(task.city), Production("building", task.building))


@domain.method(facts.Train)
def train(state: State[World], task: facts.Train) -> Alternatives:
    return _producing(state.world.city(task.city), Production("unit", task.unit_type))


@domain.method(facts.Worklist)
def queue(state: State[World], task: facts.Worklist) -> Alternatives:
    if city := state.world.city(task.city):
        items = [Production("building", name) for name in task.buildings]
        later = tuple(item for item in items if item != city.production)
        yield [] if city.worklist == later else [orders.SetWorklist(city.id, later)]


@domain.method(facts.Buy)
def buy(state: State[World], task: facts.Buy) -> Alternatives:
    town, gold = state.world.town(task.city), state.world.game.player.gold
    if town and (item := town.city.production) and item.name == task.item:
        affordable = 0 < town.buy_cost(item) <= gold
        yield [orders.Buy(town.city.id)] if affordable else []


# Citizens


def _arranging(
    state: State[World], city: City, tiles: frozenset[Position], staff: Mapping[str, int]
) -> list[object]:
    if (tiles, dict(staff)) == (city.worked, city.specialists):
        return []
    counts = tuple(staff.get(kind, 0) for kind in state.world.game.ruleset.specialists)
    return [orders.Arrange(city.id, tiles, counts)]


def _placing(state: State[World], name: facts.City, aims: Aims) -> tuple[Placement, list[object]]:
    town = state.world.town(name)
    assert town is not None
    found = state.world.placement(town, aims)
    best = found.arrangement
    return found, _arranging(state, town.city, best.worked, best.specialists)


@domain.method(facts.Favour)
def favour(state: State[World], task: facts.Favour) -> Alternatives:
    if state.world.city(task.city):
        trade = dict.fromkeys(("gold", "science"), task.trade)
        aims = Aims(weights={"food": task.food, "shield": task.shield, **trade})
        yield _placing(state, task.city, aims)[1]


@domain.method(facts.Celebrate)
def celebrate(state: State[World], task: facts.Celebrate) -> Alternatives:
    if state.world.city(task.city):
        found, placing = _placing(state, task.city, FESTIVE)
        if found.report.happy and not found.shortfalls:
            yield placing
        yield _placing(state, task.city, MENDING)[1]


@domain.method(facts.Arrange)
def arrange(state: State[World], task: facts.Arrange) -> Alternatives:
    if city := state.world.city(task.city):
        staff = {str(kind): number for kind, number in task.specialists}
        yield _arranging(state, city, frozenset(task.tiles), staff)


@domain.method(facts.Reassign)
def reassign(state: State[World], task: facts.Reassign) -> Alternatives:
    if city := state.world.city(task.city):
        posts = Counter[Position | str]([*city.worked, *Counter(city.specialists).elements()])
        if posts[task.old]:
            posts = posts - Counter([task.old]) + Counter([task.new])
            tiles = frozenset(post for post in posts if not isinstance(post, str))
            staff = {post: number for post, number in posts.items() if isinstance(post, str)}
            yield _arranging(state, city, tiles, staff)


def _mending(state: State[World], name: facts.City, lacking: facts.Resource) -> Alternatives:
    """Place the citizens anew. If the city would still go short, also buy what it is building
    against that."""
    if city := state.world.city(name):
        found, placing = _placing(state, name, MENDING)
        if (found.report.disorder or found.shortfalls) and city.production and not city.did_buy:
            remedy = facts.Building(city.production.name)
            if state.holds(facts.Helps(remedy, lacking), facts.BuyPrice(name, ANY)):
                yield [*placing, DoPlan(facts.Buy(name, remedy))]
        yield placing


@domain.method(facts.MendFamine)
def mend_famine(state: State[World], task: facts.MendFamine) -> Alternatives:
    return _mending(state, task.city, "food")


@domain.method(facts.MendRevolt)
def mend_revolt(state: State[World], task: facts.MendRevolt) -> Alternatives:
    return _mending(state, task.city, "luxury")


# The nation


@domain.method(facts.Research)
def research(state: State[World], task: facts.Research) -> Alternatives:
    """Bulbs are lost by changing the subject, so research under way is finished first."""
    game = state.world.game
    player = game.player
    steps = [tech for tech in game.ruleset.path_to(task.tech) if tech not in player.techs]
    aiming = [orders.ResearchGoal(task.tech)] if steps and player.research_goal != task.tech else []
    free = player.researching is None or (player.bulbs <= 0 and player.researching not in steps)
    yield [*aiming, orders.Research(steps[0])] if steps and free else aiming


@domain.method(facts.SetRates)
def set_rates(state: State[World], task: facts.SetRates) -> Alternatives:
    same = state.world.game.player.rates == (task.tax, task.luxury, task.science)
    yield [] if same else [orders.SetRates(tax=task.tax, luxury=task.luxury, science=task.science)]


@domain.method(facts.Revolution)
def revolt(state: State[World], task: facts.Revolution) -> Alternatives:
    player = state.world.game.player
    same = (player.target_government or player.government) == task.government
    yield [] if same else [orders.ChangeGovernment(task.government)]


def _rivals_called(state: State[World], leader: str) -> list[int]:
    return [number for number, rival in state.world.game.rivals.items() if rival.name == leader]


@domain.method(facts.SignTreaty)
def sign(state: State[World], task: facts.SignTreaty) -> Alternatives:
    yield [orders.AcceptTreaty(number) for number in _rivals_called(state, task.player)]


@domain.method(facts.RefuseTreaty)
def refuse(state: State[World], task: facts.RefuseTreaty) -> Alternatives:
    yield [orders.DeclineTreaty(number) for number in _rivals_called(state, task.player)]
