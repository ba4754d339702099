"""Engines written for experta conclude here what they conclude there, and can take it back."""

import enum
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

from freeciv_tms import facts as game
from freeciv_tms.bridges import ExpertaPack, import_experta
from freeciv_tms.engine import KnowledgeBase, RuleError

experta = import_experta()
AND, AS, EXISTS, FORALL = experta.AND, experta.AS, experta.EXISTS, experta.FORALL
MATCH, NOT, OR, TEST = experta.MATCH, experta.NOT, experta.OR, experta.TEST
L, P, W = experta.L, experta.P, experta.W
DefFacts, Fact, Field, Rule = experta.DefFacts, experta.Fact, experta.Field, experta.Rule
Engine = experta.KnowledgeEngine


class Term(Fact):
    position = Field(int, mandatory=True)
    value = Field(int, mandatory=True)


class Light(Fact):
    blinking = Field(bool, default=False)


class Person(Fact):
    pass


class Note(Fact):
    pass


class Colour(enum.Enum):
    RED = 0
    GREEN = 1


class Fibonacci(Engine):
    @DefFacts()
    def start(self, target):
        yield Fact(target=target)
        yield Term(position=1, value=1)
        yield Term(position=2, value=1)

    @Rule(
        Term(position=MATCH.p, value=MATCH.a),
        Term(position=MATCH.q, value=MATCH.b),
        TEST(lambda p, q: q == p + 1),
        Fact(target=MATCH.target),
        TEST(lambda q, target: q < target),
    )
    def add(self, q, a, b):
        following = Term(position=q + 1, value=a + b)
        self.declare(following)


class Crossing(Engine):
    @Rule(Light(colour="green"))
    def walk(self):
        """The light is green."""
        self.declare(Fact(action="walk"))

    @Rule(AS.light << Light(colour=L("yellow") | L("amber")))
    def hurry(self, light):
        self.declare(Fact(action="hurry", because=light["colour"]))

    @Rule(Light(colour=MATCH.colour & ~L("green"), blinking=False), salience=5)
    def steady(self, colour):
        self.declare(Note(f"steady {colour}"))

    @Rule(NOT(Light(colour="green")), NOT(Fact(action="hurry")), salience=-1)
    def wait(self):
        self.declare(Fact(action="wait"))


class People(Engine):
    def __init__(self):
        super().__init__()
        self.adult = 18

    def note(self, *words):
        self.declare(Note(*words))

    @Rule(Person(name=MATCH.name, age=MATCH.age & P(lambda age: age > 0)))
    def grown(self, name, age):
        if age >= self.adult:
            self.note("adult", name)

    @Rule(Person(name=MATCH.a, age=MATCH.age), Person(name=MATCH.b & ~MATCH.a, age=MATCH.age))
    def peers(self, **names):
        self.declare(Fact(peers={names["a"], names["b"]}))

    @Rule(OR(Person(name=MATCH.name, home__town="Ur"), AND(Person(name=MATCH.name, pets__0=W()))))
    def interesting(self, name):
        self.declare(Fact(interesting=name), Fact(Colour.RED, [name, {"seen": 1}]))

    @Rule(AS.person << Person(age=experta.BETWEEN(1, 9), name=experta.LIKE("B*")))
    def twin(self, person):
        self.duplicate(person, name="twin")

    @Rule(EXISTS(Person(age=experta.GE(30))))
    def elder(self):
        self.declare(Fact(elder=True))


class Choosy(Engine):
    @Rule(*(OR(Note(n), Note(-n), Person(age=MATCH.local)) for n in (1, 2)))
    def joined_by_a_name_that_one_alternative_binds(self):
        self.declare(Fact(joined=True))

    @Rule(Person(name=MATCH.who), OR(Fact(likes=MATCH.who), Note(1), AND(Note(MATCH.n), Note(-2))))
    def liked(self, who):
        self.declare(Fact(liked=who))

    @Rule(OR(Person(name=MATCH.who, age=7), Note(1)))
    def perhaps_named(self, who="nobody"):
        self.declare(Fact(named=who))

    @Rule(OR(AS.it << Note(1), AS.it << Note(-2)))
    def whole(self, it):
        self.declare(Fact(it=it[0]))


PEOPLE = [
    Person(name="Ann", age=30, home={"town": "Ur"}),
    Person(name="Cy", age=30, pets=["cat"]),
    Person(name="Bo", age=7, home={"town": "Kish"}, pets=[]),
    Person(name="Di"),
]


def contents(facts):
    """Facts as comparable values, without experta's numbering."""
    return {
        (type(fact), frozenset(item for item in fact.items() if not fact.is_special(item[0])))
        for fact in facts
        if type(fact) is not experta.InitialFact
    }


def loaded(engine, *facts, **deffacts):
    pack = ExpertaPack(engine, deffacts=deffacts)
    kb = KnowledgeBase(pack)
    kb.tell(*map(pack.fact, facts))
    return pack, kb


@pytest.mark.parametrize(
    ("engine", "facts", "deffacts"),
    [
        (Fibonacci, [], {"target": 20}),
        (Crossing, [], {}),
        (Crossing, [Light(colour="green")], {}),
        (Crossing, [Light(colour="amber", blinking=True), Light(colour="red")], {}),
        (People, PEOPLE, {}),
        (Choosy, [*PEOPLE, Fact(likes="Di")], {}),
        (Choosy, [*PEOPLE, Note(-2)], {}),
        (Choosy, [Note(1), Note(-2), Person(name="Di")], {}),
    ],
)
def test_the_same_facts_follow_as_on_experta(engine, facts, deffacts):
    pack, kb = loaded(engine, *facts, **deffacts)
    theirs = engine()
    theirs.reset(**deffacts)
    theirs.declare(*(fact.copy() for fact in facts))
    theirs.run()
    assert contents(pack.facts(kb)) == contents(theirs.facts.values())
    assert len(kb) > len(facts)


def test_groups_of_alternatives_are_one_rule():
    class Weather(Engine):
        @Rule(*(OR(*(Note(n, level, MATCH.place) for level in "abc")) for n in range(20)))
        def storm(self, place):
            self.declare(Fact(storm=place))

    pack, kb = loaded(Weather, *(Note(n, "abc"[n % 3], "Ur") for n in range(20)))
    assert len(pack.rules) == 1
    assert pack.fact(Fact(storm="Ur")) in kb
    assert kb.retract(pack.fact(Note(0, "a", "Ur"))).removed[-1] == pack.fact(Fact(storm="Ur"))


def test_a_declared_fact_is_explained_and_withdrawn():
    pack, kb = loaded(Crossing, Light(colour="green"))
    assert str(kb.why(pack.fact(Fact(action="walk")))).splitlines() == [
        "Fact(action='walk')",
        "| The light is green.  [Crossing.walk]",
        "  Light(colour='green')  [told]",
    ]
    kb.retract(pack.fact(Light(colour="green")))
    assert pack.facts(kb) == [Fact(action="wait")]


def test_exists_and_forall_respect_outer_bindings():
    class School(Engine):
        @Rule(Person(MATCH.who), FORALL(Fact(course=MATCH.c), Fact(who=MATCH.who, passed=MATCH.c)))
        def graduate(self, who):
            self.declare(Note("graduate", who))

        @Rule(Person(MATCH.who), EXISTS(Fact(who=MATCH.who)))
        def started(self, who):
            self.declare(Note("started", who))

    passes = [Fact(who=who, passed=c) for who, c in [("Ann", 1), ("Ann", 2), ("Bo", 1)]]
    people = map(Person, ["Ann", "Bo", "Cy"])
    pack, kb = loaded(School, Fact(course=1), Fact(course=2), *passes, *people)
    notes = {(fact[0], fact[1]) for fact in pack.facts(kb) if type(fact) is Note}
    assert notes == {("graduate", "Ann"), ("started", "Ann"), ("started", "Bo")}


def test_it_reads_the_games_facts_and_proposes_plans():
    CitySize, Plan = (type(name, (Fact,), {}) for name in ("CitySize", "Plan"))

    class Builder(Engine):
        @Rule(CitySize(city=MATCH.city, size=experta.GE(8)))
        def by_name(self, city):
            self.declare(Plan(action=game.Build(city, "Aqueduct")))

        @Rule(game.CitySize(MATCH.city, W()), NOT(game.HasBuilding(MATCH.city, "Temple")))
        def directly(self, city):
            self.declare(game.Plan(game.Build(city, "Temple")))

    kb = KnowledgeBase(ExpertaPack(Builder))
    kb.tell(game.CitySize("Ur", 8), game.CitySize("Kish", 2), game.HasBuilding("Ur", "Temple"))
    actions = [plan.action for plan in kb.query(game.Plan)]
    assert actions == [game.Build("Kish", "Temple"), game.Build("Ur", "Aqueduct")]


@pytest.mark.parametrize("verb", ["modify", "retract", "halt"])
def test_what_has_no_logical_meaning_is_refused_by_name(verb):
    def modify(self, light):
        self.modify(light, colour="red")

    def retract(self, light):
        self.retract(light)

    def halt(self):
        self.halt()

    engine = type("Bad", (Engine,), {"act": Rule(AS.light << Light())(locals()[verb])})
    with pytest.raises(
        RuleError, match=rf"Bad\.act \(.*test_experta.py:\d+\): self\.{verb} has no"
    ):
        ExpertaPack(engine)


def test_a_rule_that_defeats_itself_is_refused():
    class Asker(Engine):
        @Rule(NOT(Fact(name=W())))
        def ask(self):
            self.declare(Fact(name="Ann"))

    with pytest.raises(RuleError, match="defeat itself"):
        KnowledgeBase(ExpertaPack(Asker))


def test_a_class_without_source_still_loads():
    source = "def note(self, who): self.declare(Note(who))"
    exec(source, namespace := {"Note": Note})
    engine = type("Typed", (Engine,), {"note": Rule(Person(MATCH.who))(namespace["note"])})
    pack, kb = loaded(engine, Person("Ann"))
    assert Note("Ann") in pack.facts(kb)


def test_mistakes_name_their_remedy():
    with pytest.raises(RuleError, match="pass it in deffacts="):
        ExpertaPack(Fibonacci)
    with pytest.raises(RuleError, match="not a subclass"):
        ExpertaPack(dict)

    class Odd(Engine):
        @Rule(type("CitySize", (Fact,), {})(people=MATCH.n))
        def count(self, n):
            self.declare(Note(n))

    with pytest.raises(RuleError, match=r"no field 'people'.*vocabulary=\(\)"):
        ExpertaPack(Odd)
    assert ExpertaPack(Odd, vocabulary=()).rules


def test_a_class_may_be_called_action():
    class Action(Fact):
        pass

    class Starter(Engine):
        @Rule()
        def start(self):
            self.declare(Action("begin"))

    pack, kb = loaded(Starter)
    assert pack.facts(kb) == [Action("begin")]


def test_importing_experta_leaves_no_trace():
    program = (
        "import collections, logging; from freeciv_tms.bridges import import_experta;"
        "import_experta(); from experta import Rule;"
        "assert not logging.root.handlers and not hasattr(collections, 'Mapping')"
    )
    subprocess.run([sys.executable, "-c", program], check=True)


def test_the_example_proposes_a_plan_and_explains_it(capsys):
    runpy.run_path(str(Path(__file__).parents[2] / "examples/experta_pack.py"), run_name="__main__")
    proof = capsys.readouterr().out
    assert "| Bryansk can spare the shields for Barracks.  [Drill.barracks#1]" in proof
    assert "Not so: Bryansk is in disorder, any luxury" in proof
