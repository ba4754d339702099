"""The two contexts of Hinrichs and Forbus (2007), section 1.2.

The *game context* is what is known now: the knowledge base, and facts fetched when first asked for.
The *planning context* lays projected effects over it. A fact of the game shows through unless the
plan has denied it, or has given its functional predicate another value. Neither writes to the
knowledge base.
"""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Generic, TypeVar, cast

import attrs

from freeciv_tms.engine import ANY, Fact, KnowledgeBase, Not

World = TypeVar("World")
F = TypeVar("F", bound=Fact)

Literal = Fact | Not
Fetcher = Callable[[Any, Any], Iterable[Fact]]


class GameContext(Generic[World]):
    """The game at one moment. Make a new one when the game has moved on."""

    def __init__(self, kb: KnowledgeBase, world: World, fetchers: Mapping[type, Fetcher]) -> None:
        self.world = world
        self._kb = kb
        self._fetchers = fetchers
        self._fetched: dict[Fact, list[Fact]] = {}

    def query(self, pattern: Fact) -> list[Fact]:
        fetch = self._fetchers.get(type(pattern))
        if fetch is None:
            return self._kb.query(pattern)
        if pattern not in self._fetched:
            facts = fetch(self.world, pattern)
            self._fetched[pattern] = [fact for fact in facts if matches(pattern, fact)]
        return self._fetched[pattern]

    def holds(self, literal: Literal) -> bool:
        if isinstance(literal, Not):
            return not self.query(literal.fact)
        return bool(self.query(literal))


class State(Generic[World]):
    """The planning context: the game as it will be after the steps planned so far.

    Methods and operators are given one. It never changes, so backtracking has nothing to undo.
    """

    def __init__(self, game: GameContext[World], functional: frozenset[type]) -> None:
        self._game = game
        self._functional = functional
        # A fact's slot is itself, or for a functional predicate the pattern of its rival values.
        self._asserted: dict[Fact, Fact] = {}
        self._denied: tuple[Fact, ...] = ()

    @property
    def world(self) -> World:
        """The caller's own object, for what is not a fact, such as a map. It is not projected."""
        return self._game.world

    def query(self, pattern: F) -> list[F]:
        """The facts that match, projected ones first. `ANY` matches any value."""
        projected = [fact for fact in self._asserted.values() if matches(pattern, fact)]
        standing = [fact for fact in self._game.query(pattern) if not self._hides(fact)]
        return cast(list[F], projected + standing)

    def first(self, pattern: F) -> F | None:
        """The first fact that matches, if there is one."""
        return next(iter(self.query(pattern)), None)

    def holds(self, *literals: Literal) -> bool:
        """Whether each pattern has a match, and each `Not(pattern)` has none."""
        return all(
            not self.query(each.fact) if isinstance(each, Not) else self.query(each)
            for each in literals
        )

    def _after(self, effects: Iterable[Literal]) -> "State[World]":
        after = State(self._game, self._functional)
        after._asserted, after._denied = dict(self._asserted), self._denied
        for effect in effects:
            if isinstance(effect, Not):
                after._deny(effect.fact)
            else:
                after._asserted[self._slot(effect)] = effect
        return after

    def _deny(self, pattern: Fact) -> None:
        self._denied += (pattern,)
        for slot, fact in list(self._asserted.items()):
            if matches(pattern, fact):
                del self._asserted[slot]
                if type(fact) in self._functional:  # the value that it replaced stays gone
                    self._denied += (slot,)

    def _hides(self, fact: Fact) -> bool:
        if self._asserted and self._slot(fact) in self._asserted:
            return True
        return any(matches(pattern, fact) for pattern in self._denied)

    def _slot(self, fact: Fact) -> Fact:
        return with_any_value(fact) if type(fact) in self._functional else fact


def fields(value: Any) -> tuple[Any, ...]:
    return attrs.astuple(value, recurse=False)


def with_any_value(fact: Any) -> Fact:
    return cast(Fact, type(fact)(*fields(fact)[:-1], ANY))


def matches(pattern: object, value: object) -> bool:
    """Whether the value fits the pattern, nested terms field by field."""
    if pattern is ANY:
        return True
    if type(pattern) is type(value) and attrs.has(type(pattern)):
        return all(map(matches, fields(pattern), fields(value)))
    return pattern == value
