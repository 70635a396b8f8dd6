"""What a player may look at without seeing a hidden card. It is found from the code alone."""

from collections import defaultdict

import numpy as np

from autotune.core.arrays import Ints
from autotune.learner.flow import Flow
from autotune.rules.kernels import codes
from autotune.rules.program import Program

Secret = frozenset[int]  # the cells that hold something which the player can't see


def _look_alikes(flow: Flow) -> list[list[int]]:
    """Choices that ask the same question, where a hidden card may decide which of them comes up."""
    program = flow.program
    by_question = defaultdict(list)
    for stop in flow.choices:
        by_question[program.questions.get(stop)].append(stop)
    return [
        stops
        for stops in by_question.values()
        if len(stops) > 1 and any(stop in program.blind_choices for stop in stops)
    ]


def _is_unseen(program: Program, cell: int) -> bool:
    """A cell with no name may hold anything."""
    name = program.names.get(cell)
    return name in program.unseen_names or (name is None and program.reads_unseen)


class Blinkers:
    """They leave the counters and the piles to `kernels/sight.py`."""

    def __init__(self, flow: Flow) -> None:
        self._flow = flow
        self._program = flow.program
        self._needed = flow.needed()
        self.look_alikes = _look_alikes(flow)
        self.cells_seen = {  # by stop: of those that the turn has set
            stop: [cell for cell in cells if not _is_unseen(flow.program, cell)]
            for stop, cells in self._needed.items()
        }
        for stops in self.look_alikes:
            common = set.intersection(*(set(self.cells_seen[stop]) for stop in stops))
            self.cells_seen |= {stop: sorted(common) for stop in stops}

    def looks_ahead(self) -> Ints:
        """By instruction: whether what follows each option of that choice can be looked at."""
        allowed = np.ones(len(self._flow.code), np.int64)
        if self._program.hides_cards:
            for stop in self._flow.choices:
                allowed[stop] = not self._shows_a_secret(stop)
        for stops in self.look_alikes:
            allowed[stops] = False
        return allowed

    def _shows_a_secret(self, stop: int) -> bool:
        """From a choice to the next stop, by any branch. Secrets may move, but decide nothing."""
        unseen = frozenset(self._needed[stop]).difference(self.cells_seen[stop])
        known: dict[tuple[int, int], Secret] = {}
        waiting = [(stop + 1, 0, unseen)]
        while waiting:
            at, passed, secret = waiting.pop()
            if (at, passed) in known and secret <= known[at, passed]:
                continue
            secret |= known.get((at, passed), secret)
            known[at, passed] = secret
            op = self._flow.code[at].op
            if op >= codes.CHOOSE and not passed and not secret.isdisjoint(self.cells_seen[at]):
                return True
            if codes.CHOOSE < op < codes.OVER:  # it may run on past a choice, but never a draw
                continue
            after = self._after(at, secret, self._hidden_piles(passed))
            if after is None:
                return True
            passed = (passed + (op == codes.NEXT_SEAT)) % self._program.players
            waiting += ((there, passed, after) for there in self._flow.following(at))
        return False

    def _hidden_piles(self, passed: int) -> Secret:
        """From the player, once so many turns have passed."""
        program = self._program
        hidden = [pile for pile in program.piles.values() if pile.is_hidden]
        others = [ahead for ahead in range(program.players) if (ahead + passed) % program.players]
        theirs = (one.cell + k * program.each for one in hidden if one.is_own for k in others)
        return frozenset([*theirs, *(one.cell for one in hidden if not one.is_own)])

    def _after(self, at: int, secret: Secret, piles: Secret) -> Secret | None:
        """The turn's cells that are secret after an instruction. None if it gives a secret away."""
        program = self._program
        one = self._flow.code[at]
        is_secret = not self._flow.reads(at).isdisjoint(secret | piles)
        if one.op > codes.THEIRS:  # a test, a tally, a choice or an ending
            return None if is_secret else secret
        if one.op == codes.THEIRS:
            if is_secret:  # whose it is. Then so is even a pile's size
                return None
            is_secret = program.own + one.c in self._hidden_piles_of_a_player()
        if one.op == codes.SIZE:
            is_secret = False
        if codes.SEAT < one.to < program.own + program.each * program.players:
            return None if is_secret and one.to not in piles else secret
        return secret | {one.to} if is_secret else secret - {one.to}

    def _hidden_piles_of_a_player(self) -> list[int]:
        """Their cells, as the mover's."""
        return [one.cell for one in self._program.piles.values() if one.is_hidden and one.is_own]
