"""Cutting the server's byte stream into packets.

A frame is its length (u16, counting itself), its type and its body. A length above any frame's
marks a zlib block that holds whole frames. Whatever arrives, memory stays within the bounds below.
"""

import zlib
from collections.abc import Iterator

from freeciv_tms.client._errors import ServerError

COMPRESSED = 16385
JUMBO = 0xFFFF  # a block too long for a u16; a u32 length follows

# A server flushes its buffer at 512 KiB, so an honest block is well within both.
MAX_BLOCK = 2 << 20
MAX_UNPACKED = 8 << 20


class Framing:
    """Both directions of one connection. Types take one byte until the join is accepted."""

    def __init__(self) -> None:
        self.type_size = 1
        self._unread = b""

    def wrap(self, number: int, body: bytes) -> bytes:
        length = 2 + self.type_size + len(body)
        return length.to_bytes(2) + number.to_bytes(self.type_size) + body

    def feed(self, data: bytes) -> Iterator[tuple[int, bytes]]:
        """The type and body of each frame that `data` completes.

        Frames are cut as they are asked for, since the join reply changes how the next is read.
        """
        data = self._unread + data
        at = 0
        while len(data) - at >= 2:
            start, end, compressed = _extent(data, at)
            if end > len(data):
                break
            if compressed:
                yield from self._unpack(data[start:end])
            else:
                yield self._split(data, start, end)
            at = end
        self._unread = data[at:]

    def _unpack(self, block: bytes) -> Iterator[tuple[int, bytes]]:
        inflater = zlib.decompressobj()
        try:
            data = inflater.decompress(block, MAX_UNPACKED)
        except zlib.error as error:
            raise garbage(f"a block that does not unpack ({error})") from None
        if not inflater.eof:
            raise garbage(f"a block that is cut short or unpacks to over {MAX_UNPACKED >> 20} MiB")
        at = 0
        while at < len(data):
            length = int.from_bytes(data[at : at + 2])
            if length >= COMPRESSED or at + length > len(data):
                raise garbage("a block that does not hold whole frames")
            yield self._split(data, at + 2, at + length)
            at += length

    def _split(self, data: bytes, start: int, end: int) -> tuple[int, bytes]:
        body = start + self.type_size
        if body > end:
            raise garbage("a frame too short to have a type")
        return int.from_bytes(data[start:body]), data[body:end]


def garbage(what: str) -> ServerError:
    return ServerError(f"the server broke Freeciv's protocol: it sent {what}")


def _extent(data: bytes, at: int) -> tuple[int, int, bool]:
    """Where the content of the frame or block at `at` starts and ends, and if it is a block."""
    length = data[at] << 8 | data[at + 1]
    if length < COMPRESSED:
        return at + 2, at + length, False
    if length < JUMBO:
        return at + 2, at + length - COMPRESSED, True
    if len(data) < at + 6:
        return at + 6, at + 6, True
    length = int.from_bytes(data[at + 2 : at + 6])
    if length > MAX_BLOCK:
        raise garbage(f"a block of {length} bytes, where the limit is {MAX_BLOCK}")
    return at + 6, at + length, True
