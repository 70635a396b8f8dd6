"""One game on the Play tab: what happens at each press, and what the page then shows."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby
from math import isnan

from autotune.core.clock import OutOfTime
from autotune.core.errors import InputError
from autotune.core.files import Document
from autotune.core.words import capital
from autotune.engine import events
from autotune.engine.best import ChoiceAdvice
from autotune.engine.events import Event
from autotune.engine.hiding import DESIGNER, ONLOOKER
from autotune.engine.match import Lineup, Match, styles_of, usual_seats
from autotune.engine.players import Person, Player, Undecided
from autotune.engine.state import CHANCE, NOBODY, Sight, State, Step
from autotune.formats.braces import percent_text
from autotune.games.game import Game
from autotune.process.play import ALONE, BEST, RANDOM, STRONG
from autotune.report.advising import worth_words
from autotune.report.card_faces import spaced
from autotune.report.telling import Story, StoryLine, Teller
from autotune.rules.faults import written
from autotune.studio.play_cards import CardsOnShow

_STEPS_A_PRESS = 300  # with nothing for a person to do, before they are asked to go on
_TURNS_SHOWN = 100
_FORESEEN = 200  # options of one choice. More are shown by their names alone
_PLAYERS = {BEST: "Best play", ALONE: "As if alone", STRONG: "Strong play", RANDOM: "At random"}


def lineup_for(game: Game, asked: Sequence[str | None] | None, last: Lineup | None) -> Lineup:
    """Seats that don't fit were meant for another game. The `last` keeps what it has solved."""
    seats = [None] * game.seats if asked is None else asked
    known = [None, *styles_of(game)]
    fits = isinstance(seats, list) and len(seats) == game.seats and all(s in known for s in seats)
    if not fits:
        seats = usual_seats(game)
    return last if last and last.game is game and last.seats == seats else Lineup(game, seats)


@dataclass
class _Log:
    """The game so far, as it is told to one viewer."""

    story: Story
    lines: list[StoryLine] = field(default_factory=list)
    seen: int = 0  # lines, before their last press


class PlaySession:
    """The page is sent only what its viewer can see.

    One person is always the viewer. People who share the screen, and have secrets from each other,
    take turns: between two of them it shows what an onlooker would see.
    """

    def __init__(self, lineup: Lineup, seed: int) -> None:
        self.lineup = lineup
        self._game = lineup.game
        self._match = Match(lineup, seed)
        self.steps = [Step(self._match.before_play, ()), Step(self.state, self._match.opening)]
        self._teller = Teller(lineup.game)
        self._cards = CardsOnShow(lineup.game)
        people = [seat for seat, player in enumerate(lineup.seats, 1) if player is None]
        self._take_turns = bool(people[1:]) and lineup.engine.reader.has_private
        viewers = [ONLOOKER, *people] if self._take_turns else people[:1] or [DESIGNER]
        self._viewer = viewers[0]
        self._logs = {viewer: _Log(Story(self._teller, viewer)) for viewer in viewers}
        self._is_asked = False  # for a choice
        self._tallied: list[events.Tallied] = []
        self._tell(self._match.opening)
        if people:
            self._play_on()
        self._end_the_line()

    @property
    def state(self) -> State:
        return self._match.state

    @property
    def is_over(self) -> bool:
        return self.state.actor == NOBODY

    @property
    def _log(self) -> _Log:
        return self._logs[self._viewer]

    @property
    def _is_covered(self) -> bool:
        """The person whose turn it is has yet to take the screen."""
        return self._viewer == ONLOOKER and self._waits_for_a_person

    @property
    def _waits_for_a_person(self) -> bool:
        return not self.is_over and self.lineup.seats[self.state.seat - 1] is None

    @property
    def all_lines(self) -> list[str]:
        return [line.words for line in self._log.lines]

    @property
    def new_lines(self) -> list[str]:
        return [line.words for line in self._log.lines[self._log.seen :]]

    # Playing

    def press(self, option: int | None) -> None:
        """An option, if the game waits for one. Anything that is none changes nothing."""
        state = self.state
        if self._is_covered:
            self._viewer = state.seat
            self._end_the_line()
            return
        if self._is_asked and option not in range(len(state.seen_by(state.seat).options)):
            return
        for viewer in {self._viewer, ONLOOKER} & self._logs.keys():
            self._logs[viewer].seen = len(self._logs[viewer].lines)
        if self._is_asked:
            self._is_asked = False
            happened = self._step(Person(int(option or 0)))
            # Nobody wants to choose "roll", and then be asked to roll.
            self._play_on(is_pressed=len(happened) == 1)
        else:
            self._play_on(is_pressed=True)
        if self._take_turns and (self.is_over or self.state.seat != self._viewer):
            self._viewer = ONLOOKER
        self._end_the_line()

    def _tell(self, happened: Sequence[Event]) -> None:
        self._tallied += (event for event in happened if isinstance(event, events.Tallied))
        for log in self._logs.values():
            log.lines += log.story.add(happened)

    def _end_the_line(self) -> None:
        """Only the viewer's: a break in another's would show that there was a choice."""
        self._log.lines.extend(self._log.story.so_far())

    def _step(self, player: Player | None = None) -> Sequence[Event]:
        happened = self._match.step(player)
        self.steps.append(Step(self.state, happened))
        self._tell(happened)
        return happened

    def _play_on(self, is_pressed: bool = False) -> None:
        """Until a person has something to do; or if they only watch, to the end of the turn."""
        seats = self.lineup.seats
        for _ in range(_STEPS_A_PRESS):
            state = self.state
            is_a_persons_roll = state.is_move and seats[state.seat - 1] is None
            if self.is_over or (is_a_persons_roll and not is_pressed and not state.deals_nothing):
                return
            is_pressed = is_pressed and state.deals_nothing
            try:
                happened = self._step()
            except Undecided:
                self._is_asked = True
                return
            except OutOfTime:  # the computer has not chosen, and the next press asks it again
                return
            if None not in seats and any(isinstance(one, events.TurnBegan) for one in happened):
                return

    # Showing

    def moment(self, wants_advice: bool) -> Document:
        state = self.state
        sight = self._sight()
        return {
            "seat": 0 if self.is_over else state.seat,
            "prompt": self._prompt(sight),
            "is_covered": self._is_covered,
            "press": self._press_words(),
            "options": list(sight.options),
            "costs": [self._foreseen(sight, option) for option in range(len(sight.options))],
            "faces": self._cards.of_options(sight.options),
            "log": self._turns(),
            **self._table(sight),
            **self._advice(sight, wants_advice),
        }

    def _sight(self) -> Sight:
        """The viewer's, with the choice that waits for a person, and the seat whose turn it is."""
        state = self.state
        if self._is_asked and not self._is_covered:
            return state.seen_by(state.seat)
        sight = state.seen_by(self._viewer)
        return sight._replace(seat=state.seat, options=(), purpose="", question="")

    def _prompt(self, sight: Sight) -> str:
        if self._is_covered:
            return f"Pass the screen to seat {sight.seat}. The others look away."
        return self._log.lines[-1].words if self.is_over else self._teller.prompt(sight)

    def _press_words(self) -> str:
        state = self.state
        seats = self.lineup.seats
        if self._is_covered:
            return f"Show seat {state.seat}'s cards"
        if state.actor != CHANCE or seats[state.seat - 1] is not None:
            return "Go on"
        deed = "Draw" if state.draws_cards else "Roll"
        return f"{deed} for seat {state.seat}" if seats.count(None) > 1 else deed

    def _foreseen(self, sight: Sight, option: int) -> str:
        if len(sight.options) > _FORESEEN:
            return ""
        try:
            return self._teller.foreseen(self.state.foreseen(option))
        except InputError as fault:
            if self._game.hides_cards:  # its words may quote any value
                return "A fault in the rules."
            return f"A fault in the rules: {fault.problem.splitlines()[0]}"

    def _table(self, sight: Sight) -> Document:
        seats = self.lineup.seats
        standings = [self._teller.standing(sight, seat) for seat in range(1, len(seats) + 1)]
        by_seat = [f"Seat {seat}: {words}" for seat, words in enumerate(standings, 1) if words]
        shared = capital(", ".join(filter(None, [self._teller.shared(sight), self._score()])))
        return {
            "players": [
                {"style": style, "words": self._player_words(style)}
                for style in styles_of(self._game)
            ],
            "seats": [
                {
                    "player": player,
                    "standing": standings[seat - 1],
                    "team": self._teller.team(seat),
                    "role": self._cards.of_a_role(self._teller.role(sight, seat)),
                    "piles": self._cards.of_piles(sight, seat),
                }
                for seat, player in enumerate(seats, 1)
            ],
            "piles": self._cards.of_piles(sight, None),
            "places": [pawn.place for pawn in sight.pawns],
            "shared": shared,
            "standing": [*by_seat, shared] if shared else by_seat,
        }

    def _score(self) -> str:
        """The total that a game of rules is played for. Hidden cards might show in it."""
        game = self._game
        if not game.play.aim or game.has_pawns or game.hides_cards:
            return ""
        kind, _, name = game.play.aim.name.partition(".")
        total = sum(event.amount for event in self._tallied if event.name == name)
        return f"{spaced(name)} so far: {written(total)}" if kind == "total" else ""

    def _player_words(self, style: str) -> str:
        if not self._game.chooses:
            return "The computer"
        words = capital(style) if style in self._game.styles else _PLAYERS[style]
        mistakes = self._game.play.mistakes
        if mistakes and style != RANDOM:
            return f"{words}, {percent_text(mistakes)} mistakes"
        return words

    def _turns(self) -> list[Document]:
        log = self._log
        first_turn = log.story.turn - _TURNS_SHOWN
        recent = (pair for pair in enumerate(log.lines) if pair[1].turn > first_turn)
        return [
            {
                "number": turn,
                "seat": seat,
                "lines": [{"words": line.words, "is_new": at >= log.seen} for at, line in own],
            }
            for (turn, seat), own in groupby(recent, lambda pair: (pair[1].turn, pair[1].seat))
        ]

    def _advice(self, sight: Sight, is_wanted: bool) -> Document:
        none: Document = {"advice": [], "worths": [], "best": [], "aim": "", "note": ""}
        none["is_estimate"] = False
        # The computer's choice comes to a person only if its best play can't be had.
        is_computers = self.lineup.seats[sight.seat - 1] is not None
        if not sight.options or not (is_wanted or is_computers):
            return none
        try:
            advice = self.lineup.advice(sight) if is_wanted else None
        except OutOfTime:
            return none | {"note": "The advice was broken off. Switch it off and on to ask again."}
        notes = []
        if is_computers:
            notes.append(
                "Best play is out of reach for this game. "
                f"Choose for seat {sight.seat}, or give it another player."
            )
        if not advice:
            return none | {"note": " ".join(notes) or self._why_no_advice()}
        words = worth_words(advice)
        return {
            "advice": [f"Estimate: {one}" for one in words] if advice.is_estimate else words,
            "worths": [None if isnan(worth) else worth for worth in advice.worths],
            "best": advice.best,
            "aim": self._aim_words(advice),
            "is_estimate": advice.is_estimate,
            "note": " ".join([*notes, self._taken_words(advice, sight)]),
        }

    def _why_no_advice(self) -> str:
        if self._game.play.has_own_strong:
            return (
                "There is no advice: best play is out of reach, and a style of yours has the name "
                "of strong play. Give that style another name."
            )
        return (
            "There is no advice: an option leads to a fault in the rules, "
            "or strong play seldom finishes a game."
        )

    def _taken_words(self, advice: ChoiceAdvice, sight: Sight) -> str:
        taken = " or ".join(f"“{sight.options[option]}”" for option in advice.best)
        if advice.is_estimate:
            draws = " A draw counts as half a win." if len(self._game.sides) == 2 else ""
            return f"Strong play takes {taken}. It goes by estimates, and may be wrong.{draws}"
        player = "Best play, for a pawn that is alone," if advice.is_alone else "Best play"
        return f"{player} takes {taken}."

    def _aim_words(self, advice: ChoiceAdvice) -> str:
        """What the `worths` are in."""
        if advice.aim:
            return advice.aim.name
        is_a_duel = len(self._game.sides) == 2 and not (advice.is_alone or advice.is_estimate)
        return "chance to win, less that to lose" if is_a_duel else "chance to win"
