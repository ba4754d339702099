"""`freeciv-tms watch`, as a process beside a real server or a folder."""

import contextlib
import json
import lzma
import os
import queue
import re
import shutil
import signal
import subprocess
import sys
import threading
from functools import partial
from pathlib import Path
from unittest import mock

import pytest
from click.testing import CliRunner

import freeciv_tms.game
from freeciv_tms import Advisor, load_game
from freeciv_tms._storage import write_atomically
from freeciv_tms.cli import main
from freeciv_tms.cli._report.command import page
from freeciv_tms.client import FoundCity, Produce, connect, private_server
from tests.servers import TINY, every_version, program

SAMPLE = Path(freeciv_tms.game.__file__).with_name("data") / "sample.sav.xz"
TRICKY = '[l tgt="x"]/quit'
PATIENCE = 120
CHROMIUM = shutil.which("chromium")


class Lines:
    """A pipe that is read as it fills."""

    def __init__(self, pipe):
        self._lines = queue.Queue()
        threading.Thread(target=self._read, args=[pipe], daemon=True).start()

    def _read(self, pipe):
        for line in pipe:
            self._lines.put(line)
        self._lines.put("")

    def __iter__(self):
        return iter(lambda: self._lines.get(timeout=PATIENCE), "")

    def until(self, words):
        """What comes, up to and with the first line that holds the words."""
        text = ""
        for line in self:
            text += line
            if words in line:
                return text
        raise AssertionError(f"{words!r} never came:\n{text}")


@contextlib.contextmanager
def watching(*arguments):
    command = [
        sys.executable,
        "-c",
        "from freeciv_tms.cli import main; main()",
        "watch",
        *map(str, arguments),
    ]
    pipes = dict.fromkeys(("stdout", "stderr"), subprocess.PIPE)
    # A test run in the background inherits an ignored SIGINT.
    heed = partial(signal.signal, signal.SIGINT, signal.default_int_handler)
    with subprocess.Popen(command, text=True, preexec_fn=heed, **pipes) as process:
        try:
            yield process, Lines(process.stdout), Lines(process.stderr)
        finally:
            process.kill()


def at_turn(turn):
    """The sample's text, as of another turn."""
    return re.sub(rb"\nturn=\d+", b"\nturn=%d" % turn, lzma.decompress(SAMPLE.read_bytes()))


def found_city(player, name):
    settlers = next(unit for unit in player.game.units.values() if unit.type == "Settlers")
    with mock.patch("freeciv_tms.client._actions._city_name", return_value=name):
        assert player.give(FoundCity(settlers.id))
    [city] = player.game.cities.values()
    assert player.give(Produce(city.id, "Warriors"))
    return city


@every_version
def test_it_advises_on_every_turn_of_another_clients_game_and_chats_to_it_alone(version):
    with (
        private_server(
            program=program(version), rivals=1, settings=TINY | {"endturn": 21}
        ) as server,
        connect(server.port) as player,
    ):
        server.command("cmdlevel hack")  # Then any name is allowed, and so is /quit.
        player.start()
        city = found_city(player, TRICKY)
        with (
            connect(server.port, user="onlooker") as onlooker,
            watching("--connect", f"127.0.0.1:{server.port}", "--chat", "--json") as watch,
        ):
            process, out, err = watch
            onlooker.observe()
            printed = ""
            for game in player.turns(until=21):
                if game.turn % 10 == 1:  # In between, the game does not wait for the advice.
                    printed += out.until(f'"turn": {game.turn},')
            assert player.give(Produce(city.id, "Settlers")), "the seat is still the player's"
            marked_up = [packet["text"] for packet in player._state.messages]
            chat = [each.text for each in player.messages() if "*(advisor)*" in each.text]
            assert not player.end_turn()
            assert process.wait(PATIENCE) == 0, "".join(err)
            list(onlooker.positions())
            overheard = [each.text for each in onlooker.messages()]
    advice = [json.loads(line) for line in printed.splitlines()]
    assert [*dict.fromkeys(each["turn"] for each in advice)] == [*range(1, 22)]
    assert all(each["plans"] and each["player"] == game.player.number for each in advice)
    assert re.findall(r"Turn (\d+): .* to see to", "\n".join(chat)) == [*map(str, range(1, 22))]
    assert any(f"{TRICKY} finishes Warriors" in line for line in chat)
    link = f'[l tgt="city" id={city.id}][[b][/b]l tgt="x"]/quit[/l] finishes'
    assert any(link in line for line in marked_up)
    assert overheard
    assert not any("to see to" in line or "finishes Warriors next" in line for line in overheard)


@pytest.mark.server
def test_it_follows_a_real_servers_autosaves_and_shows_what_has_changed(tmp_path):
    saving = TINY | {"autosaves": "TURN", "saveturns": 1, "threaded_save": True}
    report = tmp_path / "advice.html"
    with (
        private_server(program=program(), rivals=1, settings=saving) as server,
        connect(server.port) as player,
        watching(server._home / "saves", "-o", report) as (process, out, _),
    ):
        player.start()
        out.until("Turn 1:")
        found_city(player, "Ur")
        player.end_turn()
        assert "ound a city" in out.until("Turn 2:")
        assert "Ur" in report.read_text()
        news = out.until("Still advised")
        assert news.index("New advice") < news.index("no longer advised")
        process.send_signal(signal.SIGINT)
        assert process.wait(PATIENCE) == 0


def test_a_half_written_save_is_waited_for_and_a_broken_one_is_skipped(tmp_path):
    for age, (name, turn) in enumerate([("z.sav", 1), ("a.sav", 2)], 1):
        (tmp_path / name).write_bytes(at_turn(turn))
        os.utime(tmp_path / name, (age, age))
    whole = at_turn(4)
    with watching(tmp_path, "--json") as (_, out, err), (tmp_path / "slow.sav").open("wb") as slow:
        slow.write(whole[: len(whole) // 2])
        slow.flush()
        turns = (json.loads(line)["turn"] for line in out)
        assert next(turns) == 2
        slow.write(whole[len(whole) // 2 :])
        slow.flush()
        assert next(turns) == 4
        (tmp_path / "notes.txt").write_text("not a save")
        (tmp_path / "broken.sav.xz").write_bytes(SAMPLE.read_bytes()[:999])
        assert "cut short" in err.until("broken.sav.xz")
        (tmp_path / "next.sav").write_bytes(at_turn(5))
        assert next(turns) == 5


@pytest.mark.skipif(not CHROMIUM, reason="chromium is not installed")
def test_the_open_page_follows_its_file(tmp_path):
    advisor, file = Advisor(load_game()), tmp_path / "advice.html"
    advisor.decide()

    def write(edition):
        say = f"console.log(window === top ? 'showing' : 'looking at', '{edition}')"
        text = page(advisor, edition=edition).replace("<head>", f"<head><script>{say}</script>")
        write_atomically(file, text)

    write("one")
    options = [
        *("--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking"),
        *("--disable-component-update", "--no-first-run", "--enable-logging=stderr"),
    ]
    command = [CHROMIUM, *options, f"--user-data-dir={tmp_path / 'profile'}", file.as_uri()]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as browser:
        try:
            log = Lines(browser.stderr)
            log.until("showing one")
            assert "showing" not in log.until("looking at one") + log.until("looking at one")
            write("two")
            log.until("showing two")
        finally:
            browser.terminate()


def test_advise_takes_the_newest_save_of_a_folder(tmp_path):
    empty = CliRunner().invoke(main, ["advise", str(tmp_path)])
    assert (empty.exit_code, "holds no save" in empty.stderr) == (2, True)
    (tmp_path / "a.sav").write_bytes(at_turn(7))
    (tmp_path / "z.sav").write_bytes(at_turn(6))
    os.utime(tmp_path / "z.sav", (1, 1))
    result = CliRunner().invoke(main, ["advise", str(tmp_path), "--json"])
    assert json.loads(result.stdout)["turn"] == 7


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ([], "either a FOLDER"),
        (["nowhere"], "does not exist"),
        ([".", "--chat"], "--chat needs --connect"),
        ([".", "-o", "."], "is a folder"),
        ([".", "-o", "game.sav.xz"], "overwrite"),
        ([".", "-o", "nowhere/advice.html"], "does not exist"),
        ([".", "--player", "Nobody"], "no player"),
    ],
)
def test_bad_input_is_refused_at_once(arguments, complaint, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "game.sav.xz").write_bytes(SAMPLE.read_bytes())
    result = CliRunner().invoke(main, ["watch", *arguments])
    assert result.exit_code == 2
    assert complaint in result.stderr
