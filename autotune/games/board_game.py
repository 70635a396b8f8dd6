"""A board becomes the tables that the rules read, with a slot for each number in them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from autotune.core.jit import in_python
from autotune.core.records import blank_table
from autotune.core.words import listed
from autotune.games.board import Board, Card, Deck, Portal, Square
from autotune.games.dice import Die, DieResult, different_results
from autotune.games.kernels.choosing import DECLINE, RESULT, RIDE, option_of
from autotune.games.kernels.pawn import RESTS, pawn_of
from autotune.games.kernels.tables import (
    NONE,
    NOWHERE,
    OVERSHOOTS,
    Edge,
    Mouth,
    Outcome,
    Place,
    Special,
    Track,
)
from autotune.games.pawn_game import PawnGame, PawnTemplate
from autotune.games.tables import START_MONEY, FutureCell, SlotName, TableWriter, Write
from autotune.process.play import STAY_ON

_SQUARE_NUMBERS = ("hole", "miss_turns", "roll_again", "move_again", "move")


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class BoardGame(PawnGame):
    board: Board

    @property
    def can_play_alone(self) -> bool:
        return self.script.is_empty or not (self.script.reach.table or self.board.meets)

    @property
    def tallies(self) -> Sequence[str]:
        own = () if self.script.is_empty else self.script.outline.tallies
        return [*self.board.names, *own]  # the reader refuses a name that is in both

    def template(
        self, wanted: Collection[SlotName] = (), spares: Sequence[Portal | Square] = ()
    ) -> PawnTemplate:
        writer = _BoardWriter(self, set(wanted), spares)
        return PawnTemplate(self, writer.tables(self.file, writer.rolls, wanted), writer.narrator)


class _Narrator:
    def __init__(self, board: Board) -> None:
        self.board = board
        self.square_bits = board.squares.bit_length()
        self.results: dict[int, str] = {}  # this and the next two are by outcome
        self.drawn: dict[int, tuple[str, str]] = {}
        self.names: dict[int, str] = {}

    def option(self, code: int) -> tuple[str, str]:
        what, kind = option_of(code)
        if kind == RESULT:
            return f"roll {self.results[what]}", ""
        if kind == DECLINE:
            return f"{STAY_ON}{what}", f"staying on {what}"
        if kind == RIDE:
            return str(what), f"the portal on {what}"
        return f"way {what}" if f"way {what}" in self.board.options else str(
            what
        ), f"the way by {what}"

    def result(self, outcome: int) -> str:
        return self.results.get(outcome, "")

    def card(self, outcome: int) -> tuple[str, str] | None:
        return self.drawn.get(outcome)

    def cards(self, name: str) -> Sequence[int]:
        return [outcome for outcome, own in self.names.items() if own == name]

    def counters(self, key: int) -> dict[str, int]:
        pawn = in_python(pawn_of)(key, self.square_bits)
        return {"lap": pawn.spot.lap, "in a row": pawn.turn.streak, "try": pawn.turn.tries}

    def name(self, key: int, place: int) -> str:
        lap, streak, tries = self.counters(key).values()
        rests = in_python(pawn_of)(key, self.square_bits).phase == RESTS
        spared = rests and place in self.board.special and self.board.special[place].hole
        extras = {f"lap {lap + 1}": lap, f"{streak} in a row": streak, f"held, try {tries}": tries}
        extras["as the start"] = spared
        given = ", ".join(words for words, value in extras.items() if value)
        return f"{place} ({given})" if given else str(place)


class _BoardWriter(TableWriter):
    def __init__(
        self, game: BoardGame, wanted: set[SlotName], spares: Sequence[Portal | Square]
    ) -> None:
        self.board = board = game.board
        self.wanted = wanted
        self.narrator = _Narrator(board)
        self.squares = [*board.special.values(), *(s for s in spares if isinstance(s, Square))]
        track = Track(
            is_board=1,
            first=game.places.numbers.start,
            last=board.squares,
            start=board.start,
            overshoot=OVERSHOOTS.index(board.overshoot),
            laps=board.laps,
            portal_takes_turn=board.portal_takes_turn,
            pass_start=board.pass_start,
            start_money=(game.purse.start or 0) if game.purse else 0,
            needs_entry=bool(board.turn.enter_on),
            enter_at=board.turn.enter_at or 0,
            has_geese=any(square.move_again for square in self.squares)
            or any(name[-1] == "move_again" for name in wanted),
            square_bits=self.narrator.square_bits,
            has_ways=any(square.next for square in board.special.values()),
            meets=board.meets,
        )
        super().__init__(track, blank_table(Place, board.squares + 1))
        self._named = [
            board.turn.again_on,
            board.turn.enter_on,
            *(r for r, _ in board.roll_cost.values()),
        ]
        for square in self.squares:
            self._named += [*square.jumps, *([square.hold.leave_on] if square.hold else [])]
        self._results: dict[Die, list[tuple[DieResult, int]]] = {}
        self._dice: dict[object, int] = {}
        self._decks = {name: self._deck(name, deck) for name, deck in board.decks.items()}
        track.die, self.rolls = self._die(Square()), len(self._results_of(board.die))
        if penalty := board.turn.penalty:
            track.penalty_after = board.turn.penalty_after
            [track.penalty] = self.add_draw([self._card(penalty, 0)])
            self._card_slots(("turn", "penalty"), penalty, track.penalty)
        if game.purse:
            self.add_slot(START_MONEY, track.start_money, FutureCell(Track, 0, "start_money"))
        self._costs()
        self._ways()
        for at, portals in board.portals.items():
            for index, portal in enumerate(portals):
                self._portal(("portal", at, index), portal, at)
        for at, square in board.special.items():
            if square != Square(name=square.name) or any(n[:2] == ("square", at) for n in wanted):
                self._special(("square", at), square, at)
        for index, spare in enumerate(spares):
            if isinstance(spare, Portal):
                self._portal(("spare", index), spare, NOWHERE)
            else:
                self._special(("spare", index), spare, NOWHERE)

    def _costs(self) -> None:
        board = self.board
        self.places["cost"] = board.square_cost
        self.add_slot(("money", "pass_start"), board.pass_start, FutureCell(Track, 0, "pass_start"))
        priced = {at for group in board.priced_groups for at in board.groups[group]}
        for name in self.wanted:
            match name:
                case ("money", "square_cost"):
                    squares = [at for at in range(1, board.squares + 1) if at not in priced]
                case ("money", "square_cost", int(index)):
                    squares = [] if index + 1 in priced else [index + 1]
                case ("groups", str(group), "cost"):
                    squares = list(board.groups[group])
                case _:
                    continue
            value = board.square_cost[squares[0]] if squares else 0
            self.add_slot(name, value, *(FutureCell(Place, at, "cost") for at in squares))
        for index, ((at, to), cost) in enumerate(board.edge_cost.items()):
            self.add_slot(("edge", index, "cost"), cost, FutureCell(Edge, len(self.edges), "cost"))
            self.edges.append(Edge(int(self.places["edges"][at]), to, cost))
            self.places["edges"][at] = len(self.edges) - 1

    def _ways(self) -> None:
        board = self.board
        places = self.places
        links = {at: square.next for at, square in board.special.items() if square.next}
        for at, ways in sorted(links.items(), reverse=True):
            places["ways"][at] = len(self.stops)
            places["way_count"][at] = len(ways)
            self.stops += ways
            for to in ways if at else ():
                before = to - 1 or board.squares * board.ring
                places["back"][to] = min(at, before) if before and before not in links else at

    def _picks(self, rows: range, results: Sequence[DieResult]) -> range:
        """The draw of several rolls, whose outcome is the different results to pick from."""
        sets = different_results([result.chance for result in results], self.board.turn.pick_one_of)
        outcomes = []
        for odds, shown in zip(self.add_odds(list(sets.values())), sets, strict=True):
            outcomes.append(Outcome(odds=odds, picks=len(self.stops), pick_count=len(shown)))
            self.stops += (rows[index] for index in shown)
        picks = self.add_draw(outcomes)
        for row, shown in zip(picks, sets, strict=True):
            self.narrator.results[row] = listed(results[index].label for index in shown)
        return picks

    def _results_of(self, die: Die) -> list[tuple[DieResult, int]]:
        """Each with its odds, which all the squares that roll this die share."""
        if die in self._results:
            return self._results[die]
        slots = [("die", die.form, key) for key in die.written]
        has_slots = die is self.board.die and self.board.turn.pick_one_of == 1
        varied = [has_slots and name in self.wanted for name in slots]
        if any(varied):
            results: Sequence[DieResult] = list(die.written.values())
            fixed = varied if die.form == "chances" and not all(varied) else ()
            odds = self.add_odds([result.chance for result in results], fixed)
            for name, result, entry in zip(slots, results, odds, strict=True):
                if die.form != "faces":
                    self.add_slot(name, result.chance, Write(entry, is_weight=True))
        else:
            apart = any("+" in tag or tag == "doubles" for tags in self._named for tag in tags)
            results = die.by_combination() if apart else die.results
            odds = self.add_odds([result.chance for result in results])
        self._results[die] = list(zip(results, odds, strict=True))
        return self._results[die]

    def _die(self, square: Square) -> int:
        """The draw of a roll from such a square."""
        board = self.board
        die = square.die or self.board.die
        frees = square.hold.leave_on if square.hold else frozenset()
        if (key := (die, frees, *square.jumps.items())) in self._dice:
            return self._dice[key]
        results = self._results_of(die)
        outcomes = []
        for result, odds in results:
            jumps = (to for tags, to in square.jumps.items() if tags & result.tags)
            outcome = Outcome(
                odds=odds,
                steps=result.value,
                to=next(jumps, NOWHERE),
                again=bool(board.turn.again_on & result.tags),
                frees=bool(frees & result.tags),
                enters=bool(board.turn.enter_on & result.tags),
            )
            if result.colour:
                self.with_stops(outcome, board.groups[result.colour])
            outcomes.append(outcome)
        rows = self.add_draw(outcomes)
        for face, (row, (result, _)) in enumerate(zip(rows, results, strict=True)):
            self.narrator.results[row] = result.label
            for written, (tags, cost) in board.roll_cost.items():
                if tags & result.tags:
                    self.outcomes[row].cost += cost
                    self.add_slot(
                        ("money", "roll_cost", written), cost, FutureCell(Outcome, row, "cost")
                    )
            # What a face answers to would change with its number, and that takes new tables.
            if (
                die is board.die
                and die.form == "faces"
                and not (result.colour or any(self._named) or board.turn.pick_one_of > 1)
            ):
                self.add_slot(
                    ("die", "faces", face), result.value, FutureCell(Outcome, row, "steps")
                )
        if board.turn.pick_one_of > 1:
            rows = self._picks(rows, [result for result, _ in results])
        self._dice[key] = rows.start
        return rows.start

    def _card(self, card: Card, odds: int) -> Outcome:
        outcome = Outcome(
            odds=odds,
            steps=1 if card.advance_to else card.move,
            to=NOWHERE if card.go_to is None else card.go_to,
            cost=card.pay - card.collect,
            miss_turns=card.miss_turns,
            again=card.roll_again,
            effect=self.board.effect_number(card.effect),
        )
        return self.with_stops(outcome, card.advance_to) if card.advance_to else outcome

    def _card_slots(self, name: SlotName, card: Card, row: int) -> None:
        for key, value, column, sign in (
            ("pay", card.pay, "cost", 1),
            ("collect", card.collect, "cost", -1),
            ("move", card.move, "steps", 1),
            ("back", -card.move, "steps", -1),
            ("go_to", card.go_to or 0, "to", 1),
            ("miss_turns", card.miss_turns, "miss_turns", 1),
        ):
            self.add_slot((*name, key), value, FutureCell(Outcome, row, column, sign))

    def _deck(self, name: str, deck: Deck) -> int:
        odds = self.add_odds([count for count, _ in deck.with_blanks])
        cards = [card for _, card in deck.with_blanks]
        rows = self.add_draw(list(map(self._card, cards, odds)))
        for row, card in zip(rows, cards, strict=True):
            self.narrator.drawn[row] = (name, card.words)
            self.narrator.names[row] = card.name
        for index, (count, card) in enumerate(deck.cards):
            self._card_slots(("decks", name, "cards", index), card, rows[index])
            fewer_blanks = [Write(odds[-1], -1, is_weight=True)] if deck.size else []
            own = Write(odds[index], is_weight=True)
            self.add_slot(("decks", name, "cards", index, "count"), count, own, *fewer_blanks)
        return rows.start

    def _portal(self, name: SlotName, portal: Portal, at: int) -> None:
        # Whole numbers are far quicker than fractions.
        chance = 1 if portal.chance == 1 else portal.chance
        odds = self.add_odds([chance, 1], [True, False])
        ride, stay = self.add_draw(
            [
                Outcome(odds=odds[0], to=portal.to, cost=portal.cost, optional=portal.optional),
                Outcome(odds=odds[1]),
            ]
        )
        spare = at == NOWHERE
        row = len(self.mouths)
        self.mouths.append(Mouth(on=not spare, at=max(at, 0), placed=spare, ride=ride, stay=stay))
        self.add_slot((*name, "on"), not spare, FutureCell(Mouth, row, "on"))
        self.add_slot((*name, "from"), max(at, 0), FutureCell(Mouth, row, "at"))
        self.add_slot((*name, "to"), portal.to, FutureCell(Outcome, ride, "to"))
        self.add_slot((*name, "cost"), portal.cost, FutureCell(Outcome, ride, "cost"))
        self.add_slot((*name, "chance"), chance, Write(odds[0], is_weight=True))

    def _special(self, name: SlotName, square: Square, at: int) -> None:
        spare = at == NOWHERE
        row = len(self.specials)
        numbers = {"on": int(not spare), "at": max(at, 0)}
        numbers |= {key: int(getattr(square, key)) for key in _SQUARE_NUMBERS}
        special = Special(
            **numbers,
            placed=spare,
            die=self._die(square),
            deck=self._decks[square.deck] if square.deck else NONE,
            effect=self.board.effect_number(square.effect),
        )
        self.specials.append(special)
        for key, value in numbers.items():
            if square.next and key in ("on", "at"):  # its ways would have to move with it
                continue
            self.add_slot((*name, key), value, FutureCell(Special, row, key))
        if hold := square.hold:
            special.hold = 1
            special.only_if_sent = hold.only_if_sent
            special.until_replaced = hold.until_replaced
            special.tries = hold.tries or 0
            special.fine = hold.fine
            self.add_slot(
                (*name, "hold", "tries"), special.tries, FutureCell(Special, row, "tries")
            )
            self.add_slot((*name, "hold", "fine"), special.fine, FutureCell(Special, row, "fine"))
        if square.money:
            apart = any(other[: len(name) + 1] == (*name, "money") for other in self.wanted)
            amounts = list(square.money if apart else dict.fromkeys(square.money))
            odds = self.add_odds([1 if apart else square.money.count(one) for one in amounts])
            pairs = zip(odds, amounts, strict=True)
            rows = self.add_draw([Outcome(odds=entry, cost=-amount) for entry, amount in pairs])
            special.money = rows.start
            for index, amount in enumerate(amounts):
                cell = FutureCell(Outcome, rows[index], "cost", -1)
                self.add_slot((*name, "money", index), amount, cell)
                if len(square.money) == 1:
                    self.add_slot((*name, "money"), amount, cell)
