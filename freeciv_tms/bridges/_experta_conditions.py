"""experta's conditional elements and field constraints, written in the engine's rule language.

As in CLIPS, a name that is first bound inside NOT, EXISTS or FORALL is local to it.
"""

import inspect
import itertools
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import attrs

from freeciv_tms.bridges._experta_facts import (
    Key,
    Slotted,
    Translator,
    assemble,
    entries,
    field_names,
)
from freeciv_tms.bridges._experta_import import import_experta
from freeciv_tms.engine import Fact, RuleError, absent, computed

Context = dict[str, Any]
"""The symbol, or the pattern, that each name of the experta rule stands for."""


def alternatives(elements: Any) -> list[list[Any]]:
    """The ways to satisfy all the elements, each without AND or OR at its top."""
    experta = import_experta()

    def ways(element: Any) -> list[list[Any]]:
        if isinstance(element, experta.OR):
            return [way for part in element for way in ways(part)]
        if isinstance(element, experta.AND):
            return alternatives(element)
        return [[]] if type(element) is experta.InitialFact else [[element]]

    return [list(itertools.chain(*choice)) for choice in itertools.product(*map(ways, elements))]


def parts(element: Any) -> Iterator[Any]:
    """An element and everything inside it: elements, patterns, constraints and values."""
    yield element
    if isinstance(element, import_experta().Fact):
        element = tuple(entries(element).values())
    elif attrs.has(type(element)):
        element = tuple(getattr(element, name) for name in field_names(type(element)))
    for part in element if isinstance(element, tuple) else ():
        yield from parts(part)


def is_plain(cls: Any, key: Key) -> bool:
    """Whether a key is read straight from the fact: it is no path, and has no default."""
    field = cls.__fields__.get(key)
    return "__" not in str(key) and (field is None or field.default is field.NODEFAULT)


class Conditions:
    """Translates one alternative of one rule. `spare` yields variables that have no name."""

    def __init__(
        self, translator: Translator, named: Mapping[str, Any], spare: Iterator[Any]
    ) -> None:
        self._translator = translator
        self._experta = translator.experta
        self._named = named
        self._spare = spare

    def of(self, elements: list[Any], context: Context) -> list[Any]:
        """The conditions for some elements. Their names are added to the context."""
        return [condition for element in elements for condition in self._element(element, context)]

    def _element(self, element: Any, context: Context) -> list[Any]:
        experta = self._experta
        if isinstance(element, experta.NOT):
            return self._none(element, context)
        if isinstance(element, experta.EXISTS):
            return [absent(*self._none(element, context))]
        if isinstance(element, experta.FORALL):
            return self._none([element[0], experta.NOT(*element[1:])], context)
        if isinstance(element, experta.TEST):
            return [self._test(element[0], context)]
        if not isinstance(element, experta.Fact | Fact):
            raise RuleError(f"{element!r} is not a condition")
        tests: list[Any] = []
        return [self._pattern(element, context, tests), *tests]

    def _none(self, elements: Any, context: Context) -> list[Any]:
        inner = Conditions(self._translator, {}, self._spare)
        return [absent(*inner.of(way, dict(context))) for way in alternatives(elements)]

    def _test(self, function: Callable[..., Any], context: Context) -> Any:
        names = list(inspect.signature(function).parameters)
        if unbound := [name for name in names if name not in context]:
            raise RuleError(f"TEST needs {unbound[0]!r}, which no earlier condition binds")
        return self._call(function, *(context[name] for name in names))

    def _call(self, function: Callable[..., Any], *arguments: Any) -> Any:
        outward = self._translator.outward

        def test(*values: Any) -> bool:
            return bool(function(*map(outward, values[: len(arguments)])))

        return computed(test)(*arguments)

    def _pattern(self, fact: Any, context: Context, tests: list[Any]) -> Any:
        """The pattern for a fact or term. What a pattern cannot say is added to the tests."""
        if attrs.has(cls := type(fact)):
            values = (getattr(fact, name) for name in field_names(cls))
            return assemble(cls, [self._field(value, context, tests) for value in values])
        ours, given = self._translator.class_for(cls), entries(fact)
        plain = {key: given.pop(key) for key in list(given) if is_plain(cls, key)}
        plain = {key: self._field(value, context, tests) for key, value in plain.items()}
        if issubclass(ours, Slotted):
            slots = [(plain[key],) if key in plain else next(self._spare) for key in ours.keys]
            pattern = assemble(ours, [*slots, next(self._spare)])
        else:
            named = self._translator.by_field(ours, plain)
            fields = [named[n] if n in named else next(self._spare) for n in field_names(ours)]
            pattern = assemble(ours, fields)
        for key, constraint in given.items():
            later: list[Any] = []
            wanted = self._field(constraint, context, later)
            tests += [computed(self._look_up)(pattern, key) == (wanted,), *later]
        if fact.__bind__:
            context[fact.__bind__] = pattern
        return pattern

    def _look_up(self, fact: Fact, key: Key) -> tuple[Any, ...]:
        """The value at a key or path such as `address__city`, in a tuple that is empty without."""
        value = self._translator.outward(fact)
        try:
            for step in str(key).split("__"):
                value = value[int(step) if step.isdigit() else step]
        except (LookupError, TypeError):
            return ()
        return (self._translator.inward(value),)

    def _field(self, constraint: Any, context: Context, tests: list[Any]) -> Any:
        experta = self._experta
        if isinstance(constraint, experta.Fact) or attrs.has(type(constraint)):
            return self._pattern(constraint, context, tests)
        if type(constraint) is tuple:
            return tuple([self._field(part, context, tests) for part in constraint])
        if not isinstance(constraint, experta.fieldconstraint.FieldConstraint):
            return self._translator.inward(constraint)
        names = list(dict.fromkeys(self._bound_by(constraint)))
        first = next((name for name in names if name in context), names[0] if names else "")
        value = context[first] if first in context else self._variable(first)
        for name in names:
            if context.setdefault(name, value) is not value:
                tests.append(context[name] == value)
        if not isinstance(constraint, experta.W):
            tests.append(self._constrain(constraint, value, context))
        return value

    def _variable(self, name: str) -> Any:
        return self._named[name] if name in self._named else next(self._spare)

    def _bound_by(self, constraint: Any) -> list[str]:
        """The names that take the field's value, whichever way the constraint is met."""
        kinds = self._experta.fieldconstraint
        if isinstance(constraint, kinds.ANDFC | kinds.ORFC):
            each = [self._bound_by(part) for part in constraint]
            shared = isinstance(constraint, kinds.ANDFC)
            return [n for names in each for n in names if shared or all(n in e for e in each)]
        name = getattr(constraint, "__bind__", None)
        return [name] if name else []

    def _constrain(self, constraint: Any, value: Any, context: Context) -> Any:
        names = [
            n for part in parts(constraint) if (n := getattr(part, "__bind__", None)) in context
        ]

        def accepts(value: Any, *values: Any) -> bool:
            return self._accepts(constraint, value, dict(zip(names, values, strict=True)))

        return self._call(accepts, value, *(context[name] for name in names))

    def _accepts(self, constraint: Any, value: Any, known: Mapping[str, Any]) -> bool:
        kinds = self._experta.fieldconstraint
        if not isinstance(constraint, kinds.FieldConstraint):
            return bool(constraint == value)
        if isinstance(constraint, kinds.NOTFC):
            return not self._accepts(constraint[0], value, known)
        if isinstance(constraint, kinds.ANDFC | kinds.ORFC):
            verdicts = (self._accepts(part, value, known) for part in constraint)
            return all(verdicts) if isinstance(constraint, kinds.ANDFC) else any(verdicts)
        if known.get(constraint.__bind__, value) != value:
            return False
        if isinstance(constraint, kinds.L):
            return bool(self._experta.utils.freeze(constraint.value) == value)
        return isinstance(constraint, kinds.W) or bool(constraint.match(value))
