"""The Structure Mapping Engine (Falkenhainer, Forbus and Gentner 1989), with a greedy merge.

Every analogy is *one-to-one*: an item has at most one counterpart. It has *parallel connectivity*:
where two statements correspond, so do their arguments. Its score rewards *systematicity*: evidence
trickles down from each match to its arguments, so a connected system outweighs loose facts.
"""

import itertools
from collections.abc import Hashable, Iterable, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from freeciv_tms.learning._analogy.descriptions import (
    AnalogyError,
    Description,
    Expression,
    Skolem,
    parts,
    written,
)

TRICKLE_DOWN = 2.0  # the share of a match's evidence that each of its arguments inherits
UNLIKE_FUNCTIONS = 0.5  # the evidence for pressure <-> temperature; like functors give 1

Pair = tuple[Hashable, Hashable]


class Kernel(NamedTuple):
    """A match of two terms with all the matches that it requires, itself one-to-one."""

    root: Pair
    weight: float  # the root's own evidence, with all that trickles down from it
    weights: dict[Pair, float]  # the same for every match inside, the root included
    arguments: tuple["Kernel", ...]


class Analogy:
    """One consistent way to see the target in the base's terms, as `match` finds it."""

    def __init__(self, base: Description, target: Description, weights: dict[Pair, float]) -> None:
        self._base = base
        self._target = target
        self._counterparts = dict(weights.keys())
        self._score = sum(weights.values())

    def __repr__(self) -> str:
        pairs = ", ".join(f"{base!r} -> {target!r}" for base, target in self.entities.items())
        return f"<Analogy {self.score:g}: {pairs}>"

    @property
    def score(self) -> float:
        """The structural evaluation: larger for more, and for more deeply connected, matches."""
        return self._score

    @property
    def similarity(self) -> float:
        """The score as a share of what the two descriptions score against themselves, 0 to 1."""
        return 2 * self.score / (self_score(self._base) + self_score(self._target) or 1)

    @cached_property
    def entities(self) -> Mapping[Hashable, Hashable]:
        """The target's counterpart of each mapped entity of the base."""
        pairs = self._counterparts.items()
        return {base: target for base, target in pairs if not isinstance(base, Expression)}

    @cached_property
    def expressions(self) -> Mapping[Hashable, Hashable]:
        """The target's counterpart of each mapped statement, or nested term, of the base."""
        pairs = self._counterparts.items()
        return {written(b): written(t) for b, t in pairs if isinstance(b, Expression)}

    @cached_property
    def inferences(self) -> tuple[Hashable, ...]:
        """The candidate inferences: unmatched statements of the base that rest on matched ones."""
        carried = (
            self._carried(statement)
            for statement in self._base._statements
            if statement not in self._counterparts and self._is_grounded(statement)
        )
        return tuple(written(each) for each in carried if each not in self._target._expressions)

    def project(self, term: Hashable) -> Hashable:
        """A statement or entity of the base in the target's terms, with `Skolem`s for the gaps."""
        return written(self._carried(self._base._term(term)))

    def resolve(self, entity: Hashable, choices: Iterable[Hashable]) -> list[Hashable]:
        """The choices of which the target says all that the base says of `entity`.

        This finds what a skolem may stand for. Statements that involve another skolem are left
        out, so that one need not be resolved.
        """
        constraints = [
            statement
            for statement in self._base._statements
            if entity in parts(statement)
            and not any(isinstance(p, Skolem) for p in parts(self._with(statement, entity, None)))
        ]
        stated = self._target._expressions
        return [
            choice
            for choice in choices
            if all(self._with(statement, entity, choice) in stated for statement in constraints)
        ]

    def _with(self, term: Hashable, entity: Hashable, choice: Hashable) -> Hashable:
        """The term carried over, with `choice` in the place of `entity`."""
        if isinstance(term, Expression) and entity in parts(term):
            arguments = (self._with(argument, entity, choice) for argument in term.arguments)
            return Expression(term.functor, tuple(arguments))
        return choice if term == entity else self._carried(term)

    def _is_grounded(self, statement: Expression) -> bool:
        return any(isinstance(p, Expression) and p in self._counterparts for p in parts(statement))

    def _carried(self, term: Hashable) -> Hashable:
        if term in self._counterparts:
            return self._counterparts[term]
        if isinstance(term, Expression):
            return Expression(term.functor, tuple(map(self._carried, term.arguments)))
        return term if term in self._base._constants else Skolem(term)


def match(base: Description, target: Description, *, limit: int = 3) -> list[Analogy]:
    """The best analogies from `base` to `target`, best first: at most `limit`, perhaps none."""
    if limit < 1:
        raise AnalogyError(f"the limit must be at least 1, not {limit}")
    for each in (base, target):
        if not isinstance(each, Description):
            raise AnalogyError(f"match takes Description(statements), not a {type(each).__name__}")
    kernels = ranked_kernels(base, target)
    analogies: list[Analogy] = []
    used: set[Pair] = set()
    for seed in kernels:
        if len(analogies) == limit:
            break
        if not seed.weights.keys() <= used:
            weights = merged([seed, *kernels])
            used.update(weights)
            analogies.append(Analogy(base, target, weights))
    return sorted(analogies, key=lambda analogy: -analogy.score)


def ranked_kernels(base: Description, target: Description) -> list[Kernel]:
    """A kernel for each way to match two statements, the best supported first.

    Of two that tie, the one deeper in a system of the base leads: it has more to infer.
    """
    kernels = [
        kernel
        for functor, expressions in base._by_functor.items()
        for ours in expressions
        for theirs in target._by_functor.get(functor, ())
        for kernel in aligned(ours, theirs, base, target)
    ]
    evidence: dict[Pair, float] = {}
    for kernel in kernels:
        trickle(kernel, 1.0, evidence)
    depths: dict[Hashable, int] = {}
    for statement in base._statements:
        sound(statement, 0, depths)
    return sorted(
        kernels,
        key=lambda each: (-sum(map(evidence.__getitem__, each.weights)), -depths[each.root[0]]),
    )


def aligned(
    ours: Hashable, theirs: Hashable, base: Description, target: Description
) -> Iterator[Kernel]:
    """Each structurally consistent way to match two terms: several, if a functor commutes."""
    pair = (ours, theirs)
    if not isinstance(ours, Expression) or not isinstance(theirs, Expression):
        both_entities = not isinstance(ours, Expression) and not isinstance(theirs, Expression)
        either_constant = ours in base._constants or theirs in target._constants
        if both_entities and (ours == theirs or not either_constant):
            yield Kernel(pair, 1.0, {pair: 1.0}, ())
        return
    alike = ours.functor == theirs.functor
    both_functions = ours.functor in base._functions and theirs.functor in target._functions
    if len(ours.arguments) != len(theirs.arguments) or not (alike or both_functions):
        return
    for arguments in aligned_arguments(ours, theirs, base, target):
        weight = 1.0 if alike else UNLIKE_FUNCTIONS
        weights: dict[Pair, float] = {}
        for argument in arguments:
            weight += TRICKLE_DOWN * argument.weight
            weights.update(argument.weights)
        weights[pair] = weight
        if len(dict(weights.keys())) == len({other for _, other in weights}) == len(weights):
            yield Kernel(pair, weight, weights, arguments)


def aligned_arguments(
    ours: Expression, theirs: Expression, base: Description, target: Description
) -> Iterator[tuple[Kernel, ...]]:
    commutes = ours.functor in base._commutative
    for order in itertools.permutations(theirs.arguments) if commutes else [theirs.arguments]:
        pairs = zip(ours.arguments, order, strict=True)
        yield from itertools.product(*[aligned(one, other, base, target) for one, other in pairs])


def trickle(kernel: Kernel, amount: float, evidence: dict[Pair, float]) -> None:
    """Credit a match, and through it its arguments."""
    evidence[kernel.root] = evidence.get(kernel.root, 0.0) + amount
    for argument in kernel.arguments:
        trickle(argument, amount * TRICKLE_DOWN, evidence)


def sound(term: Hashable, depth: int, depths: dict[Hashable, int]) -> None:
    """Note how deep inside a statement each expression lies."""
    if isinstance(term, Expression):
        depths[term] = max(depth, depths.get(term, 0))
        for argument in term.arguments:
            sound(argument, depth + 1, depths)


def merged(kernels: Iterable[Kernel]) -> dict[Pair, float]:
    """Take each kernel in turn that keeps the whole one-to-one."""
    weights: dict[Pair, float] = {}
    forward: dict[Hashable, Hashable] = {}
    backward: dict[Hashable, Hashable] = {}
    for kernel in kernels:
        if all(forward.get(b, t) == t and backward.get(t, b) == b for b, t in kernel.weights):
            weights.update(kernel.weights)
            for ours, theirs in kernel.weights:
                forward[ours], backward[theirs] = theirs, ours
    return weights


def self_score(description: Description) -> float:
    """The score of a description's perfect match with itself."""

    def weight(term: Hashable) -> float:
        arguments = term.arguments if isinstance(term, Expression) else ()
        return 1 + TRICKLE_DOWN * sum(map(weight, arguments))

    terms = {part for statement in description._statements for part in parts(statement)}
    return sum(map(weight, terms))
