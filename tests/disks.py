"""A disk that is full, for this process alone."""

import contextlib
import resource


@contextlib.contextmanager
def full_disk(room=1000):
    """No file can grow beyond `room` bytes. Python ignores the signal, so the write fails."""
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
