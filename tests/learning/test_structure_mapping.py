"""The two analogies of Falkenhainer, Forbus and Gentner, and the constraints on any other."""

import attrs
import pytest
from hypothesis import given
from hypothesis import strategies as st

from freeciv_tms.learning import AnalogyError, Description, Skolem, generalise, match, retrieve

QUANTITIES = {"pressure", "diameter", "temperature", "mass", "charge"}


def physics(*statements):
    return Description(statements, functions=QUANTITIES, commutative={"and"})


def greater(quantity, one, other):
    return ("greater", (quantity, one), (quantity, other))


WATER = physics(
    greater("diameter", "beaker", "vial"),
    ("cause", greater("pressure", "beaker", "vial"), ("flow", "beaker", "vial", "water", "pipe")),
    ("liquid", "water"),
    ("flat-top", "water"),
    ("clear", "beaker"),
)
HEAT = physics(
    greater("temperature", "coffee", "ice"),
    ("flow", "coffee", "ice", "heat", "bar"),
    ("liquid", "coffee"),
    ("flat-top", "coffee"),
)
SOLAR_SYSTEM = physics(
    greater("temperature", "sun", "planet"),
    (
        "cause",
        ("and", greater("mass", "sun", "planet"), ("attracts", "sun", "planet")),
        ("revolves", "planet", "sun"),
    ),
    ("cause", ("gravity", ("mass", "sun"), ("mass", "planet")), ("attracts", "sun", "planet")),
    ("yellow", "sun"),
)
ATOM = physics(
    greater("mass", "nucleus", "electron"),
    ("revolves", "electron", "nucleus"),
    (
        "cause",
        ("opposite-sign", ("charge", "nucleus"), ("charge", "electron")),
        ("attracts", "nucleus", "electron"),
    ),
)


def test_heat_flows_as_water_does():
    best = match(WATER, HEAT)[0]
    assert best.entities == {"beaker": "coffee", "vial": "ice", "water": "heat", "pipe": "bar"}
    assert best.expressions["pressure", "beaker"] == ("temperature", "coffee")
    assert best.inferences == (
        (
            "cause",
            greater("temperature", "coffee", "ice"),
            ("flow", "coffee", "ice", "heat", "bar"),
        ),
    )


def test_the_lesser_readings_of_heat_flow_are_diameter_and_mere_appearance():
    _, by_diameter, by_appearance = match(WATER, HEAT)
    assert by_diameter.expressions["diameter", "beaker"] == ("temperature", "coffee")
    assert by_appearance.entities == {"water": "coffee"}
    assert by_appearance.inferences == ()


def test_the_atom_is_a_solar_system():
    best, by_temperature, *_ = match(SOLAR_SYSTEM, ATOM)
    assert best.entities == {"sun": "nucleus", "planet": "electron"}
    assert best.expressions["mass", "sun"] == ("mass", "nucleus")
    attracts = ("attracts", "nucleus", "electron")
    assert best.inferences == (
        (
            "cause",
            ("and", greater("mass", "nucleus", "electron"), attracts),
            ("revolves", "electron", "nucleus"),
        ),
        ("cause", ("gravity", ("mass", "nucleus"), ("mass", "electron")), attracts),
    )
    assert by_temperature.expressions["temperature", "sun"] == ("mass", "nucleus")
    assert by_temperature.score < best.score


def test_a_connected_system_beats_as_many_loose_facts():
    base = Description([("cause", ("push", "a", "b"), ("fall", "b"))])
    target = Description(
        [
            ("push", "p", "q"),
            ("fall", "q"),
            ("cause", ("push", "x", "y"), ("fall", "y")),
        ]
    )
    assert match(base, target)[0].entities == {"a": "x", "b": "y"}


def test_commutative_arguments_match_in_any_order():
    base = physics(("and", ("hot", "a"), ("cold", "b")))
    target = physics(("and", ("cold", "y"), ("hot", "x")))
    assert match(base, target)[0].similarity == 1


@attrs.frozen
class Place:
    x: int


@attrs.frozen
class Build:
    city: Place = attrs.field(validator=attrs.validators.instance_of(Place))
    building: str


@attrs.frozen
class Riot:
    city: Place


@attrs.frozen
class Cures:
    action: Build
    trouble: Riot


def test_attrs_facts_go_in_and_come_out():
    vocabulary = {"entities": [Place], "constants": ["Temple"]}
    base = Description([Cures(Build(Place(1), "Temple"), Riot(Place(1)))], **vocabulary)
    [analogy] = match(base, Description([Riot(Place(2))], **vocabulary))
    assert analogy.inferences == (Cures(Build(Place(2), "Temple"), Riot(Place(2))),)
    assert analogy.project(Build(Place(9), "Temple")).city == Skolem(Place(9))


def test_a_constant_stands_only_for_itself():
    base = Description([("terrain", "a", "Desert")], constants=["Desert"])
    assert match(base, Description([("terrain", "b", "Ocean")])) == []


def test_a_skolem_is_resolved_from_its_constraints_and_no_other_need_be():
    base = Description([("city", "ur"), ("near", "a", "ur"), ("wet", "a"), ("moved", "old", "a")])
    target = Description(
        [("city", "kish"), ("near", "x", "kish"), ("near", "y", "kish"), ("wet", "y"), ("wet", "z")]
    )
    [analogy] = match(base, Description([("city", "kish")]))
    assert analogy.project("a") == Skolem("a")
    assert match(base, target)[0].resolve("a", ["x", "y", "z"]) == ["y"]


entities = st.sampled_from("abcd")
statements = st.recursive(
    st.tuples(st.sampled_from(["p", "q"]), entities) | st.tuples(st.just("r"), entities, entities),
    lambda inner: st.tuples(st.sampled_from(["cause", "and"]), inner, inner),
    max_leaves=4,
)
descriptions = st.lists(statements, min_size=1, max_size=5).map(Description)


@given(descriptions, descriptions)
def test_every_analogy_is_one_to_one_with_parallel_connectivity(base, target):
    for analogy in match(base, target):
        pairs = {**analogy.entities, **analogy.expressions}
        assert len(set(pairs.values())) == len(pairs)
        assert 0 < analogy.similarity <= 1
        for (functor, *arguments), counterpart in analogy.expressions.items():
            assert (functor, *(pairs[each] for each in arguments)) == counterpart


def test_retrieval_calls_by_content_and_chooses_by_structure():
    story = [("cause", ("betrays", "a", "b"), ("hates", "b", "a"))]
    memory = {
        "water": WATER,
        "same words": Description([("cause", ("hates", "x", "y"), ("betrays", "x", "y"))]),
        "same plot": Description([("cause", ("betrays", "x", "y"), ("hates", "y", "x"))]),
    }
    remindings = retrieve(Description(story), memory, limit=2)
    assert [key for key, _ in remindings] == ["same plot", "same words"]
    assert remindings[0][1].entities == {"x": "a", "y": "b"}
    assert retrieve(Description(story), {}) == []


def test_generalisation_keeps_what_examples_share():
    def flow(source, sink, *more):
        return physics(("cause", greater("pressure", source, sink), ("flow", source, sink)), *more)

    examples = {
        "atom": ATOM,
        "tap": flow("tank", "cup", ("metal", "tank")),
        "tyre": flow("pump", "tyre", ("rubber", "tyre")),
    }
    flows, atom = generalise(examples)
    assert flows.examples == ("tap", "tyre")
    assert list(flows.description) == list(flow("tank", "cup"))
    assert atom.examples == ("atom",)


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: Description(["flow"]), "not a statement"),
        (lambda: Description([["flow", "a"]]), "can change"),
        (lambda: match(WATER, HEAT, limit=0), "limit"),
        (lambda: retrieve(WATER, {}, limit=0), "limit"),
        (lambda: generalise({}, threshold=2), "threshold"),
    ],
)
def test_mistakes_are_named(mistake, message):
    with pytest.raises(AnalogyError, match=message):
        mistake()
