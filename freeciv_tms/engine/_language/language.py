"""The words that rules are written in. Their annotations describe what a rule's author sees."""

from collections.abc import Iterable
from typing import Any, TypeVar, cast

import attrs

from freeciv_tms.engine._language.rules import Rule, make_rule
from freeciv_tms.engine._language.symbols import Choice, Summary, Symbol
from freeciv_tms.engine._language.tracing import Absence
from freeciv_tms.engine._terms.facts import Fact

T = TypeVar("T")
Number = TypeVar("Number", bound=float)
Condition = Fact | bool | Absence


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


def one_of(values: Iterable[T], /) -> T:
    """Each of the values in turn: `kind == one_of(("food", "gold"))` tests or binds `kind`."""
    settled: Any = values if isinstance(values, Symbol) else tuple(values)
    return cast(T, Symbol(Choice(settled)))
