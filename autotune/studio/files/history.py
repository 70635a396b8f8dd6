"""A draft, and the steps by which it can be undone and redone."""

from collections.abc import Callable
from typing import NamedTuple

from autotune.studio.draft import Draft

_MOST_STEPS = 200


class History(NamedTuple):
    draft: Draft
    undo: tuple[Draft, ...] = ()  # the latest last
    redo: tuple[Draft, ...] = ()

    def then(self, draft: Draft) -> "History":
        if draft == self.draft:
            return self
        return History(draft, (*self.undo, self.draft)[-_MOST_STEPS:])

    @property
    def steps(self) -> tuple[Draft, ...]:
        return (*self.undo, self.draft, *self.redo)

    def with_each(self, change: Callable[[Draft], Draft]) -> "History":
        undo = tuple(map(change, self.undo))
        return History(change(self.draft), undo, tuple(map(change, self.redo)))

    def undone(self) -> "History":
        if not self.undo:
            return self
        return History(self.undo[-1], self.undo[:-1], (*self.redo, self.draft))

    def redone(self) -> "History":
        if not self.redo:
            return self
        return History(self.redo[-1], (*self.undo, self.draft), self.redo[:-1])
