"""A private server is seeded, checked, and gone when its owner is."""

import os
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

from freeciv_tms.client import ServerError, _server, private_server
from freeciv_tms.game import load_game
from tests.disks import full_disk
from tests.servers import every_version, program

OWNER = """
import sys, time
from freeciv_tms.client import private_server
with private_server(program=sys.argv[1]) as server:
    print(server.pid, flush=True)
    time.sleep(60)
"""


def runs(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


@every_version
def test_an_all_ai_game_follows_its_seed(version):
    def final_position(seed):
        with private_server(
            program=program(version), seed=seed, rivals=1, settings={"size": 1}
        ) as server:
            saves = server.autoplay(6, save_every=3)
            assert [load_game(save, 0).turn for save in saves] == [3, 6, 7]
            game = load_game(saves[-1], 0)
            return game.map, game.cities, game.units

    assert final_position(5) == final_position(5) != final_position(6)


@pytest.mark.server
def test_an_exception_ends_the_server():
    with pytest.raises(ZeroDivisionError), private_server(program=program()) as server:
        assert runs(server.pid)
        assert Path(f"/proc/{server.pid}").stat().st_uid != 0

        assert b"--bind\x00127.0.0.1" in Path(f"/proc/{server.pid}/cmdline").read_bytes()
        raise ZeroDivisionError
    assert not runs(server.pid)


@pytest.mark.server
@pytest.mark.parametrize("blow", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_no_server_or_file_outlives_its_owner(blow):
    with subprocess.Popen(
        [sys.executable, "-c", OWNER, program()],
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        # A test run in the background inherits an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as owner:
        pid = int(owner.stdout.readline())
        keeper = Path(f"/proc/{os.getpgid(pid)}/cmdline").read_text()
        home = Path(keeper.split("\0")[-2])
        assert home.exists()
        owner.send_signal(blow)
    for _ in range(1000):
        if not runs(pid):
            break
        time.sleep(0.01)
    assert not runs(pid)
    assert not home.exists()


@pytest.mark.server
@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"ruleset": "nonesuch"}, '"nonesuch" not found'),
        ({"ruleset": "../classic"}, "neither a ruleset's name nor its directory"),
        ({"settings": {"size": 99999}}, "out of range"),
        ({"settings": {"nonesuch": 1}}, "nonesuch"),
        ({"settings": {"size 1\nquit": 1}}, "cannot be a name"),
        ({"settings": {"generator": 'x"\nquit'}}, "cannot be part of a server command"),
        ({"data": {"../outside": ""}}, "not a path among"),
        ({"skill": "quit"}, "skill must be one of"),
        ({"seed": 0}, "seed must be from 1"),
        ({"rivals": -1}, "rivals"),
        ({"save": "nonesuch.sav"}, "cannot read nonesuch.sav"),
        ({"save": __file__}, "is not a save"),
    ],
)
def test_a_bad_option_is_named(options, complaint):
    with pytest.raises(ServerError, match=complaint), private_server(program=program(), **options):
        pass


@every_version
def test_a_port_that_is_taken_meanwhile_is_passed_over(version, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as squatter:
        taken = squatter.getsockname()[1]
        ports = iter([taken, _server._free_port()])
        monkeypatch.setattr(_server, "_free_port", lambda: next(ports))
        with private_server(program=program(version)) as server:
            assert server.port != taken


def test_without_freeciv_it_says_how_to_get_it(monkeypatch):
    monkeypatch.setattr("shutil.which", lambda name: None)
    with pytest.raises(ServerError, match="apt-get install freeciv-server"), private_server():
        pass


def test_a_program_that_is_no_server_is_reported():
    with pytest.raises(ServerError, match="no such program"), private_server(program="nonesuch"):
        pass
    with pytest.raises(ServerError, match="stopped before"), private_server(program="/bin/false"):
        pass


@every_version
def test_a_ruleset_that_the_server_cannot_load_is_an_error(version):
    broken = {"classic/units.ruleset": "[nonsense]\n"}
    with (
        pytest.raises(ServerError, match=r"(?s)could not load the ruleset classic.*units\.ruleset"),
        private_server(program=program(version), data=broken),
    ):
        pass


@pytest.mark.server
def test_a_save_that_does_not_fit_on_the_disk_leaves_the_old_one(tmp_path):
    (old := tmp_path / "mine.sav").write_text("old")
    with private_server(program=program(), settings={"size": 1}) as server:
        with full_disk(), pytest.raises(ServerError, match="File too large"):
            server.save(old)
        assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
