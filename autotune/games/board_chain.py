"""One move on a board, from the roll to the landing, and the Chain of all such moves."""

from fractions import Fraction
from typing import NamedTuple

from autotune.core.chain import Act, Chain, Detail, Ending
from autotune.games.board import PLAIN, Board, Square
from autotune.games.dice import Die, Result
from autotune.games.game import Game
from autotune.games.landing import ONE, Landings, Leg, Spot, times
from autotune.games.rows import Rows
from autotune.games.track import has_finished, steps_to, walk

# The square, the lap, the rolls in a row that earned another, and the try in a hold (0 if free).
Pawn = tuple[int, int, int, int]
_SPARED = -1  # in place of a try: put on a hole at the start, which triggers nothing


class _Roll(NamedTuple):
    result: Result
    cost: int
    again: bool
    detail: int  # shared by all the moves in which nothing else happens


def board_chain(game: Game, board: Board, start: int) -> Chain:
    return _Moves(game, board).chain(start)


class _Moves:
    def __init__(self, game: Game, board: Board) -> None:
        self.board = board
        self.rows = Rows(game)
        self.landings = Landings(board, game.file)
        # Every square is a state, reachable or not, so that figures can be had from any start.
        self.pawns: list[Pawn] = [(square, 0, 0, 0) for square in game.places.numbers]
        self.first = game.places.numbers.start
        self.states: dict[Pawn, int] = {}
        self.geese = any(square.move_again for square in board.special.values())
        self.rolls: dict[Die, list[_Roll]] = {}
        named = [board.turn.again_on, board.turn.enter_on, *board.roll_cost]
        for square in board.special.values():
            named += [*square.jumps, *([square.hold.leave_on] if square.hold else [])]
        self.by_combination = any("+" in t or t == "doubles" for tags in named for t in tags)

    def chain(self, start: int) -> Chain:
        board, pawns = self.board, self.pawns
        positions = len(pawns) * max(board.laps, 1)
        positions *= board.turn.penalty_after if board.turn.penalty else 1
        self.rows.check_size(positions, positions * len(self._rolls_of(board.die)))
        placed = self._state((start, 0, 0, _SPARED if board.special.get(start, PLAIN).hole else 0))
        endings = []
        for state, pawn in enumerate(pawns):  # the list grows as moves find new states
            if has_finished(board, pawn[0], pawn[1]):
                endings.append(Ending.FINISH)
            elif board.special.get(pawn[0], PLAIN).hole and pawn[3] != _SPARED:
                endings.append(Ending.HOLE)
            else:
                endings.append(Ending.NONE)
                self._move(state, pawn)
                self.rows.check_size(len(pawns))
        place = [pawn[0] for pawn in pawns]
        progress = place
        if board.ring:
            line, last = board.start or 1, board.squares
            progress = [lap * last + (at - line) % last + 1 if at else 0 for at, lap, _, _ in pawns]
        return self.rows.chain(
            placed, endings, place, progress, lambda state: _name(pawns[state]), board.pieces
        )

    def _state(self, pawn: Pawn) -> int:
        if not (pawn[1] or pawn[2] or pawn[3]):
            return pawn[0] - self.first
        if pawn not in self.states:
            self.states[pawn] = len(self.pawns)
            self.pawns.append(pawn)
        return self.states[pawn]

    def _rolls_of(self, die: Die) -> list[_Roll]:
        if die not in self.rolls:
            self.rolls[die] = [
                _Roll(
                    result,
                    sum(cost for tags, cost in self.board.roll_cost.items() if tags & result.tags),
                    bool(self.board.turn.again_on & result.tags),
                    self.rows.detail(_detail(result, result.chance, ())),
                )
                for result in (die.by_combination() if self.by_combination else die.results)
                if result.chance
            ]
        return self.rolls[die]

    def _move(self, state: int, pawn: Pawn) -> None:
        board, add, acting, first = self.board, self.rows.add, self.landings.acting, self.first
        at, lap, _, held = pawn
        square, square_cost, edges = (
            board.special.get(at, PLAIN),
            board.square_cost[at],
            board.edge_cost,
        )
        share = self._ride(state, pawn) if board.portal_takes_turn and at in board.portals else ONE
        usual = not (held or square.jumps or (at == 0 and board.turn.enter_on))
        for roll in self._rolls_of(square.die or board.die) if share is ONE or share else ():
            result, cost, again, detail = roll
            steps, fine, tries, streak, punished = result.value, 0, 0, 0, False
            if result.colour:
                steps = steps_to(board, at, board.groups[result.colour], steps)
            if not usual:
                steps, fine, tries = self._hindered(pawn, square, result, steps)
                again = again and held <= 0
            if again and board.turn.penalty:
                streak = pawn[2] + 1
                punished = streak == board.turn.penalty_after
            to, to_lap, money, steps = walk(board, at, lap, 0 if punished else steps)
            money -= fine + (
                edges.get((at, to), cost + square_cost) if edges else cost + square_cost
            )
            moved = to != at
            if held == _SPARED and not moved:
                tries = held
            if share is ONE and not (again or to_lap or tries or (moved and to in acting)):
                add((state, to - first, money, 1, moved, detail))  # most moves are this plain
                continue
            spot = Spot(to, to_lap, steps if self.geese else 0)
            if punished:
                leg = self._punish(spot)
                again, streak, moved = False, 0, not leg.rests
                ends, tries = self.landings.follow(leg), 0 if moved else tries
            else:
                ends = self.landings.land(spot) if moved else [Leg(ONE, spot, True)]
            for end in ends:
                chance = times(times(share, result.chance), end.chance)
                detail = self.rows.detail(_detail(result, chance, end.route))
                self._add(state, end, money, again, streak, tries, moved, detail)

    def _punish(self, spot: Spot) -> Leg:
        card = self.board.turn.penalty
        assert card
        leg = self.landings.obey(card, spot, Act("penalty", spot.square, card.words))
        # A visitor can be sent to the very jail that they stand on.
        return leg if card.go_to is None else leg._replace(rests=False)

    def _ride(self, state: int, pawn: Pawn) -> Fraction:
        """Add the rides that take a move of their own. Gives the chance of rolling instead."""
        rides, left = self.landings.rides(Spot(*pawn[:2]))
        for end in (end for ride in rides for end in self.landings.follow(ride)):
            detail = self.rows.detail(Detail(end.chance, route=end.route))
            self._add(state, end, 0, False, 0, 0, True, detail)
        return left

    def _hindered(
        self, pawn: Pawn, square: Square, result: Result, steps: int
    ) -> tuple[int, int, int]:
        """The steps, the fine and the next try, where a hold, the entry or a jump has a say."""
        at, _, _, held = pawn
        turn, hold, fine = self.board.turn, square.hold, 0
        if held > 0 and hold and not hold.leave_on & result.tags:
            if held != hold.tries:
                return 0, 0, held + 1 if hold.tries else 1
            fine = hold.fine
        if at == 0 and turn.enter_on:
            if not turn.enter_on & result.tags:
                return 0, 0, 0
            steps = turn.enter_at or steps
        for tags, to in square.jumps.items():
            if tags & result.tags:
                return (
                    (to - at) % self.board.squares if self.board.ring and at else to - at,
                    fine,
                    0,
                )
        return steps, fine, 0

    def _add(
        self,
        state: int,
        end: Leg,
        money: int,
        again: bool,
        streak: int,
        tries: int,
        moved: bool,
        detail: int,
    ) -> None:
        at, lap = end.spot[:2]
        pawn, turns = (at, lap, streak, tries), 0
        if has_finished(self.board, at, lap):
            pawn, turns = (at, lap, 0, 0), 1
        elif self.board.special.get(at, PLAIN).hole and moved:
            pawn, turns = (at, 0, 0, 0), 1
        elif end.held or end.miss_turns or not (again or end.roll_again):
            pawn, turns = (at, lap, 0, tries or int(end.held)), 1 + end.miss_turns
        self.rows.add((state, self._state(pawn), money + end.money, turns, moved, detail))


def _detail(result: Result, chance: Fraction, route: tuple[Act, ...]) -> Detail:
    return Detail(chance, result.label, 0 if result.colour else result.value, route)


def _name(pawn: Pawn) -> str:
    at, lap, streak, held = pawn
    extras = {f"lap {lap + 1}": lap, f"{streak} in a row": streak, f"held, try {held}": held}
    extras["as the start"] = held == _SPARED
    given = ", ".join(words for words, value in extras.items() if value > 0)
    return f"{at} ({given})" if given else str(at)
