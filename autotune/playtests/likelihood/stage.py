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
from autotune.playtests.likelihood.lens import Lens, Watched, needs_telling
from autotune.playtests.likelihood.walk import Walk
from autotune.rules.program import Program


@dataclass(frozen=True, eq=False)
class Stage:
    game: Game
    watched: Watched
    turns: ByTurns

    def with_values(self, values: SlotValues) -> "Stage | None":
        """None if the game has to be read again for these."""
        turns = self.turns.with_values(values)
        return replace(self, turns=turns) if turns else None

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


def stage_of(game: Game, watched: Watched) -> Stage:
    return Stage(game, watched, by_turns(game, needs_telling(game, watched)))


def with_players(game: Game, players: int | None, sheet_file: str) -> Game:
    if players in (None, game.seats):
        return game
    try:
        return game_in(game, Setting({"players.count": players}), sheet_file)
    except InputError as error:
        raise InputError(sheet_file, "players", error.problem, error.fix) from None
