"""Two tabs of a browser may show one desk. Neither may change a draft that it hasn't seen."""

from autotune.core.errors import InputError


class Tabs:
    def __init__(self) -> None:
        self._latest: dict[str, int] = {}  # the last revision that each tab made

    def check(self, tab: str, seen: int) -> None:
        if any(made > seen for other, made in self._latest.items() if other != tab):
            problem = "another tab has just changed this game, so this change was not made."
            raise InputError("", "", problem, "Here is the game as it is now.")

    def note(self, tab: str, revision: int) -> None:
        self._latest[tab] = revision
