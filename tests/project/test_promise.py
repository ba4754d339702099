"""What a release exported, printed and pickled still works. `released/` is never edited."""

import ast
import importlib
import lzma
import pickle
from pathlib import Path

import pytest

from freeciv_tms import Advisor, load_game
from freeciv_tms.engine import Not
from freeciv_tms.facts import Chosen, Raided
from scripts.json_keys import OFFLINE, offline_keys, server_keys
from scripts.surface import surface
from tests.servers import program

HERE = Path(__file__).parent
RELEASED = HERE / "released"


def lines_of(path):
    return set(path.read_text(encoding="utf-8").splitlines())


def signatures(lines):
    """The parameters of each name, or None for what is not called."""
    found = {}
    for line in lines:
        name, bracket, rest = line.partition("(")
        found[name] = ast.parse(f"def f({rest}: ...").body[0].args if bracket else None
    return found


def defaults(arguments):
    positional = [*arguments.posonlyargs, *arguments.args]
    pairs = [
        *zip(reversed(positional), reversed(arguments.defaults), strict=False),
        *zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True),
    ]
    return {parameter.arg: ast.unparse(value) for parameter, value in pairs if value}


def takes_every_call(old, new):
    """Whether each call that suited the old parameters means the same with the new."""
    if old is None or new is None:
        return old is None

    def names(*groups):
        return [parameter.arg for group in groups for parameter in group]

    places = names(old.posonlyargs, old.args)
    added = {*names(new.posonlyargs, new.args, new.kwonlyargs)} - {*places, *names(old.kwonlyargs)}
    return (
        names(new.posonlyargs, new.args)[: len(places)] == places
        and {*names(old.args, old.kwonlyargs)} <= {*names(new.args, new.kwonlyargs)}
        and defaults(old).items() <= defaults(new).items()
        and added <= defaults(new).keys()
        and (not old.vararg or bool(new.vararg and len(new.args) == len(old.args)))
        and (not old.kwarg or bool(new.kwarg))
    )


def broken(promised, present):
    old, new = signatures(promised), signatures(present)
    grown = [  # Patterns are positional, so even an optional field breaks them.
        line for line in promised if line.startswith("freeciv_tms.facts.") and line not in present
    ]
    return grown + [n for n in old if n not in new or not takes_every_call(old[n], new[n])]


@pytest.mark.parametrize(
    ("now", "breaks"),
    [
        ("f(a, b=1, *, c=None)", False),
        ("f(a, b=1, d=2, *, c=None, e=())", False),
        ("f(a, b=1, c=None)", False),
        ("f(z, b=1, *, c=None)", True),
        ("f(a, b=2, *, c=None)", True),
        ("f(a, b, *, c=None)", True),
        ("f(a, d=2, b=1, *, c=None)", True),
        ("f(a, *, b=1, c=None)", True),
        ("f(a, /, b=1, *, c=None)", True),
        ("f(a, b=1, *, c=None, e)", True),
        ("f(a, b=1)", True),
        ("g(a, b=1, *, c=None)", True),
    ],
)
def test_the_guard_tells_an_addition_from_a_break(now, breaks):
    assert bool(broken({"f(a, b=1, *, c=None)"}, {now})) == breaks


def test_nothing_promised_is_gone():
    assert broken(lines_of(HERE / "public_surface.txt"), set(surface())) == []


def test_nothing_is_exported_by_accident():
    new = set(surface()) - lines_of(HERE / "public_surface.txt")
    remedy = "to promise these for ever: python -m scripts.surface --record"
    assert new == lines_of(HERE / "public_additions.txt"), remedy


def promised_keys(*, offline):
    lines = lines_of(RELEASED / "json_keys.txt")
    return {line for line in lines if (line.split()[0] in OFFLINE) == offline}


def test_the_advice_keeps_its_json_keys():
    assert sorted(promised_keys(offline=True) - offline_keys()) == []


@pytest.mark.server
def test_play_and_experiments_keep_their_json_keys():
    program()
    assert sorted(promised_keys(offline=False) - server_keys()) == []


def unpickled(name):
    return pickle.loads(lzma.decompress((RELEASED / name).read_bytes()))


def test_a_released_pickle_of_a_game_gives_advice():
    game, sample = unpickled("game.pickle.xz"), load_game()
    assert game.cities.keys() == sample.cities.keys()
    assert game.from_dict(game.to_dict()).to_dict() == game.to_dict()
    assert Advisor(game).decide()
    assert [each.report for each in Advisor(game).economy] == [
        each.report for each in Advisor(sample).economy
    ]


def test_a_released_pickle_of_a_knowledge_base_goes_on_reasoning():
    own = importlib.import_module("tests.project.released.own_pack")
    kb = unpickled("knowledge.pickle.xz")
    assert set(kb) == set(own.knowledge_base())
    assert kb.truth(Not(Chosen(own.Muster("Kish")))) is True
    kb.tell(Raided("Uruk"))
    assert own.Alarm("Uruk", "URUK", 3) in kb
    assert "cities are raided" in str(kb.why(own.Alarm("Uruk", "URUK", 3)))


def test_a_released_pickle_of_a_game_has_every_field_added_since():
    game = unpickled("game.pickle.xz")
    assert pickle.loads(pickle.dumps(game)).player == game.player  # it reads each part's fields
    assert game.player.spaceship is None
    assert game.ruleset.parameters.tired_attack is False
    assert game.ruleset.actions == {}
