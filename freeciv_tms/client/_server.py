"""A private Freeciv server: seeded, on loopback only, unprivileged, and never left running.

The server shares a process group with a keeper, a shell that waits for our end of a pipe to close.
However this process ends, even by SIGKILL, the pipe closes and the keeper kills the group.
"""

import contextlib
import itertools
import os
import re
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

from freeciv_tms._storage import StorageError, write_atomically
from freeciv_tms.client._errors import ServerError

LOOPBACK = "127.0.0.1"
NOBODY = 65534
KEEPER = 'read _; rm -rf "$1"; kill -KILL 0'
LISTENING = "Now accepting new client connections"
LOADING = "Loading rulesets."
ERROR = re.compile(r"^[01]: (?:[Ii]n \w+\(\) \[.*?\]: )?(.*)", re.MULTILINE)
SKILLS = ("novice", "easy", "normal", "hard", "cheating")
MAX_SEED = 2**31 - 1
PORT_ATTEMPTS = 5

# Under `rfcstyle` each line of a reply opens with a status; 200 to 499 are failures.
REPLY = re.compile(r"^(?:> )*(\d{3}) (.*)$", re.MULTILINE)
FAILURES = range(200, 500)

Setting = int | bool | str


class Server:
    """A running private server, as `private_server` gives it."""

    def __init__(
        self, process: "subprocess.Popen[bytes]", home: Path, port: int, patience: float
    ) -> None:
        self._process = process
        self._home = home
        self._port = port
        self._patience = patience
        self._marks = itertools.count()

    def __repr__(self) -> str:
        return f"<Server {LOOPBACK}:{self.port}>"

    @property
    def port(self) -> int:
        """The port on 127.0.0.1 where it listens."""
        return self._port

    @property
    def pid(self) -> int:
        """Its process id."""
        return self._process.pid

    @property
    def log(self) -> str:
        """All that it has printed so far."""
        return self._printed(0)

    def command(self, line: str) -> str:
        """Run one console command, such as `set size 2`, and return the reply.

        A command that the server rejects raises `ServerError` with the server's reason.
        """
        start = (self._home / "log").stat().st_size
        # The server names an unknown command in its complaint, which marks the reply's end.
        mark = f"zzreplied{next(self._marks)}"
        self._type(line, mark)
        self._wait(lambda: f"'{mark}'" in self._printed(start), f"answer {line!r}")
        replies = [
            (int(status), text)
            for status, text in REPLY.findall(self._printed(start))
            if mark not in text
        ]
        reply = "\n".join(text for _, text in replies)
        if any(status in FAILURES for status, _ in replies):
            raise ServerError(f"the server rejected {line!r}: {reply}")
        return reply

    def save(self, path: str | os.PathLike[str]) -> Path:
        """Write the game as it stands to `path`. The file holds all players' secrets."""
        name = f"asked-{next(self._marks)}"
        self.command(f"save {name}")
        self._wait(lambda: re.search(rf"Game saved as .*{name}\.", self.log), "save the game")
        [written] = (self._home / "saves").glob(f"{name}.*")
        try:
            write_atomically(path, written.read_bytes())
        except StorageError as error:
            raise ServerError(f"the game was not saved: {error}") from None
        finally:
            written.unlink()
        return Path(path)

    def hand_over(self, user: str, skill: str = "hard") -> None:
        """Before the start, give the seat of a connected user to Freeciv's own AI.

        The map and the nations stay as they would have been. The user watches from that seat,
        and the game waits for it to end each turn.
        """
        self.command(f"aitoggle {_word(user)}")
        self.command(f"{_skill(skill)} {user}")
        self._configure({"minplayers": 0})
        self.command("start")

    def autoplay(self, turns: int, *, save_every: int = 1) -> list[Path]:
        """Let Freeciv's AI play every seat up to turn `turns`, and return the saves in order.

        The last is the final position. They are deleted with the server, so read or copy them
        inside the `with` block.
        """
        self._configure(
            {
                "minplayers": 0,
                "timeout": -1,
                "endturn": turns,
                "saveturns": save_every,
                "autosaves": "TURN|GAMEOVER",
                "savename": "turn-%T-%R",
            }
        )
        self._type("start")
        # A server on its own prints nothing between saves, so each save renews its deadline.
        while self._process.poll() is None:
            self._wait_for_news(self._patience * save_every)
        saves = [self._home / name for name in re.findall(r"saved as (saves/turn-.*)", self.log)]
        if self._process.returncode or not saves:
            raise self._failure("stopped before the end of the game")
        return saves

    def _configure(self, settings: Mapping[str, Setting]) -> None:
        for name, value in settings.items():
            if isinstance(value, bool):
                value = "enabled" if value else "disabled"
            self.command(f"set {_word(name)} {quoted(value) if isinstance(value, str) else value}")

    def _check_ruleset(self, ruleset: object) -> None:
        """A server that cannot load a ruleset logs its errors, and then loads another."""
        for attempt in self.log.split(LOADING)[1:-1]:
            if errors := ERROR.findall(attempt):
                reasons = "\n".join(errors[:6])
                raise ServerError(f"the server could not load the ruleset {ruleset}:\n{reasons}")

    def _need_one_human(self, settings: Mapping[str, Setting]) -> None:
        """A ruleset made for several humans would have the game wait for them."""
        wanted = re.search(r"Value: (\d+)", self.command("explain minplayers"))
        if "minplayers" not in settings and wanted and int(wanted[1]) > 1:
            self._configure({"minplayers": 1})

    def _type(self, *lines: str) -> None:
        for line in lines:
            if not line.isprintable():
                raise ServerError(f"a console command must be one line of text, not {line!r}")
        assert self._process.stdin
        try:
            self._process.stdin.write("".join(f"{line}\n" for line in lines).encode())
        except BrokenPipeError:
            raise self._failure("has stopped") from None

    def _printed(self, start: int) -> str:
        with (self._home / "log").open("rb") as log:
            log.seek(start)
            return log.read().decode(errors="replace")

    def _wait(self, done: Callable[[], object], task: str, patience: float | None = None) -> None:
        patience = patience or self._patience
        deadline = time.monotonic() + patience
        pause = 0.0005
        while True:
            stopped = self._process.poll() is not None
            if done():
                return
            if stopped:
                raise self._failure(f"stopped before it could {task}")
            if time.monotonic() > deadline:
                raise self._failure(f"did not {task} within {patience:g} s")
            time.sleep(pause)
            pause = min(pause * 1.5, 0.05)

    def _wait_until_listening(self) -> None:
        self._wait(lambda: LISTENING in self.log, "start")

    def _wait_for_news(self, patience: float) -> None:
        log = self._home / "log"
        size = log.stat().st_size
        self._wait(
            lambda: log.stat().st_size > size or self._process.poll() is not None,
            "play on",
            patience,
        )

    def _failure(self, what: str) -> ServerError:
        last_words = "\n".join(self.log.strip().splitlines()[-6:])
        return ServerError(f"the Freeciv server {what}. It last said:\n{last_words}")


@contextlib.contextmanager
def private_server(
    *,
    seed: int = 1,
    ruleset: str | os.PathLike[str] = "classic",
    rivals: int = 0,
    skill: str = "hard",
    settings: Mapping[str, Setting] | None = None,
    save: str | os.PathLike[str] | None = None,
    data: Mapping[str, str] | None = None,
    program: str | os.PathLike[str] | None = None,
    patience: float = 60,
) -> Iterator[Server]:
    """Run a Freeciv server on a free loopback port for the length of a `with` block.

    The game has one seat for us and `rivals` AI players of the given `skill`. The same `seed` and
    orders give the same game. `ruleset` is a name or a modpack's directory; `settings` are the
    server's own, as in `{"generator": "ISLAND", "huts": 0}`. With `save`, that game is loaded
    instead, and brings its own seed, ruleset and players. `data` holds texts that stand in for
    the server's own data files, by paths such as "default/nationlist.ruleset". `program` is the
    server to run, by default the installed one. No wait lasts longer than `patience` seconds.
    """
    if os.name != "posix":
        raise ServerError("a private server needs a POSIX system: start one yourself, and connect")
    if not 1 <= seed <= MAX_SEED:  # Freeciv takes 0 to mean the clock
        raise ServerError(f"the seed must be from 1 to {MAX_SEED}, not {seed}")
    if rivals < 0:
        raise ServerError(f"the number of rivals cannot be {rivals}")
    program = _find_program(program)
    with contextlib.ExitStack() as cleanup:
        home = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="freeciv-")))
        game = _furnish(home, ruleset, save)
        _write_data(home, data or {})
        if os.geteuid() == 0:
            for path in (home, *home.rglob("*")):
                os.chown(path, NOBODY, NOBODY)
        server = _launch([program, *game], home, patience, cleanup)
        server._configure({"autosaves": "", "compresstype": "LIBZ", "compress": 1, "timeout": 0})
        if save is None:
            server._check_ruleset(ruleset)
            server._configure({"gameseed": seed, "mapseed": seed, "aifill": rivals + 1})
            server.command(_skill(skill))
            server._need_one_human(settings or {})
        elif "Could not load savefile" in server.log:  # it carries on with a new game
            raise ServerError(f"{save} is not a save that this Freeciv server can load")
        server._configure(settings or {})
        yield server


def _find_program(program: str | os.PathLike[str] | None = None) -> str:
    """The path of the server to run. Debian keeps games off root's PATH."""
    if program is not None:
        if found := shutil.which(program):
            return str(Path(found).absolute())
        raise ServerError(f"cannot run {program}: there is no such program")
    if found := shutil.which("freeciv-server") or shutil.which("/usr/games/freeciv-server"):
        return found
    raise ServerError(
        "Freeciv's server is not installed. Get it with `apt-get install freeciv-server` (Debian,"
        " Ubuntu), `dnf install freeciv` or `brew install freeciv`, or name the program to run."
    )


def _skill(skill: str) -> str:
    if skill not in SKILLS:
        raise ServerError(f"the skill must be one of {', '.join(SKILLS)}, not {skill!r}")
    return skill


def _word(name: str) -> str:
    if not re.fullmatch(r"\w+", name):
        raise ServerError(f"{name!r} cannot be a name in a server command")
    return name


def quoted(text: str) -> str:
    """Text as one argument of a server command. Freeciv's quoting has no reliable escape."""
    if not text.isprintable() or re.search(r'["\\#]', text):
        raise ServerError(f"{text!r} cannot be part of a server command")
    return f'"{text}"'


def _furnish(
    home: Path, ruleset: str | os.PathLike[str], save: str | os.PathLike[str] | None
) -> list[str]:
    """Copy what the server must read to where its user can, and return the arguments naming it."""
    (home / "saves").mkdir()
    (home / "setup.serv").write_text("rfcstyle\n")
    name = Path(ruleset).resolve().name
    if Path(ruleset, "game.ruleset").is_file():
        shutil.copytree(ruleset, home / name)
    elif not re.fullmatch(r"\w[\w.-]*", os.fspath(ruleset)):
        raise ServerError(f"{ruleset} is neither a ruleset's name nor its directory")
    game = ["--ruleset", name]
    if save is not None:
        game = ["--file", "game" + "".join(Path(save).suffixes[-2:])]
        try:
            shutil.copyfile(save, home / game[1])
        except OSError as error:
            raise ServerError(f"cannot read {save}: {error.strerror}") from None
    return game


def _write_data(home: Path, data: Mapping[str, str]) -> None:
    """The server looks for each data file in its working directory first."""
    for name, text in data.items():
        path = (home / name).resolve()
        if home.resolve() not in path.parents:
            raise ServerError(f"{name!r} is not a path among the server's data")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")


def _launch(
    command: list[str], home: Path, patience: float, cleanup: contextlib.ExitStack
) -> Server:
    """Start the server and wait until it listens, moving on if another process takes its port."""
    keeper = subprocess.Popen(
        ["/bin/sh", "-c", KEEPER, "keeper", home], stdin=subprocess.PIPE, process_group=0
    )
    cleanup.callback(_kill, keeper, keeper.pid)
    for attempts_left in reversed(range(PORT_ATTEMPTS)):
        port = _free_port()
        process = _spawn(command, home, port, keeper.pid)
        cleanup.callback(_kill, process, keeper.pid)
        server = Server(process, home, port, patience)
        try:
            server._wait_until_listening()
        except ServerError:
            if not (attempts_left and "already in use" in server.log):
                raise
        else:
            break
    return server


def _spawn(command: list[str], home: Path, port: int, group: int) -> "subprocess.Popen[bytes]":
    options = f"--bind {LOOPBACK} --Announce none --port {port} --exit-on-end --saves saves"
    inherited = ("PATH", "FREECIV_DATA_PATH", "LD_LIBRARY_PATH")
    environment = {name: os.environ[name] for name in inherited if name in os.environ}
    identity: dict[str, Any] = {}
    if os.geteuid() == 0:  # the server refuses to run as root
        identity = {"user": NOBODY, "group": NOBODY, "extra_groups": []}
    try:
        with (home / "log").open("wb") as log:
            return subprocess.Popen(
                [*command, *options.split(), "--read", "setup.serv"],
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=log,
                cwd=home,
                env={**environment, "HOME": str(home), "LC_ALL": "C.UTF-8"},
                process_group=group,
                **identity,
            )
    except OSError as error:
        user = " as the user nobody" if identity else ""
        raise ServerError(f"cannot run {command[0]}{user}: {error.strerror}") from None


def _kill(process: "subprocess.Popen[bytes]", group: int) -> None:
    # The keeper is reaped last, so until then the group's id cannot pass to a stranger.
    with contextlib.suppress(ProcessLookupError, PermissionError), process:
        os.killpg(group, signal.SIGKILL)


def _free_port() -> int:
    with socket.socket() as probe:
        probe.bind((LOOPBACK, 0))
        port: int = probe.getsockname()[1]
        return port
