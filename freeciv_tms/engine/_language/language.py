"""The words that rules are written in. Their annotations describe what a rule's author sees."""

from collections.abc import Iterable
from typing import Any, TypeVar, cast

import attrs

from freeciv_tms._hints import did_you_mean
from freeciv_tms.engine._errors import FactError, RuleError
from freeciv_tms.engine._language.rules import Rule, make_rule
from freeciv_tms.engine._language.symbols import Choice, Summary, Symbol
from freeciv_tms.engine._language.tracing import Absence, Alternatives, Universal
from freeciv_tms.engine._terms.facts import ANY, Fact, field_names
from freeciv_tms.engine._terms.rows import assemble, check_class

T = TypeVar("T")
Number = TypeVar("Number", bound=float)
Condition = Fact | bool | Absence | Alternatives


@attrs.frozen(eq=False)
class When:
    """Conditions that must hold together: a query as they stand, a rule once `then` is called."""

    conditions: tuple[Condition, ...]

    def then(self, *conclusions: Fact) -> Rule:
        """Believe the conclusions for as long as the conditions hold."""
        return make_rule(self.conditions, conclusions)


def when(*conditions: Condition) -> When:
    """Facts to match, tests and absences, which must all hold. Tests run in written order.

    `x == expression` gives `x` a value if nothing before it has.
    """
    return When(conditions)


def absent(*conditions: Condition) -> Absence:
    """Holds while the conditions have no match. A variable used only inside is local to it."""
    return Absence(conditions)


def having(cls: type[T], /, **fields: Any) -> T:
    """A pattern with these fields, by name, and ANY in all the others."""
    if not isinstance(cls, type):
        raise FactError(f"having(...) takes a class first, as in having(Bill, who=w), not {cls!r}")
    check_class(cls)
    names = field_names(cls)
    for name in fields:
        if name not in names:
            hint = did_you_mean(name, names, otherwise=f"it has {', '.join(names) or 'none'}")
            raise FactError(f"{cls.__name__} has no field {name!r}{hint}")
    return cast(T, assemble(cls, [fields.get(name, ANY) for name in names]))


def either(*alternatives: Condition | When | tuple[Condition, ...]) -> Alternatives:
    """Holds if any alternative does: a condition, or several in `when(...)` or a tuple.

    It binds the variables that every alternative binds, and holds once for each value of them.
    Any other variable that is used only inside is local to its alternative.
    """
    if not alternatives:
        raise RuleError("either(...) needs at least one alternative")
    options = (each.conditions if isinstance(each, When) else each for each in alternatives)
    return Alternatives(tuple(each if type(each) is tuple else (each,) for each in options))


def for_all(pattern: Condition | When, /, *conditions: Condition) -> Absence:
    """Holds while every match of the pattern, or of a `when(...)`, meets the conditions.

    So it holds if there is no match at all.
    """
    if not conditions:
        raise RuleError("for_all(...) needs a pattern, and at least one condition for it to meet")
    cases = pattern.conditions if isinstance(pattern, When) else (pattern,)
    return Universal((*cases, Absence(conditions)))


def count(*conditions: Condition) -> int:
    """The number of matches, for each value of the variables bound outside."""
    return cast(int, Symbol(Summary("count", 1, conditions)))


def total(value: Number, /, *conditions: Condition) -> Number:
    """The sum of the value over every match, equal values too. It is 0 if there is none."""
    return cast(Number, Symbol(Summary("total", value, conditions)))


def least(value: T, /, *conditions: Condition) -> T:
    """The smallest value over the matches. If there is none, the rule does not match."""
    return cast(T, Symbol(Summary("least", value, conditions)))


def greatest(value: T, /, *conditions: Condition) -> T:
    """The largest value over the matches. If there is none, the rule does not match."""
    return cast(T, Symbol(Summary("greatest", value, conditions)))


def mean(value: Any, /, *conditions: Condition) -> Any:
    """The average of the value over every match. If there is none, the rule does not match."""
    return Symbol(Summary("mean", value, conditions))


def collect(value: T, /, *conditions: Condition) -> tuple[T, ...]:
    """The sorted tuple of the value of every match, equal values too. It may be empty."""
    return cast(tuple[T, ...], Symbol(Summary("collect", value, conditions)))


def best(value: T, key: Any, /, *conditions: Condition) -> T:
    """The value of the match whose key is greatest. Ties go to the least value.

    A key may be a tuple. If there is no match, the rule does not match.
    """
    return cast(T, Symbol(Summary("best", (value, key), conditions)))


def one_of(values: Iterable[T], /) -> T:
    """Each of the values in turn: `kind == one_of(("food", "gold"))` tests or binds `kind`."""
    settled: Any = values if isinstance(values, Symbol) else tuple(values)
    return cast(T, Symbol(Choice(settled)))
