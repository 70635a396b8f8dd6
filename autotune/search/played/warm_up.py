"""Start the players, and see that the model gives the goals' figures, before the clock starts."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from random import Random

from autotune.played.players import Players
from autotune.played.sampling import bring_to, warm_up
from autotune.played.source import Source
from autotune.search.cluster import Cluster
from autotune.search.played.newcomers import SCORED, Newcomers
from autotune.search.played.problem import ModelProblem
from autotune.search.played.race import Race


@contextmanager
def players_for(source: Source, jobs: int, cluster: Cluster | None) -> Iterator[Players]:
    count = cluster.threads() if cluster else jobs
    with closing(Players(source, count, cluster.executor if cluster else None)) as players:
        yield players


def rehearse(problem: ModelProblem, players: Players) -> None:
    race = Race(problem, players, 0, 0)
    newcomers, changes = Newcomers(race, []), problem.space.draw(Random(0))
    if newcomers.model.draw:
        changes |= warm_up(players, newcomers.task(changes, "draw", (0,))).result or {}
        changes.pop(SCORED, None)
    entry = race.entry(changes)
    if not warm_up(players, entry.sample.first_game(problem.timeout)).failure:
        bring_to(1, [entry.sample], players, problem.timeout)
        race.analysis(entry, entry.z)
