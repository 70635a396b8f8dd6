"""Many games that are played side by side, a turn at a time or to their ends."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from autotune.core.arrays import Flags, Floats, Ints
from autotune.core.clock import checkpoint
from autotune.core.cores import usable_cores
from autotune.core.random import new_seed
from autotune.core.records import Table, blank_table, table_of
from autotune.playtests.likelihood.kernels import playing
from autotune.playtests.likelihood.kernels.noting import Dropout
from autotune.playtests.likelihood.kernels.playing import GOES_ON, Parked, Playing, Progress
from autotune.playtests.likelihood.lens import Lens, TurnEnds
from autotune.process.positions import Playable
from autotune.rules.faults import fault_in
from autotune.rules.kernels.positions import Reading, packed
from autotune.simulator.dealer import Dealer

_MOST_WORK = 100_000_000  # steps of one game, after which it is left as it stands
_PILOT = 30  # games, which show how long one takes
_LONGEST = 20_000  # turns of those
_FAR_LONGER = 10  # times as long as the longest of those, or of a sheet: hardly any game is
_MORE_ROOM = 4  # times as many words of keys, when they run out


@dataclass(frozen=True, eq=False)
class Crowd:
    """It never changes. All but the keys are by game."""

    games: Table[Parked]
    totals: Floats
    values: Floats
    dropouts: Table[Dropout]
    keys: NDArray[np.uint64]

    def __len__(self) -> int:
        return len(self.games)

    def picked(self, games: Ints) -> "Crowd":
        """A game may be picked several times, and each copy then has its own luck."""
        return Crowd(
            self.games[games],
            self.totals[games],
            self.values[games],
            self.dropouts[games],
            self.keys,
        )

    @property
    def goes_on(self) -> Flags:
        return np.asarray(self.games["ending"] == GOES_ON)

    @property
    def turn_ends(self) -> TurnEnds:
        """Of each game's last turn."""
        return TurnEnds(self.values, self.dropouts, self.games["ending"], self.games["winner"])


class Croupier:
    """It plays a game's crowds. The same calls in the same order give the same games."""

    def __init__(self, rules: Playable, lens: Lens, seed: int) -> None:
        self.lens = lens
        if rules.strong:
            rules.strong.prepare(usable_cores())
        dealer = Dealer(rules, seed)
        machine = dealer.machine
        readings = [one for seat in range(rules.program.players) for one in lens.readings(seat)]
        self._random = np.random.default_rng(seed)
        self._start = machine.key_words[: packed(machine)].copy()
        self._playing = Playing(
            machine=machine,
            seated=dealer.seated,
            tallying=lens.tallying,
            readings=table_of(Reading, readings),
            status=playing.NO_STATUS if lens.status_cell is None else lens.status_cell,
            pause=int(machine.state["at"][0]),
            seeds=np.repeat(new_seed(seed), 2),
        )

    def new_games(self, count: int) -> Crowd:
        game = Parked(
            word=0,
            words=len(self._start),
            at=self._playing.pause,
            seat=1,
            is_between_turns=1,
            ending=GOES_ON,
            winner=GOES_ON,
            work=0,
        )
        return Crowd(
            games=table_of(Parked, [game])[np.zeros(count, np.int64)],
            totals=np.zeros((count, playing.FIRST_TALLY + len(self.lens.tallying.labels))),
            values=np.zeros((count, len(self.lens.readings(0)))),
            dropouts=blank_table(Dropout, count),
            keys=self._start,
        )

    def played(self, crowd: Crowd, clock: int, limits: ArrayLike) -> Crowd:
        """Each game goes on until it is over, or has had so many turns, rounds or moves in all."""
        checkpoint()
        self._playing.seeds[0] = self._random.bit_generator.random_raw()
        room = _MORE_ROOM * int(crowd.games["words"].sum())
        while True:
            after = crowd.picked(np.arange(len(crowd)))
            progress = Progress(
                games=after.games,
                totals=after.totals,
                values=after.values,
                dropouts=after.dropouts,
                limits=np.full(len(crowd), limits, float),
                clock=clock,
                most_work=_MOST_WORK,
            )
            keys = np.empty(room, np.uint64)
            status = playing.play_on(self._playing, progress, crowd.keys.view(np.uint8), keys)
            if status == playing.PLAYED:
                return Crowd(after.games, after.totals, after.values, after.dropouts, keys)
            if status == playing.FAULTY:
                raise fault_in(self.lens.program, self._playing.machine)
            room *= _MORE_ROOM

    @cached_property
    def _pilot(self) -> Crowd:
        return self.played(self.new_games(_PILOT), playing.TURNS, _LONGEST)

    def horizon(self, clock: int, longest_written: float) -> float:
        """A game that lasts longer is left as it stands, since some games have no end."""
        ended = self._pilot.totals[~self._pilot.goes_on, clock]
        return float(_FAR_LONGER * max(ended.max(initial=1), longest_written))

    def work_of_a_game(self, most_turns: float) -> float:
        shares = np.minimum(most_turns / self._pilot.totals[:, playing.TURNS], 1)
        return float((self._pilot.games["work"] * shares).mean()) + 1

    def after_a_turn(self, crowd: Crowd) -> Crowd:
        return self.played(crowd, playing.TURNS, crowd.totals[:, playing.TURNS] + 1)
