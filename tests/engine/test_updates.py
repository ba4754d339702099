"""Sources, what-ifs, subscriptions and the profile."""

import pytest

from freeciv_tms.engine import ANY, FactError, KnowledgeBase, UsageError, computed, when
from tests.engine.town import Flag, Linked, Plan, Road, Size, a, b, c, d, pack_of, spread


@pytest.fixture
def kb():
    return KnowledgeBase(pack_of(lambda: when(a).then(b), spread))


def test_a_fact_stays_while_any_source_says_it_and_retract_silences_them_all(kb):
    kb.update(replace={"north": [a], "south": [a, c]})
    assert not kb.replace("north", [])
    assert kb.why(a).source == "south"
    assert not kb.update(replace={"south": [c], "north": [a]})
    kb.tell(a)
    assert kb.retract(a).removed == (a, b)
    assert kb.replace("north", [a]).added == (a, b)


def test_a_bad_fact_in_one_source_spoils_the_whole_update(kb):
    with pytest.raises(FactError):
        kb.update(replace={"north": [a], "south": [Flag([])]})
    with pytest.raises(FactError, match="a collection of facts"):
        kb.replace("north", a)
    assert not len(kb)


def test_a_what_if_leaves_no_trace(kb):
    kb.replace("game", [a, d])
    kb.replace("game", [a])
    seen = []
    kb.subscribe(Flag, seen.append)
    with pytest.raises(ZeroDivisionError), kb.assuming(c, without=[a]) as changes:
        assert (changes.added, changes.removed) == ((c,), (a, b))
        kb.constrain(d)
        kb.unload("town")
        with kb.assuming(a):
            assert set(kb) == {a, c, d}
        assert kb.why(1 / 0)
    assert (set(kb), kb.constraints, kb.assumptions, seen) == ({a, b}, (), (), [])
    assert kb.why(a).source == kb.why_withdrawn(d).source == "game"


def test_a_what_if_is_undone_even_if_an_update_inside_it_is_interrupted():
    def interrupt(_):
        raise KeyboardInterrupt

    kb = KnowledgeBase(pack_of(lambda x: when(Plan(x)).then(Flag(computed(interrupt)(x)))))
    with pytest.raises(KeyboardInterrupt), kb.assuming(a):
        kb.tell(Plan(1))
    assert not len(kb)


def test_one_cannot_do_without_a_conclusion(kb):
    kb.tell(a)
    with pytest.raises(UsageError, match="is concluded, not told"), kb.assuming(without=[b]):
        pass


def test_subscribers_hear_net_changes_that_fit_in_order(kb):
    heard = []
    kb.subscribe(b, lambda changes: changes.added and kb.tell(c))
    stop = kb.subscribe(Flag(ANY), lambda changes: heard.append((changes.added, changes.removed)))
    kb.tell(a, Size("Ur", 1))
    kb.tell(Size("Ur", 2))
    stop()
    kb.retract(a)
    assert heard == [((a, b), ()), ((c,), ())]


def test_a_failing_subscriber_undoes_nothing_and_silences_nobody(kb):
    heard = []
    kb.subscribe(a, lambda changes: 1 / 0)
    kb.subscribe(b, heard.append)
    with pytest.raises(ZeroDivisionError):
        kb.tell(a)
    assert b in kb
    assert len(heard) == 1


def test_the_profile_counts_matches_and_work(kb):
    kb.tell(Linked(0), Road(0, 1), Road(1, 2))
    busy, idle = kb.profile()
    assert (busy.rule.name, busy.matches, idle.matches, idle.runs) == ("spread", 2, 0, 0)
    assert busy.runs > 0


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda kb: kb.tell(a).only(Flag(1)), "takes classes of facts"),
        (lambda kb: kb.update(replace=[a]), "maps each source"),
        (lambda kb: kb.replace([a], "north"), "is a string"),
        (lambda kb: kb.search([a], limit=-1), "limit is a number"),
        (lambda kb: kb.why_not(b, depth="2"), "depth is a number"),
        (lambda kb: KnowledgeBase(budget="large"), "budget is a number"),
        (lambda kb: KnowledgeBase(on_contradiction="latest"), "a function or None"),
    ],
)
def test_a_misused_argument_is_named(kb, call, message):
    with pytest.raises(UsageError, match=message):
        call(kb)


def test_why_not_survives_any_depth(kb):
    kb.tell(*(Road(n, n + 1) for n in range(400)))
    assert not kb.why_not(Linked(400), depth=1000).holds


def test_packs_are_checked_by_name_and_kind(kb):
    with pytest.raises(UsageError, match="the loaded ones are: town"):
        kb.unload("tonw")
    with pytest.raises(UsageError, match="is not a Pack"):
        kb.load([pack_of()])
    assert {Flag, Linked, Road} <= set(kb.vocabulary)
