"""Faults that users have met in other rule engines, each as a small case with its right answer."""

import gc
import itertools
import os
import pickle
import subprocess
import sys
import threading
import tracemalloc
from pathlib import Path

import numpy
import pytest

from freeciv_tms.engine import (
    ANY,
    BudgetError,
    Contradiction,
    FactError,
    KnowledgeBase,
    Not,
    NotBelieved,
    RuleError,
    absent,
    at_most_one,
    computed,
    count,
    implies,
    total,
    when,
)
from tests.engine import reference, town
from tests.engine.programs import A, B, Spec
from tests.engine.programs import pack_of as pack_of_specs
from tests.engine.town import Build, Flag, Has, Linked, Plan, Road, Size, Unit, a, b, c, pack_of


def in_new_process(program, stdin=b"", **environment):
    prelude = "from freeciv_tms.engine import *; from tests.engine.town import *;"
    done = subprocess.run(
        [sys.executable, "-c", prelude + program],
        input=stdin,
        env=os.environ | environment,
        cwd=Path(__file__).parents[2],
        stdout=subprocess.PIPE,
        check=True,
    )
    return done.stdout.decode().strip()


def test_a_default_goes_with_its_blocker_and_comes_back():
    kb = KnowledgeBase(pack_of(lambda: when(a).then(b), lambda: when(absent(b)).then(c)))
    assert set(kb) == {c}
    kb.tell(a)
    assert set(kb) == {a, b}
    kb.retract(a)
    assert set(kb) == {c}


@pytest.mark.parametrize("order", [1, -1])
def test_the_order_of_rules_decides_nothing(order):
    temple, calm, hire = map(Flag, ["temple", "calm", "hire"])
    rules = [lambda: when(temple).then(calm), lambda: when(a, absent(calm)).then(hire)]
    kb, seen = KnowledgeBase(pack_of(*rules[::order])), []
    kb.subscribe(hire, seen.append)
    kb.tell(a, temple)
    assert set(kb) == {a, temple, calm}
    assert not seen


@pytest.mark.parametrize("seed", ["0", "1", "2"])
def test_rules_with_only_a_negation_under_any_hash_seed(seed):
    program = (
        "kb = KnowledgeBase(pack_of(lambda: when(absent(a)).then(c), "
        "lambda: when(absent(b)).then(d), spread));"
        "print(kb.tell(a, Linked('p'), Road('p', 'q'), Road('p', 'r')).only(Linked));"
        "print(kb.query(Flag))"
    )
    assert in_new_process(program, PYTHONHASHSEED=seed).splitlines() == [
        "Changes(added=[Linked('p'), Linked('q'), Linked('r')], removed=[])",
        "[Flag('a'), Flag('d')]",
    ]


def test_a_rule_that_defeats_itself_is_refused_at_load():
    def default(city):
        return when(Size(city, ANY), absent(Plan(Build(city, ANY)))).then(
            Plan(Build(city, "Temple"))
        )

    kb = KnowledgeBase()
    with pytest.raises(RuleError, match=r"town\.default -> town\.default.*To write a default"):
        kb.load(pack_of(default))
    assert kb.packs == ()


def test_aggregates_follow_retractions():
    def upkeep(city, n):
        units = count(Unit(city, ANY, ANY))
        return when(Size(city, ANY)).then(Flag((units, total(n, Unit(city, ANY, n)))))

    kb = KnowledgeBase(pack_of(upkeep))
    kb.tell(Size("Ur", 1), Unit("Ur", 1, 2), Unit("Ur", 2, 2))
    assert kb.query(Flag) == [Flag((2, 4))]
    kb.retract(Unit("Ur", 1, 2))
    assert kb.query(Flag) == [Flag((1, 2))]
    kb.retract(Unit("Ur", 2, 2))
    assert kb.query(Flag) == [Flag((0, 0))]


def test_a_cycle_does_not_keep_itself_alive():
    kb = KnowledgeBase(pack_of(town.spread))
    kb.tell(Linked(0), *(Road(n, (n + 1) % 5) for n in range(5)))
    assert len(kb.query(Linked)) == 5
    kb.retract(Linked(0))
    assert kb.query(Linked) == []


@pytest.mark.parametrize("order", list(itertools.permutations([a, b, c])))
def test_a_fact_stays_until_its_last_support_goes(order):
    kb = KnowledgeBase(pack_of(lambda: when(a).then(c), lambda: when(b).then(c)))
    kb.tell(a, b, c)
    for gone, support in enumerate(order):
        assert {step.fact for step in kb.why(c).walk() if step.kind == "told"} <= set(order[gone:])
        kb.retract(support)
    assert not len(kb)


def test_a_choice_whose_premise_has_gone_is_stale():
    plan, chosen = Plan("go"), Flag("chosen")
    kb = KnowledgeBase(pack_of(lambda: when(a).then(plan)))
    kb.constrain(implies(chosen, b))
    kb.tell(a)
    kb.assume(chosen)
    kb.load(pack_of(lambda: when(absent(plan)).then(Not(b)), name="staleness"))
    with pytest.raises(Contradiction) as stale:
        kb.retract(a)
    assert stale.value.assumptions == (chosen,)
    kb.on_contradiction = lambda contradiction: contradiction.assumptions
    assert {plan, chosen} <= set(kb.retract(a).removed)
    with pytest.raises(NotBelieved):
        kb.why(a)


def test_the_same_snapshot_twice_is_no_work():
    kb, snapshot = KnowledgeBase(pack_of(town.spread)), [Linked(0), Road(0, 1)]
    kb.replace("map", snapshot)
    before = kb.profile()
    assert not kb.replace("map", snapshot)
    assert not kb.tell(*snapshot)
    assert kb.profile() == before


@pytest.mark.parametrize("order", list(itertools.permutations([1, 1.0, True, numpy.int64(1)], 3)))
def test_equal_numbers_are_one_value_and_true_is_another(order):
    kb = KnowledgeBase()
    for value in order:
        kb.tell(Size("Ur", value))
    expected = ["Size('Ur', 1)"] + ["Size('Ur', True)"] * any(value is True for value in order)
    assert list(map(repr, kb.query(Size))) == expected
    assert list(map(repr, kb.query(Size(ANY, 1.0)))) == expected[:1]
    assert list(map(repr, kb.query(Size(ANY, True)))) == expected[1:]


@pytest.mark.parametrize(
    ("value", "message"),
    [([1], "a list cannot"), ((1, {}), "a dict cannot"), (float("nan"), "NaN"), (ANY, "patterns")],
)
def test_unfit_values_are_refused_at_once_naming_the_field(value, message):
    kb = KnowledgeBase()
    with pytest.raises(FactError, match=f"field 'size': .*{message}"):
        kb.tell(a, Size("Ur", value))
    assert not len(kb)


def test_an_exception_in_a_rule_says_where_and_changes_nothing():
    def thin(city, size):
        return when(Size(city, size), 10 // size > 2).then(Flag(city))

    kb = KnowledgeBase(pack_of(thin))
    kb.tell(Size("Ur", 1))
    place = rf"town\.thin \(.*test_known_faults\.py:{thin.__code__.co_firstlineno}\)"
    with pytest.raises(RuleError, match=f"{place} raised ZeroDiv.*city='Kish', size=0") as fault:
        kb.update([Size("Kish", 0)], [Size("Ur", 1)])
    assert isinstance(fault.value.__cause__, ZeroDivisionError)
    assert set(kb) == {Size("Ur", 1), Flag("Ur")}
    assert Flag("Kish") in kb.tell(Size("Kish", 2)).added


def test_ctrl_c_at_any_line_leaves_the_update_undone_or_whole():
    kb = KnowledgeBase(pack_of(town.spread, lambda: when(absent(Linked(2))).then(a)))
    kb.constrain(at_most_one(a, b, c))
    first, second = [Linked(0), Road(0, 1), Road(1, 0)], [Linked(1), Road(1, 2), b]
    kb.replace("map", second)
    after = set(kb)
    kb.replace("map", first)
    before = set(kb)

    def interrupt(frame, event, argument):
        # A signal is never handled between a block's last line and its __exit__.
        opens_block = frame.f_code.co_name in ("update", "without_collecting")
        if event == "line" and not opens_block and next(lines) == moment:
            raise KeyboardInterrupt
        return interrupt

    moment = 0
    while True:
        moment += 7
        lines, tracer = itertools.count(), sys.gettrace()
        sys.settrace(interrupt)
        try:
            kb.replace("map", second)
            break
        except KeyboardInterrupt:
            pass
        finally:
            sys.settrace(tracer)
        assert set(kb) == before
        assert gc.isenabled()
    assert moment > 500
    assert set(kb) == after


@pytest.mark.parametrize("grow", [lambda n: n + 1, lambda n: (n, 0), lambda n: n * n])
def test_a_runaway_rule_is_stopped_by_name(grow):
    def climb(n):
        return when(Linked(n)).then(Linked(grow(n)))

    kb = KnowledgeBase(pack_of(climb), budget=1000)
    with pytest.raises(BudgetError, match=r"town\.climb"):
        kb.tell(Linked(2))
    kb.tell(a)
    assert set(kb) == {a}


def test_nothing_is_shared_between_packs_or_knowledge_bases():
    def rule():
        return when(a).then(b)

    packs = [pack_of(rule, rule) for _ in range(2)]
    one, other = KnowledgeBase(*packs), KnowledgeBase(packs[0])
    one.tell(a)
    assert (set(one), set(other)) == ({a, b}, set())
    assert len(one.profile()) == 1


def test_a_reader_sees_whole_updates_only():
    kb = KnowledgeBase(pack_of(lambda size: when(Size(ANY, size)).then(Flag(size))))
    kb.replace("turn", [Size("Ur", 0), Size("Kish", 0)])

    def write():
        for size in range(300):
            kb.replace("turn", [Size("Ur", size), Size("Kish", size)])
            with kb.assuming(a):
                pass

    writer, interval = threading.Thread(target=write), sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        writer.start()
        while writer.is_alive():
            flag, *sizes = kb
            assert sizes == [Size("Kish", flag.name), Size("Ur", flag.name)]
    finally:
        writer.join()
        sys.setswitchinterval(interval)


def test_a_pickle_goes_on_working_in_a_new_process():
    kb = KnowledgeBase(town.pickled)
    kb.tell(a, Size("Ur", 2))
    kb.constrain(implies(b, c))
    kb.subscribe(Flag, lambda changes: None)
    program = (
        "import pickle, sys; kb = pickle.load(sys.stdin.buffer); print(kb.retract(a), list(kb))"
    )
    assert in_new_process(program, pickle.dumps(kb)) == (
        "Changes(added=[], removed=[Flag('a'), Flag('b'), Flag('c')]) [Flag(4), Size('Ur', 2)]"
    )


def test_memory_does_not_grow_with_history():
    kb = KnowledgeBase(
        pack_of(lambda size: when(Size(ANY, size), absent(Flag(size))).then(Plan(size)))
    )

    def play(turns):
        for gold in turns:
            kb.replace("turn", [Size("gold", gold)])
            if gold % 50 == 0:
                kb.constrain(at_most_one(Plan(gold), Flag(gold)), source=f"choice {gold}")
                kb.why(Flag(gold))
                kb.replace(f"choice {gold}", ())

    play(range(100))
    gc.collect()
    objects = len(gc.get_objects())
    play(range(100, 99_000))
    tracemalloc.start()
    play(range(99_000, 100_000))
    gc.collect()
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert len(gc.get_objects()) < objects + 100
    assert held < 20_000
    assert len(kb) == 2


def test_a_replaced_pack_takes_its_conclusions_and_a_broken_one_replaces_nothing():
    kb = KnowledgeBase(pack_of(lambda: when(a).then(b)))
    kb.tell(a)
    changes = kb.load(pack_of(lambda: when(a).then(c)))
    assert (changes.removed, changes.added) == ((b,), (c,))
    with pytest.raises(SyntaxError):
        kb.load(eval("pack_of(lambda: when(a).then("))
    with pytest.raises(RuleError):
        kb.load(pack_of(lambda name: when(Flag(name), computed(int)(name) > 0).then(Plan(name))))
    assert set(kb) == {a, c}
    kb.retract(a)
    assert not len(kb)


def test_a_proof_of_three_thousand_steps_is_sound_and_can_be_shown():
    rule = Spec("step", (A("_n0"), B("_n0", "_n1")), (A("_n1"),))
    told = {A(0), *(B(n, n + 1) for n in range(3000))}
    kb = KnowledgeBase(pack_of_specs("chain", [rule]))
    kb.tell(*told)
    proof = kb.why(A(3000))
    reference.check_proof(proof, [rule], [], told, (), set(kb))
    assert len(str(proof).splitlines()) == len(proof.to_json()["steps"]) == 6001
    assert proof.to_dot().count("->") == 6000
    assert proof._repr_html_().count("A(") == 3001
    kb.retract(A(0))
    assert len(list(kb.why_withdrawn(A(3000)).walk())) == 3001


def test_why_not_names_what_is_missing_blocking_or_too_small():
    def temple(city):
        return when(
            Size(city, ANY),
            Flag("burial"),
            absent(Has(city, "Temple")),
            count(Unit(city, ANY, ANY)) >= 2,
        ).then(Plan(Build(city, "Temple")))

    kb = KnowledgeBase(pack_of(temple))
    kb.tell(Size("Ur", 3), Has("Ur", "Temple"), Unit("Ur", 1, 0))
    (miss,) = kb.why_not(Plan(Build("Ur", "Temple"))).premises
    missing, blocked, test = miss.premises
    assert (miss.rule.name, miss.bindings) == ("temple", {"city": "Ur"})
    assert (missing.kind, missing.fact) == ("missing", Flag("burial"))
    assert [step.fact for step in blocked.premises] == [Has("Ur", "Temple")]
    assert [(step.kind, step.value) for step in test.premises] == [("aggregate", 1)]
