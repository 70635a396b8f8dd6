"""How do people really play? Each kind of player is ranked by how likely it makes the sheet.

Each kind gets its own fit of the values that were asked for. It pays for every fitted value with
one unit of log-likelihood, as in Akaike's criterion, since any free value fits a little by luck.
"""

import math
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from autotune.answers.answers import answers_of
from autotune.core.activity import part_of_the_work
from autotune.core.errors import InputError
from autotune.core.estimate import NoValue
from autotune.core.files import Value
from autotune.core.words import listed
from autotune.games.game import Game
from autotune.playtests.fitting.fit import Fit, FittedValue, fit
from autotune.playtests.fitting.open_values import Ranges
from autotune.playtests.likelihood.weighing import likelihood_of
from autotune.playtests.parting import games_to_part
from autotune.playtests.seating import played_by
from autotune.playtests.sheet import PlaytestSheet
from autotune.playtests.verdict import SheetVerdict, verdict_of
from autotune.playtests.wording import percent
from autotune.process.play import ALONE, BEST, RANDOM, STRONG

MISTAKES = "play.mistakes"
_RANDOM_PLAY = "random play"
_TOLD_APART = 20  # times as likely. The true kind falls so far behind another at most 1 time in 20
_ANY_MISTAKES = {MISTAKES: (0.0, 1.0)}
_NO_MISTAKES = 0.005  # a share below this is as good as none, and one so near to 1 as all


class Account(NamedTuple):
    """One way to explain the sheet: a kind of player, with the values that suit it best."""

    game: Game
    verdict: SheetVerdict
    fit: Fit | None = None
    ranges: Ranges | None = None  # that were fitted

    @property
    def fitted(self) -> dict[str, FittedValue]:
        return self.fit.values if self.fit else {}

    @property
    def score(self) -> float:
        return self.verdict.likelihood.score - len(self.fitted)

    @property
    def fitted_mistakes(self) -> FittedValue | None:
        return self.fitted.get(MISTAKES)

    @property
    def is_random(self) -> bool:
        """A mistake is a choice at random, so whoever makes nothing else has no style left."""
        play = self.game.play
        return self.style == _RANDOM_PLAY or play.mistakes > 1 - _NO_MISTAKES

    @property
    def style(self) -> str:
        """In words, with no mention of mistakes."""
        play = self.game.play
        good = "strong play" if _is_strong(self.game) else "best play"
        words = {BEST: good, ALONE: good, STRONG: "strong play", RANDOM: _RANDOM_PLAY}
        words |= {name: f'the style "{name}"' for name in play.own_styles}
        by_seat = [words[style] for style in play.styles]
        if len(set(by_seat)) == 1:
            return by_seat[0]
        return listed(f"{one} in seat {seat}" for seat, one in enumerate(by_seat, 1))

    @property
    def title(self) -> str:
        if self.is_random:
            return _RANDOM_PLAY
        mistakes = float(self.game.play.mistakes)
        if self.fitted_mistakes and mistakes < _NO_MISTAKES < self.fitted_mistakes.interval[1]:
            return f"{self.style} with up to {percent(self.fitted_mistakes.interval[1])} mistakes"
        if mistakes or self.fitted_mistakes:
            return f"{self.style} with {percent(mistakes)} mistakes"
        return self.style


class Parting(NamedTuple):
    """What it would take to rule out a rival of the first kind, if the first is right."""

    rival: Account
    more_games: int | None  # None, if it would take very many


class PlayerRanking(NamedTuple):
    accounts: Sequence[Account]  # those that explain the sheet come first, and then the likeliest
    notes: Sequence[str]
    parting: Parting | None = None  # if several stand

    def times_less_likely(self, account: Account) -> float:
        """Than the first. It is below 1 only for a kind that the sheet disagrees with."""
        behind = self.accounts[0].score - account.score
        return math.exp(behind) if behind < math.log(1e300) else math.inf

    def stands(self, account: Account) -> bool:
        """It explains the sheet, and no other does so far better."""
        return account.verdict.explains_the_rest and self.times_less_likely(account) < _TOLD_APART

    @property
    def standing(self) -> list[Account]:
        return list(filter(self.stands, self.accounts))

    @property
    def far_likelier(self) -> list[Account]:
        """Than the first, though the sheet disagrees with them."""
        return [one for one in self.accounts if self.times_less_likely(one) < 1 / _TOLD_APART]


def account_of(game: Game, sheet: PlaytestSheet, ranges: Ranges, roughly: bool = False) -> Account:
    """`roughly` is enough to rank it by."""
    if not ranges:
        return Account(game, verdict_of(game, sheet))
    found = fit(game, sheet, ranges, intervals=not roughly or len(ranges) == 1, roughly=roughly)
    return Account(found.game, verdict_of(found.game, sheet), found, ranges)


def _is_strong(game: Game) -> bool:
    return game.play.is_default and answers_of(game).strong is not None


def _texts(value: Value) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _texts(part)


def _ranges_for(game: Game, ranges: Ranges) -> Ranges:
    """Without the mistakes, and without numbers that only the styles of other players read."""
    play = game.document.get("play", {})
    seated = [play.get("styles", {}).get(name) for name in game.play.styles]
    texts = _texts([game.document | {"play": seated}, play.get("aim")])
    read = {word for text in texts for word in re.findall(r"\w+", text)}
    return {
        path: ends
        for path, ends in ranges.items()
        if path != MISTAKES and (not path.startswith("numbers.") or path.split(".")[1] in read)
    }


def _good_style(game: Game) -> Value:
    """The file's own, if that is a good player's. The default is best play, or else strong."""
    is_good = set(game.play.styles) <= {BEST, ALONE, STRONG} - set(game.play.own_styles)
    return game.document.get("play", {}).get("style") if is_good else None


class _Kind(NamedTuple):
    name: str  # for whoever waits, and for a note
    style: Value
    fits_mistakes: bool = False


def _kinds(game: Game) -> Iterator[_Kind]:
    styles = {f'the style "{name}"': name for name in game.play.own_styles}
    for name, style in {"good play": _good_style(game), **styles}.items():
        yield _Kind(name, style)
        yield _Kind(f"{name} with mistakes", style, fits_mistakes=True)


def _errs_as_the_file(kind: _Kind, game: Game, ranges: Ranges) -> bool:
    """Both have their mistakes fitted, or neither makes any."""
    if MISTAKES in ranges:
        return kind.fits_mistakes
    return not (kind.fits_mistakes or game.play.mistakes)


def _needs_no_mistakes(kind: _Kind, tried: Sequence[Account], sheet: PlaytestSheet) -> bool:
    """A fit of a style's values and its mistakes at once is slow, so mistakes alone come first."""
    for one in tried:
        is_plain = one.style == f'the style "{kind.style}"' == one.title
        if kind.fits_mistakes and is_plain and one.fit and one.verdict.explains_the_rest:
            erring = fit(one.game, sheet, _ANY_MISTAKES, intervals=False, roughly=True).game
            return likelihood_of(erring, sheet).score - 1 < one.verdict.likelihood.score
    return False


def _place(account: Account) -> tuple[bool, float]:
    return not account.verdict.explains_the_rest, -account.score


def _short_list(accounts: Sequence[Account], own: Account) -> list[Account]:
    """In order. Random play comes once, and so does each style: with mistakes, or without.

    The file's own players always come. So does good play without mistakes, as the usual guess.
    """
    kept: list[Account] = []
    for one in sorted(accounts, key=_place):
        is_a_style = bool(set(one.game.play.styles) & set(one.game.play.own_styles))
        if one.is_random:
            is_new = not any(other.is_random for other in [own, *kept])
            is_new &= one.verdict.explains_the_rest or not is_a_style
        else:
            named = {other.style for other in kept if not other.is_random}
            is_new = not (is_a_style and one.style in named)
        if is_new or one is own:
            kept.append(one)
    return kept


def _parting(standing: Sequence[Account], sheet: PlaytestSheet) -> Parting | None:
    if not standing[1:]:
        return None
    first, *others = standing
    # Whoever has the first's style, and any mistakes, can pass for it however many games there are.
    rivals = [one for one in others if not (one.style == first.style and one.fitted_mistakes)]
    if not rivals:
        return Parting(others[0], None)
    rival = rivals[0]
    lead = math.log(_TOLD_APART) - (first.score - rival.score)
    with part_of_the_work("telling the players apart"), suppress(InputError, NoValue):
        return Parting(rival, games_to_part(first.game, rival.game, rival.ranges, sheet, lead))
    return None


def ranking_of_players(
    game: Game, sheet: PlaytestSheet, ranges: Ranges, own: Account
) -> PlayerRanking:
    """`own` is that of the file's own players, with the `ranges` fitted."""
    accounts = [own]
    notes = []
    for kind in _kinds(game):
        try:
            seated = played_by(game, kind.style)
            if seated.play.styles == game.play.styles and _errs_as_the_file(kind, game, ranges):
                continue
            free = {**_ranges_for(seated, ranges), **(_ANY_MISTAKES if kind.fits_mistakes else {})}
            with part_of_the_work(f"trying {kind.name}"):
                if not _needs_no_mistakes(kind, accounts, sheet):
                    accounts.append(account_of(seated, sheet, free, roughly=True))
        except InputError as error:
            notes.append(f"The ranking leaves out {kind.name}: {error.problem}")
        except NoValue as why:
            notes.append(f"The ranking leaves out {kind.name}: the answer {why}")
    return PlayerRanking(_short_list(accounts, own), notes)


def with_parting(ranking: PlayerRanking, sheet: PlaytestSheet) -> PlayerRanking:
    return ranking._replace(parting=_parting(ranking.standing, sheet))
