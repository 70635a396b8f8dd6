"""How the roles fare: each by itself, and each against each."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import chain, combinations, permutations
from typing import NamedTuple, TypeVar

import numpy as np
import pandas as pd

from autotune.answers.answers import Answers
from autotune.answers.gaps import fair_share, leads_in
from autotune.core.estimate import Estimate, InDoubt, NoValue
from autotune.games.game import Game
from autotune.metrics.definitions import matchup, role_wins
from autotune.metrics.signatures import has
from autotune.metrics.usual import tells_roles_apart
from autotune.process.queries import Query
from autotune.report.distributions import with_intervals

Key = TypeVar("Key")

_MOST_ROLES = 30  # in the report's table of match-ups
_EVEN = 5e-4  # a smaller lead doesn't show in a percentage with one decimal
_DEEPEST = 0.25  # a lead of so much has the deepest shade


class ShownChance(NamedTuple):
    """One cell of the report's tables."""

    chance: float  # NaN if no game that was played has it
    margin: float  # of its 95% interval, on the wider side; 0 if it is solved
    lead: float = 0.0  # over its fair share
    is_beyond_luck: bool = False  # even as one of the many in its table

    @property
    def words(self) -> str:
        if np.isnan(self.chance):
            return "not played"
        return (
            f"{self.chance:.1%} ± {100 * self.margin:.1f}" if self.margin else f"{self.chance:.1%}"
        )

    @property
    def is_uneven(self) -> bool:
        """By more than luck or rounding would make it."""
        return self.is_beyond_luck and abs(self.lead) > _EVEN

    @property
    def shade(self) -> float:
        """From -1 for far below its fair share, to 1 for far above."""
        return float(np.clip(self.lead / _DEEPEST, -1, 1)) if self.is_uneven else 0.0


class RoleTables(NamedTuple):
    overall: dict[str, ShownChance]
    fair_share: float
    against: dict[tuple[str, str], ShownChance]  # empty unless the game has match-ups

    @property
    def is_sampled(self) -> bool:
        return any(cell.margin for cell in self.overall.values())

    @property
    def summary(self) -> str:
        where = " in the games played" if self.is_sampled else ""
        if pairs := [pair for pair, cell in self.against.items() if cell.is_uneven]:
            role, other = max(pairs, key=lambda pair: self.against[pair].lead)
            return (
                f"The most uneven match-up{where} is {role} against {other}: {role} wins "
                f"{self.against[role, other].chance:.1%} of their games, and {other} "
                f"{self.against[other, role].chance:.1%}."
            )
        if not any(cell.is_uneven for cell in self.overall.values()):
            return f"No role stands out{where}."
        played = [role for role, cell in self.overall.items() if not np.isnan(cell.chance)]
        worst, *_, best = sorted(played, key=lambda role: self.overall[role].chance)
        return (
            f"{best} wins most often{where}, with {self.overall[best].chance:.1%}, and {worst} "
            f"least often, with {self.overall[worst].chance:.1%}."
        )


def _answers_to(answers: Answers, queries: Sequence[Query]) -> list[Estimate]:
    """A few games may leave some roles out. If none has a value, that is raised."""
    found = []
    failures = []
    for query in queries:
        try:
            found.append(answers.answer(query)._replace(influence=None))
        except InDoubt as why:
            found.append(why.estimate)
            failures.append(why)
    if len(failures) == len(queries):
        raise failures[0]
    return found


def _chance(found: Estimate) -> float:
    return np.nan if found.value is None else min(float(found.value), 1.0)


def _margin(found: Estimate) -> float:
    return max((abs(end - _chance(found)) for end in found.sampled_interval or ()), default=0.0)


def _overall(game: Game, answers: Answers) -> dict[str, Estimate]:
    queries = [role_wins(game, role) for role in game.roles]
    return dict(zip(game.roles, _answers_to(answers, queries), strict=True))


def _against(game: Game, answers: Answers) -> dict[tuple[str, str], Estimate]:
    pairs = list(permutations(game.roles, 2))
    queries = [matchup(game, role, other) for role, other in pairs]
    return dict(zip(pairs, _answers_to(answers, queries), strict=True))


def roles(game: Game, answers: Answers) -> pd.DataFrame:
    """each role's chance to win, beside its fair share"""
    found = {role: one for role, one in _overall(game, answers).items() if one.value is not None}
    frame = pd.DataFrame({"role": list(found), "chance": list(map(_chance, found.values()))})
    frame = with_intervals(frame, list(found.values()))
    return frame.assign(fair_share=_fair_share(found))


def matchups(game: Game, answers: Answers) -> pd.DataFrame:
    """the chance that the role of each row beats that of each column"""
    names = list(game.roles)
    frame = pd.DataFrame(np.nan, pd.Index(names, name="role"), names)
    found = _against(game, answers)
    for (role, other), one in found.items():
        frame.loc[role, other] = _chance(one)
    if margin := max(map(_margin, found.values())):
        frame.attrs["margin"] = f"Each chance's 95% interval reaches at most {margin:.2g} from it."
    return frame


def role_tables(game: Game, answers: Answers) -> RoleTables | None:
    """None if the roles say nothing about who wins, or are out of reach."""
    if not (tells_roles_apart(game) and answers.has_end):
        return None
    with suppress(NoValue):
        overall = _overall(game, answers)
        fair = _fair_share(overall)
        fits = has(game, "matchups") and len(game.roles) <= _MOST_ROLES
        against = _against(game, answers) if fits and fair else {}
        pairs = [[pair, pair[::-1]] for pair in combinations(game.roles, 2) if pair in against]
        tables = RoleTables(
            overall=_shown(overall, [game.roles]),
            fair_share=fair,
            against=_shown(against, pairs),
        )
        return tables if fair else None
    return None


def _fair_share(overall: Mapping[str, Estimate]) -> float:
    return float(fair_share([one.value for one in overall.values() if one.value is not None]))


def _shown(
    found: Mapping[Key, Estimate], groups: Sequence[Sequence[Key]]
) -> dict[Key, ShownChance]:
    """In a fair game, the chances of each group are equal."""
    played = [[key for key in group if found[key].value is not None] for group in groups]
    leads = leads_in([[found[key] for key in group] for group in played])
    cells = {key: ShownChance(_chance(one), _margin(one)) for key, one in found.items()}
    for key, lead in zip(chain(*played), leads, strict=True):
        is_beyond_luck = lead.least_distance > 0
        cells[key] = cells[key]._replace(lead=float(lead.value), is_beyond_luck=is_beyond_luck)
    return cells
