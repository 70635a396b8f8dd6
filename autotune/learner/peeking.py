"""At which choices the player can look at what follows an option, and see no hidden card."""

import numpy as np

from autotune.core.arrays import Ints
from autotune.rules.kernels import codes
from autotune.rules.kernels.codes import Instruction
from autotune.rules.program import Program

Secret = frozenset[int]  # the cells that hold something which the player can't see


def looks_ahead(program: Program) -> Ints:
    """By instruction."""
    allowed = np.ones(len(program.code), np.int64)
    if program.hides_cards:
        way = _WayOn(program)
        for stop in np.flatnonzero(program.code["op"] == codes.CHOOSE).tolist():
            allowed[stop] = not way.shows_a_secret(stop)
    return allowed


class _WayOn:
    """From a choice to the next stop, by any branch. Secrets may move, but must decide nothing."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.code = [Instruction(*row) for row in np.asarray(program.code).tolist()]
        self.counters = range(codes.SEAT + 1, program.own + program.each * program.players)

    def _hidden_piles(self, passed: int) -> Secret:
        """From the player, once so many turns have passed."""
        program = self.program
        hidden = [pile for pile in program.piles.values() if pile.is_hidden]
        others = [ahead for ahead in range(program.players) if (ahead + passed) % program.players]
        theirs = (one.cell + k * program.each for one in hidden if one.is_own for k in others)
        return frozenset([*theirs, *(one.cell for one in hidden if not one.is_own)])

    def shows_a_secret(self, stop: int) -> bool:
        unseen = frozenset(cell for cell in self.program.live_at(stop) if self._is_unseen(cell))
        known: dict[tuple[int, int], Secret] = {}
        waiting = [(stop + 1, 0, unseen)]
        while waiting:
            at, passed, secret = waiting.pop()
            if (at, passed) in known and secret <= known[at, passed]:
                continue
            known[at, passed] = secret = secret | known.get((at, passed), secret)
            after = self._after(at, passed, secret)
            if after is None:
                return True
            one = self.code[at]
            passed = (passed + (one.op == codes.NEXT_SEAT)) % self.program.players
            waiting += ((there, passed, after) for there in self._following(at))
        return False

    def _is_unseen(self, cell: int) -> bool:
        """A cell with no name may hold anything."""
        name = self.program.names.get(cell)
        return name in self.program.unseen_names or (name is None and self.program.reads_unseen)

    def _following(self, at: int) -> list[int]:
        one = self.code[at]
        if one.op >= codes.CHOOSE or one.op == codes.FAIL:
            # The machine runs on past a choice that has one option, or a style.
            return [at + 1] if one.op == codes.CHOOSE else []
        if one.op in (codes.JUMP, codes.NEXT_SEAT):
            return [one.to]
        return [one.to, at + 1] if one.op > codes.JUMP else [at + 1]

    def _after(self, at: int, passed: int, secret: Secret) -> Secret | None:
        """The names that are secret after an instruction. None if it gives a secret away."""
        one = self.code[at]
        piles = self._hidden_piles(passed)
        reads = (
            {one.a, one.b, one.c} if one.op in (codes.WITH_ITEM, codes.RANGE) else {one.a, one.b}
        )
        is_secret = not reads.isdisjoint(secret | piles)
        if one.op == codes.THEIRS:
            is_secret |= self._is_a_hidden_pile(one.c)
        if one.op == codes.SIZE or (one.op in (codes.DEAL, codes.PICK) and one.a in piles | secret):
            is_secret = False  # a pile's size is seen, and the player looks no further than a draw
        if one.op == codes.PICK and one.b in piles:
            is_secret = False
        if one.op > codes.THEIRS:
            return None if is_secret else secret
        if one.to in self.counters:
            return None if is_secret and one.to not in piles else secret
        if is_secret and self.program.names.get(one.to) and not self._is_unseen(one.to):
            return secret | {one.to} if passed else None
        return secret | {one.to} if is_secret else secret - {one.to}

    def _is_a_hidden_pile(self, counter: int) -> bool:
        cell = self.program.own + counter
        return any(pile.is_hidden and pile.cell == cell for pile in self.program.piles.values())
