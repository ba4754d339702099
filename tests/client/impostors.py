"""Servers on loopback that say whatever a test wants, and recordings of real ones to misquote."""

import contextlib
import socket
import struct
import threading
import zlib

from freeciv_tms.client import connect, private_server
from tests.servers import program

FINISHED, JOIN_REPLY, PING, PONG = 1, 5, 88, 89


def frame(number, body=b"", type_size=2):
    return (2 + type_size + len(body)).to_bytes(2) + number.to_bytes(type_size) + body


def block(data):
    packed = zlib.compress(data)
    return struct.pack(">HI", 0xFFFF, len(packed) + 6) + packed


def join_reply(capabilities="+Freeciv-3.0-network", *, accepted=True, message="Welcome"):
    body = bytes([accepted]) + f"{message}\0{capabilities}\0\0".encode() + b"\0\1"
    return frame(JOIN_REPLY, body, type_size=1)


WELCOME = join_reply() + frame(FINISHED)


@contextlib.contextmanager
def impostor(serve):
    """Yield a port where `serve` gets the first connection, once that has asked to join."""

    def run():
        with contextlib.suppress(OSError), listener.accept()[0] as peer:
            peer.settimeout(30)
            serve(peer, peer.recv(4096))

    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(30)
        thread = threading.Thread(target=run)
        thread.start()
        try:
            yield listener.getsockname()[1]
        finally:
            thread.join()


def saying(*answers):
    """Answer each thing that the client sends with the next of these, then hang up politely."""

    def serve(peer, request):
        for answer in answers[:-1]:
            peer.sendall(answer)
            peer.recv(4096)
        peer.sendall(answers[-1])
        peer.shutdown(socket.SHUT_WR)
        while peer.recv(4096):
            pass

    return impostor(serve)


def recorded_opening(version):
    """The frames with which a real server answers a login, "ready" and one more request."""
    answers = []

    def relay(peer, request):
        with socket.create_connection(("127.0.0.1", server.port)) as real:
            stream = real.makefile("rb")
            # The turn begins after the answer to "ready" is finished, and ends with a thaw.
            for last in (FINISHED, 131, FINISHED):
                real.sendall(request)
                answer = []
                while not answer or answer[-1][2:4] != last.to_bytes(2):
                    answer += _frames(stream)
                answers.append(answer)
                peer.sendall(b"".join(answer))
                request = peer.recv(4096)

    with (
        private_server(program=program(version), rivals=1, settings={"size": 1}) as server,
        impostor(relay) as port,
        connect(port) as client,
    ):
        client.start()
    return answers


def _frames(stream):
    length = int.from_bytes(head := stream.read(2))
    if length < 16385:
        return [head + stream.read(length - 2)]
    size = int.from_bytes(stream.read(4)) - 6 if length == 0xFFFF else length - 16387
    data, frames, at = zlib.decompress(stream.read(size)), [], 0
    while at < len(data):
        frames.append(data[at : at + int.from_bytes(data[at : at + 2])])
        at += len(frames[-1])
    return frames
