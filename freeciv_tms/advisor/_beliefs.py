"""The advisor's knowledge base, which has some kinds of fact made only when they are wanted."""

from collections.abc import Callable, Iterable, Mapping
from functools import wraps
from typing import Any

from freeciv_tms.advisor._decide.decider import DECISION
from freeciv_tms.advisor._observe.survey import FORECASTS, ON_REQUEST
from freeciv_tms.advisor._plugins import is_built_in
from freeciv_tms.engine import Fact, KnowledgeBase, Not, Pack
from freeciv_tms.facts import Pinned, Plan, Vetoed

Kinds = Iterable[type[Fact]]
Arguments = tuple[Any, ...]
Keywords = Mapping[str, Any]


def needed_by(packs: Iterable[Pack]) -> set[type[Fact]]:
    """What users' rules read. One that proposes plans may need the figures of any action."""
    needed: set[type[Fact]] = set()
    for rule in (rule for pack in packs for rule in pack.rules if not is_built_in(rule)):
        needed.update(type(read.fact if isinstance(read, Not) else read) for read in rule.reads)
        if any(isinstance(conclusion, Plan) for conclusion in rule.concludes):
            needed.update(FORECASTS)
    return needed


# What each call needs, going by its arguments


def _everything(given: Arguments, named: Keywords) -> Kinds:
    return ON_REQUEST


def _its_subject(given: Arguments, named: Keywords) -> Kinds:
    subject = given[0] if given else named.get("fact", named.get("pattern", named.get("kind")))
    if isinstance(subject, Not):
        subject = subject.fact
    kind = subject if isinstance(subject, type) else type(subject)
    return [kind] if issubclass(kind, Fact) else ON_REQUEST


def _what_they_read(given: Arguments, named: Keywords) -> Kinds:
    return needed_by(pack for pack in given if isinstance(pack, Pack))


def _unless_deciding(given: Arguments, named: Keywords) -> Kinds:
    return () if named.get("source") == DECISION else ON_REQUEST


def _unless_instructing(given: Arguments, named: Keywords) -> Kinds:
    """Dropping the decision, and telling or retracting vetoes and pins, lead to no new plan."""
    sources, lists = named.get("replace") or {}, [named.get(key, ()) for key in ("tell", "retract")]
    if given or "assume" in named or not isinstance(sources, Mapping) or set(sources) - {DECISION}:
        return ON_REQUEST
    if not all(isinstance(facts, list | tuple) for facts in lists):
        return ON_REQUEST  # Looking into an iterator would use it up.
    instructions = all(isinstance(fact, Pinned | Vetoed) for facts in lists for fact in facts)
    return () if instructions else ON_REQUEST


def _supplied(method: Callable[..., Any], needs: Callable[[Arguments, Keywords], Kinds]) -> Any:
    """The method, with its own signature, run once the facts that it needs are there."""

    @wraps(method)
    def supplied(self: "Beliefs", /, *given: Any, **named: Any) -> Any:
        self._provide(needs(given, named))
        return method(self, *given, **named)

    return supplied


class Beliefs(KnowledgeBase):
    """Calls `supply` with the kinds of fact that a question, a change or a pack is about to need.

    To its user it is a knowledge base that holds them all.
    """

    supply: Callable[[Kinds], None] = staticmethod(lambda kinds: None)

    query = _supplied(KnowledgeBase.query, _its_subject)
    truth = _supplied(KnowledgeBase.truth, _its_subject)
    why = _supplied(KnowledgeBase.why, _its_subject)
    concluded_by = _supplied(KnowledgeBase.concluded_by, _its_subject)
    load = _supplied(KnowledgeBase.load, _what_they_read)

    # Whatever a user says may bring out a plan whose figures were not wanted so far.
    tell = _supplied(KnowledgeBase.tell, _everything)
    retract = _supplied(KnowledgeBase.retract, _everything)
    update = _supplied(KnowledgeBase.update, _unless_instructing)
    assume = _supplied(KnowledgeBase.assume, _unless_deciding)
    constrain = _supplied(KnowledgeBase.constrain, _unless_deciding)
    constrain_all = _supplied(KnowledgeBase.constrain_all, _unless_deciding)

    # Nothing can be supplied later: not inside a what-if, nor to a subscriber in mid-update.
    assuming = _supplied(KnowledgeBase.assuming, _everything)
    search = _supplied(KnowledgeBase.search, _everything)
    subscribe = _supplied(KnowledgeBase.subscribe, _everything)

    why_not = _supplied(KnowledgeBase.why_not, _everything)
    save = _supplied(KnowledgeBase.save, _everything)
    __iter__ = _supplied(KnowledgeBase.__iter__, _everything)
    __len__ = _supplied(KnowledgeBase.__len__, _everything)

    @property
    def vocabulary(self) -> tuple[type[Fact], ...]:
        """The classes of facts that have been met or that rules name, sorted by name."""
        self._provide(ON_REQUEST)
        return super().vocabulary

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy is a plain knowledge base, with every fact in it."""
        self._provide(ON_REQUEST)
        return KnowledgeBase, (), self.__getstate__()

    def _provide(self, kinds: Kinds) -> None:
        """Supply the facts as a part of the last update, which `why_withdrawn` still speaks of."""
        if ON_REQUEST.isdisjoint(kinds):
            return
        session = self._session
        with session.lock:
            log, changes = last = session.last
            self.supply(kinds)
            if session.last is not last:
                session.last = log + session.last[0], changes
