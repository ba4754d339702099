"""`freeciv-tms mcp`, driven over stdio by the `mcp` package's own client."""

import contextlib
import json
import os
import sys

import pytest
from anyio.from_thread import start_blocking_portal
from click.testing import CliRunner
from mcp import Client, StdioServerParameters

from freeciv_tms import load_game
from freeciv_tms.cli import main
from freeciv_tms.client import connect, private_server
from tests.servers import TINY, program


class Tools:
    """Each tool as a method that returns the answer's data."""

    def __init__(self, portal, client):
        self._portal, self._client = portal, client

    def listed(self):
        return self._portal.call(self._client.list_tools).tools

    def error(self, tool, /, **arguments):
        result = self._portal.call(self._client.call_tool, tool, arguments)
        assert result.is_error
        return result.content[0].text

    def __getattr__(self, tool):
        def call(**arguments):
            result = self._portal.call(self._client.call_tool, tool, arguments)
            assert not result.is_error, result.content[0].text
            assert len(result.model_dump_json()) < 16_000
            assert json.loads(result.content[0].text) == result.structured_content
            return result.structured_content

        return call


@contextlib.contextmanager
def serving(*arguments):
    server = StdioServerParameters(
        command=sys.executable,
        args=["-c", "from freeciv_tms.cli import main; main()", "mcp", *map(str, arguments)],
        env=dict(os.environ),
    )
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(Client(server)) as client,
    ):
        yield Tools(portal, client)


@pytest.fixture(scope="module")
def tools():
    with serving() as sample:
        yield sample


def said(answer):
    return " ".join(step["text"] for step in answer["proof"])


def test_every_tool_is_described_and_those_without_arguments_answer(tools):
    listed = tools.listed()
    assert {"plans", "why", "why_not", "what_if", "query"} <= {tool.name for tool in listed}
    for tool in listed:
        assert tool.description
        if not tool.input_schema.get("required"):
            assert getattr(tools, tool.name)()


def test_pages_hold_every_plan_once_and_ids_last(tools):
    pages = [tools.plans(everything=True)]
    while "next" in pages[-1]:
        pages.append(tools.plans(everything=True, start=pages[-1]["next"]))
    plans = [plan for page in pages for plan in page["plans"]]
    assert len(pages) > 1
    assert len({plan["id"] for plan in plans}) == len(plans) == pages[0]["total"]
    assert all(plan in plans for plan in tools.plans(city="tver", everything=True)["plans"])
    loser = next(plan for plan in plans if not plan["chosen"])
    assert loser["reason"] in said(tools.why(about=loser["id"]))
    assert "Not chosen" in said(tools.why_not(about=loser["id"]))


def test_questions_in_words_and_patterns(tools):
    assert "Tver has City Walls" in said(tools.why_not(about="City Walls in Tver"))
    [city] = tools.what_if(plan="Temple in Yekaterinburg", turns=3)["cities"]
    assert city["disorder"] == [True, False]
    sizes = {city.name: city.size for city in load_game().cities.values() if city.size > 6}
    rows = tools.query(pattern="CitySize(city, n), n > 6")["rows"]
    assert {row["city"]: row["n"] for row in rows} == sizes


def test_steering_changes_the_choice(tools):
    best = tools.plans()["plans"][0]["id"]
    assert best in [plan["id"] for plan in tools.veto(plan=best)["no_longer_chosen"]]
    assert [veto["id"] for veto in tools.situation()["vetoes"]] == [best]
    assert best in [plan["id"] for plan in tools.allow(plan=best)["now_chosen"]]
    tools.pin(city="Tver")
    assert not tools.plans(city="Tver")["plans"]
    tools.pin(city="Tver", pinned=False)
    tools.set_goal(goal="gold", weight=9, city="Tver")
    assert tools.query(pattern='CityGoal(city=Tver, resource="gold", weight=n)')["rows"] == [
        {"n": 9}
    ]
    tools.tune(name="basics.horizon", value=33)
    assert tools.settings(word="basics.horizon")["settings"][0]["value"] == 33


@pytest.mark.parametrize(
    ("tool", "arguments", "remedy"),
    [
        ("plan", {}, "did you mean 'plans'"),
        ("play_turns", {}, "--seed or --connect"),
        ("plans", {"page": 2}, "it takes city, everything, start"),
        ("plans", {"city": "Tvre"}, "did you mean 'Tver'"),
        ("plans", {"start": 9999}, "start runs from 0"),
        ("why", {}, "Give a plan's id"),
        ("why", {"about": 99999}, "`plans` lists them"),
        ("why", {"about": "x" * 9999}, "shorten"),
        ("set_goal", {"goal": "fame", "weight": 3}, "'science'"),
        ("forecast", {"turns": 99}, "20"),
        ("query", {"pattern": "CitySise(c, n)"}, "did you mean 'CitySize'"),
        ("query", {"pattern": "open('notes.txt')"}, "there is no fact open"),
        ("query", {"pattern": "Turn(n), n == 'a' * 9999999999"}, "arithmetic takes numbers"),
        ("query", {"pattern": "TileTerrain(a, _), TileTerrain(b, _), TileTerrain(c, _)"}, "narrow"),
        ("query", {"pattern": f"n == count({'TileTerrain(_, _), ' * 4})"}, "narrow"),
        ("query", {"pattern": ", ".join(f"{v} in {[*range(50)]}" for v in "abcdef")}, "narrow"),
    ],
)
def test_a_wrong_argument_gets_the_remedy(tools, tool, arguments, remedy):
    assert remedy in tools.error(tool, **arguments)


@pytest.mark.server
def test_a_client_plays_thirty_turns_through_the_tools_and_asks_why(tmp_path):
    world = [f"--set={name}={value}" for name, value in TINY.items()]
    log, save = tmp_path / "log.jsonl", tmp_path / "end.sav.gz"
    flags = "--server", program(), "--rivals", 1, "--turns", 31, "--log", log, "--save", save
    with serving(*flags, *world) as tools:
        settlers = tools.units(which="Settlers")["units"][0]["id"]
        founding = {"type": "FoundCity", "unit": settlers}
        assert tools.give_order(order=founding)["status"] == "applied"
        assert "did you mean 'Produce'" in tools.error("give_order", order={"type": "Produse"})
        capital = tools.cities()["cities"][0]["name"]
        assert tools.do_plan(plan=f"Barracks in {capital}")["orders"][0]["status"] == "applied"
        answer = tools.end_turn()
        assert "Barracks" in tools.cities(city=capital)["cities"][0]["building"]
        while answer["turn"] < 31:
            wanted = min(10, 31 - answer["turn"])
            answer = tools.play_turns(turns=wanted)
            assert answer["turns_played"] == wanted or answer["attention"]
        assert answer["situation"]["cities"] > 1
        best = tools.plans()["plans"][0]
        assert best["reason"] in said(tools.why(about=best["id"]))
        assert tools.play_turns()["game_over"]
        assert "has ended" in tools.error("play_turns")
    assert json.loads(log.read_text().splitlines()[0])["action"] == f"build Barracks in {capital}"
    assert load_game(save).turn == 31


@pytest.mark.server
def test_an_observer_follows_the_game_and_cannot_act():
    with (
        private_server(program=program(), rivals=1, settings=TINY) as server,
        connect(server.port) as player,
    ):
        player.start()
        with serving("--connect", f"127.0.0.1:{server.port}", "--observe") as tools:
            assert tools.situation()["turn"] == 1
            player.end_turn()
            assert tools.situation()["turn"] == 2
            assert "needs a seat" in tools.error("end_turn")


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["game.sav", "--seed", "2"], "use --load"),
        (["--observe"], "needs --connect"),
        (["--save", "end.sav"], "needs a game to play"),
        (["missing.sav"], "cannot be read"),
    ],
)
def test_flags_that_make_no_sense_are_refused(arguments, complaint):
    result = CliRunner().invoke(main, ["mcp", *arguments])
    assert result.exit_code == 2
    assert complaint in result.stderr
