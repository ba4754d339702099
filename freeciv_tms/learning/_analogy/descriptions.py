"""Descriptions: what an analogy compares.

A statement is written as a frozen attrs value, `Flow(beaker, vial)`, or as a plain expression,
`("flow", "beaker", "vial")`, and either nests. Inside, both are an `Expression`; whatever is not
an expression is an entity. Statements keep their order, so no result depends on a hash seed.
"""

import math
from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Iterator
from typing import NamedTuple

import attrs

from freeciv_tms._errors import Error

Functor = str | type


class AnalogyError(Error, ValueError):
    """A description, or a setting of the analogy or of the learner, makes no sense."""


class Expression(NamedTuple):
    """A functor applied to entities and other expressions."""

    functor: Functor
    arguments: tuple[Hashable, ...]


class Description:
    """A situation, as statements about entities.

    Predicates match only themselves. The functors named in `functions` denote quantities, and may
    match one another where the statements around them match. Those in `commutative` take their
    arguments in any order. `constants` are values that stand only for themselves, and `entities`
    are attrs classes whose values are things, not statements.
    """

    def __init__(
        self,
        statements: Iterable[Hashable],
        *,
        functions: Collection[Functor] = (),
        commutative: Collection[Functor] = (),
        constants: Collection[Hashable] = (),
        entities: Collection[type] = (),
    ) -> None:
        self._functions = frozenset(functions)
        self._commutative = frozenset(commutative)
        self._constants = frozenset(constants)
        self._entity_types = (Skolem, *entities)
        self._statements = dict.fromkeys(map(self._statement, statements))
        self._by_functor: dict[Functor, list[Expression]] = {}
        self._expressions = dict.fromkeys(
            part
            for statement in self._statements
            for part in parts(statement)
            if isinstance(part, Expression)
        )
        for expression in self._expressions:
            self._by_functor.setdefault(expression.functor, []).append(expression)
        self._content = Counter(expression.functor for expression in self._expressions)
        self._length = math.hypot(*self._content.values())

    def __repr__(self) -> str:
        return f"Description({list(self)!r})"

    def __iter__(self) -> Iterator[Hashable]:
        return map(written, self._statements)

    def __len__(self) -> int:
        return len(self._statements)

    def about(self, entity: Hashable) -> list[Hashable]:
        """The statements that mention the entity."""
        return [written(each) for each in self._statements if entity in parts(each)]

    def _restated(self, statements: Iterable[Hashable]) -> "Description":
        """Other statements in the same vocabulary."""
        return Description(
            statements,
            functions=self._functions,
            commutative=self._commutative,
            constants=self._constants,
            entities=self._entity_types,
        )

    def _statement(self, value: object) -> Expression:
        try:
            hash(value)
        except TypeError:
            raise AnalogyError(
                f"{value!r} can change; write statements as tuples or frozen attrs values"
            ) from None
        term = self._term(value)
        if not isinstance(term, Expression):
            raise AnalogyError(
                f"{value!r} is not a statement; write a frozen attrs value, or a tuple that"
                " opens with a predicate's name, like ('flow', 'beaker', 'vial')"
            )
        return term

    def _term(self, value: Hashable) -> Hashable:
        kind = type(value)
        if isinstance(value, self._entity_types):
            return value
        if attrs.has(kind):
            fields = (getattr(value, field.name) for field in attrs.fields(kind))
            return Expression(kind, tuple(map(self._term, fields)))
        if type(value) is tuple and value and isinstance(value[0], str):
            return Expression(value[0], tuple(map(self._term, value[1:])))
        return value


@attrs.frozen
class Skolem:
    """Whatever in the target plays the part of `entity`, which the analogy left unmapped."""

    entity: Hashable


def parts(term: Hashable) -> Iterator[Hashable]:
    """The term, and every expression and entity inside it."""
    yield term
    if isinstance(term, Expression):
        for argument in term.arguments:
            yield from parts(argument)


def written(term: Hashable) -> Hashable:
    """The term as its author would write it."""
    if not isinstance(term, Expression):
        return term
    arguments = map(written, term.arguments)
    if isinstance(term.functor, str):
        return (term.functor, *arguments)
    # The constructor is passed by, because its validators would refuse a skolem.
    value: Hashable = object.__new__(term.functor)
    for field, argument in zip(attrs.fields(term.functor), arguments, strict=True):
        object.__setattr__(value, field.name, argument)
    return value


def content_overlap(one: Description, other: Description) -> float:
    """The cosine between the two descriptions' counts of functors, from 0 to 1."""
    shared = sum(count * other._content[functor] for functor, count in one._content.items())
    return shared / (one._length * other._length) if shared else 0.0
