"""One TCP connection to a server: logging in, requests and their answers, pings and deadlines.

The server closes its answer to each packet of ours with a "finished" packet, so counting those
tells when it has dealt with all we sent. No wait is without a deadline, and the first failure is
final: every later call raises it again.
"""

import contextlib
import re
import socket
import struct
import sys
import threading
import time
from collections.abc import Callable, Iterator
from typing import Any

from freeciv_tms.client._delta import MALFORMED, Decoder, Memory, Packet, decoder, encode
from freeciv_tms.client._errors import ServerError
from freeciv_tms.client._frames import Framing, garbage
from freeciv_tms.client._layouts import OPTIONS, RECEIVED, RULES, VERSIONS, Dialect, layouts
from freeciv_tms.client._state import State

JOIN_REQUEST, JOIN_REPLY, FINAL_REPORT, FINAL_SCORE = 4, 5, 12, 223  # these are not delta coded
FIRST_TRIES = (0, 1)  # the kinds of password request that do not follow a failure
CHUNK = 1 << 16
HEARTBEAT = 0.5  # seconds between looks at the socket while nobody else is reading it

Reader = tuple[str, Decoder, Memory, Callable[[Packet], object]]


class Link:
    """A connection that feeds a `State`. Whoever uses either holds `lock`."""

    def __init__(self, host: str, port: int, patience: float) -> None:
        try:
            self._socket = socket.create_connection((host, port), patience)
        except (OSError, OverflowError, UnicodeError) as error:
            cause = getattr(error, "strerror", None) or error
            raise ServerError(f"cannot reach a Freeciv server at {host}:{port}: {cause}") from None
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.state = State()
        self.lock = threading.RLock()
        self._patience = patience
        self._framing = Framing()
        self._unanswered = 0
        self._scores_due = 0
        self._failure: ServerError | None = None
        self._closed = threading.Event()
        self._password: str | None = None
        # Until the server names its version, it sends only packets that all versions share.
        self._speak(Dialect(VERSIONS[0]), ("finished", "password_request", "ping"))

    def join(self, user: str, password: str | None) -> None:
        """Log in, and read the ruleset and the game so far."""
        self._password = password
        # Offered without the "+" that would make them mandatory, so any one version will do.
        offers = " ".join([*(f"Freeciv-3.{minor}-network" for minor in VERSIONS), *sorted(OPTIONS)])
        self._write(JOIN_REQUEST, f"{user}\0{offers}\0\0".encode() + struct.pack(">3I", 3, 0, 0))
        self.wait(lambda: self.state.connection >= 0 and not self._unanswered, "let us join")
        threading.Thread(target=self._keep_alive, name="freeciv keep-alive", daemon=True).start()

    def post(self, packet: str, /, **values: Any) -> None:
        """Send a packet without waiting for its answer."""
        layout = self._layouts[packet]
        self._write(layout.number, encode(layout, values))

    def settle(self) -> None:
        """Read until the server has answered everything that we sent."""
        self.wait(lambda: self._unanswered <= 0, "answer")

    def wait(self, done: Callable[[], bool], task: str) -> None:
        """Read packets until `done`. Pings and chatter do not put off the deadline."""
        deadline = time.monotonic() + self._patience
        with self._failing():
            while not done():
                left = deadline - time.monotonic()
                if left <= 0:
                    raise ServerError(f"the server did not {task} within {self._patience:g} s")
                self._receive(left)

    def close(self) -> None:
        self._closed.set()
        with self.lock:
            self._failure = ServerError("the connection has been closed")
            self._socket.close()

    @contextlib.contextmanager
    def _failing(self) -> Iterator[None]:
        if self._failure:
            raise self._failure
        try:
            yield
        except OSError as error:
            self._failure = ServerError(f"the connection to the server broke: {error}")
            raise self._failure from None
        except ServerError as error:
            self._failure = error
            raise

    def _write(self, number: int, body: bytes) -> None:
        with self._failing():
            self._socket.settimeout(self._patience)
            self._socket.sendall(self._framing.wrap(number, body))
            self._unanswered += 1

    def _receive(self, seconds: float) -> bool:
        """Take in what arrives within that time, and say if anything did."""
        self._socket.settimeout(seconds)
        if sys.platform == "linux":
            # The server holds back its next write until we acknowledge its last, which the
            # kernel would put off for 40 ms of every turn. The option does not stay set.
            self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_QUICKACK, 1)
        try:
            data = self._socket.recv(CHUNK)
        except (TimeoutError, BlockingIOError):
            return False
        if not data:
            raise ServerError("the server closed the connection: it has stopped, or sent us away")
        try:
            for number, body in self._framing.feed(data):
                self._dispatch(number, body)
        except KeyboardInterrupt:
            self._failure = ServerError("an interrupt made us miss packets: connect again")
            raise
        return True

    def _dispatch(self, number: int, body: bytes) -> None:
        if reader := self._readers.get(number):
            name, decode, memory, handle = reader
            try:
                packet = decode(body, memory)
            except MALFORMED as error:
                raise garbage(f"a malformed {name} packet ({error})") from None
            handle(packet)
        elif number == JOIN_REPLY:
            self._joined(body)
        elif number in (FINAL_REPORT, FINAL_SCORE):
            self._ending(number, body)

    def _ending(self, number: int, body: bytes) -> None:
        """The report closes with a count of players, and a score follows for each of them."""
        size = 2 if self.dialect.minor else 1  # of a player's number
        if number == FINAL_REPORT:
            self._scores_due = int.from_bytes(body[-size:])
        else:
            self._scores_due -= 1
            if body.endswith(b"\1"):
                self.state.winners.add(int.from_bytes(body[1 : 1 + size]))
        self.state.over = self._scores_due <= 0

    def _speak(self, dialect: Dialect, names: tuple[str, ...]) -> None:
        self.dialect = dialect
        self._layouts = layouts(dialect)
        own: dict[str, Callable[[Packet], object]] = {
            "finished": self._finished,
            "ping": lambda packet: self.post("pong"),
            "password_request": self._authenticate,
        }
        self._readers: dict[int, Reader] = {}
        for name in names:
            layout, handle = self._layouts[name], own.get(name) or self.state.handler(name)
            self._readers[layout.number] = name, decoder(layout), self.state.latest[name], handle

    def _finished(self, packet: Packet) -> None:
        self._unanswered -= 1

    def _authenticate(self, request: Packet) -> None:
        if request["kind"] not in FIRST_TRIES:
            raise ServerError(f"the server refused the password: {request['text']!r}")
        if self._password is None:
            raise ServerError(f"the server wants a password: {request['text']!r}")
        self.post("password", password=self._password)

    def _joined(self, body: bytes) -> None:
        *texts, rest = body[1:].split(b"\0", 3)
        if len(texts) != 3 or len(rest) != 2:
            raise garbage("a malformed reply to our login")
        message, capabilities, _ = (text.decode(errors="replace") for text in texts)
        dialect = _dialect(capabilities)
        if not body[0]:
            raise ServerError(f"the server did not let us join: {message!r}")
        self._framing.type_size = 2
        self.state.connection = int.from_bytes(rest)
        self._speak(dialect, (*RECEIVED, *RULES))

    def _keep_alive(self) -> None:
        """Answer pings while the caller thinks. A failure is kept for the caller's next call."""
        with contextlib.suppress(ServerError):
            while not self._closed.wait(HEARTBEAT):
                with self.lock, self._failing():
                    until = time.monotonic() + HEARTBEAT
                    while self._receive(0) and time.monotonic() < until:
                        pass


def _dialect(capabilities: str) -> Dialect:
    found = re.search(r"\+Freeciv-3\.(\d)-network\b", capabilities)
    if not found or int(found[1]) not in VERSIONS:
        raise ServerError(
            f"the server speaks {capabilities.partition(' ')[0]!r}, and only the protocols of"
            " Freeciv 3.0, 3.1 and 3.2 are supported"
        )
    return Dialect(int(found[1]), OPTIONS.intersection(capabilities.split()))
