"""Work that is done only if it turns out to be quick.

That goes by its size, and not by the clock, so it comes out the same on every machine.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar

_must_be_quick = ContextVar("must_be_quick", default=False)


class _NotQuick(Exception):
    pass


@contextmanager
def only_if_quick() -> Iterator[None]:
    """The block is left at its first `long_work_ahead`."""
    token = _must_be_quick.set(True)
    try:
        with suppress(_NotQuick):
            yield
    finally:
        _must_be_quick.reset(token)


def long_work_ahead() -> None:
    if _must_be_quick.get():
        raise _NotQuick
