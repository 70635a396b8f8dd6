"""What happens to a pawn from the square that it lands on to the square where it rests."""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from autotune.core import limits
from autotune.core.chain import Act
from autotune.core.errors import Clash
from autotune.core.words import counted, listed
from autotune.games.board import PLAIN, Board, Card
from autotune.games.track import has_finished, steps_to, walk

ONE, _NONE = Fraction(1), Fraction(0)
# A loop that costs money is followed until this little chance is left in it.
_NEGLIGIBLE = Fraction(1, 10**24)


def times(a: Fraction, b: Fraction) -> Fraction:
    """Fractions are slow, and most chances are 1."""
    return b if a is ONE else a if b is ONE else a * b


class Spot(NamedTuple):
    square: int
    lap: int = 0
    steps: int = 0  # what a goose repeats
    sent: bool = False  # by a portal or a card, not by walking


class Leg(NamedTuple):
    """One way for a part of a move to go."""

    chance: Fraction
    spot: Spot
    rests: bool  # or else the pawn lands on `spot`, which is yet to act
    money: int = 0
    route: tuple[Act, ...] = ()
    miss_turns: int = 0
    roll_again: bool = False
    held: bool = False

    def then(self, other: "Leg") -> "Leg":
        return Leg(
            times(self.chance, other.chance),
            other.spot,
            other.rests,
            self.money + other.money,
            self.route + other.route,
            self.miss_turns + other.miss_turns,
            self.roll_again or other.roll_again,
            other.held,
        )


class Landings:
    def __init__(self, board: Board, file: str) -> None:
        self.board, self.file = board, file
        self.acting = {at for _, at in board.pieces}
        self._known: dict[Spot, list[Leg]] = {}
        self._open: list[Spot] = []
        self._work = 0

    def follow(self, leg: Leg) -> list[Leg]:
        """Every way in which a leg comes to rest."""
        if leg.rests or leg.spot in self._open:
            return [leg]
        return [leg.then(rest) for rest in self.land(leg.spot)]

    def land(self, spot: Spot) -> list[Leg]:
        if spot in self._known:
            return self._known[spot]
        if spot.square not in self.acting:
            return [Leg(ONE, spot, True)]
        if not self._open:
            self._work = 0
        self._open.append(spot)
        if len(self._open) > limits.HOPS_IN_A_MOVE:
            raise self._too_tangled(spot)
        legs = [leg for hop in self._hops(spot) for leg in self.follow(hop)]
        self._open.pop()
        if loops := [leg for leg in legs if not leg.rests and leg.spot == spot]:
            legs = self._unwind(loops, [leg for leg in legs if leg.rests or leg.spot != spot])
        self._work += len(legs)
        if len(legs) > limits.WAYS_OF_A_LANDING or self._work > 10 * limits.WAYS_OF_A_LANDING:
            raise self._too_tangled(spot)
        if all(leg.rests for leg in legs):
            self._known[spot] = legs
        return legs

    def rides(self, spot: Spot) -> tuple[list[Leg], Fraction]:
        """The portals from a square, and the chance that none is taken."""
        legs, left = [], ONE
        for portal in self.board.portals.get(spot.square, ()):
            if portal.chance:
                chance = ONE if portal.chance == 1 else portal.chance
                act = Act("portal", spot.square, f"portal from {spot.square} to {portal.to}")
                exit_ = Spot(portal.to, spot.lap, spot.steps, sent=True)
                legs.append(Leg(chance, exit_, False, -portal.cost, (act,)))
                left = _NONE if chance is ONE else left - chance
        return legs, left

    def obey(self, card: Card, spot: Spot, act: Act, chance: Fraction = ONE) -> Leg:
        """Carry out a card. The leg rests if the card leaves the pawn where it is."""
        board, to, money = self.board, spot, card.money
        if card.go_to is not None:
            to = Spot(card.go_to, spot.lap, spot.steps, sent=True)
        elif steps := card.move or (
            card.advance_to and steps_to(board, spot.square, card.advance_to)
        ):
            square, lap, salary, _ = walk(board, spot.square, spot.lap, steps)
            to, money = Spot(square, lap, spot.steps), money + salary
        return Leg(chance, to, to[:2] == spot[:2], money, (act,), card.miss_turns, card.roll_again)

    def _hops(self, spot: Spot) -> Iterator[Leg]:
        """The next thing that can happen: a portal, else a card or a push, else rest."""
        board, at = self.board, spot.square
        if board.laps and has_finished(board, at, spot.lap):
            yield Leg(ONE, spot, True)
            return
        rides, left = ([], ONE) if board.portal_takes_turn else self.rides(spot)
        yield from rides
        if not left:
            return
        square = board.special.get(at, PLAIN)
        hops = [Leg(left, spot, True)]
        if square.deck:
            hops = [
                self.obey(card, spot, Act("deck", at, f"{square.deck}: {card.words}"), left * share)
                for share, card in board.decks[square.deck]
            ]
        elif square.move or square.move_again:
            to, lap, salary, steps = walk(board, at, spot.lap, square.move or spot.steps)
            act = Act("move" if square.move else "move_again", at, f"moves on from {at} to {to}")
            end = Spot(to, lap, spot.steps if square.move else steps)
            hops = [Leg(left, end, end[:3] == spot[:3], salary, (act,))]
        for hop in hops:
            yield from map(hop.then, self._rest(hop.spot)) if hop.rests else [hop]

    def _rest(self, spot: Spot) -> list[Leg]:
        at = spot.square
        square = self.board.special.get(at, PLAIN)
        held = square.hold is not None and (spot.sent or not square.hold.only_if_sent)
        effects = {
            "hole": square.hole and "falls into the hole",
            "miss_turns": square.miss_turns and f"misses {counted(square.miss_turns, 'turn')}",
            "roll_again": square.roll_again and "rolls again",
            "hold": held and "is held",
        }
        route = tuple(Act(kind, at, words) for kind, words in effects.items() if words)
        leg = Leg(ONE, spot, True, 0, route, square.miss_turns, square.roll_again, held)
        return [
            leg._replace(
                chance=Fraction(square.money.count(amount), len(square.money)),
                money=amount,
                route=(Act("money", at, f"{amount:+} on {at}"), *route),
            )
            for amount in dict.fromkeys(square.money)
        ] or [leg]

    def _unwind(self, loops: list[Leg], exits: list[Leg]) -> list[Leg]:
        """Sum the geometric series of going round a loop any number of times, then leaving."""
        spot = loops[0].spot
        if not exits:
            squares = map(str, sorted({act.place for leg in loops for act in leg.route}))
            problem = f"squares {listed(squares)} make a loop that can't be left."
            fix = "Point one of them elsewhere, or give a portal a `chance` below 1."
            raise Clash(self.file, "portal", problem, fix)
        if any(leg.miss_turns or leg.roll_again for leg in loops):
            raise self._too_tangled(spot)
        leave = 1 - sum(leg.chance for leg in loops)
        mean: dict[tuple[str, int], Fraction] = {}
        for leg in loops:
            for act in leg.route:
                mean[act[:2]] = mean.get(act[:2], 0) + act.times * leg.chance / leave
        route = tuple(Act(kind, at, "", times) for (kind, at), times in mean.items())
        if any(leg.money for leg in loops):
            route += (Act("cut", spot.square, ""),)
        return [
            Leg(chance / leave, spot, False, money, route).then(leg)
            for money, chance in self._money_of(loops, Fraction(leave)).items()
            for leg in exits
        ]

    def _money_of(self, loops: list[Leg], leave: Fraction) -> dict[int, Fraction]:
        """The chance of each sum that going round can come to."""
        paying = [leg for leg in loops if leg.money]
        whole = leave + sum(leg.chance for leg in paying)
        sums: dict[int, Fraction] = {}
        going = {0: ONE}
        while going:
            last = sum(going.values()) < _NEGLIGIBLE
            after: dict[int, Fraction] = {}
            for money, chance in going.items():
                sums[money] = sums.get(money, 0) + chance * (1 if last else leave / whole)
                for leg in () if last else paying:
                    total = money + leg.money
                    after[total] = after.get(total, 0) + chance * leg.chance / whole
            self._work += 100 + len(after)
            if self._work > 10 * limits.WAYS_OF_A_LANDING:
                raise self._too_tangled(loops[0].spot)
            going = after
        return sums

    def _too_tangled(self, spot: Spot) -> Clash:
        problem = f"a move that lands on {spot.square} can go on in too many ways."
        fix = "Let fewer portals and cards lead to one another, and take costs out of their loops."
        return Clash(self.file, "portal", problem, fix)
