"""Metrics by name: `moves`, `moves_percentile.90`, or one of the game's own [figures]."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from autotune.core.errors import InputError
from autotune.core.section import shown
from autotune.games.game import Game
from autotune.metrics.figures import Figures
from autotune.metrics.signatures import Argument, Need, Signature, arguments_of
from autotune.metrics.spelling import fix_for
from autotune.process.queries import Formula, Skill, Worth

F = TypeVar("F", bound=Callable[..., Formula])


@dataclass(frozen=True)
class Definition(Signature):
    formula: Callable[..., Formula] = field(kw_only=True)
    is_chance: bool = False
    title: str = ""
    with_teams: str = ""  # its meaning there, if that is another

    @property
    def meaning(self) -> str:
        return self.formula.__doc__ or ""


DEFINITIONS: dict[str, Definition] = {}
# Stored games may use these names for their own numbers and figures, which then come first.
_GIVE_WAY = {"crossings", "flat_portals", "touching_pieces", "longest_gap", "change"}
_GIVE_WAY |= {"covered_ends", "turns_within", "worth", "worth_min", "worth_max"}
_GIVE_WAY |= {"role_wins", "matchup", "matchup_gap", "role_gap", "seat_gap"}


def metric(
    argument: Argument = "",
    needs: Need = "",
    chance: bool = False,
    title: str = "",
    with_teams: str = "",
) -> Callable[[F], F]:
    """Offer a function of the game and the argument as a metric.

    Designers see its `title` in the studio, and its docstring as what it means.
    """

    def register(function: F) -> F:
        definition = Definition(argument, needs, chance, title, with_teams, formula=function)
        DEFINITIONS[function.__name__] = definition
        return function

    return register


class Metric(NamedTuple):
    name: str
    formula: Formula
    meaning: str
    is_chance: bool

    def meaning_for(self, is_strong: bool) -> str:
        """Strong play stands in for best play, if the game has it."""
        if is_strong and isinstance(self.formula, Skill | Worth):
            return self.meaning.replace("best play", "strong play", 1)
        return self.meaning


def find_metric(name: str, game: Game, file: str, key: str, strict: bool = True) -> Metric:
    """Check a name against a game. Unless `strict`, the pieces that it asks about may be absent."""
    if name in game.figures:
        figures = Figures(
            game,
            lambda other: find_metric(other, game, file, key, strict).formula,
            DEFINITIONS.keys() - _GIVE_WAY,
        )
        return Metric(name, figures.formula(name), game.figures[name].text.strip(), False)
    stem, _, given = name.partition(".")
    if stem not in DEFINITIONS:
        fix = fix_for(stem, [*DEFINITIONS, *game.figures])
        if stem in game.numbers:
            fix = "That is one of the game's [numbers]. A figure in [figures] can show it."
        fix = f"Write `total.{stem}`." if stem in game.tallies else fix
        fix = f"Write `final.{stem}`." if stem in game.counters else fix
        raise InputError(file, key, f"there is no metric {shown(stem)}.", fix)
    definition = DEFINITIONS[stem]
    arguments = arguments_of(definition, name, game, file, key, strict)
    if definition.argument == "tally and percent":
        tally = getattr(arguments[0], "name", "")
        meaning = definition.meaning.format(tally, given[len(tally) + 1 :])
    elif definition.argument == "two roles":
        meaning = definition.meaning.format(*arguments)
    elif definition.with_teams and game.has_teams:
        meaning = definition.with_teams.replace("{}", given)
    else:
        meaning = definition.meaning.replace("{}", given)
    return Metric(name, definition.formula(game, *arguments), meaning, definition.is_chance)
