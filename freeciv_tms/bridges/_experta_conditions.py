"""experta's conditional elements and field constraints, written in the engine's rule language.

As in CLIPS, a name that is first bound inside NOT, EXISTS or FORALL is local to it.
"""

import inspect
import itertools
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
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
from freeciv_tms.engine import Fact, RuleError, absent, computed, either

Context = dict[str, Any]
"""The symbol, or the pattern, that each name of the experta rule stands for."""


class Forks:
    """Splits a rule at its ORs, but only at those that `either` cannot stand for.

    It cannot if an alternative binds a whole fact, or a name that another does not, and something
    outside the OR asks for that name.
    """

    def __init__(self, rule: Any) -> None:
        self._experta = import_experta()
        self._mentions = Counter(_mentions(tuple(rule)))
        code = inspect.unwrap(rule._wrapped).__code__
        taken = code.co_varnames[1 : code.co_argcount + code.co_kwonlyargcount]
        spoken = [name for name in self._mentions if f"{{{name}}}" in (rule._wrapped.__doc__ or "")]
        takes_all = code.co_flags & inspect.CO_VARKEYWORDS
        self._mentions.update(list(self._mentions) if takes_all else [*taken, *spoken])

    def ways(self, elements: Iterable[Any], known: Iterable[str] = ()) -> list[list[Any]]:
        """The ways to satisfy all the elements, without an AND at the top of any."""
        bound, each = set(known), []
        for element in elements:
            each.append(self._ways(element, bound))
            bound.update(names_bound(element))
        return [list(itertools.chain(*choice)) for choice in itertools.product(*each)]

    def _ways(self, element: Any, known: set[str]) -> list[list[Any]]:
        if isinstance(element, self._experta.OR) and not self._is_even(element, known):
            return [way for part in element for way in self._ways(part, known)]
        if isinstance(element, self._experta.AND):
            return self.ways(element, known)
        return [[]] if type(element) is self._experta.InitialFact else [[element]]

    def _is_even(self, element: Any, known: set[str]) -> bool:
        inside = Counter(_mentions(element))
        wanted = {name for name in inside if self._mentions[name] > inside[name]}
        return (
            len(element) > 0
            and wanted <= known.union(names_bound(element))
            and not any(type(part) is self._experta.InitialFact for part in parts(element))
        )


def _mentions(element: Any) -> Iterator[str]:
    for part in parts(element):
        if isinstance(part, import_experta().TEST):
            yield from inspect.signature(part[0]).parameters
        elif name := getattr(part, "__bind__", None):
            yield name


def names_bound(element: Any) -> list[str]:
    """The names that are sure to take a field's value, whichever way the element is met."""
    experta = import_experta()
    kinds = experta.fieldconstraint
    if isinstance(element, experta.NOT | experta.EXISTS | experta.FORALL | kinds.NOTFC):
        return []
    if isinstance(element, kinds.L | kinds.W | kinds.P):
        return [element.__bind__] if element.__bind__ else []
    each = list(map(names_bound, _inside(element)))
    if isinstance(element, experta.OR | kinds.ORFC):
        each = [[name for name in names if all(name in other for other in each)] for names in each]
    return list(dict.fromkeys(itertools.chain(*each)))


def _inside(element: Any) -> tuple[Any, ...]:
    if isinstance(element, import_experta().Fact):
        return tuple(entries(element).values())
    if attrs.has(type(element)):
        return tuple(getattr(element, name) for name in field_names(type(element)))
    return element if isinstance(element, tuple) else ()


def parts(element: Any) -> Iterator[Any]:
    """An element and everything inside it: elements, patterns, constraints and values."""
    yield element
    for part in _inside(element):
        yield from parts(part)


def is_plain(cls: Any, key: Key) -> bool:
    """Whether a key is read straight from the fact: it is no path, and has no default."""
    field = cls.__fields__.get(key)
    return "__" not in str(key) and (field is None or field.default is field.NODEFAULT)


class Conditions:
    """Translates one alternative of one rule. `spare` yields variables that have no name."""

    def __init__(
        self, translator: Translator, forks: Forks, named: Mapping[str, Any], spare: Iterator[Any]
    ) -> None:
        self._translator = translator
        self._experta = translator.experta
        self._forks = forks
        self._named = named
        self._spare = spare

    def of(self, elements: list[Any], context: Context) -> list[Any]:
        """The conditions for some elements. Their names are added to the context."""
        return [condition for element in elements for condition in self._element(element, context)]

    def _element(self, element: Any, context: Context) -> list[Any]:
        experta = self._experta
        if isinstance(element, experta.OR):
            return [self._either(element, context)]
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
        return [absent(*way) for way in self._apart(self._forks.ways(elements, context), context)]

    def _either(self, options: Any, context: Context) -> Any:
        ways = [way for option in options for way in self._forks.ways([option], context)]
        for name in names_bound(options):
            if name not in context:
                context[name] = self._variable(name)
        return either(*self._apart(ways, context))

    def _apart(self, ways: list[list[Any]], context: Context) -> list[tuple[Any, ...]]:
        """The conditions of each way, with the names that it binds kept to itself."""
        inner = Conditions(self._translator, self._forks, {}, self._spare)
        return [tuple(inner.of(way, dict(context))) for way in ways]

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
        names = names_bound(constraint)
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
