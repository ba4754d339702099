"""Freeciv's delta coding, with one generated decoder for each packet layout.

A body is a mask with a bit for each field but the key, then the key, then the fields whose bit is
set. An unsent field keeps its value from the last packet of that type and key, at first zero. A
lone bool is never in the body: its bit is its value. We always send every field, so that the
server's memory of our packets never matters.
"""

import functools
import struct
from collections.abc import Callable, Iterator
from typing import Any

from freeciv_tms.client._layouts import Field, Layout

Packet = dict[str, Any]
Memory = dict[int | None, Packet]
"""The last packet of one type for each key. A packet is never changed once it is decoded."""
Decoder = Callable[[bytes, Memory], Packet]

MALFORMED = (struct.error, ValueError, IndexError)
"""What a decoder raises when a body does not fit its layout."""


@functools.cache
def decoder(layout: Layout) -> Decoder:
    """Compile the function that reads a body, and remembers the packet for the next one."""
    scope: dict[str, Any] = {
        "blank": {field.name: _zero(field) for field in layout.fields if field.name},
        "unpack": struct.unpack_from,
        "records": _records,
        "strings": _strings,
        "patched": _patched,
    }
    source = "def decode(body, memory):\n" + "".join(f"    {line}\n" for line in _lines(layout))
    exec(compile(source, f"<decoder of {layout.name}>", "exec"), scope)
    decode: Decoder = scope["decode"]
    return decode


def encode(layout: Layout, values: Packet) -> bytes:
    """The body that sends these values. A field that is not named is zero."""
    mask = 0
    body = _packed(layout.key, values[layout.key.name]) if layout.key else b""
    for bit, field in enumerate(layout.fields):
        value = values.get(field.name, _zero(field))
        if field.in_mask:
            mask |= bool(value) << bit
        else:
            mask |= 1 << bit
            body += _packed(field, value)
    return mask.to_bytes(layout.mask_size, "little") + body


def _lines(layout: Layout) -> Iterator[str]:
    yield f"mask = int.from_bytes(body[:{layout.mask_size}], 'little')"
    yield f"at = {layout.mask_size}"
    yield "key = None"
    if layout.key:
        yield from _read(layout.key, "key")
    yield "packet = memory.get(key, blank).copy()"
    if layout.key:
        yield f"packet[{layout.key.name!r}] = key"
    for bit, field in enumerate(layout.fields):
        target = f"packet[{field.name!r}]" if field.name else None
        if not field.in_mask:
            yield f"if mask & {1 << bit}:"
            yield from (f"    {line}" for line in _read(field, target))
        elif target:
            yield f"{target} = mask & {1 << bit} != 0"
    yield "if at != len(body):"
    yield "    raise ValueError(f'{len(body)} bytes where its layout has {at}')"
    yield "memory[key] = packet"
    if layout.filed_by:
        yield f"memory[packet[{layout.filed_by!r}]] = packet"
    yield "return packet"


def _read(field: Field, target: str | None) -> Iterator[str]:
    """Statements that move `at` past a field, and store its value if there is a target."""
    count = f"packet[{field.count!r}]" if isinstance(field.count, str) else field.count
    if field.sparse:
        yield f"{target}, at = patched({target}, body, at, {field.form!r}, {field.sparse})"
    elif field.form == "text" and count is None:
        yield "end = body.index(0, at)"
        if target:
            yield f"{target} = body[at:end].decode(errors='replace')"
        yield "at = end + 1"
    elif field.form == "text":
        yield f"{target or '_'}, at = strings(body, at, {count})"
    else:
        if field.count == "":  # the list opens with its own length
            yield "at += 1"
            count = "body[at - 1]"
        if target:
            yield f"{target} = {_value(field.form, count)}"
        size = struct.calcsize(">" + field.form)
        yield f"at += {size}" if count is None else f"at += {size} * {count}"


def _value(form: str, count: int | str | None) -> str:
    if form.endswith("s"):
        return f"int.from_bytes(body[at:at + {form[:-1]}], 'little')"
    if count is None:
        return "body[at]" if form == "B" else f"unpack('>{form}', body, at)[0]"
    if len(form) > 1:
        return f"records('>{form}', body, at, {count})"
    if isinstance(count, int):
        return f"unpack('>{count}{form}', body, at)"
    return f"unpack('>%d{form}' % {count}, body, at)"


def _records(form: str, body: bytes, at: int, count: int) -> tuple[tuple[int, ...], ...]:
    return tuple(struct.iter_unpack(form, body[at : at + count * struct.calcsize(form)]))


def _strings(body: bytes, at: int, count: int) -> tuple[tuple[str, ...], int]:
    strings = []
    for _ in range(count):
        end = body.index(0, at)
        strings.append(body[at:end].decode(errors="replace"))
        at = end + 1
    return tuple(strings), at


def _patched(
    old: tuple[int, ...], body: bytes, at: int, form: str, last: int
) -> tuple[tuple[int, ...], int]:
    """Apply (index, value) pairs, which the index `last` closes."""
    new = list(old)
    index_size = 1 if last < 256 else 2
    while (index := int.from_bytes(body[at : at + index_size])) != last:
        [new[index]] = struct.unpack_from(">" + form, body, at + index_size)
        at += index_size + struct.calcsize(">" + form)
    return tuple(new), at + index_size


def _zero(field: Field) -> object:
    zero = "" if field.form == "text" else 0
    if field.count is None:
        return zero
    return (zero,) * field.count if isinstance(field.count, int) else ()


def _packed(field: Field, value: Any) -> bytes:
    if field.form == "text":
        return str(value).encode() + b"\0"
    if field.count is None:
        return struct.pack(">" + field.form, value)
    records = value if len(field.form) > 1 else [(item,) for item in value]
    length = bytes([len(value)]) if field.count == "" else b""
    return length + b"".join(struct.pack(">" + field.form, *record) for record in records)
