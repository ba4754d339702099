"""Getting the text out of a file as people have it: packed or not, whatever its name says.

Nothing is unpacked beyond `SIZE_LIMIT`, so a small file cannot exhaust memory.
"""

import codecs
import io
from collections.abc import Iterable, Iterator
from pathlib import Path

from freeciv_tms._errors import ReadError

SIZE_LIMIT = 256 * 2**20

_CHUNK = 8 * 2**20
_ZSTD_PIECE = 512  # bytes, which unpack to 16 MB at most
_MAGIC = {b"\x1f\x8b": "gzip", b"BZh": "bzip2", b"\xfd7zXZ\0": "xz", b"\x28\xb5\x2f\xfd": "zstd"}
_TOO_BIG = f"holds more than {SIZE_LIMIT // 2**20} MB, far beyond any real game; it was not read"


def read_text(path: Path) -> str:
    """The file's text, unpacked and decoded, with plain newlines."""
    try:
        with path.open("rb") as file:
            data = _read_bounded(_chunks(file), path)
    except OSError as error:
        raise ReadError(f"{path}: cannot be read: {error.strerror}; check the path") from error
    if packing := _packing(data):
        data = _unpack(data, packing, path)
    if _packing(data) or data.startswith(b"PK\3\4"):
        raise ReadError(f"{path}: is an archive around another file; unpack it first")
    text = _decode(data)
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _packing(data: bytes) -> str | None:
    return next((name for magic, name in _MAGIC.items() if data.startswith(magic)), None)


def _read_bounded(chunks: Iterable[bytes], path: Path) -> bytes:
    kept, size = [], 0
    for chunk in chunks:
        size += len(chunk)
        if size > SIZE_LIMIT:
            raise ReadError(f"{path}: {_TOO_BIG}")
        kept.append(chunk)
    return b"".join(kept)


def _chunks(stream: io.BufferedIOBase) -> Iterator[bytes]:
    return iter(lambda: stream.read(_CHUNK), b"")


def _unpack(data: bytes, packing: str, path: Path) -> bytes:
    try:
        return _read_bounded(_unpacked(data, packing), path)
    except ReadError:
        raise
    except Exception as error:  # each of the four libraries has its own errors, and no common base
        raise ReadError(
            f"{path}: its {packing} data is cut short or damaged ({error}); copy or save it again"
        ) from error


def _unpacked(data: bytes, packing: str) -> Iterator[bytes]:
    packed = io.BytesIO(data)
    if packing == "gzip":
        import gzip

        return _chunks(gzip.open(packed))
    if packing == "bzip2":
        import bz2

        return _chunks(bz2.open(packed))
    if packing == "xz":
        import lzma

        return _chunks(lzma.open(packed))
    return _zstd_chunks(packed)


def _zstd_chunks(packed: io.BytesIO) -> Iterator[bytes]:
    """The library's own reader takes data that is cut short for data that has ended."""
    import zstandard

    frame = zstandard.ZstdDecompressor().decompressobj()
    while piece := packed.read(_ZSTD_PIECE):
        if frame.eof:
            frame = zstandard.ZstdDecompressor().decompressobj()
        yield frame.decompress(piece)
        packed.seek(-len(frame.unused_data), io.SEEK_CUR)
    if not frame.eof:
        raise EOFError("it ends in the middle of a frame")


def _decode(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", "replace")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        # Either UTF-8 with a name cut in mid-letter, or saved again by an old Windows editor.
        mostly_utf8 = not data.decode("utf-8", "ignore").isascii()
        return data.decode("utf-8-sig" if mostly_utf8 else "cp1252", "replace")
