"""The naive evaluator: what a knowledge base must believe, worked out afresh and slowly.

It shares no code with the engine, and knows nothing of strata, indexes or counts.
"""

from freeciv_tms.engine import ANY, Not
from tests.engine.programs import COMPARISONS, Compare, Fold, Let, Without, fields, rebuild


def opposite(literal):
    return literal.fact if isinstance(literal, Not) else Not(literal)


def unify(pattern, value, bindings):
    """The bindings extended so that the pattern equals the value, or None."""
    if bindings is None or pattern is ANY:
        return bindings
    if isinstance(pattern, str):
        return {**bindings, pattern: value} if bindings.get(pattern, value) == value else None
    if isinstance(pattern, int) or type(pattern) is not type(value):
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
            return [unify(variable, sum(ground((left, right), bindings)) % 3, bindings)]
        case Without(conditions):
            return [] if list(solve(conditions, bindings, settled, settled)) else [bindings]
        case Fold(variable, kind, value, conditions):
            values = [ground(value, each) for each in solve(conditions, bindings, settled, settled)]
            if kind in ("least", "greatest") and not values:
                return []
            fold = {"count": len, "total": sum, "least": min, "greatest": max}[kind]
            return [unify(variable, fold(values), bindings)]
    return [unify(condition, fact, bindings) for fact in facts if type(fact) is type(condition)]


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
            assert [each.value for each in step.premises if each.kind == "aggregate"] == folds
        elif step.kind == "absent":
            assert step.fact is None or all(unify(step.fact, fact, {}) is None for fact in model)
        elif step.kind != "aggregate":
            assert {step.fact, *map(opposite, premises)} in map(set, clauses)
