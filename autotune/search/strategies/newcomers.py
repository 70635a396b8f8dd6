"""Which candidates to try next: some anywhere, and most near the best so far."""

from collections.abc import Sequence
from random import Random

from autotune.core.files import Document
from autotune.search.spaces.model_space import key_of
from autotune.search.strategies.heats import Entry, Heats
from autotune.simulator.python.sampling import PROPOSING
from autotune.simulator.python.source import load
from autotune.simulator.python.worker import Propose
from autotune.study import selection
from autotune.study.trial import Trial

SCORED = "candidates_scored"  # a model's own move may say how many it looked at
_BEST = 16  # trials that newcomers are drawn near, the better ones far more often
_ANYWHERE = 0.25  # of the newcomers
_ROUNDS = 30  # of suggestions that are all known, before the rest of the space is listed
_MOST_REPEATS = 200  # in a row, from the model's own space


class Newcomers:
    def __init__(self, heats: Heats, earlier: Sequence[Trial]) -> None:
        self.heats = heats
        self.problem = heats.problem
        self.space = heats.problem.space
        self.model = load(self.problem.game.source)
        self._seen: set[str] = set()
        self._best: list[Trial] = []
        for trial in earlier:
            self.learn(trial)

    def changes_of(self, trial: Trial) -> Document:
        given = self.problem.game.document["params"]
        return {
            name: value
            for name, value in (trial.changes.get("params", given) or {}).items()
            if name in self.space.ranges or given.get(name) != value
        }

    def learn(self, trial: Trial) -> None:
        self._seen.add(key_of(self.changes_of(trial)))
        if not trial.failure:
            objective = self.problem.objective
            if trial.met:
                self.heats.front.append(selection.losses(trial.metrics, objective))
            self._best.append(trial)
            self._best.sort(key=lambda t: selection.rank(t, objective))
            del self._best[_BEST:]

    def _suggestion(self, random: Random) -> tuple[Document, str]:
        """Values for [vary], and which of the model's own hooks is to add to them."""
        good = [entry.changes for entry in self.heats.field] + list(
            map(self.changes_of, self._best)
        )
        if not good or random.random() < _ANYWHERE:
            return self.space.draw(random), "draw" if self.model.draw else ""
        first, second = (good[int(len(good) * random.random() ** 3)] for _ in range(2))
        own = "move" if self.model.move else "draw" if self.model.draw else ""
        if own and (not self.space.free or random.random() < 0.5):
            return first, own
        return self.space.near(first, second, random), ""

    def _is_new(self, changes: Document) -> bool:
        known = key_of(changes) in self._seen
        self._seen.add(key_of(changes))
        return not known and self.space.is_legal(changes)

    def next(self, count: int, heat: int, random: Random) -> list[Entry]:
        entries: list[Entry] = []
        own = self.problem.has_own_space
        given = self.space.own()
        if given is not None and not own and self._is_new(given):
            return [self.heats.entry(given)]
        for turn in range(-(-_MOST_REPEATS // count) if own else _ROUNDS):
            hooked = []
            for changes, hook in [self._suggestion(random) for _ in range(count - len(entries))]:
                if hook:
                    hooked.append((changes, hook))
                elif self._is_new(changes):
                    entries.append(self.heats.entry(changes))
            entries += self._from_hooks(hooked, (self.problem.settings.seed, PROPOSING, heat, turn))
            if len(entries) == count or (own and entries):
                return entries
        for changes in () if self.model.draw else self.space.listed():
            if len(entries) < count and self._is_new(changes):
                entries.append(self.heats.entry(changes))
        return entries

    def task(self, changes: Document, hook: str, stream: tuple[int, ...]) -> Propose:
        goals = {goal.name: (goal.low, goal.high, goal.push) for goal in self.heats.goals}
        params = self.problem.game.params | changes
        return Propose(params, stream, hook, goals, self.problem.timeout)

    def _from_hooks(
        self, asked: list[tuple[Document, str]], stream: tuple[int, ...]
    ) -> list[Entry]:
        tasks = [self.task(*pair, (*stream, i)) for i, pair in enumerate(asked)]
        entries = []
        for (changes, _), answer in zip(asked, self.heats.workers.ask(tasks), strict=True):
            values = dict(answer.result or {})
            scored = values.pop(SCORED, 1)
            varied = {name: changes[name] for name in self.space.ranges}  # [vary] keeps its say
            entry = self.heats.entry(
                changes | values | varied, scored if type(scored) is int else 1
            )
            entry.sample.failure = answer.failure
            entry.sample.hung = answer.hung
            if answer.failure or self._is_new(entry.changes):
                entries.append(entry)
        return entries
