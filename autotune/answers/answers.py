"""The one way to ask about a game. Each answer says for itself how well it is known."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from typing import TypeVar

from autotune.answers.gaps import largest_gap
from autotune.answers.strong_worths import StrongWorths
from autotune.answers.subjects import TRY_STRONG, Answerer, Subject, Subjects, listing_of
from autotune.answers.worths import Worths
from autotune.core.cores import usable_cores
from autotune.core.estimate import (
    BetterPlayed,
    Course,
    Distribution,
    Estimate,
    NeedsSolving,
    Unknown,
)
from autotune.games.game import Game
from autotune.learner.strong import Strong
from autotune.process import queries as ask
from autotune.process.chain import Chain
from autotune.process.names import Ending
from autotune.process.play import STRONG, Play
from autotune.process.positions import PlayedStrongly
from autotune.simulator.records import Deal
from autotune.simulator.samples import weighted_sum
from autotune.simulator.sampling import Sampling
from autotune.simulator.watching import SeenChoice, choices_made
from autotune.solver.choices import parts_of_skill, skill
from autotune.solver.solution import Solution

Found = TypeVar("Found")
_FEWEST_FOR_SKILL = 200  # games, for each of its parts


class Answers:
    """Its methods raise NoValue where there is no number to give."""

    def __init__(self, subjects: Subjects, deal: Deal, solves: bool = True) -> None:
        self._subjects = subjects
        self._deal = deal
        self._solves = solves
        self._samplings: dict[Subject, Sampling] = {}
        self._expected: list[ask.Query] = []

    def again(self, games: int | None, seed: int = 1) -> "Answers":
        """What has to be played is played on these games. What was solved is kept."""
        return Answers(self._subjects, self._deal._replace(games=games, seed=seed), self._solves)

    def played(self, games: int, seed: int, jobs: int | None = None) -> "Answers":
        """Every answer is sampled, even one that could be solved."""
        return Answers(self._subjects, Deal(games, seed, jobs or self._deal.jobs), solves=False)

    def reseated(self, play: Play, games: int | None = None) -> "Answers":
        """Of a game with strong play, in other styles. It is not learned again."""
        assert self.strong
        listing = PlayedStrongly(self.strong.reseated(play, self.jobs))
        return Answers(Subjects(listing), self._deal._replace(games=games or self._deal.games))

    def in_fractions(self) -> "Answers":
        """Every answer is a fraction, or Unknown."""
        assert self.solution
        return Answers(Subjects(self.solution.rules.in_fractions()), self._deal)

    # Asking

    def expect(self, queries: Sequence[ask.Query]) -> None:
        """So that any games are played once for all of these."""
        self._expected += queries
        for subject, sampling in self._samplings.items():
            sampling.records.expect(self._subjects.about(subject, queries))

    def answer(self, query: ask.Query) -> Estimate:
        return self.answer_all([query])[query]

    def answer_all(self, queries: Iterable[ask.Query]) -> dict[ask.Query, Estimate]:
        """Those of one subject are all solved or all sampled, so that their luck can cancel."""
        by_subject: dict[Subject, list[ask.Query]] = {}
        for query in queries:
            by_subject.setdefault(self._subjects.of(query), []).append(query)
        found: dict[ask.Query, Estimate] = {}
        for subject, asked in by_subject.items():
            found |= self._ask(subject, partial(self._answer_each, asked))
        return found

    def distribution(self, of: ask.Tally | ask.Counter, share: float = 1) -> Distribution:
        """Of a tally's total, at least until it passes `share`; or of a counter at the end."""
        subject = self._subjects.table if of == ask.ROUNDS else self._subjects.pawn
        return self._ask(subject, lambda answerer: answerer.distribution(of, share))

    def over_time(self, counters: Sequence[ask.Counter], moves: int) -> Course:
        solution = self.solution if self._solves else None
        return (solution or self._sampling(self._subjects.pawn)).over_time(counters, moves)

    def choices_made(self) -> list[SeenChoice]:
        """A sample of strong play's, with it at every seat. Their stops are in its lesson."""
        assert self.strong
        return choices_made(self.strong.reseated(self.strong.play.by(STRONG), self.jobs))

    # What lies behind the answers

    @property
    def solution(self) -> Solution | None:
        """For what needs every position, such as a table of them. None if they are too many."""
        return self._subjects.solution

    @property
    def worths(self) -> Worths:
        """Of the game's options. Raises NoValue if no best play can be had."""
        if not self._solves:
            raise NeedsSolving
        if self.exact:
            raise Unknown("has no fraction within reach.")
        return self._subjects.worths

    @cached_property
    def strong_worths(self) -> StrongWorths:
        """In place of `worths`, if the game has strong play."""
        assert self.strong
        program = self.strong.program
        options = program.pawn.options if program.pawn else program.options
        played = self._all_strong
        played.expect([ask.chosen(name) for name in options])
        return StrongWorths(self.strong, self._deal, options, played.distribution)

    @cached_property
    def _all_strong(self) -> "Answers":
        """At every seat, and with no mistakes."""
        assert self.strong
        play = self.strong.play
        is_so = set(play.styles) == {STRONG} and not (play.mistakes or self.strong.program.hosted)
        return self if is_so else self.reseated(play.by(STRONG))

    @property
    def why_too_large(self) -> str:
        """Empty unless the game is too large to solve, so that every answer is sampled."""
        return self._subjects.why_too_large

    @property
    def strong(self) -> Strong | None:
        """If any seat has strong play. Every answer is then sampled, but a lone pawn's."""
        return self._subjects.strong

    @property
    def lone_strong(self) -> Strong | None:
        """If it plays a board's lone pawn too. At a table, that is a player of its own."""
        return self._subjects.lone_strong

    @property
    def jobs(self) -> int:
        """The cores that it may use."""
        return self._deal.jobs

    @property
    def exact(self) -> bool:
        """Whether the answers are fractions."""
        return bool(self.solution and self.solution.rules.exact)

    @property
    def has_end(self) -> bool:
        if solution := self.solution:
            return bool(solution.rules.ending.any() or solution.purse.win_at)
        return self._sampling(self._subjects.pawn).records.has_end

    @property
    def games(self) -> int:
        """The most that an answer so far was sampled from. 0 if all are solved."""
        if self.why_too_large:
            self._sampling(self._subjects.pawn)
        return max((one.records.games for one in self._samplings.values()), default=0)

    def likely_games(self, queries: Iterable[ask.Query]) -> int:
        """A guess at `games` once these are answered, with nothing solved to make it."""
        subjects = {self._subjects.of(query) for query in queries}
        games = (
            subject.likely_games if subject.solver else self._sampling(subject).records.games
            for subject in subjects
        )
        return max(games, default=0)

    def _ask(self, subject: Subject, question: Callable[[Answerer], Found]) -> Found:
        if not (self._solves and subject.solver):
            return question(self._sampling(subject))
        try:
            return question(subject.solver)
        except BetterPlayed as large:
            if self.exact:
                raise
            return question(self._sampling(subject, large.games))

    def _answer_each(
        self, queries: Sequence[ask.Query], answerer: Answerer
    ) -> dict[ask.Query, Estimate]:
        return {query: self._answer_by(answerer, query) for query in queries}

    def _answer_by(self, answerer: Answerer, query: ask.Query) -> Estimate:
        match query:
            case ask.Worth() | ask.WorthOfAll():
                return (self.strong_worths if self.strong else self.worths).answer(query)
            case ask.Skill():
                return self._skill_of(self.strong) if self.strong else self._skill()
            case ask.Gap():
                return largest_gap(query, answerer.answer)
        return answerer.answer(query)

    def _skill(self) -> Estimate:
        """It compares the game with the same one in other styles, and all must be solved."""
        if not self._solves:
            raise NeedsSolving
        if not self.solution:
            raise NeedsSolving(f"can't be found by playing. {TRY_STRONG}")
        if self.exact:
            raise Unknown("has no fraction within reach.")

        own = self.solution.rules

        def solved(chain: Chain, query: ask.Query) -> Estimate:
            subjects = self._subjects if chain is own else Subjects(chain)
            if solver := subjects.of(query).solver:
                with suppress(BetterPlayed):
                    return solver.answer(query)
            raise NeedsSolving

        return skill(own, solved)

    def _skill_of(self, strong: Strong) -> Estimate:
        """Its parts share the games that one figure would have."""
        play = replace(strong.play, aim=strong.lesson.aim)
        winning = ask.Ends(Ending.FINISH) if strong.program.pawn else ask.SeatWins(1)
        aim = play.aim.query if play.aim else winning
        base, parts = parts_of_skill(play, strong.program.sides, aim, STRONG)
        games = self._deal.games or max(self._all_strong.games // len(parts), _FEWEST_FOR_SKILL)
        found = [
            (part.weight, self.reseated(strong.play.by(*part.styles), games).answer(part.query))
            for part in parts
        ]
        return weighted_sum(base, found)

    def _sampling(self, subject: Subject, usual_games: int | None = None) -> Sampling:
        if subject not in self._samplings:
            records = subject.records(self._deal._replace(games=self._deal.games or usual_games))
            records.expect(self._subjects.about(subject, self._expected))
            self._samplings[subject] = Sampling(records)
        return self._samplings[subject]


def answers_for(chain: Callable[[], Chain], games: int | None = None) -> Answers:
    """`chain` may raise TooLarge. `games` is for whatever has to be played."""
    return Answers(Subjects(listing_of(chain)), Deal(games, jobs=usable_cores()))


def answers_of(game: Game, start: str | int | None = None, games: int | None = None) -> Answers:
    return answers_for(lambda: game.chain_from(start), games)
