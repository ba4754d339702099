"""The naive evaluator: what a knowledge base must believe, worked out afresh and slowly.

It shares no code with the engine, and knows nothing of strata, indexes or counts.
"""

from fractions import Fraction

from freeciv_tms.engine import ANY, Fact, Not
from tests.engine.programs import (
    COMPARISONS,
    Compare,
    Either,
    Every,
    Fold,
    Let,
    Without,
    fields,
    is_leaf,
    rebuild,
)

FOLDS = {
    "count": len,
    "total": lambda values: _plain(sum(map(Fraction, values))),
    "mean": lambda values: _plain(_plain(sum(map(Fraction, values))) / len(values)),
    "least": min,
    "greatest": max,
    "collect": lambda values: tuple(sorted(values)),
    "best": lambda pairs: min(pairs, key=lambda pair: (-pair[1], pair[0]))[0],
}


def _plain(number):
    return int(number) if number == int(number) else float(number)


def opposite(literal):
    return literal.fact if isinstance(literal, Not) else Not(literal)


def unify(pattern, value, bindings):
    """The bindings extended so that the pattern equals the value, or None."""
    if bindings is None or pattern is ANY:
        return bindings
    if isinstance(pattern, str):
        return {**bindings, pattern: value} if bindings.get(pattern, value) == value else None
    if (
        is_leaf(pattern)
        or type(pattern) is not type(value)
        or len(fields(pattern)) != len(fields(value))
    ):
        return bindings if pattern == value else None
    for part, item in zip(fields(pattern), fields(value), strict=True):
        bindings = unify(part, item, bindings)
    return bindings


def ground(term, bindings):
    return rebuild(term, lambda leaf: bindings[leaf] if isinstance(leaf, str) else leaf)


def solve(conditions, bindings, facts, settled):
    """Every match. Patterns are sought in `facts`, absences and aggregates judged in `settled`."""
    if not conditions:
        yield bindings
        return
    for extended in _satisfy(conditions[0], bindings, facts, settled):
        if extended is not None:
            yield from solve(conditions[1:], extended, facts, settled)


def _satisfy(condition, bindings, facts, settled):
    match condition:
        case Compare(sign, left, right):
            return [bindings] * COMPARISONS[sign](ground(left, bindings), ground(right, bindings))
        case Let(variable, left, right):
            return [unify(variable, int(sum(ground((left, right), bindings))) % 3, bindings)]
        case Without(conditions):
            return [] if list(solve(conditions, bindings, settled, settled)) else [bindings]
        case Fold(variable, kind, value, conditions):
            values = [ground(value, each) for each in solve(conditions, bindings, settled, settled)]
            if kind in ("least", "greatest", "mean", "best") and not values:
                return []
            return [unify(variable, FOLDS[kind](values), bindings)]
        case Every(cases, conditions):
            each = solve(cases, bindings, settled, settled)
            return [bindings] * all(list(solve(conditions, x, settled, settled)) for x in each)
        case Either(options):
            shared = sorted(set.intersection(*map(_bound_by, options)))
            ways = (way for option in options for way in solve(option, bindings, facts, settled))
            distinct = {tuple(way[name] for name in shared) for way in ways}
            return [bindings | dict(zip(shared, values, strict=True)) for values in distinct]
    return [unify(condition, fact, bindings) for fact in facts if type(fact) is type(condition)]


def _bound_by(conditions):
    names = set()
    for condition in conditions:
        if isinstance(condition, Either):
            names |= set.intersection(*map(_bound_by, condition.options))
        elif isinstance(condition, Let | Fold):
            names.add(condition.variable)
        elif isinstance(condition, Fact):
            rebuild(condition, names.add)
    return {name for name in names if isinstance(name, str)}


def _consequences(rules, clauses, facts, settled):
    for rule in rules:
        for bindings in solve(rule.conditions, {}, facts, settled):
            yield from (ground(conclusion, bindings) for conclusion in rule.conclusions)
    for clause in clauses:
        for literal in clause:
            if all(opposite(other) in facts for other in clause if other != literal):
                yield literal


def _closure(rules, clauses, stated, settled):
    facts = set(stated)
    while new := set(_consequences(rules, clauses, facts, settled)) - facts:
        facts |= new
    return facts


def beliefs(rules, clauses, stated):
    """Each round judges absences by the round before, and so gets one more stratum right."""
    settled = set()
    for _ in range(100):
        facts = _closure(rules, clauses, stated, settled)
        if facts == settled:
            return facts
        settled = facts
    raise AssertionError("the program defeats itself, and should have been refused")


def is_consistent(facts):
    return not any(opposite(fact) in facts for fact in facts)


def check_proof(proof, rules, clauses, told, assumed, model):
    """Assert that every step is sound, and that no fact is proved from itself."""
    by_name = {rule.name: rule for rule in rules}
    proved = [step.fact for step in proof.walk() if step.kind not in ("absent", "aggregate")]
    assert len(proved) == len(set(proved))
    assert model.issuperset(proved)
    for step in proof.walk():
        assert step.holds
        premises = {each.fact for each in step.premises if each.kind not in ("absent", "aggregate")}
        if step.kind in ("told", "assumed"):
            assert step.fact in (told if step.kind == "told" else assumed)
        elif step.kind == "rule":
            rule = by_name[step.rule.name]
            assert list(solve(rule.conditions, dict(step.bindings), premises, model))
            assert step.fact in [ground(each, step.bindings) for each in rule.conclusions]
            folds = [step.bindings[c.variable] for c in rule.conditions if isinstance(c, Fold)]
            shown = iter(each.value for each in step.premises if each.kind == "aggregate")
            assert all(value in shown for value in folds)  # An alternative's own may come between.
        elif step.kind == "absent":
            assert step.fact is None or all(unify(step.fact, fact, {}) is None for fact in model)
        elif step.kind != "aggregate":
            assert {step.fact, *map(opposite, premises)} in map(set, clauses)
