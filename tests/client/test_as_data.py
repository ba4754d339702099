"""Orders and actions go to JSON and back, and their schemas describe that JSON."""

import enum
import json
from typing import Any, Literal, NewType

import attrs
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from freeciv_tms import client, facts
from freeciv_tms.client import Order
from freeciv_tms.engine import Term
from freeciv_tms.facts import Action
from freeciv_tms.game import Production, ReadError

BUILT_IN = [
    (base, kind)
    for base, module in ((Order, client), (Action, facts))
    for kind in (getattr(module, name) for name in module.__all__)
    if isinstance(kind, type) and issubclass(kind, base) and kind is not base
]
Depth = NewType("Depth", float)


class Haste(enum.Enum):
    SLOW = 1
    FAST = 2


@attrs.frozen
class Spot(Term):
    tile: facts.Tile
    depth: Depth


@attrs.frozen
class Spade:
    width: int = attrs.field(validator=attrs.validators.gt(0))


@attrs.frozen
class Dig(Action):
    """dig at {where}"""

    where: tuple[Spot | facts.City, ...]
    type: Literal["well", "moat"]
    haste: Haste | None = None
    then: "Action | None" = None
    note: Any = ()
    spade: Spade = Spade(1)


@attrs.frozen
class Research(Action):
    """look into {topic}"""

    topic: str


def round_trip(base, value):
    data = json.loads(json.dumps(value.to_json()))
    Draft202012Validator(type(value).json_schema()).validate(data)
    assert base.from_json(data) == type(value).from_json(data) == value
    return data


@pytest.mark.parametrize(("base", "kind"), BUILT_IN, ids=lambda kind: kind.__name__)
@settings(max_examples=5)
@given(data=st.data())
def test_every_built_in_kind_comes_back(base, kind, data):
    fields = {field.name: st.from_type(field.type) for field in attrs.fields(kind)}
    round_trip(base, data.draw(st.builds(kind, **fields)))


def test_the_json_is_what_one_would_write_by_hand():
    assert client.Move(7, [(1, 2)]).to_json() == {"type": "Move", "unit": 7, "path": [[1, 2]]}
    assert Action.from_json({"type": "Research", "tech": "Pottery"}) == facts.Research("Pottery")
    queue = {"type": "SetWorklist", "city": "Ur", "names": ["Temple", ["unit", "Settlers"]]}
    assert Order.from_json(queue).names == ("Temple", Production("unit", "Settlers"))


@pytest.mark.parametrize(
    "action",
    [
        Dig((Spot((1, 2), 0.5), "Ur"), "well"),
        Dig((), "moat", Haste.FAST, then=Dig((), "well", then=facts.Build("Ur", "Temple"))),
        Dig((), "well", note=(1, ("a", None), Spot((0, 0), 2), Haste.SLOW, Spade(2))),
        Dig((), "well", then=Research("bees"), note=facts.Raided("Ur")),
        Research("a name that the library uses too"),
    ],
    ids=repr,
)
def test_a_user_s_action_comes_back(action):
    Draft202012Validator(Action.json_schema()).validate(round_trip(Action, action))


@pytest.mark.parametrize("base", [Order, Action])
def test_a_base_s_schema_lists_every_kind(base):
    schema = base.json_schema()
    Draft202012Validator.check_schema(schema)
    assert {kind.__name__ for of, kind in BUILT_IN if of is base} <= schema["$defs"].keys()


@pytest.mark.parametrize(
    ("base", "data", "words"),
    [
        (Order, {"type": "Mvoe"}, "did you mean 'Move'"),
        (Order, {"unit": 1}, "needs 'type'"),
        (Order, [], "expected an object"),
        (Order, {"type": "Move", "unit": 1}, "needs 'path'"),
        (Order, {"type": "Move", "unit": 1, "path": [[1]]}, r"order.path\[0\]: expected a list"),
        (Order, {"type": "Buy", "city": 1.5}, "a whole number or a string, not 1.5"),
        (Order, {"type": "Buy", "city": 1, "what": 2}, "'what' is not one of its keys"),
        (client.Buy, {"type": "Wake", "unit": 1}, "'Wake' is not a type that fits here"),
        (Action, {"type": "Dig", "where": [], "type_": "pit"}, "one of well, moat"),
    ],
)
def test_bad_data_is_refused_by_reader_and_schema_alike(base, data, words):
    with pytest.raises(ReadError, match=words):
        base.from_json(data)
    assert not Draft202012Validator(base.json_schema()).is_valid(data)


def test_a_validator_s_complaint_is_passed_on():
    with pytest.raises(ReadError, match=r"action\.spade: 'width' must be > 0"):
        Action.from_json({"type": "Dig", "where": [], "type_": "well", "spade": {"width": 0}})
