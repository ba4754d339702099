"""The knowledge base: the one object that holds state, and the verbs that act on it."""

import math
import numbers
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from types import ModuleType
from typing import Any, Self, TypeVar, overload

import attrs

from freeciv_tms._collector import without_collecting
from freeciv_tms._storage import StrPath
from freeciv_tms.engine import _snapshot
from freeciv_tms.engine._errors import NotBelieved, UsageError
from freeciv_tms.engine._explain.contradiction import Handler
from freeciv_tms.engine._explain.explanation import Explanation
from freeciv_tms.engine._explain.support import derivations, support_of
from freeciv_tms.engine._explain.why import Prover, credit
from freeciv_tms.engine._explain.why_not import WhyNotExplainer
from freeciv_tms.engine._explain.withdrawal import OldProof
from freeciv_tms.engine._language.rules import Pack, Rule, all_rules
from freeciv_tms.engine._language.steps import readings
from freeciv_tms.engine._language.tracing import pattern_of, patterns_of
from freeciv_tms.engine._runtime.changes import Changes
from freeciv_tms.engine._runtime.demand import sought
from freeciv_tms.engine._runtime.given import Given, Log, Packs, Reconstrained, Reloaded, Source
from freeciv_tms.engine._runtime.queries import answers
from freeciv_tms.engine._search import Search, Searcher
from freeciv_tms.engine._session import Session
from freeciv_tms.engine._terms.facts import Fact, Not
from freeciv_tms.engine._terms.formulas import Constraint, Formula, any_of, constraints_of
from freeciv_tms.engine._terms.order import in_order
from freeciv_tms.engine._terms.patterns import Wanted, keyed_patterns
from freeciv_tms.engine._terms.rows import Row, decode, decode_all, negate, row_of, rows_of

F = TypeVar("F", bound=Fact)
_ASSUMED = Source("assumed", assumes=True)
_DEEPEST_DOUBT = 100
"""`why_not` recurses, so it follows no more rules than Python's stack has room for."""


@attrs.frozen
class RuleProfile:
    """A rule's `matches` now, how many times its joins have run, and the `seconds` they took."""

    rule: Rule
    matches: int
    runs: int
    seconds: float


class KnowledgeBase:
    """Facts, rules, clauses and assumptions, and everything that follows from them.

    Beliefs never depend on the order of calls. A call that fails changes nothing, and other
    threads see only whole updates. `fact in kb`, `len` and iteration speak of the believed facts.

    `on_contradiction` is given each `Contradiction` that has assumptions at fault. It returns
    those to give up, and the rest of the update stands; or nothing, and the error is raised.
    `budget` is how many facts recursive rules may conclude in one update, and bounds their work.
    """

    def __init__(
        self, *packs: Pack, on_contradiction: Handler | None = None, budget: int = 250_000
    ) -> None:
        self._session = Session(Given(), None, _amount("budget", budget))
        self._given = self._session.given
        self.on_contradiction = on_contradiction
        self.load(*packs)

    def load(self, *packs: Pack) -> Changes:
        """Add the packs' rules. A pack replaces a loaded one of the same name."""
        return self._session.update(
            lambda log: self._reload(self._given.packs | _index(packs), log)
        )

    def unload(self, *packs: Pack | str) -> Changes:
        """Remove packs, given as themselves or by name, and all that depended on them."""
        names = [pack.name if isinstance(pack, Pack) else pack for pack in packs]
        with self._session.lock:
            loaded = self._settled().packs
            if unknown := [name for name in names if name not in loaded]:
                listed = ", ".join(loaded) or "none"
                raise UsageError(f"no pack {unknown[0]!r} is loaded; the loaded ones are: {listed}")
            kept = {name: entry for name, entry in loaded.items() if name not in names}
            return self._session.update(lambda log: self._reload(kept, log))

    def _reload(self, packs: Packs, log: Log) -> None:
        if packs != self._given.packs:
            self._given.make(Reloaded(self._given.packs, packs), log)

    def tell(self, *facts: Fact) -> Changes:
        """Believe the facts until they are retracted. `Not(fact)` tells that one is false."""
        rows = rows_of(facts)
        return self._session.update(lambda log: self._given.tell("told", rows, log))

    def retract(self, *facts: Fact) -> Changes:
        """Withdraw the facts, or all that fit a pattern, from every source and the assumptions.

        A fact that rules or clauses support stays believed.
        """
        wanted = patterns_of(facts)
        return self._session.update(lambda log: self._session.retract(wanted, log))

    def upsert(self, *facts: Fact, key: str | Iterable[str]) -> Changes:
        """Tell each fact in place of all those of its class that have the same `key`.

        The key is the name of a field, or several names. With none, the whole class is replaced.
        """
        rows, names = rows_of(facts), (key,) if isinstance(key, str) else tuple(key)
        stale = Wanted((), keyed_patterns(rows, names))

        def edit(log: Log) -> None:
            self._session.retract(stale, log, keep=rows)
            self._given.tell("told", rows, log)

        return self._session.update(edit)

    def replace(self, source: str, facts: Iterable[Fact]) -> Changes:
        """Let the source say exactly these facts. Its assumptions and constraints go too."""
        return self.update(replace={_text(source): facts})

    def update(
        self,
        tell: Iterable[Fact] = (),
        retract: Iterable[Fact] = (),
        *,
        assume: Iterable[Fact] = (),
        replace: Mapping[str, Iterable[Fact]] | None = None,
    ) -> Changes:
        """Replace sources, retract, tell and assume, in that order, as one atomic update.

        `retract` may have patterns among its facts.
        """
        if not (replace is None or isinstance(replace, Mapping)):
            raise UsageError("replace maps each source to its facts, as in {'sensors': facts}")
        replaced = {_text(source): rows_of(facts) for source, facts in (replace or {}).items()}
        told, retracted, assumed = rows_of(tell), patterns_of(retract), rows_of(assume)

        def edit(log: Log) -> None:
            for source, rows in replaced.items():
                self._given.replace(source, rows, log)
            self._session.retract(retracted, log)
            self._given.tell("told", told, log)
            self._given.assume(_ASSUMED, assumed, "", log)

        return self._session.update(edit)

    def assume(self, *literals: Fact, source: str = "assumed", reason: str = "") -> Changes:
        """Believe facts, or `Not(fact)`, as assumptions, which a contradiction is blamed on."""
        rows = rows_of(literals)
        by = _ASSUMED if source == "assumed" else Source(_text(source), assumes=True)
        _text(reason)
        return self._session.update(lambda log: self._given.assume(by, rows, reason, log))

    def constrain(
        self, *literals: Fact | Formula, source: str = "told", reason: str = ""
    ) -> Constraint:
        """Require that at least one of these ground facts, denials or formulas holds."""
        formula = literals[0] if len(literals) == 1 else any_of(*literals)
        return self._constrain([(formula, _text(reason))], _text(source))[0]

    def constrain_all(
        self,
        constraints: Iterable[Fact | Formula | tuple[Fact | Formula, str]],
        *,
        source: str = "told",
    ) -> tuple[Constraint, ...]:
        """Add many constraints in one update: each a formula or fact, alone or with a reason."""
        return without_collecting(self._constrain, constraints, _text(source))

    def _constrain(self, constraints: Iterable[Any], source: str) -> tuple[Constraint, ...]:
        made = constraints_of(constraints, source)
        self._session.update(lambda log: self._given.make(Reconstrained((), made), log))
        return made

    def unconstrain(self, *constraints: Constraint) -> Changes:
        """Remove constraints, and all that depended on them."""
        if strays := [each for each in constraints if not isinstance(each, Constraint)]:
            raise UsageError(f"{strays[0]!r} is not a constraint; pass what constrain() returned")

        def edit(log: Log) -> None:
            held = [each for each in dict.fromkeys(constraints) if each in self._given.constraints]
            self._given.make(Reconstrained(held, ()), log)

        return self._session.update(edit)

    @contextmanager
    def assuming(self, *literals: Fact, without: Iterable[Fact] = ()) -> Iterator[Changes]:
        """A what-if: assume some literals, and do `without` some facts that were told or assumed.

        The block is given the changes. On leaving it, these and any others made inside are undone.
        """
        assumed, hidden = rows_of(literals), patterns_of(without)
        with self._session.supposing():
            believes = self._session.store().relations.believes
            for row in hidden.rows:
                if believes(row) and not self._given.sources_of(row):
                    raise UsageError(
                        f"{decode(row)!r} is concluded, not told; do without one of its premises"
                    )

            def edit(log: Log) -> None:
                self._session.retract(hidden, log)
                self._given.assume(_ASSUMED, assumed, "", log)

            yield self._session.update(edit)

    def search(self, *choice_sets: Iterable[Fact], limit: int | None = None) -> Search:
        """Find up to `limit` ways to assume one literal of each set without a contradiction.

        The knowledge base is left as it was: assume a solution to see what follows from it.
        """
        sets = [list(rows_of(choices)) for choices in choice_sets]
        with self._session.supposing():
            return Searcher(self._session, sets).run(_amount("limit", limit))

    def subscribe(
        self, pattern: Fact | type[Fact], callback: Callable[[Changes], object]
    ) -> Callable[[], None]:
        """After each update, pass its net changes that fit the pattern, if any, to the callback.

        Returns a function that ends the subscription.
        """
        if not callable(callback):
            raise UsageError(f"{callback!r} cannot be called")
        session = self._session
        with session.lock:
            number = session.subscribers.add(pattern_of(pattern), callback)

        def unsubscribe() -> None:
            with session.lock:
                session.subscribers.remove(number)

        return unsubscribe

    @overload
    def query(self, pattern: F | type[F], /) -> list[F]: ...  # type: ignore[overload-overlap]
    @overload
    def query(
        self,
        pattern: Callable[..., object],
        /,
        *,
        variables: Sequence[str] | None = None,
        budget: int | None = None,
    ) -> list[dict[str, Any]]: ...
    def query(
        self, pattern: Any, /, *, variables: Sequence[str] | None = None, budget: int | None = None
    ) -> list[Any]:
        """The believed facts of a class or pattern, sorted.

        Given `lambda city, n: when(...)`, the distinct values of its variables, as sorted dicts.
        With `variables`, the function is passed those by keyword. With a `budget`, it raises
        `BudgetError` once it has tried more candidates than that.
        """
        with self._session.lock:
            relations = self._session.store().relations
            if callable(pattern) and not isinstance(pattern, type | Fact):
                return answers(pattern, variables, relations, budget)
            wanted = pattern_of(pattern)
            rows = in_order(relations[wanted[0]].find(wanted))
            return decode_all(wanted[0], rows, self._session.terms())

    def sought(self, kind: type[F]) -> list[F]:
        """The patterns of this class that rules would look for, given their other conditions.

        It tells a costly source of facts which ones are worth working out. ANY stands for what the
        other conditions leave open.
        """
        with self._session.lock:
            return sought(kind, self._settled().rules(), self._session.store().relations)

    def truth(self, fact: Fact) -> bool | None:
        """True if the fact is believed, False if its denial is, and otherwise None."""
        row = row_of(fact)
        with self._session.lock:
            believes = self._session.store().relations.believes
            return True if believes(row) else False if believes(negate(row)) else None

    def why(self, fact: Fact, *, depth: int | None = None) -> Explanation:
        """A proof of the fact, or of its denial if it is false, cut off after `depth` levels."""
        with self._session.lock:
            return self._prover().why(self._known(fact), _amount("depth", depth))

    def _credit(self, fact: Fact) -> tuple[Rule | None, str]:
        """The `rule` and the `reason` that `why` would give, without the cost of a proof."""
        with self._session.lock:
            found = credit(support_of(self._known(fact), self._given, self._session.store()))
        return found.get("rule"), found["reason"]

    def _known(self, fact: Fact) -> Row:
        """The fact's row or its denial's, whichever is believed."""
        row = row_of(fact)
        for known in filter(self._session.store().relations.believes, (row, negate(row))):
            return known
        raise NotBelieved(f"{fact!r} is neither believed nor ruled out; ask why_not")

    def concluded_by(self, fact: Fact) -> tuple[Rule, ...]:
        """Every rule that now concludes the fact, where `why` shows only one."""
        row = row_of(fact)
        with self._session.lock:
            store = self._session.store()
            found = derivations(row, store) if store.relations.believes(row) else ()
            return tuple(dict.fromkeys(each.matcher.rule for each in found))

    def why_not(self, pattern: Fact, *, depth: int = 4) -> Explanation:
        """What stands between the beliefs and a fact or pattern, through up to `depth` rules.

        If such a fact is believed after all, the answer is its proof, which `holds`.
        """
        wanted = pattern_of(pattern)
        with self._session.lock:
            prover = self._prover()
            if found := prover.store.relations[wanted[0]].find(wanted):
                return prover.why(in_order(found)[0])
            return WhyNotExplainer(prover).why_not(
                wanted, min(_amount("depth", depth), _DEEPEST_DOUBT)
            )

    def why_withdrawn(self, fact: Fact) -> Explanation:
        """Which supports of the fact were taken by the last update that changed anything."""
        row, session = row_of(fact), self._session
        with session.lock:
            _, changes = session.last
            withdrawn = {each for _, removed, _ in changes._net for each in removed}
            if row not in withdrawn:
                raise NotBelieved(f"the last update did not withdraw {fact!r}; ask why or why_not")
            with session.supposing():
                session.rewind()
                old = OldProof(row, withdrawn, self._given, session.store())
            return old.explain(self._prover())

    def profile(self) -> list[RuleProfile]:
        """An entry for each loaded rule, the costliest first."""
        with self._session.lock:
            program = self._session.store().program
            entries = [
                RuleProfile(m.rule, m.count_matches(), m.meter.runs, m.meter.seconds)
                for m in program.in_order(program.matchers)
            ]
        return sorted(entries, key=lambda entry: -entry.seconds)

    @property
    def on_contradiction(self) -> Handler | None:
        """The contradiction handler. It can be set at any time."""
        return self._session.handler

    @on_contradiction.setter
    def on_contradiction(self, handler: Handler | None) -> None:
        if not (handler is None or callable(handler)):
            raise UsageError(f"a contradiction handler is a function or None, not {handler!r}")
        self._session.handler = handler

    @property
    def packs(self) -> tuple[Pack, ...]:
        """The loaded packs."""
        with self._session.lock:
            return tuple(pack for pack, _ in self._settled().packs.values())

    @property
    def vocabulary(self) -> tuple[type[Fact], ...]:
        """The classes of facts that have been met or that rules name, sorted by name."""
        with self._session.lock:
            classes = {*self._session.store().relations, Not}
            for logic in (rule._logic for rule in self._given.rules()):
                classes.update(head[0] for head in logic.heads)
                classes.update(pattern[0] for pattern, _ in readings(logic.steps))
        return tuple(sorted(classes, key=lambda cls: (cls.__name__, cls.__module__)))

    @property
    def assumptions(self) -> tuple[Fact, ...]:
        """The assumed literals, oldest first."""
        with self._session.lock:
            return tuple(map(decode, self._settled().assumptions()))

    @property
    def constraints(self) -> tuple[Constraint, ...]:
        """The constraints that were stated and have not been removed."""
        with self._session.lock:
            return tuple(each for each in self._settled().constraints if not each._grounds)

    @property
    def nogoods(self) -> tuple[tuple[Fact, ...], ...]:
        """Sets of assumptions that a handled contradiction showed cannot all hold.

        Each acts as a clause until a fact, constraint or pack behind it changes.
        """
        with self._session.lock:
            clauses = [nogood._clauses[0][1] for nogood in self._settled().nogoods]
        return tuple(tuple(decode(negate(row)) for row in rows) for rows in clauses)

    def save(self, path: StrPath) -> None:
        """Write the statements, assumptions and constraints to a JSON file. Rules are not in it."""
        with self._session.lock:
            _snapshot.save(self._settled(), path)

    @classmethod
    def restore(
        cls,
        path: StrPath,
        *packs: Pack,
        types: Iterable[type | ModuleType] = (),
        on_contradiction: Handler | None = None,
        budget: int = 250_000,
    ) -> Self:
        """Read what `save` wrote, under these packs. It runs no code from the file.

        `types` lists the classes, or modules of them, that the packs' patterns do not mention.
        """
        kb = cls(on_contradiction=on_contradiction, budget=budget)

        def edit(log: Log) -> None:
            kb._reload(_index(packs), log)
            _snapshot.restore(path, packs, types, kb._given, log)

        kb._session.update(edit, expire=False)
        return kb

    def _settled(self) -> Given:
        self._session.store()
        return self._given

    def _prover(self) -> Prover:
        return Prover(self._given, self._session.store())

    def __contains__(self, fact: object) -> bool:
        return isinstance(fact, Fact) and self.truth(fact) is True

    def __iter__(self) -> Iterator[Fact]:
        with self._session.lock:
            relations = self._session.store().relations
            rows = [row for cls in self.vocabulary for row in in_order(relations[cls].rows)]
        return map(decode, rows)

    def __len__(self) -> int:
        with self._session.lock:
            return sum(len(relation.rows) for relation in self._session.store().relations.values())

    def __bool__(self) -> bool:
        return True

    def __repr__(self) -> str:
        names = ", ".join(pack.name for pack in self.packs)
        return f"<KnowledgeBase of {len(self):,} facts; packs: {names or 'none'}>"

    def __getstate__(self) -> tuple[Given, Handler | None, int]:
        with self._session.lock:
            return self._settled().copy(), self._session.handler, self._session.budget

    def __setstate__(self, state: tuple[Given, Handler | None, int]) -> None:
        self._session = Session(*state)
        self._given = self._session.given


def _index(packs: Iterable[Pack]) -> Packs:
    for pack in packs:
        if not isinstance(pack, Pack):
            raise UsageError(f"{pack!r} is not a Pack; pass packs one by one, as in load(*packs)")
    return {pack.name: (pack, all_rules(pack)) for pack in packs}


def _amount(name: str, value: int | None) -> Any:
    """The value of a limit, for which None means that there is none."""
    if value is None:
        return math.inf
    if not isinstance(value, numbers.Real) or value < 0:
        raise UsageError(f"{name} is a number, 0 or more, not {value!r}")
    return value


def _text(value: str) -> str:
    if not isinstance(value, str):
        raise UsageError(f"a source or reason is a string, not {value!r}")
    return value
