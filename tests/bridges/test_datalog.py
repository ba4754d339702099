"""pyDatalog answers from the live beliefs."""

import runpy
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import attrs
import pytest
from pyDatalog import pyDatalog

from freeciv_tms import Error
from freeciv_tms.bridges import Datalog
from freeciv_tms.engine import Fact, KnowledgeBase


@attrs.frozen
class Road(Fact):
    start: str
    end: str
    length: float


@attrs.frozen
class At(Fact):
    thing: object
    tile: tuple


@attrs.frozen
class Caravan:
    home: str
    tile: tuple


@pytest.fixture
def kb():
    kb = KnowledgeBase()
    kb.tell(Road("Ur", "Kish", 2), Road("Kish", "Mari", 0.123456789123), Road("Ur", "Susa", 5))
    kb.tell(At("Ur", (1, 2)), At("Kish", (1, 5)), At(Caravan("Ur", (1, 2)), (3, 3)))
    return kb


@pytest.fixture
def datalog(kb):
    datalog = Datalog(kb)
    datalog.load("""
        reach(A, B) <= Road(A, B, L)
        reach(A, C) <= reach(A, B) & Road(B, C, L)
        (network[A] == sum_(L, for_each=B)) <= Road(A, B, L)
    """)
    return datalog


def test_recursive_and_aggregate_answers_follow_a_retraction(kb, datalog):
    assert datalog.ask("reach('Ur', To)") == [{"To": "Kish"}, {"To": "Mari"}, {"To": "Susa"}]
    assert datalog.ask("network['Ur'] == N") == [{"N": 7}]
    kb.retract(Road("Ur", "Kish", 2))
    assert datalog.ask("reach('Ur', To)") == [{"To": "Susa"}]
    assert datalog.ask("network['Ur'] == N") == [{"N": 5}]


def test_yes_no_and_negation(datalog):
    assert datalog.ask("reach('Ur', 'Mari')") == [{}]
    assert datalog.ask("reach('Mari', 'Ur')") == []
    assert datalog.ask("Road('Ur', B, L) & ~reach(B, 'Mari')") == [{"B": "Susa", "L": 5}]


def test_tuples_terms_and_floats_survive(datalog):
    assert datalog.ask("At(C, (1, Y))") == [{"C": "Kish", "Y": 5}, {"C": "Ur", "Y": 2}]
    assert datalog.ask("At(C, (1, 5))") == [{"C": "Kish"}]
    (answer,) = datalog.ask("At(T, (3, 3)) & term(T, 'Caravan', Home, (X, Y))")
    assert answer == {"T": Caravan("Ur", (1, 2)), "Home": "Ur", "X": 1, "Y": 2}
    assert datalog.ask("Road(A, 'Mari', L) & Road(A, B, L)")[0]["L"] == 0.123456789123


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("Road(A", "never closed"),
        ("Road(A, B)", r"Road takes \(start, end, length\)"),
        ("Raod(A, B, C)", "no fact or clause defines Raod/3"),
        ("3", "is not a query"),
        ("term(T, K)", "needs T to have a value"),
    ],
)
def test_a_bad_query_is_explained_and_does_no_harm(datalog, query, message):
    with pytest.raises(Error, match=message):
        datalog.ask(query)
    assert datalog.ask("reach('Ur', 'Mari')")


def test_a_failed_load_adds_nothing(datalog):
    with pytest.raises(Error):
        datalog.load("reach(A, A) <= Road(A, B, L)\n+ reach(X, 1)")
    assert not datalog.ask("reach('Ur', 'Ur')")


def test_it_shares_nothing_and_works_on_any_thread(kb, datalog):
    pyDatalog.clear()
    pyDatalog.load("+ reach('mine', 'too')")
    with pytest.raises(Error, match="reach/2"):
        Datalog(kb).ask("reach(A, B)")
    with ThreadPoolExecutor(1) as pool:
        assert len(pool.submit(datalog.ask, "reach(A, B)").result()) == 4
    assert pyDatalog.ask("reach(A, B)").answers == [("mine", "too")]


def test_the_example_follows_a_what_if(capsys):
    runpy.run_path(str(Path(__file__).parents[2] / "examples/datalog_query.py"))
    assert capsys.readouterr().out.splitlines()[1:] == [
        "Now: [{'N': 12}]",
        "With Astronomy: [{'N': 11}]",
    ]
