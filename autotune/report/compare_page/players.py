"""Who is assumed to play, and what a reader must know of them before any figure."""

import re
from collections.abc import Iterator, Sequence

from autotune.core.words import figure
from autotune.formats.braces import percent_text
from autotune.metrics.strength import strength_of
from autotune.process.play import ALONE, BEST, RANDOM, STRONG, Play
from autotune.process.sides import seats_in_words
from autotune.report.card_faces import spaced
from autotune.report.compare_page.changes.steps import is_rewritten
from autotune.report.compare_page.changes.telling import quoted
from autotune.report.compare_page.versions import Version
from autotune.report.rulebook.words import all_of, sentence

_STYLES = {
    BEST: "makes the best possible choices",
    RANDOM: "chooses at random",
    ALONE: "chooses what would be best with nobody else on the board",
    STRONG: "is a computer that taught itself the game",
}
_OF_STRONG_PLAY = "This “strong play” is not perfect, and doesn't bluff."
# The end of a warning, on how to let it learn for longer.
_FOR_THE_DESIGNER = re.compile(r"(?:\. To [^.]*,|:) write effort = .*")


def _play_of(version: Version) -> Play:
    """Strong play may have stood in for the file's own."""
    strong = version.answers.strong
    return strong.play if strong else version.game.play


def _style(name: str, play: Play) -> str:
    if name in play.own_styles:
        return f"follows the designer's plan {quoted(spaced(name))}"
    return _STYLES[name]


def _who_plays(version: Version) -> str:
    game = version.game
    if not game.chooses:
        return "There are no choices to make, so it doesn't matter who plays."
    play = _play_of(version)
    seats: dict[str, list[int]] = {}
    for seat, name in enumerate(play.styles):
        seats.setdefault(_style(name, play), []).append(seat)
    if len(seats) == 1:
        words = f"{'each' if game.seats > 1 else 'the'} player {next(iter(seats))}"
    else:
        each = (f"in {seats_in_words(where)}, the player {does}" for does, where in seats.items())
        words = "; ".join(each)
    if play.mistakes:
        words += f", but {percent_text(play.mistakes)} of all choices are made at random"
    strong = f" {_OF_STRONG_PLAY}" if play.strong_seats else ""
    return f"{sentence(words)}{strong} People may play differently."


def _of_both(texts: Sequence[str], labels: Sequence[str]) -> list[str]:
    """Once, if it is the same for the two."""
    if len(set(texts)) == 1:
        return list(filter(None, texts[:1]))
    return [f"{label}: {text}" for label, text in zip(labels, texts, strict=True) if text]


def _pace(version: Version) -> str:
    players = version.game.players
    assert players and players.seconds_per_move
    return f"Each roll or draw is taken to last {figure(float(players.seconds_per_move))} seconds."


def on_the_players(versions: Sequence[Version], labels: Sequence[str], minutes: bool) -> list[str]:
    who = _of_both(list(map(_who_plays, versions)), labels)
    return who + (_of_both(list(map(_pace, versions)), labels) if minutes else [])


def _has_another_plan(before: Version, after: Version) -> bool:
    for name in set(_play_of(after).styles) & before.game.styles.keys() & after.game.styles.keys():
        old = before.game.styles[name].formulas
        new = after.game.styles[name].formulas
        if any(is_rewritten(old.get(question), new.get(question)) for question in {*old, *new}):
            return True
    return False


def _unlike(before: Version, after: Version) -> Iterator[str]:
    """What differs besides the rules."""
    if before.game.chooses and after.game.chooses:
        old = _play_of(before)
        new = _play_of(after)
        is_same_table = len(old.styles) == len(new.styles)
        differ = old.styles != new.styles if is_same_table else set(old.styles) != set(new.styles)
        learns_otherwise = bool(new.strong_seats) and old.effort != new.effort
        plans_otherwise = _has_another_plan(before, after)
        if differ or old.mistakes != new.mistakes or learns_otherwise or plans_otherwise:
            yield "the players"
    paces = {one.game.players and one.game.players.seconds_per_move for one in (before, after)}
    if len(paces) > 1 and None not in paces:
        yield "the pace of play"


def on_other_causes(before: Version, after: Version) -> list[str]:
    if not (unlike := all_of(_unlike(before, after))):
        return []
    return [f"The two also differ in {unlike}, so what follows is not the work of the rules alone."]


def _doubts(version: Version) -> str:
    strength = strength_of(version.answers)
    warnings = strength.warnings if strength else []
    return " ".join(_FOR_THE_DESIGNER.sub(".", warning) for warning in warnings)


def on_strong_play(versions: Sequence[Version], labels: Sequence[str]) -> list[str]:
    """Its warnings."""
    return _of_both(list(map(_doubts, versions)), labels)
