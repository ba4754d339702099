"""A server that dies, stalls or talks nonsense gives a `ServerError` that says so, and no other."""

import collections
import contextlib
import os
import random
import signal
import socket
import struct
import tempfile
import threading
import time
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from freeciv_tms.client import FoundCity, SeatWarning, ServerError, connect, private_server
from freeciv_tms.client._delta import MALFORMED, decoder
from freeciv_tms.client._layouts import RECEIVED, RULES, VERSIONS, Dialect, layouts
from tests.client.impostors import (
    PING,
    PONG,
    WELCOME,
    block,
    frame,
    impostor,
    join_reply,
    recorded_opening,
    saying,
)
from tests.client.tables import table
from tests.game.saves import CLASSIC
from tests.servers import every_version, program

MUTANTS = int(os.environ.get("FREECIV_TMS_MUTANTS", "20"))


@pytest.mark.parametrize(
    ("answer", "complaint"),
    [
        (b"", "closed the connection"),
        (b"HTTP/1.1 400 Bad Request\r\n\r\n", "closed the connection"),
        (b"\0\0", "too short to have a type"),
        (struct.pack(">HI", 0xFFFF, 1 << 31), "where the limit is"),
        (block(bytes(100 << 20)), "unpacks to over 8 MiB"),
        (block(block(WELCOME)), "whole frames"),
        (struct.pack(">H", 16385 + 6) + b"junk", "does not unpack"),
        (frame(5, b"\1hello", type_size=1), "malformed reply"),
        (join_reply() + frame(31, b"\xff" * 9), "malformed city packet"),
        (join_reply("+Freeciv-2.6-network", accepted=False), "2.6.*3.0, 3.1 and 3.2"),
        (join_reply("+Freeciv-3.3-network"), "3.3.*3.0, 3.1 and 3.2"),
        (join_reply(accepted=False, message="Server is full"), "Server is full"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_answer_to_the_login_is_explained(answer, complaint):
    with saying(answer) as port, pytest.raises(ServerError, match=complaint):
        connect(port)


def test_a_port_where_nobody_listens_is_named():
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        port = ours.getsockname()[1]
        with pytest.raises(ServerError, match=f"cannot reach .*:{port}"):
            connect(port)


def test_pings_do_not_put_off_a_deadline():
    def ping_for_ever(peer, request):
        peer.sendall(join_reply())
        while True:
            peer.sendall(frame(PING))
            peer.recv(4096)
            time.sleep(0.02)

    with impostor(ping_for_ever) as port, pytest.raises(ServerError, match=r"within 0\.2 s"):
        connect(port, patience=0.2)


def test_pings_are_answered_while_the_caller_thinks():
    joined, answered = threading.Event(), threading.Event()

    def ping_later(peer, request):
        for byte in block(WELCOME):  # however the stream is cut up
            peer.sendall(bytes([byte]))
        joined.wait(30)
        peer.sendall(frame(PING))
        if peer.recv(4096) == frame(PONG):
            answered.set()

    with impostor(ping_later) as port, connect(port):
        joined.set()
        assert answered.wait(30)


@pytest.mark.server
def test_a_server_that_dies_is_reported_and_the_last_game_stays():
    with table() as t:
        settler = t.unit("Settlers")
        os.kill(t.server.pid, signal.SIGKILL)
        for call in (t.client.end_turn, lambda: t.client.give(FoundCity(settler.id))):
            with pytest.raises(ServerError, match="connection"):
                call()
        with pytest.raises(ServerError, match="stopped"):
            t.server.command("list")
        assert t.game.turn == 1


@pytest.mark.server
def test_a_server_that_stalls_is_given_up():
    with (
        private_server(program=program(), settings={"size": 1}) as server,
        connect(server.port, patience=3) as client,
    ):
        client.start()
        os.kill(server.pid, signal.SIGSTOP)
        with pytest.raises(ServerError, match="did not begin the next turn within 3 s"):
            client.end_turn()


@every_version
def test_logging_in_with_a_password(version):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        # 3.2 cannot use the script that the installed 3.0 put in /etc.
        script = Path(program(version)).parent / "etc/freeciv/database.lua"
        Path(folder, "users.conf").write_text(
            (f'[meta]\nlua="{script}"\n' if version == "3.2" else "")
            + '[fcdb]\nbackend="sqlite"\ndatabase="users.sqlite"\n'
        )
        guarded = Path(folder, "server")
        guarded.write_text(
            f'#!/bin/sh\nexec {program(version)} --auth --Newusers -D {folder}/users.conf "$@"\n'
        )
        guarded.chmod(0o755)
        with private_server(program=guarded, settings={"size": 1}) as server:
            server.command("fcdb lua sqlite_createdb()")
            connect(server.port, user="ada", password="Engine 1843").close()
            with pytest.raises(ServerError, match="wants a password"):
                connect(server.port, user="ada")
            with pytest.raises(ServerError, match="refused the password"):
                connect(server.port, user="ada", password="guess")
            with connect(server.port, user="ada", password="Engine 1843") as client:
                client.start()
                assert client.game.turn == 1


@settings(max_examples=1000)
@given(
    st.sampled_from(VERSIONS),
    st.sampled_from([*RECEIVED, *RULES]),
    st.lists(st.binary(max_size=200), max_size=3),
)
def test_any_bytes_decode_or_are_rejected_without_a_trace(minor, name, bodies):
    decode, memory = decoder(layouts(Dialect(minor))[name]), {}
    for body in bodies:
        before = dict(memory)
        try:
            packet = decode(body, memory)
        except MALFORMED:
            assert memory == before
        else:
            assert packet in memory.values()


@every_version
def test_a_real_opening_with_random_damage_plays_or_is_rejected(version):
    opening, dice = recorded_opening(version), random.Random(0)
    places = collections.defaultdict(list)  # by packet type, so that rare ones get their share
    for turn, answer in enumerate(opening):
        for index, packet in enumerate(answer):
            places[packet[2:4]].append((turn, index))

    def played(answers, patience):
        with saying(*map(b"".join, answers)) as port, connect(port, patience=patience) as client:
            client.start()
            client.messages()
            return client.game.turn

    assert played(opening, 30) == 1
    for _ in range(MUTANTS):
        answers = [list(answer) for answer in opening]
        for kind in dice.sample(sorted(places), 3):
            turn, index = dice.choice(places[kind])
            packet = bytearray(answers[turn][index])
            packet[dice.randrange(2, min(len(packet), 40))] = dice.randrange(256)
            answers[turn][index] = dice.choice([packet, packet, packet, b""]) or frame(0)
        with contextlib.suppress(ServerError):
            played(answers, 1)


@pytest.mark.server
def test_a_seat_that_stays_with_the_ai_is_reported():
    with private_server(program=program(), save=CLASSIC) as server, connect(server.port) as client:
        server.command(f"cmdlevel info {client.user}")
        with pytest.warns(SeatWarning, match="the AI still plays"):
            client.start(player=4)
