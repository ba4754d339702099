"""The default decision-maker: the best plans that can be carried out together.

Exclusions are clauses and choices are assumptions, so propagation does the ruling out, and
`kb.why_not(Chosen(action))` names what displaced a plan. Clauses that a user has stated over
`Chosen` are obeyed in the same way.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

from freeciv_tms.advisor._decide.proposals import Proposal, Proposals, ranked
from freeciv_tms.advisor._decide.worth import Need
from freeciv_tms.engine import ANY, Contradiction, Fact, Formula, KnowledgeBase, Not, at_most_one
from freeciv_tms.facts import (
    Action,
    Arrange,
    Build,
    Building,
    BuildingKind,
    Buy,
    Chosen,
    City,
    CityAt,
    ImproveAndMove,
    Income,
    OnContinent,
    OwnUnit,
    Reassign,
    Research,
    Revolution,
    SetRates,
    Settle,
    Tile,
    Train,
    Treasury,
    UnitAt,
    UnitRole,
    UnitType,
    WorkerNeed,
    Worklist,
    Works,
)

Decider = Callable[[Sequence[Proposal], KnowledgeBase], Iterable[Proposal]]
"""A decision-maker. It is given the proposals, best first, and returns those it chooses."""

DECISION = "the decision"
"""The source of the clauses and assumptions of the last decision."""

RESERVE = 20
"""The treasury must be able to bear a deficit for this many turns."""

_ONE_CITIZEN = "One citizen can work {}."
_ONE_USE = "The tile {} gets one job at a time, and none if its citizen leaves."


def best_together(proposals: Sequence[Proposal], kb: KnowledgeBase) -> Proposals:
    """Choose, best first, every plan that is worth more than it costs and is still possible.

    That is one production and one placement a city, one job a worker, one research goal, and no
    more upkeep and purchases than the treasury can bear.
    """
    kb.replace(DECISION, ())
    return _Decision(ranked(proposals), kb).make()


class _Decision:
    def __init__(self, proposals: Proposals, kb: KnowledgeBase) -> None:
        self.kb = kb
        self.proposals = {each.action: each for each in proposals}
        self.worked = {fact.tile: fact.city for fact in kb.query(Works)}
        self.requires = {action: self._requirements(action) for action in self.proposals}
        self.chosen: dict[Action, Proposal] = {}
        self.serving: dict[Fact, list[Proposal]] = defaultdict(list)
        self.gold = sum(fact.gold for fact in kb.query(Treasury))
        self.income = sum(fact.gold for fact in kb.query(Income))

    def make(self) -> Proposals:
        self._state_exclusions()
        jobs = [each for each in self.proposals.values() if _site(each)]
        for proposal in self.proposals.values():
            if not _site(proposal):
                self._consider(proposal.action)
        self._assign_workers(jobs)  # Last, since a settler who is sent to settle cannot dig.
        return Proposals(each for each in self.proposals.values() if self._is_chosen(each.action))

    def _state_exclusions(self) -> None:
        rivals: dict[str, list[Chosen]] = defaultdict(list)
        for action, proposal in self.proposals.items():
            for limit in self._limits(proposal):
                rivals[limit].append(Chosen(action))
            for required in self.requires[action] or ():
                reason = f"To {action}, we must also {required}."
                self._state(reason, Not(Chosen(action)), Chosen(required))
        for limit, choices in rivals.items():
            if len(choices) > 1:
                self._state(limit, at_most_one(*choices))

    def _limits(self, proposal: Proposal) -> Iterator[str]:
        """The things of which a plan uses up the only one, each as the sentence that says so."""
        match action := proposal.action:
            case Build(city, building):
                yield f"{city} produces one thing at a time."
                if any(kind.kind.endswith("wonder") for kind in self._kinds(building)):
                    yield f"There can be only one {building}."
            case Train(city):
                yield f"{city} produces one thing at a time."
            case Worklist(city):
                yield f"{city} has one worklist."
            case Reassign(city) | Arrange(city):
                yield f"The citizens of {city} are placed once."
                yield from map(_ONE_CITIZEN.format, self._new_tiles(action))
                yield from map(_ONE_USE.format, self._old_tiles(action))
            case ImproveAndMove(tile=new, old=old):
                yield _ONE_CITIZEN.format(new)
                yield _ONE_USE.format(old)
            case Research():
                yield "There is one research goal."
            case SetRates() | Revolution():
                yield "The rates and the government change once a turn."
            case Settle(site=site):
                yield f"One city can stand at {site}."
        if tile := _site(proposal):
            yield _ONE_USE.format(tile)
        if (unit := getattr(action, "unit", None)) is not None:
            yield f"Unit {unit} does one thing at a time."

    def _requirements(self, action: Action) -> list[Action] | None:
        """The other plans that must be carried out with this one, or None if one is missing."""
        if isinstance(action, Buy):
            city, item = action.city, action.item
            making = (Build(city, Building(item)), Train(city, UnitType(item)))
            return [each for each in making if each in self.proposals] or None
        if not isinstance(action, Arrange):
            return []
        required: list[Action] = []
        for tile in self._new_tiles(action):
            if holder := self.worked.get(tile):
                frees = [each for each in self.proposals if _frees(each, holder, tile)]
                if not frees:
                    return None
                required.append(frees[0])
        return required

    def _consider(self, action: Action) -> None:
        if self.kb.truth(Chosen(action)) is not None:
            return
        bundle = self._with_requirements(action)
        if bundle is None:
            self._reject(action, "It depends on something that is not planned.")
        elif not self.proposals[action].urgent and not self._is_worthwhile(action, bundle):
            self._reject(action, "It costs at least as much as it brings.")
        elif others := self._meeting_its_needs(action):
            self._reject(action, "What it was meant for is seen to already.", others)
        elif not self._can_afford(bundle):
            spenders = [each for each in self.chosen.values() if _price(each) or _upkeep(each) > 0]
            self._reject(action, "The treasury cannot bear it.", spenders)
        else:
            self._choose(action, bundle)

    def _with_requirements(self, action: Action) -> list[Proposal] | None:
        bundle = [action]
        for each in bundle:
            if (required := self.requires[each]) is None:
                return None
            bundle += [other for other in required if other not in {*bundle, *self.chosen}]
        return [self.proposals[each] for each in bundle]

    def _is_worthwhile(self, action: Action, bundle: list[Proposal]) -> bool:
        """A plan that states no figures at all is taken on its pack's word."""
        proposal = self.proposals[action]
        if not proposal.costs and not proposal.benefits:
            return True
        return sum(each.worth for each in bundle) > 0 and all(
            each.worth > 0 for each in bundle if not isinstance(each.action, Arrange)
        )

    def _meeting_its_needs(self, action: Action) -> list[Proposal]:
        """The chosen plans that together meet every need of this one, if they do."""
        found, required = [], self.requires[action] or ()
        for need in self.proposals[action].needs:
            if isinstance(need, Need):
                others = [p for p in self.serving[need] if p.action not in required]
                if sum(each.benefits.get(need.resource, 0) for each in others) < need.amount:
                    return []
                found += others
        return found

    def _can_afford(self, bundle: list[Proposal]) -> bool:
        price, upkeep = sum(map(_price, bundle)), sum(map(_upkeep, bundle))
        if price <= 0 and upkeep <= 0:
            return True
        return self.gold - price + RESERVE * min(0, self.income - upkeep) >= 0

    def _choose(self, action: Action, bundle: list[Proposal]) -> None:
        reason = "It is the best of the plans that were still open."
        try:
            self.kb.assume(Chosen(action), source=DECISION, reason=reason)
        except Contradiction as clash:
            culprits = [
                each for each in self.chosen.values() if Chosen(each.action) in clash.assumptions
            ]
            self._reject(action, "With it, the constraints could not all be met.", culprits)
            return
        self.chosen |= {each.action: each for each in bundle}
        for each in bundle:
            for need in each.needs:
                self.serving[need].append(each)
        self.gold -= sum(map(_price, bundle))
        self.income -= sum(max(0, _upkeep(each)) for each in bundle)

    def _assign_workers(self, jobs: list[Proposal]) -> None:
        if not jobs:
            return
        workers, busy = self._free_workers(), defaultdict[int | None, list[Proposal]](list)
        for job in jobs:
            continent = self._continent(_site(job))
            if self.kb.truth(Chosen(job.action)) is None and not workers[continent]:
                self._reject(job.action, "No worker is free on that continent.", busy[continent])
                continue
            self._consider(job.action)
            if self._is_chosen(job.action):
                workers[continent] = max(0, workers[continent] - 1)
                busy[continent].append(job)

    def _free_workers(self) -> Counter[int | None]:
        kb = self.kb
        kinds = {role.unit_type for role in kb.query(UnitRole(ANY, "worker"))}
        sent = {getattr(action, "unit", None) for action in self.chosen}
        workers = {fact.unit for fact in kb.query(OwnUnit) if fact.unit_type in kinds} - sent
        return Counter(self._continent(at.tile) for at in kb.query(UnitAt) if at.unit in workers)

    def _continent(self, tile: Tile | None) -> int | None:
        found = self.kb.query(OnContinent(tile, ANY)) if tile else []
        return found[0].continent if found else None

    def _new_tiles(self, action: Reassign | Arrange) -> list[Tile]:
        posts = action.tiles if isinstance(action, Arrange) else (action.new,)
        return [p for p in posts if isinstance(p, tuple) and self.worked.get(p) != action.city]

    def _old_tiles(self, action: Reassign | Arrange) -> list[Tile]:
        if isinstance(action, Reassign):
            return [action.old] if isinstance(action.old, tuple) else []
        staying = {*action.tiles, *(at.tile for at in self.kb.query(CityAt(action.city, ANY)))}
        return [w.tile for w in self.kb.query(Works(action.city, ANY)) if w.tile not in staying]

    def _kinds(self, building: Building) -> list[BuildingKind]:
        return self.kb.query(BuildingKind(building, ANY))

    def _is_chosen(self, action: Action) -> bool:
        return self.kb.truth(Chosen(action)) is True

    def _reject(self, action: Action, reason: str, beside: Iterable[Proposal] = ()) -> None:
        others = (Not(Chosen(each.action)) for each in beside)
        self._state(reason, Not(Chosen(action)), *others)

    def _state(self, reason: str, *alternatives: Fact | Formula) -> None:
        self.kb.constrain(*alternatives, source=DECISION, reason=reason)


def _site(proposal: Proposal) -> Tile | None:
    """Where the plan needs a worker, if it needs one."""
    return next((need.tile for need in proposal.needs if isinstance(need, WorkerNeed)), None)


def _frees(action: Action, city: City, tile: Tile) -> bool:
    return isinstance(action, Arrange) and action.city == city and tile not in action.tiles


def _price(proposal: Proposal) -> int:
    return proposal.costs.get("price", 0)


def _upkeep(proposal: Proposal) -> int:
    """The lasting change in income. Citizens can always be moved back, so theirs does not count."""
    if not isinstance(proposal.action, Build | Train | SetRates):
        return 0
    costs, benefits = proposal.costs, proposal.benefits
    return sum(costs.get(each, 0) - benefits.get(each, 0) for each in ("gold", "treasury"))
