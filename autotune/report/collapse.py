"""The one die roll that best stands in for a whole flowchart."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from autotune.core.arrays import Floats, Ints, gather
from autotune.core.errors import InputError
from autotune.core.section import Section
from autotune.core.words import runs
from autotune.formats.rolls import read_roll
from autotune.games.dice import DieResult
from autotune.games.game import Game
from autotune.solver.solution import Solution

_UNEVEN_CHOICES = 400  # results times endings


def _share_out(results: Sequence[DieResult], chances: Floats, file: str) -> Ints:
    """The ending of each result, with the least total error."""
    count = len(results)
    endings = len(chances)
    if len({result.chance for result in results}) == 1:  # largest remainders
        faces = np.floor(chances * count + 1e-9).astype(np.int64)
        faces[np.argsort(faces - chances * count, kind="stable")[: count - faces.sum()]] += 1
        return np.repeat(np.arange(endings), faces)
    if count * endings > _UNEVEN_CHOICES:
        raise InputError(
            file, "--die", "that roll has too many results.", "Use one die, as in d100."
        )
    from scipy.optimize import Bounds, LinearConstraint, milp

    # A 0 or 1 for each (ending, result), then each ending's error, counted in the rarest result.
    rarest = min(result.chance for result in results)
    ways = [float(result.chance / rarest) for result in results]
    wanted = chances / float(rarest)
    sums = np.kron(np.eye(endings), ways)
    errors = np.eye(endings)
    once = np.hstack([np.tile(np.eye(count), endings), np.zeros((count, endings))])
    is_choice = np.arange(endings * (count + 1)) < endings * count
    solution = milp(
        1.0 * ~is_choice,
        integrality=1 * is_choice,
        bounds=Bounds(0, np.where(is_choice, 1, np.inf)),
        constraints=[
            LinearConstraint(once, 1, 1),
            LinearConstraint(np.hstack([sums, -errors]), ub=wanted),
            LinearConstraint(np.hstack([sums, errors]), lb=wanted),
        ],
        options={"time_limit": 20, "mip_rel_gap": 0},
    )
    if not solution.success or solution.x is None:
        raise InputError(
            file, "--die", "the best table is out of reach.", "Use one die, as in d100."
        )
    return np.asarray(solution.x[is_choice].reshape(endings, count).argmax(axis=0))


def collapse(game: Game, die: str) -> pd.DataFrame:
    """`tries` and `rolls` are the means until that ending, when any other means "try again"."""
    roll = read_roll(flags := Section({"--die": die}, game.file), "--die")
    if roll.open_from:
        flags.fail(
            "--die", "a table can't list every result of an exploding die.", "Leave out the !."
        )
    results = roll.results
    solution = Solution(game.chain)
    chain = solution.chain
    passage = solution.passage
    if not passage.ends:
        fix = "Give every node a way to an ending. `autotune analyze` names those with none."
        raise InputError(game.file, "", "some games never end, so no roll can stand for them.", fix)
    by_place = gather(chain.place, passage.outcome, chain.places.numbers.stop)
    places = np.flatnonzero(by_place)
    chances = by_place[places]
    owner = _share_out(results, chances, game.file)
    given = [
        [r for r, own in zip(results, owner, strict=True) if own == e] for e in range(len(places))
    ]
    on_die = np.array([float(sum(result.chance for result in own)) for own in given])
    return pd.DataFrame(
        {
            "ending": [chain.places.label(int(place)) for place in places],
            "results": [", ".join(runs((result.value for result in own), "-")) for own in given],
            "faces": list(map(len, given)),
            "chance": chances,
            "on_the_die": on_die,
            "error": on_die - chances,
            "tries": 1 / chances,
            "rolls": passage.visits[~chain.free].sum() / chances,
        }
    )
