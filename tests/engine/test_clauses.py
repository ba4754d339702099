"""The logic-based TMS: formulas, assumptions, contradictions, nogoods and search."""

import gc
import itertools
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from freeciv_tms.engine import (
    ANY,
    Contradiction,
    KnowledgeBase,
    Not,
    RuleError,
    UsageError,
    absent,
    all_of,
    any_of,
    at_most_one,
    count,
    exactly_one,
    iff,
    implies,
    when,
)
from tests.engine.town import Flag, Linked, Plan, Road, Size, a, b, c, d, pack_of

ATOMS = [a, b, c, d]
MEANINGS = {
    all_of: lambda *values: all(values),
    any_of: lambda *values: any(values),
    at_most_one: lambda *values: sum(values) <= 1,
    exactly_one: lambda *values: sum(values) == 1,
    implies: lambda x, y: not x or y,
    iff: lambda x, y: x == y,
    Not: lambda x: not x,
}
trees = st.recursive(
    st.sampled_from(ATOMS),
    lambda parts: (
        st.tuples(st.just(Not), st.tuples(parts))
        | st.tuples(st.sampled_from([implies, iff]), st.tuples(parts, parts))
        | st.tuples(st.sampled_from(list(MEANINGS)[:4]), st.lists(parts, max_size=4))
    ),
    max_leaves=6,
)


def formula(tree):
    return tree[0](*map(formula, tree[1])) if isinstance(tree, tuple) else tree


def value(tree, true):
    if not isinstance(tree, tuple):
        return tree in true
    distinct = {
        repr(formula(part)).replace("Not(Not(", "").replace(")", ""): part for part in tree[1]
    }
    parts = distinct.values() if tree[0] in (at_most_one, exactly_one) else tree[1]
    return MEANINGS[tree[0]](*(value(part, true) for part in parts))


def latest(contradiction):
    return contradiction.assumptions[-1]


@given(trees)
def test_a_formula_admits_exactly_the_rows_of_its_truth_table(tree):
    choices = [(atom, Not(atom)) for atom in ATOMS]
    expected = [row for row in itertools.product(*choices) if value(tree, row)]
    kb = KnowledgeBase()
    try:
        kb.constrain(formula(tree))
    except Contradiction:
        assert not expected
    else:
        assert list(kb.search(*choices).solutions) == expected


def test_labels_are_true_false_or_unknown_and_go_with_their_reasons():
    kb = KnowledgeBase()
    constraint = kb.constrain(implies(a, b))
    kb.assume(Not(b))
    assert [kb.truth(fact) for fact in (a, b, c, Not(a))] == [False, False, None, True]
    assert kb.unconstrain(constraint).removed == (Not(a),)
    assert kb.constraints == ()


def test_rules_and_clauses_feed_each_other_under_one_why_but_not_in_a_circle():
    kb = KnowledgeBase(pack_of(lambda: when(a).then(b), lambda: when(c).then(d)))
    kb.constrain(implies(b, c))
    kb.constrain(implies(d, a))
    kb.assume(a)
    assert [step.kind for step in kb.why(d).walk()] == ["rule", "clause", "rule", "assumed"]
    kb.retract(a)
    assert not len(kb)


def test_denying_a_conclusion_proves_nothing_about_a_rules_conditions():
    kb = KnowledgeBase(pack_of(lambda: when(a).then(b)))
    kb.assume(Not(b))
    assert kb.truth(a) is None


def test_a_clause_that_closes_a_cycle_through_an_absence_is_refused():
    kb = KnowledgeBase(pack_of(lambda: when(absent(a)).then(b)))
    with pytest.raises(RuleError, match="defeat itself"):
        kb.constrain(implies(b, a))
    assert (set(kb), kb.constraints) == ({b}, ())


def test_a_contradiction_names_only_the_assumptions_at_fault_and_changes_nothing():
    kb = KnowledgeBase(pack_of(lambda: when(a).then(b)))
    kb.constrain(at_most_one(b, c), reason="One or the other.")
    kb.assume(d, a)
    before = set(kb)
    with pytest.raises(Contradiction, match=r"One or the other.*Flag\('a'\), Flag\('c'\)") as error:
        kb.assume(c)
    assert set(kb) == before
    assert kb.nogoods == ()
    copy = pickle.loads(pickle.dumps(error.value))
    assert (copy.assumptions, str(copy.explanation)) == ((a, c), str(error.value.explanation))


def test_what_is_told_can_contradict_itself():
    with pytest.raises(Contradiction, match="No assumption is at fault"):
        KnowledgeBase(on_contradiction=latest).tell(a, Not(a))


def test_a_batch_is_judged_only_once_it_has_settled():
    kb = KnowledgeBase()
    kb.constrain(exactly_one(a, b))
    kb.assume(a)
    kb.update(assume=[b], retract=[a])
    assert set(kb) == {b, Not(a)}


@pytest.mark.parametrize("ground", ["fact", "constraint", "pack"])
def test_a_nogood_lasts_as_long_as_its_grounds(ground):
    kb = KnowledgeBase(pack_of(lambda: when(a, b, c).then(d)), on_contradiction=latest)
    constraint = kb.constrain(Not(d))
    kb.tell(c, Plan("beside the point"))
    kb.assume(a, b)
    kb.retract(Plan("beside the point"))
    assert (kb.assumptions, kb.nogoods, kb.why(b).kind) == ((a,), ((a, b),), "nogood")
    assert [premise.fact for premise in kb.why(b).premises] == [a, c]
    {
        "fact": lambda: kb.retract(c),
        "constraint": lambda: kb.unconstrain(constraint),
        "pack": lambda: kb.unload("town"),
    }[ground]()
    assert (kb.nogoods, kb.truth(b)) == ((), None)


def test_a_nogood_that_leans_on_an_absence_does_not_outlive_it():
    kb = KnowledgeBase(pack_of(lambda: when(a, absent(b)).then(Not(d))), on_contradiction=latest)
    kb.tell(d)
    kb.assume(a)
    assert kb.truth(a) is False
    kb.tell(b)
    kb.assume(a)
    assert kb.truth(a) is True


def test_a_handler_that_fails_or_blames_the_innocent_changes_nothing():
    for handler, error in [(lambda _: d, UsageError), (lambda _: 1 / 0, ZeroDivisionError)]:
        kb = KnowledgeBase(on_contradiction=handler)
        kb.assume(a, d)
        with pytest.raises(error):
            kb.assume(Not(a))
        assert set(kb) == {a, d}


def test_a_source_takes_its_choices_and_exclusions_with_it_and_leaves_no_nodes():
    kb = KnowledgeBase()

    def decide():
        for city in range(50):
            options = [Plan((city, option)) for option in range(40)]
            kb.constrain(at_most_one(*options), source="decision", reason="One job a city.")
            kb.assume(options[0], source="decision", reason="It is best.")

    decide()
    rejected = kb.why(Plan((7, 3)))
    assert [(step.fact, step.reason) for step in rejected.walk()] == [
        (Not(Plan((7, 3))), "One job a city."),
        (Plan((7, 0)), "It is best."),
    ]
    assert len(kb.replace("decision", ()).removed) == 2000
    kb.tell(a)
    assert not [each for each in gc.get_objects() if _is_node_of(each, Plan((7, 3)))]


def _is_node_of(candidate, fact):
    ours = type(candidate).__module__ == "freeciv_tms.engine._runtime.network"
    return ours and getattr(candidate, "row", None) == (Plan, (tuple, *fact.action))


def test_search_learns_nogoods_and_jumps_over_choices_that_are_not_to_blame():
    kb = KnowledgeBase(pack_of(lambda n: when(a, Linked(n)).then(Not(Linked(n)))))
    bystanders = [[Size(str(n), 0), Size(str(n), 1)] for n in range(12)]
    search = kb.search([a, b], *bystanders, [Linked(1), Linked(2)], limit=1)
    assert search.solutions == ((b, *(pair[0] for pair in bystanders), Linked(1)),)
    assert search.nogoods == ((a, Linked(1)), (a, Linked(2)), (a,))
    assert search.tried < 30
    assert (len(kb), kb.nogoods) == (0, ())


def test_search_finds_every_way_to_place_six_queens():
    def attack(x, y, u, v):
        return when(Road(x, y), Road(u, v), x < u, (y == v) | (u - x == abs(v - y))).then(a)

    kb = KnowledgeBase(pack_of(attack))
    kb.tell(Not(a))
    assert len(kb.search(*([Road(x, y) for y in range(6)] for x in range(6))).solutions) == 4


def test_search_waits_for_later_choices_before_it_judges_an_aggregate():
    kb = KnowledgeBase(pack_of(lambda: when(a, count(Linked(ANY)) != 2).then(Not(a))))
    search = kb.search([a], *([Linked(n), Flag(n)] for n in range(3)))
    assert len(search.solutions) == 3


def test_a_formula_too_large_to_expand_is_refused():
    pairs = [all_of(Flag(n), Plan(n)) for n in range(30)]
    with pytest.raises(UsageError, match="give its larger parts names"):
        KnowledgeBase().constrain(any_of(*pairs))
