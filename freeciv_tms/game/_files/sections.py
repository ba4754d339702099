"""Freeciv's section files, the syntax of saves and rulesets.

A save is mostly other players' maps, so reading is lazy at every level: a file is only cut into
sections, a section is scanned as far as the key asked for, and a value is converted when it is
used. Every pattern is possessive, so time is linear in the text whatever it holds. Whatever is
wrong with it surfaces as a `ReadError` that says where.
"""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property

from freeciv_tms._errors import ReadError

SECTION_LIMIT = 100_000

_STRING = r'"[^"\\]*+(?:\\.[^"\\]*+)*+"'
_COMMENT = r"[;#][^\n]*+"
_OPAQUE = rf"{_STRING}|\$[^$]*+\$|{_COMMENT}"
_GAP = rf"(?:\s++|{_COMMENT})*+"
_ATOM = rf"(?:{_STRING}|_\(\s*+{_STRING}\s*+\)?|[\w.+-]++|\$[^$]*+\$|\*[^*\n]*+\*)"
_VECTOR = rf"{_ATOM}(?:[ \t]*+,{_GAP}{_ATOM})*+"
_TABLE = rf'\{{(?:[^"$;#}}]++|{_OPAQUE})*+\}}'

_BODY = re.compile(rf'(?:[^"$;#\[]++|{_OPAQUE})*+', re.DOTALL)
_HEADING = re.compile(r"\[([^\]\n]*+)\]")
_BLANK = re.compile(_GAP)
_ENTRY = re.compile(rf"{_GAP}([\w.,-]++)[ \t]*+={_GAP}({_TABLE}|{_VECTOR})", re.DOTALL)
_ROW = re.compile(rf"{_GAP}({_VECTOR})", re.DOTALL)
_PLAIN_ROW = re.compile(r'\n?((?:[0-9A-Z-]++,|"[^",\\]*+",)*+(?:[0-9A-Z-]++|"[^",\\]*+"))(?=\n)')
_LOOSE_CELL = re.compile(r"\n[ \t]*+([a-z_]++)([0-9]{1,9})\.([\w.,]++)")
_TOKEN = re.compile(rf"{_ATOM}|{_COMMENT}", re.DOTALL)
_ESCAPE = re.compile(r"\\(.)", re.DOTALL)
_ESCAPED = {"n": "\n", "\n": ""}


class Record:
    """Values by key, each read as the type asked for. Without a default, a key is required."""

    where: str

    def tokens(self, key: str) -> list[str] | None:
        """The key's values as they are written, or None if it is absent."""
        raise NotImplementedError

    def __contains__(self, key: str) -> bool:
        return self.tokens(key) is not None

    def fault(self, problem: str) -> ReadError:
        """An error that says where the problem lies."""
        return ReadError(f"{self.where}: {problem}")

    def number(self, key: str, default: int | None = None) -> int:
        """An integer."""
        if tokens := self.tokens(key):
            return self._integer(key, tokens[0])
        if default is None:
            raise self.fault(f"{key} is missing")
        return default

    def numbers(self, key: str) -> list[int]:
        """Any number of integers."""
        return [self._integer(key, token) for token in self.tokens(key) or ()]

    def flag(self, key: str, default: bool = False) -> bool:
        """TRUE or FALSE, for which older files have 1 and 0."""
        if not (tokens := self.tokens(key)):
            return default
        word = tokens[0].upper()
        return word == "TRUE" if word in ("TRUE", "FALSE") else self._integer(key, word) != 0

    def text(self, key: str, default: str | None = None) -> str:
        """A string."""
        if tokens := self.tokens(key):
            return _unquoted(tokens[0])
        if default is None:
            raise self.fault(f"{key} is missing")
        return default

    def texts(self, key: str) -> list[str]:
        """Any number of strings. An empty string stands for none."""
        return [text for token in self.tokens(key) or () if (text := _unquoted(token))]

    def _integer(self, key: str, token: str) -> int:
        try:
            number = int(token)
        except ValueError:
            raise self.fault(f"{key} should be a whole number, not {token[:40]}") from None
        if abs(number) > 2**32:
            raise self.fault(f"{key} is out of range")
        return number


class Row(Record):
    """One row of a table."""

    def __init__(self, where: str, cells: dict[str, str]) -> None:
        self.where = where
        self.cells = cells

    def tokens(self, key: str) -> list[str] | None:
        return [self.cells[key]] if key in self.cells else None


class Section(Record):
    """The entries under one `[heading]`."""

    def __init__(self, source: str, name: str, body: str) -> None:
        self.name = name
        self.where = f"{source}: [{name}]"
        self._body = body
        self._entries: dict[str, str] = {}
        self._scanned = 0

    def tokens(self, key: str) -> list[str] | None:
        written = self._written(key)
        if written is None:
            return None
        if written[0] == '"' and written.count('"') == 2 and written[-1] == '"':
            return [written]
        return _tokens(written)

    def table(self, name: str) -> dict[int, Row]:
        """Rows by number, be they written as a table or as keys such as `name3.column`."""
        written = self._written(name) or ""
        rows = dict(enumerate(self._rows(name, written))) if written.startswith("{") else {}
        for table, number, column, value in self._loose_cells:
            if table == name:
                rows.setdefault(number, Row(f"{self.where} {name}", {})).cells[column] = value
        return rows

    @cached_property
    def _loose_cells(self) -> list[tuple[str, int, str, str]]:
        if not _LOOSE_CELL.search(self._body):
            return []
        self._scan_to(None)
        cells = [(_LOOSE_CELL.fullmatch(f"\n{key}"), value) for key, value in self._entries.items()]
        return [(cell[1], int(cell[2]), cell[3], value) for cell, value in cells if cell]

    def _rows(self, name: str, table: str) -> Iterator[Row]:
        columns, where, at = None, f"{self.where} {name}", 1
        while row := _PLAIN_ROW.match(table, at) or _ROW.match(table, at):
            at, cells = row.end(), row[1].split(",") if row.re is _PLAIN_ROW else _tokens(row[1])
            if columns is None:
                columns = [_unquoted(cell) for cell in cells]
            else:
                yield Row(where, dict(zip(columns, cells, strict=False)))
        if (rest := _after_gap(table, at)) != len(table) - 1:
            raise self.fault(f"table {name} makes no sense at {_excerpt(table, rest)}")

    def _written(self, key: str) -> str | None:
        if key not in self._entries and self._body.find(key, self._scanned) >= 0:
            self._scan_to(key)
        return self._entries.get(key)

    def _scan_to(self, wanted: str | None) -> None:
        body, entries = self._body, self._entries
        while entry := _ENTRY.match(body, self._scanned):
            self._scanned = entry.end()
            entries.setdefault(entry[1], entry[2])
            if entry[1] == wanted:
                return
        if (rest := _after_gap(body, self._scanned)) < len(body):
            raise self.fault(f"the text is cut short or damaged at {_excerpt(body, rest)}")
        self._scanned = len(body)


class SectionFile(Mapping[str, Section]):
    """A file's sections by name, in order."""

    def __init__(self, source: str, text: str) -> None:
        self.source = source
        bodies: dict[str, list[str]] = {}
        at, count = _after_gap(text, 0), 0
        while at < len(text):
            heading = _HEADING.match(text, at)
            if heading is None:
                raise ReadError(f"{source}: {_complaint(text, at, started=bool(bodies))}")
            if (count := count + 1) > SECTION_LIMIT:
                raise ReadError(
                    f"{source}: has over {SECTION_LIMIT} sections, unlike any real game"
                )
            at = _body_end(text, heading.end())
            bodies.setdefault(heading[1], []).append(text[heading.end() : at])
        self._sections = {
            name: Section(source, name, "\n".join(parts)) for name, parts in bodies.items()
        }

    def __getitem__(self, name: str) -> Section:
        return self._sections[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._sections)

    def __len__(self) -> int:
        return len(self._sections)

    def section(self, name: str) -> Section:
        """The section of that name; an empty one if there is none."""
        return self._sections.get(name) or Section(self.source, name, "")

    def starting(self, prefix: str) -> list[Section]:
        """The sections whose names begin so."""
        return [section for name, section in self._sections.items() if name.startswith(prefix)]


def _tokens(vector: str) -> list[str]:
    tokens: list[str] = _TOKEN.findall(vector)
    if ";" in vector or "#" in vector:
        return [token for token in tokens if token[0] not in ";#"]
    return tokens


def _unquoted(token: str) -> str:
    if token[0] == "$":
        return token[1:-1]
    if '"' not in token:
        return token
    inner = token[token.index('"') + 1 : token.rindex('"')]
    return _ESCAPE.sub(lambda m: _ESCAPED.get(m[1], m[1]), inner) if "\\" in inner else inner


def _body_end(text: str, start: int) -> int:
    """Where the next heading, or an unclosed string, begins."""
    bracket = text.find("[", start)
    body = text[start:bracket]
    # Most of a save has no escapes or comments, and there counting the quotes is enough.
    if bracket >= 0 and not any(mark in body for mark in "\\$;#") and body.count('"') % 2 == 0:
        return bracket
    match = _BODY.match(text, start)
    assert match is not None
    return match.end()


def _after_gap(text: str, at: int) -> int:
    gap = _BLANK.match(text, at)
    assert gap is not None
    return gap.end()


def _excerpt(text: str, at: int) -> str:
    return repr(text[at : at + 40].partition("\n")[0])


def _complaint(text: str, at: int, *, started: bool) -> str:
    if not started:
        return f"is not a Freeciv file: it begins with {_excerpt(text, at)}, not with a [section]"
    line = text.count("\n", 0, at) + 1
    return f"is cut short or damaged at line {line}, {_excerpt(text, at)}; copy or save it again"
