"""How many copies of each card a game needs on a real table.

The piles say how many there are at the start. But `put` may add a card that came out of no pile,
and no text tells how often. So a game that has a `put` is played, at random and from a fixed seed.
"""

import ast
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from autotune.core.errors import InputError
from autotune.engine import events
from autotune.engine.hiding import DESIGNER
from autotune.engine.setting_up import setup_of
from autotune.engine.state import CHANCE, NOBODY, State, Step
from autotune.games.game import Game
from autotune.process.play import RANDOM
from autotune.rules.program import Program

_GAMES = 200
_STEPS = 6_000  # of all those games together, which take a second or two
_STEPS_OF_A_GAME = 1_500  # so that a game with no end is tried several times
# Copies of a card that players may choose to add, as in a deck-builder's supply. Play at random
# seldom affords the dear ones, so it can't tell how many of those real players would take.
SUPPLY = 10
MOST_SPARES = 50  # of one card. A game with no end would need ever more


class CardKind(NamedTuple):
    table: str
    row: str


class Stock(NamedTuple):
    laid_out: Counter[CardKind]  # in all the piles at the start; the most, if roles have a say
    spare: Counter[CardKind]  # besides those


def _puts_cards(program: Program) -> bool:
    nodes = (node for text in {site.source for site in program.sites} for node in text.nodes)
    calls = (node.func for node in nodes if isinstance(node, ast.Call))
    return any(isinstance(call, ast.Name) and call.id == "put" for call in calls)


class _Trials:
    def __init__(self, game: Game) -> None:
        self._tables = {name: pile.of for name, pile in {**game.piles, **game.own_piles}.items()}
        self._labels = game.texts.labels
        self._engine = setup_of(game).engine(game.play.by(RANDOM))
        self._random = np.random.default_rng(0)
        self.steps = 0
        self.laid_out = Counter[CardKind]()
        self.needed = Counter[CardKind]()  # the most that the piles have held at once
        self.on_offer: set[CardKind] = set()  # that a player may choose to add
        self.most_chosen = 0  # cards that were added so, in one game

    def _step(self, state: State) -> Step:
        self.steps += 1
        if state.actor == CHANCE:
            return state.after(state.drawn(self._random))
        options = state.seen_by(state.actor).options
        return state.after((int(self._random.integers(len(options))),))

    def lay_out(self) -> tuple[State, Counter[CardKind]]:
        state = self._engine.set_up
        while state.is_laying_out:
            state = self._step(state).state
        cards = Counter[CardKind]()
        for status in state.seen_by(DESIGNER).piles:
            cards.update(self._kinds(status.pile, status.cards or {}))
        self.laid_out |= cards
        return state, cards

    def _kinds(self, pile: events.OnePile, cards: Mapping[str, int]) -> dict[CardKind, int]:
        return {CardKind(self._tables[pile.name], row): copies for row, copies in cards.items()}

    def _follow(self, happened: Iterable[events.Event], in_piles: Counter[CardKind]) -> None:
        for event in happened:
            if isinstance(event, events.CardsMoved):
                if event.source:
                    in_piles.subtract(self._kinds(event.source, event.cards))
                if event.target:
                    in_piles.update(self._kinds(event.target, event.cards))

    def _offers(self, choice: State, table: str) -> Iterator[CardKind]:
        """All that the choice may ever have among its options."""
        site = self._engine.reader.program.sites[choice.visit().stop]
        return (CardKind(table, label) for label in self._labels.of(site.node))

    def play(self) -> None:
        state, in_piles = self.lay_out()
        most = in_piles.copy()
        choices: dict[str, State] = {}  # by the option that was taken there, in this turn
        chosen = 0
        for _ in range(_STEPS_OF_A_GAME):
            before = state
            state, happened = self._step(before)
            choices |= {one.option: before for one in happened if isinstance(one, events.Chose)}
            self._follow(happened, in_piles)
            for kind, copies in (in_piles - most).items():
                most[kind] += copies
                self.needed |= most
                if kind.row in choices:
                    chosen += copies
                    self.most_chosen = max(self.most_chosen, chosen)
                    self.on_offer.update(self._offers(choices[kind.row], kind.table))
            if state.actor == NOBODY:
                return
            if any(isinstance(event, events.TurnBegan) for event in happened):
                choices.clear()


def stock_of(game: Game) -> Stock:
    if not game.program or not (game.piles or game.own_piles):
        return Stock(Counter(), Counter())
    trials = _Trials(game)
    attempt = trials.play if _puts_cards(game.program) else trials.lay_out
    trials.lay_out()
    for _ in range(_GAMES):
        if trials.steps < _STEPS:
            with suppress(InputError):  # play at random may come where no sane player would
                attempt()
    spare = trials.needed - trials.laid_out
    spare |= Counter(dict.fromkeys(trials.on_offer, min(trials.most_chosen, SUPPLY)))
    rows = (CardKind(name, row) for name, table in game.tables.items() for row in table.index)
    capped = Counter({kind: min(spare[kind], MOST_SPARES) for kind in rows if spare[kind]})
    return Stock(trials.laid_out, capped)
