"""Times every public call at one size and at ten times that size.

A case takes the size and returns the work to time: one call on that many things, or that many
calls on one thing each. Either way, ten times the size should cost about ten times the time.

    python -m benchmarks.engine.growth [CASE ...]
"""

import copy
import gc
import pickle
import random
import sys
import tempfile
import time
from decimal import Decimal
from pathlib import Path

import attrs

from freeciv_tms.engine import (
    ANY,
    Fact,
    KnowledgeBase,
    Not,
    Pack,
    absent,
    any_of,
    at_most_one,
    best,
    collect,
    count,
    either,
    for_all,
    greatest,
    implies,
    least,
    mean,
    total,
    when,
)

LIMIT = 15
CASES = {}


@attrs.frozen
class A(Fact):
    x: object


@attrs.frozen
class B(Fact):
    x: object


@attrs.frozen
class E(Fact):
    x: object
    y: object


@attrs.frozen
class R(Fact):
    x: object
    y: object


def case(size):
    def register(make):
        CASES[make.__name__] = make, size
        return make

    return register


def pack_of(*rules, name="p"):
    pack = Pack(name)
    for number, rule in enumerate(rules):
        pack.rule(rule, name=f"r{number}")
    return pack


def base(*rules, told=(), **options):
    kb = KnowledgeBase(pack_of(*rules), **options)
    kb.tell(*told)
    return kb


def each(call, things):
    things = list(things)

    def work():
        for thing in things:
            call(thing)

    return work


def copy_a(x):
    return when(A(x)).then(B(x))


def reach(x, y):
    return when(A(x), E(x, y)).then(A(y))


def link(n):
    return lambda x: when(E(n, x)).then(E(n + 1, x))


def shuffled(n):
    return random.Random(1).sample(range(n), n)


FOLDS = {
    "count": lambda k, v: count(E(ANY, v), v >= 0),
    "total": lambda k, v: total(v, E(ANY, v)),
    "mean": lambda k, v: mean(v, E(ANY, v)),
    "least": lambda k, v: least(v, E(ANY, v)),
    "greatest": lambda k, v: greatest(v, E(ANY, v)),
    "best": lambda k, v: best(k, v, E(k, v)),
}


def _draining(fold):
    def make(n):
        told = [E(i, Decimal(i) / 4) for i in shuffled(n)]
        kb = base(lambda k, v: when(E(ANY, ANY)).then(B(fold(k, v))), told=told)
        return each(kb.retract, told)

    return make


CASES.update({f"drain_{name}": (_draining(fold), 300) for name, fold in FOLDS.items()})


@case(300)
def drain_the_holder_of_the_greatest(n):
    told = [E(i, i) for i in range(n)]
    kb = base(lambda k, v, w: when(E(k, v), v == greatest(w, E(ANY, w))).then(B(k)), told=told)
    return each(kb.retract, told[::-1])


@case(300)
def collect_in_many_groups(n):
    told = [E(i // 5, i) for i in range(n)]
    kb = base(lambda k, v: when(E(k, ANY)).then(R(k, collect(v, E(k, v)))), told=told)
    return each(kb.retract, told)


@case(300)
def meet_a_for_all(n):
    kb = base(lambda x: when(for_all(A(x), B(x))).then(R(0, 0)), told=map(A, range(n)))
    return each(kb.tell, map(B, range(n)))


@case(300)
def feed_an_either(n):
    kb = base(
        lambda x: when(E(x, ANY), either(A(x), B(x))).then(R(x, 0)),
        told=[E(i, 0) for i in range(n)],
    )
    return each(kb.tell, map(B, range(n)))


@case(300)
def feed_an_either_that_holds(n):
    kb = base(lambda x: when(A(x), either(B(ANY), E(ANY, 0))).then(R(x, 0)), told=map(A, range(n)))
    return each(kb.tell, map(B, range(n)))


@case(300)
def feed_a_least_that_many_read(n):
    kb = base(lambda x, v: when(A(x), least(v, B(v)) < 1).then(R(x, 0)), told=map(A, range(n)))
    return each(kb.tell, map(B, range(n)))


@case(300)
def mere_existence(n):
    kb = base(lambda: when(A(ANY), B(ANY), E(ANY, ANY)).then(R(0, 0)))
    return each(kb.tell, (fact for i in range(n) for fact in (A(i), B(i), E(i, i))))


@case(300)
def more_blockers(n):
    kb = base(lambda x: when(A(x), absent(B(ANY))).then(R(x, 0)), told=map(A, range(n)))
    return each(kb.tell, map(B, range(n)))


@case(1000)
def triangles_at_a_hub(n):
    kb = base(lambda a, b, c: when(E(a, b), E(b, c), E(c, a)).then(A(a)))
    told = [edge for i in range(1, n) for edge in (E(0, i), E(i, 0))]
    return lambda: kb.tell(*told)


@case(300)
def drain_the_supports_of_a_hub(n):
    kb = base(reach, told=[fact for i in range(n) for fact in (A(i), E(i, -1))])
    return each(kb.retract, map(A, range(n)))


@case(300)
def shortest_paths_around_a_ring(n):
    kb = base(
        lambda a, b, d: when(B((a, d)), E(a, b)).then(R(b, d + 1)),
        lambda b, d: when(R(b, ANY)).then(B((b, least(d, R(b, d))))),
        told=[E(i, (i + step) % n) for i in range(n) for step in (-1, 1)],
    )
    return lambda: (kb.tell(R(0, 0)), kb.retract(E(0, 1)))


@case(100)
def define_rules(n):
    return lambda: pack_of(*map(link, range(n)))


@case(100)
def load_a_chain_of_rules(n):
    pack = pack_of(*map(link, range(n)))
    return lambda: KnowledgeBase(pack).tell(E(0, 0))


@case(100)
def load_rules_in_one_cycle(n):
    def hop(kind):
        return lambda x, y: when(A(x), E((kind, x), y)).then(A(y))

    pack = pack_of(*map(hop, range(n)))
    return lambda: KnowledgeBase(pack).tell(A(0), *(E((i, 0), 1) for i in range(n)))


@case(30)
def load_and_unload_packs(n):
    kb = base(copy_a, told=[E(0, 0), *map(A, range(10 * n))])
    packs = [pack_of(link(i), name=f"p{i}") for i in range(n)]
    return lambda: (each(kb.load, packs)(), each(kb.unload, packs[::-1])())


@case(100)
def profile_and_vocabulary(n):
    kb = base(*map(link, range(n)), told=[E(0, 0)])
    return lambda: (kb.profile(), kb.vocabulary, kb.sought(E))


@case(300)
def tell_and_retract(n):
    kb, facts = base(copy_a), list(map(A, range(n)))
    return lambda: (each(kb.tell, facts)(), each(kb.retract, facts)())


@case(300)
def upsert_and_retract_by_pattern(n):
    kb = base(told=[E(i, 0) for i in range(n)])
    return each(lambda i: (kb.upsert(E(i, 1), key="x"), kb.retract(E(i, ANY))), range(n))


@case(1000)
def replace_many_sources(n):
    kb, sources = base(copy_a), {f"s{i}": [A(i), A(-1)] for i in range(n)}
    return lambda: (kb.update(replace=sources), kb.update(replace=dict.fromkeys(sources, ())))


@case(300)
def why_and_retract_among_sources(n):
    kb = base(copy_a)
    kb.update(replace={f"s{i}": [A(i)] for i in range(n)})
    return each(lambda i: (kb.why(B(i)), kb.retract(A(i))), range(n))


@case(300)
def subscribers(n):
    kb = base()

    def work():
        stops = [kb.subscribe(A(i), id) for i in range(n)]
        each(kb.tell, map(A, range(n)))()
        each(lambda stop: stop(), stops)()

    return work


@case(300)
def questions(n):
    kb = base(copy_a, told=[fact for i in range(n) for fact in (A(i), E(i, i))])
    return each(
        lambda i: (kb.query(E(i, ANY)), kb.truth(B(i)), len(kb), kb.why_not(B(-i))), range(n)
    )


@case(2000)
def listings(n):
    kb = base(copy_a)
    kb.assume(*map(A, range(n)))
    return lambda: (list(kb), kb.query(B), kb.query(lambda x: when(A(x), B(x))), kb.assumptions)


@case(300)
def what_ifs(n):
    kb = base(copy_a, told=map(A, range(n)))

    def suppose(i):
        with kb.assuming(A(-1), without=[A(i)]):
            pass

    return each(suppose, range(n))


@case(200)
def deep_proofs(n):
    kb = base(reach, told=[A(0), *(E(i, i + 1) for i in range(n))])
    return lambda: (kb.why(A(n)).to_json(), kb.retract(A(0)), str(kb.why_withdrawn(A(n))))


@case(300)
def constrain_and_unconstrain_a_hub(n):
    kb = base(copy_a, told=[E(0, 0)])
    return lambda: each(kb.unconstrain, [kb.constrain(implies(E(0, 0), A(i))) for i in range(n)])()


@case(1000)
def constrain_in_bulk(n):
    kb, formulas = base(copy_a), [implies(B(i), R(i, 0)) for i in range(n)]
    return lambda: (kb.constrain_all(formulas, source="s"), kb.constraints, kb.replace("s", ()))


@case(300)
def drain_the_clauses_that_force_a_hub(n):
    kb = base(told=map(A, range(n)))
    kb.constrain_all(implies(A(i), B(0)) for i in range(n))
    return each(kb.retract, map(A, range(n)))


@case(300)
def why_through_a_wide_clause(n):
    kb = base(copy_a, told=[A(0)])
    kb.constrain(at_most_one(*map(B, range(n))))
    return each(kb.why, map(B, range(n)))


@case(300)
def deny_a_wide_clause(n):
    kb = base(copy_a)
    return lambda: (
        kb.constrain(any_of(*map(B, range(n)))),
        each(kb.tell, (Not(B(i)) for i in range(1, n)))(),
        kb.why(B(0)),
    )


@case(100)
def handled_contradictions(n):
    kb = base(on_contradiction=lambda contradiction: contradiction.assumptions[-1])
    kb.constrain_all(at_most_one(A(i), B(i)) for i in range(n))
    kb.assume(*map(A, range(n)))
    return lambda: (kb.assume(*map(B, range(n))), kb.nogoods, each(kb.retract, map(A, range(n)))())


@case(100)
def search(n):
    kb = base(lambda x: when(A(x)).then(Not(A(x))))
    return lambda: kb.search(*([A(i), B(i)] for i in range(n)), limit=1)


@case(1000)
def save_restore_and_copy(n):
    kb = base(copy_a, told=map(A, range(n)))

    def work():
        with tempfile.TemporaryDirectory() as folder:
            kb.save(path := Path(folder, "kb.json"))
            KnowledgeBase.restore(path, *kb.packs)
        return len(copy.copy(kb)), len(pickle.loads(pickle.dumps(kb)))

    return work


def _seconds(work):
    gc.collect()
    gc.freeze()  # The collector need not walk what was there before.
    start = time.process_time()
    work()
    seconds = time.process_time() - start
    gc.unfreeze()
    return seconds


def _one_change(name, rounds, size=100_000):
    """The time of one change to a large group, and that of folding the group afresh."""
    fold = FOLDS[name]
    kb = base(lambda k, v: when().then(B(fold(k, v))), told=[E(i, i + 0.5) for i in shuffled(size)])
    facts = [E(-i, 997 * i + 0.25) for i in range(1, 101)]
    changes = _seconds(lambda: (each(kb.tell, facts)(), each(kb.retract, facts)())) / 200
    afresh = (_seconds(lambda: kb.query(lambda k, v, x: x == fold(k, v))) for _ in range(rounds))
    return changes, min(afresh)


def report(rounds, names=()):
    print(f"\n{'Growth':40}{'size':>6}{'ms':>9}{'ms at 10x':>11}{'ratio':>7}")
    for name in names or CASES:
        make, n = CASES[name]
        pairs = [(_seconds(make(n)), _seconds(make(10 * n))) for _ in range(rounds)]
        small, large = map(min, zip(*pairs, strict=True))
        verdict = f"  over {LIMIT}" * (large > LIMIT * small)
        print(
            f"{name:40}{n:6}{1000 * small:9.1f}{1000 * large:11.1f}{large / small:7.1f}{verdict}",
            flush=True,
        )
    if not names:
        print(f"\n{'A group of 100,000':24}{'a change, ms':>14}{'a fold, ms':>12}{'ratio':>8}")
        for name in FOLDS:
            change, fold = _one_change(name, rounds)
            print(f"{name:24}{1000 * change:14.3f}{1000 * fold:12.1f}{fold / change:8.0f}")


if __name__ == "__main__":
    report(3, sys.argv[1:])
