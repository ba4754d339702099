"""Stratified programs mean what they mean to clingo, and labels are those of the `ltms` package."""

import itertools

import clingo
import ltms
from hypothesis import given, reject, settings
from hypothesis import strategies as st

from freeciv_tms.engine import ANY, Contradiction, KnowledgeBase, Not, RuleError
from tests.engine.programs import (
    A,
    Compare,
    Fold,
    Let,
    Without,
    fields,
    pack_of,
    random_fact,
    random_rules,
    rebuild,
)

randoms = st.randoms(use_true_random=True)


def asp(term):
    if isinstance(term, str | int):
        return str(term).replace("_n", "N").replace("_t", "T")
    name = "" if isinstance(term, tuple) else type(term).__name__.lower()
    return f"{name}({','.join(map(asp, fields(term)))})" if fields(term) else name


class Translation:
    """Rules in clingo's language. Each absence or aggregate gets a predicate for its matches."""

    def __init__(self, rules, facts):
        self.numbers = itertools.count()
        self.lines = [f"{asp(fact)}." for fact in facts]
        for rule in rules:
            body, _ = self.body(rule.conditions, ["#true"], [])
            self.lines += [f"{asp(head)} :- {'; '.join(body)}." for head in rule.conclusions]

    def body(self, conditions, before, bound):
        body, bound = list(before), list(bound)

        def leaf(value):
            value = f"_nAny{next(self.numbers)}" if value is ANY else value
            bound.extend([asp(value)] * (isinstance(value, str) and asp(value) not in bound))
            return value

        for condition in conditions:
            match condition:
                case Compare(sign, left, right):
                    body.append(f"{asp(left)} {sign} {asp(right)}")
                case Let(variable, left, right):
                    body.append(f"{asp(leaf(variable))} = ({asp(left)} + {asp(right)}) \\ 3")
                case Without(inner):
                    atom = self.matches(inner, bound)
                    body.append(f"#count {{ 1 : {atom} }} = 0")
                case Fold(variable, kind, value, inner):
                    atom = self.matches(inner, bound)
                    fold = {"count": "count", "total": "sum", "least": "min", "greatest": "max"}[
                        kind
                    ]
                    result = asp(leaf(variable))
                    body.append(f"{result} = #{fold} {{ {asp(value)}, {atom} : {atom} }}")
                    body.append(f"#inf < {result} < #sup")
                case _:
                    body.append(asp(rebuild(condition, leaf)))
        return body, bound

    def matches(self, conditions, bound):
        # The outer variables range over every value, so that this adds no dependency of its own.
        domains = [f"{'thing' if name[0] == 'T' else 'number'}({name})" for name in bound]
        used = [name for name in bound if f"_{name[0].lower()}{name[1:]}'" in repr(conditions)]
        domains = [domain for domain, name in zip(domains, bound, strict=True) if name in used]
        body, names = self.body(conditions, domains or ["#true"], used)
        atom = f"inner{next(self.numbers)}({','.join(['0', *names])})"
        self.lines.append(f"{atom} :- {'; '.join(body)}.")
        return atom

    def model(self, largest):
        things = "thing(box(X); (X,Y)) :- number(X), number(Y)."
        control = clingo.Control(["--warn=none", "0"])
        control.add("\n".join([*self.lines, f"number(0..{largest}).", things]))
        control.ground()
        with control.solve(yield_=True) as models:
            (atoms,) = [model.symbols(atoms=True) for model in models]
        return {str(atom) for atom in atoms if len(atom.name) == 1}


@settings(max_examples=150)
@given(randoms)
def test_stratified_programs_agree_with_clingo(random):
    rules, facts = random_rules(random, denials=False), [random_fact(random) for _ in range(20)]
    try:
        kb = KnowledgeBase(pack_of("random", rules))
    except RuleError:
        reject()
    kb.tell(*facts)
    kb.retract(*facts[:5])
    kept = set(facts) - set(facts[:5])
    assert set(map(asp, kb)) == Translation(rules, kept).model(largest=12)


@settings(max_examples=150)
@given(randoms)
def test_labels_agree_with_ltms(random):
    kb, tms = KnowledgeBase(), ltms.LTMS()
    nodes = [tms.create_node(number, assumption=True) for number in range(10)]
    labels = {True: ltms.Label.TRUE, False: ltms.Label.FALSE, None: ltms.Label.UNKNOWN}
    assumed = {}

    def literal(number, sign):
        return A(number) if sign else Not(A(number))

    def refused(call, *arguments):
        try:
            call(*arguments)
        except (Contradiction, ltms.LTMSContradiction):
            return True
        return False

    for _ in range(40):
        signs = {n: random.random() < 0.5 for n in random.sample(range(10), random.randint(2, 4))}
        number, sign = next(iter(signs.items()))
        if random.random() < 0.4:
            ours = refused(kb.constrain, *itertools.starmap(literal, signs.items()))
            theirs = refused(tms.add_clause_literals, [(nodes[n], labels[signs[n]]) for n in signs])
        elif number in assumed:
            ours = refused(kb.retract, literal(number, assumed.pop(number)))
            theirs = refused(tms.retract_assumption, nodes[number])
        elif not nodes[number].is_known:
            assumed[number] = sign
            ours = refused(kb.assume, literal(number, sign))
            theirs = refused(tms.enable_assumption, nodes[number], labels[sign])
        else:
            continue
        assert ours == theirs
        if ours:
            return
        assert [labels[kb.truth(A(n))] for n in range(10)] == [node.label for node in nodes]
