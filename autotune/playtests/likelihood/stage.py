"""A game, made ready for one sheet's columns: solved if it can be, and played if need be."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from autotune.core.errors import InputError
from autotune.engine.by_turns import ByTurns, SlotValues, by_turns, legend_of
from autotune.formats.across import Setting, game_in
from autotune.games.game import Game
from autotune.learner.strong import Strong
from autotune.playtests.likelihood.crowd import Croupier
from autotune.playtests.likelihood.erring import SOLVED_SHARES, ErringWalks
from autotune.playtests.likelihood.lens import Lens, Watched, needs_telling
from autotune.playtests.likelihood.walk import Walk
from autotune.rules.program import Program

_MISTAKES = ("play", "mistakes")
_LEAST_SHARE = 1e-7  # nearer to 0 or to 1, rounding would show in the chances of the rarest steps


@dataclass(frozen=True, eq=False)
class Stage:
    game: Game
    watched: Watched
    turns: ByTurns

    def with_values(self, values: SlotValues) -> "Stage | None":
        """None if the game has to be read again for these."""
        if [slot for slot, _ in values] == [_MISTAKES]:
            mistakes = float(values[0][1])
            if _LEAST_SHARE < mistakes < 1 - _LEAST_SHARE and self._erring:
                return _ErringStage(self.game, self.watched, self.turns, self._erring, mistakes)
        turns = self.turns.with_values(values)
        return replace(self, turns=turns) if turns else None

    def _read_again_with(self, mistakes: float) -> "Stage":
        setting = Setting({".".join(_MISTAKES): mistakes})
        return stage_of(game_in(self.game, setting, ""), self.watched)

    @cached_property
    def _erring(self) -> ErringWalks | None:
        low, high = SOLVED_SHARES
        if not (few := self._read_again_with(low).walks):
            return None
        erring = ErringWalks(few, self._read_again_with(high).walks)
        return erring if erring.have_the_same_steps else None

    def _lens(self, program: Program) -> Lens:
        return Lens(self.game, self.turns, program, self.watched)

    @cached_property
    def walks(self) -> Sequence[Walk]:
        """The table's, or one for each seat of a race. Empty, if the game can't be solved."""
        chains = self.turns.chains
        walks = {chain: Walk(chain, self._lens(legend_of(chain).program)) for chain in chains}
        return [walks[chain] for chain in chains]

    def croupier(self, seed: int) -> Croupier:
        rules = self.turns.playable
        return Croupier(rules, self._lens(rules.program), seed)

    @property
    def has_strong_play(self) -> bool:
        return isinstance(self.turns.playable.strong, Strong)


@dataclass(frozen=True, eq=False)
class _ErringStage(Stage):
    """Its players make another share of mistakes than its game says."""

    erring: ErringWalks
    mistakes: float

    @cached_property
    def walks(self) -> Sequence[Walk]:
        return self.erring.at(self.mistakes)

    def croupier(self, seed: int) -> Croupier:
        return self._read_again_with(self.mistakes).croupier(seed)


def stage_of(game: Game, watched: Watched) -> Stage:
    return Stage(game, watched, by_turns(game, needs_telling(game, watched)))


def with_players(game: Game, players: int | None, sheet_file: str) -> Game:
    if players in (None, game.seats):
        return game
    try:
        return game_in(game, Setting({"players.count": players}), sheet_file)
    except InputError as error:
        raise InputError(sheet_file, "players", error.problem, error.fix) from None
