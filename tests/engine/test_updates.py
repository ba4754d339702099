"""Sources, what-ifs, subscriptions and the profile."""

import asyncio
import itertools
import linecache
import sys

import pytest

from freeciv_tms.engine import (
    ANY,
    Contradiction,
    FactError,
    KnowledgeBase,
    Not,
    UsageError,
    any_of,
    computed,
    implies,
    when,
)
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


def test_a_pattern_retracts_all_that_fit_from_every_source(kb):
    kb.update(
        [Size("Ur", 1), Size("Kish", 1)], assume=[Size("Ur", 2)], replace={"x": [Size("Ur", 3)]}
    )
    with kb.assuming(without=[Size(ANY, 1)]):
        assert kb.query(Size) == [Size("Ur", 2), Size("Ur", 3)]
    assert len(kb.retract(Size("Ur", ANY), a).removed) == 3
    kb.update([Size("Kish", 2)], [Size("Kish", ANY)], replace={"x": [Size("Kish", 3)]})
    assert list(kb) == [Size("Kish", 2)]


def test_upsert_replaces_by_key_in_one_update(kb):
    heard = []
    kb.replace("census", [Size("Ur", 1), Size("Ur", 2), Size("Kish", 1)])
    kb.subscribe(Size, heard.append)
    kb.upsert(Size("Ur", 3), Size("Uruk", 1), key="city")
    assert [(len(each.added), len(each.removed)) for each in heard] == [(2, 2)]
    assert not kb.upsert(Size("Kish", 1), key=["city"])
    for key, message in [("size", "have the same key"), ("cty", "did you mean 'city'")]:
        with pytest.raises(UsageError, match=message):
            kb.upsert(Size("Ur", 4), Size("Kish", 4), key=key)
    kb.upsert(Size("Ur", 5), key=())
    assert list(kb) == [Size("Ur", 5)]


def test_constraints_in_bulk_have_their_own_reasons_and_come_whole_or_not_at_all(kb):
    first, _, _ = kb.constrain_all(
        [(implies(a, c), "So c."), (any_of(Not(c), d), "So d."), a], source="s"
    )
    assert [(step.source, step.reason) for step in kb.why(d).walk()][:2] == [
        ("s", "So d."),
        ("s", "So c."),
    ]
    kb.unconstrain(first)
    with pytest.raises(Contradiction):
        kb.constrain_all([c, Not(d)])
    with pytest.raises(UsageError, match="write any_of"):
        kb.constrain_all([c, (c, d)])
    assert (set(kb), len(kb.constraints)) == ({a, b}, 2)


def test_ctrl_c_at_any_line_of_a_what_if_leaves_nothing_behind(kb):
    def interrupt(frame, event, argument):
        # A signal is never handled between a block's last line and its __exit__.
        line = linecache.getline(frame.f_code.co_filename, frame.f_lineno).strip()
        closes = line.startswith("with ") or frame.f_code.co_name == "without_collecting"
        if event == "line" and not closes and next(lines) == moment:
            raise KeyboardInterrupt
        return interrupt

    def suppose():
        with kb.assuming(a):
            kb.tell(c)

    suppose()
    for moment in itertools.count():  # noqa: B007 (the tracer reads it)
        lines, tracer = itertools.count(), sys.gettrace()
        sys.settrace(interrupt)
        try:
            suppose()
            break
        except KeyboardInterrupt:
            pass
        finally:
            sys.settrace(tracer)
        assert (list(kb), kb.assumptions) == ([], ())
        suppose()
    assert moment > 100


def test_a_what_if_belongs_to_its_task_and_to_those_that_it_starts(kb):
    heard = []
    kb.subscribe(Flag, heard.append)

    async def tell(fact):
        return kb.tell(fact).added

    async def suppose():
        with kb.assuming(a):
            return await asyncio.create_task(tell(c))

    async def together():
        return await asyncio.gather(suppose(), tell(d), suppose(), return_exceptions=True)

    inside, *refused = asyncio.run(together())
    assert inside == (c,)
    assert all("another asyncio task" in str(each) for each in refused)
    assert [each.added for each in [kb.tell(d), *heard]] == [(d,), (d,)]
    assert list(kb) == [d]


def test_what_ifs_may_end_in_any_order(kb):
    outer, inner = kb.assuming(a), kb.assuming(c)
    outer.__enter__(), inner.__enter__()
    outer.__exit__(None, None, None), inner.__exit__(None, None, None)
    assert not len(kb)
