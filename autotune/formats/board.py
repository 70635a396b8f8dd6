"""Read and check the tables of a board file."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from math import comb, isqrt
from typing import Any

from autotune.core import limits
from autotune.core.chances import FLOAT_NOISE, rounding_explains, scale_to_one
from autotune.core.errors import suggest
from autotune.core.files import Document
from autotune.core.section import Section, shown
from autotune.formats import numbers
from autotune.formats.cards import CARD_KEYS, read_card, read_decks
from autotune.formats.counters import read_counters
from autotune.formats.dice import read_die, read_tags
from autotune.formats.effects import effect_named, read_effects
from autotune.formats.numbers import read_named
from autotune.formats.play import check_best, read_aim, read_play, within_reach
from autotune.formats.script import read_script
from autotune.formats.seats import PURSE_KEYS, read_players, read_purse
from autotune.games.board import THEMES, Board, Hold, Portal, RollCost, Square, TurnRules
from autotune.games.board_game import BoardGame
from autotune.games.cells import LAYOUTS
from autotune.games.dice import D6, Die
from autotune.games.game import Game
from autotune.games.kernels.choosing import MOST_OPTIONS
from autotune.games.kernels.tables import OVERSHOOTS
from autotune.games.rolls import Horizon
from autotune.process import queries as ask
from autotune.process.names import MEETS, Ending
from autotune.process.places import Places
from autotune.process.play import ALONE, BEST, Play
from autotune.rules.turn import GIVEN_NAMES

TABLES = (
    "board",
    "die",
    "money",
    "edge",
    "portal",
    "square",
    "players",
    "turn",
    "groups",
    "decks",
    "play",
    "effects",
    "counters",
    "rules",
    *numbers.TABLES,
)
_BOARD_KEYS = (
    "squares",
    "start",
    "overshoot",
    "portal_takes_turn",
    "columns",
    "layout",
    "theme",
    "laps",
    "rolls",
)
_SQUARE_KEYS = tuple(Square.__dataclass_fields__)


def read_board(top: Section, name: str) -> BoardGame:
    top.only("name", *TABLES)
    reader = _Reader(top)
    players = read_players(top, "meet", "safe", "counters")
    seats = players.count if players else 1
    board = reader.board(seats)
    names = {name: list(squares) for name, squares in board.groups.items()}
    for at, square in board.special.items():
        if square.name:
            names.setdefault(square.name, []).append(at)
    script, notes = read_script(top, board, reader.numbers, seats)
    game = BoardGame(
        name=name,
        file=top.file,
        document=top.data,
        notes=(*reader.notes, *notes),
        places=Places(
            "square", range(reader.first, board.squares + 1), groups=names, is_track=True
        ),
        start=board.start,
        purse=read_purse(top, board.has_amounts or script.reach.has_money),
        players=players,
        board=board,
        script=script,
        styles=script.styles,
    )
    return replace(game, play=_read_play(top, game))


def _read_play(top: Section, game: BoardGame) -> Play:
    script = game.script
    can_play_alone = game.can_play_alone
    usual = ALONE if game.seats > 1 and can_play_alone else BEST
    play = read_play(top, game.seats, usual, [ALONE, *script.styles])
    if game.chooses and usual == BEST:
        play = within_reach(play, game.sides)
    if game.chooses:
        check_best(top, play, game.sides)
    if game.chooses and play.strong_seats and ALONE in play.styles:
        fix = 'Give the other seats "strong", "random" or a style of your own.'
        top.table("play").fail("style", '"alone" can\'t be seated beside strong play.', fix)
    is_mixed = len(set(play.styles)) > 1 and not script.is_empty
    if (
        game.chooses
        and game.seats > 1
        and ALONE in play.styles
        and (is_mixed or not can_play_alone)
    ):
        problem = (
            'with effects or styles of your own, "alone" needs every seat to play it, '
            "and pawns that leave each other be."
        )
        top.table("play").fail("style", problem, 'Use "best", "strong", "random" or your own.')
    return replace(play, aim=read_aim(top, game.sides, _aims(game)))


def _aims(game: BoardGame) -> dict[str, ask.Query]:
    aims: dict[str, ask.Query] = {
        name: ask.Total(ask.Tally(name)) for name in ("moves", "turns", "cost")
    }
    aims |= dict.fromkeys(("wins", "finish"), ask.Ends(Ending.FINISH))
    aims["total.payout"] = ask.Total(ask.PAYOUT)
    # The interpreter doesn't count the squares and cards that only have a name.
    tallies = game.tallies if game.script.is_empty else game.script.outline.tallies
    aims |= {f"total.{name}": ask.Total(ask.Named(name)) for name in tallies}
    return aims | {f"final.{name}": ask.Final(ask.Counter(name, 1)) for name in game.counters}


class _Reader:
    def __init__(self, top: Section) -> None:
        self.top = top
        self.notes: list[str] = []
        self.track = track = top.table("board").only(*_BOARD_KEYS)
        self.money = top.table("money").only(*PURSE_KEYS, "square_cost", "roll_cost", "pass_start")
        self.last = track.whole("squares", low=1, high=limits.SQUARES)
        self.overshoot = track.choice("overshoot", OVERSHOOTS, "finish")
        self.finish = None if self.overshoot == "wrap" else self.last
        self.start = track.square("start", self.last, first=0, default=1)
        if self.start == self.finish:
            track.fail("start", "the start is the finish.", "Start earlier, or add squares.")
        self.first = min(self.start, 1)
        groups = top.table("groups")
        self.group_tables = {name: groups.table(name).only("squares", "cost") for name in groups}
        self.groups = {
            name: group.squares("squares", self.last) for name, group in self.group_tables.items()
        }
        self.die = self.read_die(top) if "die" in top else D6
        self.numbers = read_named(top.table("numbers"))
        self.effects = read_effects(top, self.numbers, self.notes)
        self.decks = read_decks(top.table("decks"), self.first, self.last, self.effects)

    def read_die(self, parent: Section) -> Die:
        """Any roll of the horizon or more ends as far away as the track allows."""
        laps = self.track.whole("laps", low=1, high=limits.WAIT) if "laps" in self.track else 0
        lengths = laps + 1 if laps else 2 if self.overshoot == "bounce" else 1
        endless = not (self.finish or laps)
        horizon = Horizon(0, self.last) if endless else Horizon(lengths * self.last + 1)
        die = read_die(parent, self.notes, self.groups, horizon)
        if die.open_from and endless and self.money.whole("pass_start", 0):
            problem = "one roll of an exploding die could earn this any number of times."
            self.money.fail("pass_start", problem, "Give the ring `laps`, or leave out the !.")
        return die

    def board(self, seats: int) -> Board:
        track = self.track
        last = self.last
        for section, key in ((track, "laps"), (track, "rolls"), (self.money, "pass_start")):
            if key in section and self.finish:
                section.fail(key, "this needs a ring.", 'Set overshoot = "wrap" in [board].')
        if track.one_of("laps", "rolls") == "rolls" and (
            "players" in self.top or "win_at" in self.money
        ):
            problem = "a budget of rolls is for one player, and a game with no other end."
            track.fail("rolls", problem, "Leave out [players] and `win_at`, or write [rules].")
        special = self.squares()
        dice = [self.die, *(square.die for square in special.values() if square.die)]
        players = self.top.table("players")
        if "safe" in players and "meet" not in players:
            players.fail("safe", "this needs `meet`.", 'Add, say, meet = "send_back".')
        has_own_rules = (
            self.effects
            or "styles" in self.top.table("play")
            or "counters" in self.top
            or "counters" in players
        )
        given_names = (*GIVEN_NAMES, "square", "money") if has_own_rules else ()
        counters = read_counters(self.top, seats, self.numbers, given_names)
        return Board(
            squares=last,
            start=self.start,
            overshoot=self.overshoot,
            laps=track.whole("laps", low=1, high=limits.WAIT) if "laps" in track else 0,
            rolls=track.whole("rolls", low=1, high=limits.STATES) if "rolls" in track else None,
            portal_takes_turn=track.flag("portal_takes_turn"),
            columns=track.whole("columns", isqrt(last - 1) + 1, 1, limits.SQUARES),
            layout=track.choice("layout", LAYOUTS, "serpentine"),
            theme=track.choice("theme", THEMES, "ladders" if self.finish else "arrows"),
            die=self.die,
            turn=self.turn(dice),
            square_cost=self.square_costs(),
            priced_groups=[name for name, group in self.group_tables.items() if "cost" in group],
            roll_cost=self.roll_costs(dice),
            edge_cost=self.edges(),
            pass_start=self.money.whole("pass_start", 0),
            portals=self.portals(),
            special=special,
            groups=self.groups,
            decks=self.decks,
            meet=players.choice("meet", MEETS[1:]) if "meet" in players else "",
            safe=players.squares("safe", last, self.first) if "safe" in players else [self.start],
            effects=self.effects,
            counters=counters.shared,
            own_counters=counters.own,
        )

    def square_costs(self) -> list[int]:
        given = self.money.worked_out("square_cost", 0)
        if not isinstance(given, list):
            costs = [0] + [self.money.whole("square_cost", 0)] * self.last
        elif len(given) == self.last:
            costs = [0, *self.money.wholes("square_cost")]
        else:
            problem = f"the list has {len(given)} amounts, but the board has {self.last} squares."
            self.money.fail("square_cost", problem, "Give one a square, or one number for all.")
        priced: dict[int, str] = {}
        for name, group in self.group_tables.items():
            for at in self.groups[name] if "cost" in group else ():
                if priced.setdefault(at, name) != name:
                    problem = f"square {at} already has the cost of the group {priced[at]}."
                    group.fail("cost", problem, "Take it out of one of them.")
                costs[at] = group.whole("cost")
        return costs

    def roll_costs(self, dice: Sequence[Die]) -> dict[str, RollCost]:
        costs = self.money.table("roll_cost")
        # Of two keys that name the very same results, the later one counts.
        keys = {read_tags(costs, key, key, dice): key for key in costs}
        amounts = {key: costs.whole(key) for key in costs}
        return {key: RollCost(results, amounts[key]) for results, key in keys.items()}

    def edges(self) -> dict[tuple[int, int], int]:
        costs: dict[tuple[int, int], int] = {}
        for edge in self.top.tables("edge"):
            edge.only("from", "to", "cost")
            ends = (
                edge.square("from", self.last, self.first),
                edge.square("to", self.last, self.first),
            )
            if ends in costs:
                edge.clash("", f"the edge from {ends[0]} to {ends[1]} is given twice.", "Keep one.")
            costs[ends] = edge.whole("cost")
        return costs

    def portals(self) -> Mapping[int, Sequence[Portal]]:
        portals: dict[int, list[Portal]] = {}
        tables = {}
        for portal in self.top.tables("portal"):
            portal.only("from", "to", "cost", "chance", "optional")
            mouth = portal.square("from", self.last)
            to = portal.square("to", self.last, self.first)
            if mouth == self.finish:
                portal.clash("from", f"square {mouth} is the finish.", "Use an earlier square.")
            if mouth == to:
                problem = f"the portal on {mouth} leads to its own square, which makes a loop."
                portal.clash("to", problem, "Set `to` to another square.")
            chance = portal.chance("chance", 1)
            portals.setdefault(mouth, []).append(
                Portal(to, portal.whole("cost", 0), chance, portal.flag("optional"))
            )
            tables[mouth] = portal
        for mouth, shared in portals.items():
            chances = [portal.chance for portal in shared]
            if len(shared) > 1 and (total := sum(chances)) > 1 - FLOAT_NOISE:
                if not rounding_explains(chances):
                    problem = f"the chances of the portals from {mouth} sum to {float(total):.6g}."
                    tables[mouth].clash("chance", problem, "Make them sum to 1 at most.")
                chances = scale_to_one(chances, f"the portals from {mouth}", self.notes)
                shared[:] = [p._replace(chance=c) for p, c in zip(shared, chances, strict=True)]
        return portals

    def squares(self) -> dict[int, Square]:
        # A square may be named in several tables, so long as they set different keys.
        owners: dict[int, dict[str, Section]] = {}
        for table in self.top.tables("square"):
            table.only("at", *_SQUARE_KEYS)
            for at in table.squares("at", self.last, self.first):
                keys = owners.setdefault(at, {})
                for key in table:
                    if key != "at" and keys.setdefault(key, table) is not table:
                        table.clash(key, f"square {at} is given `{key}` twice.", "Keep one.")
        return {at: self.square(at, keys) for at, keys in sorted(owners.items())}

    def square(self, at: int, keys: Mapping[str, Section]) -> Square:
        die = self.read_die(keys["die"]) if "die" in keys else None
        values = {
            key: _square_value(table, key, die or self.die, self.last, self.decks, self.effects)
            for key, table in keys.items()
            if key != "die"
        }
        square = Square(die=die, **values)
        pieces = square.pieces
        for key in pieces:
            if at == 0 or (at == self.finish and key != "money"):
                where = "the finish" if at else "off the board"
                keys[key].clash(key, f"square {at} is {where}.", "Set `at` to another square.")
        if square.next and (at == self.finish or at in square.next):
            problem = (
                f"square {at} is the finish."
                if at == self.finish
                else f"square {at} leads to itself."
            )
            keys["next"].clash("next", problem, "Set `at` or `next` to another square.")
        rivals = [key for key in pieces if key in ("hole", "move_again", "move", "deck")]
        if square.hole and square.effect:
            rivals = ["hole", "effect"]
        if len(rivals) > 1:
            problem = f"square {at} can't have both `{rivals[0]}` and `{rivals[1]}`."
            keys[rivals[1]].clash(rivals[1], problem, "Keep one of the two.")
        return square

    def turn(self, dice: Sequence[Die]) -> TurnRules:
        turn = self.top.table("turn").only(
            "again_on", "penalty", "enter_on", "enter_at", "pick_one_of"
        )
        again_on, enter_on = (
            read_tags(turn, key, turn.value(key), dice) if key in turn else frozenset[str]()
            for key in ("again_on", "enter_on")
        )
        for key, needed in (("penalty", "again_on"), ("enter_at", "enter_on")):
            if key in turn and needed not in turn:
                turn.fail(key, f"this needs `{needed}`.", f"Add, say, {needed} = 6.")
        if enter_on and self.start:
            turn.fail("enter_on", "the pawn starts on the board.", "Set start = 0 in [board].")
        rolls = turn.whole("pick_one_of", 1, 1, MOST_OPTIONS)
        for die in dice if rolls > 1 else ():
            if sum(comb(len(die.results), n + 1) for n in range(rolls)) > limits.DIE_RESULTS:
                problem = f"the rolls can come out in over {limits.DIE_RESULTS:,} ways."
                turn.fail("pick_one_of", problem, "Pick among fewer, or use a smaller die.")
        penalty = turn.table("penalty").only("after", *CARD_KEYS)
        return TurnRules(
            again_on,
            penalty.whole("after", 3, 1, limits.WAIT),
            read_card(penalty, self.first, self.last, self.effects) if "penalty" in turn else None,
            enter_on,
            turn.square("enter_at", self.last) if "enter_at" in turn else None,
            rolls,
        )


def _square_value(
    table: Section, key: str, die: Die, last: int, decks: Collection[str], effects: Collection[str]
) -> Any:
    """The field of Square that has this name."""
    match key:
        case "name":
            return table.text(key)
        case "money":
            return table.wholes(key)
        case "miss_turns":
            return table.whole(key, low=0, high=limits.WAIT)
        case "move":
            return table.whole(key, low=-last, high=last)
        case "deck":
            deck = table.text(key)
            if deck not in decks:
                fix = suggest(deck, decks) if decks else f"Add [decks.{deck}]."
                table.fail(key, f"there is no deck {shown(deck)}.", fix)
            return deck
        case "effect":
            return effect_named(table, effects)
        case "next":
            if not 0 < len(ways := table.squares(key, last)) <= MOST_OPTIONS:
                table.fail(
                    key, f"this names {len(ways)} squares.", f"Give from 1 to {MOST_OPTIONS}."
                )
            return tuple(ways)
        case "hold":
            return _read_hold(table.table(key), die)
        case "jumps":
            jumps = table.table(key)
            return {read_tags(jumps, on, on, [die]): jumps.square(on, last) for on in jumps}
    return table.flag(key)


def _read_hold(hold: Section, die: Die) -> Hold:
    hold.only("leave_on", "tries", "fine", "only_if_sent", "until_replaced")
    if hold.flag("until_replaced"):
        for key in ("leave_on", "tries", "fine"):
            hold.one_of("until_replaced", key)
        return Hold(frozenset(), None, 0, hold.flag("only_if_sent"), until_replaced=True)
    if "tries" not in hold and ("fine" in hold or "leave_on" not in hold):
        fix = "Add `tries`. A hold needs it or `leave_on`, and a fine is paid on the last try."
        hold.fail("tries", "this key is missing.", fix)
    leave_on: frozenset[str] = frozenset()
    if "leave_on" in hold:
        leave_on = read_tags(hold, "leave_on", hold.value("leave_on"), [die])
    tries = hold.whole("tries", low=1, high=limits.WAIT) if "tries" in hold else None
    return Hold(leave_on, tries, hold.whole("fine", 0), hold.flag("only_if_sent"))


def read_piece(game: Game, key: str, entry: Document) -> Portal | Square:
    """A [[portal]] or a [[square]] that could be added to the game, without its squares."""
    table = Section(entry, game.file, key)
    if key == "portal":
        return Portal(0, table.whole("cost", 0), table.chance("chance", 1), table.flag("optional"))
    board = game.board
    assert board
    return Square(
        **{
            name: _square_value(table, name, board.die, board.squares, board.decks, board.effects)
            for name in table
        }
    )
