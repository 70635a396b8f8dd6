"""Read [play]: what the players aim for, and how they choose."""

from collections.abc import Collection, Mapping

from autotune.core.errors import InputError, suggest
from autotune.core.section import Section, shown
from autotune.core.words import capital
from autotune.process import queries as ask
from autotune.process.play import ALONE, BEST, RANDOM, STRONG, Play, PlayAim
from autotune.process.sides import Sides
from autotune.rules.book import OTHER, Style
from autotune.rules.source import Source

_MOST_STYLES = 20  # each is compiled, and solved for the report
_MOST_EFFORT = 1_000
_SHOWN_SEATS = 8  # in an example of their styles


def read_styles(top: Section) -> dict[str, Style]:
    styles = top.table("play").table("styles")
    for name in {BEST, RANDOM, ALONE} & styles.data.keys():
        styles.fail(name, "this style is built in.", "Give yours another name.")
    if len(styles) > _MOST_STYLES:
        styles.fail("", f"there are over {_MOST_STYLES} styles.", "Use fewer.")
    return {name: _read_style(styles, name) for name in styles}


def _read_style(styles: Section, name: str) -> Style:
    """One formula, or a table with one for each question."""
    if not isinstance(styles.data[name], dict):
        return Style({OTHER: Source(styles.text(name), styles.file, styles.path_of(name))})
    table = styles.table(name)
    if not table:
        styles.fail(name, "the style has no formula.", "Give one for each question, by its `ask`.")
    return Style({key: Source(table.text(key), table.file, table.path_of(key)) for key in table})


def check_questions(styles: Mapping[str, Style], questions: Collection[str]) -> None:
    for style in styles.values():
        for question, text in style.formulas.items():
            if question != OTHER and question not in questions:
                fix = f'Add ask="{question}" to a choose().'
                problem = f"no choice asks {shown(question)}."
                raise InputError(
                    text.file, text.key, problem, suggest(question, questions) if questions else fix
                )


def read_play(top: Section, seats: int, usual: str, styles: Collection[str]) -> Play:
    """Without its aim. `styles` are those that the game offers besides the built-in ones."""
    play = top.table("play").only("aim", "style", "mistakes", "styles", "effort", "seed")
    names = play.texts("style") if "style" in play else [usual]
    names = names if isinstance(play.data.get("style"), list) else names * seats
    if len(names) != seats:
        play.fail(
            "style",
            f"the list has {len(names)}, for {seats} seats.",
            "Give one a seat, or one for all.",
        )
    for name in names:
        if name not in (known := dict.fromkeys([BEST, STRONG, RANDOM, *styles])):
            play.fail("style", f"there is no style {shown(name)}.", suggest(name, known))
    effort = play.positive("effort", 1)
    if effort > _MOST_EFFORT:
        play.fail("effort", "that would take days.", f"Keep it within {_MOST_EFFORT:,}.")
    return Play(
        styles=tuple(names),
        mistakes=play.chance("mistakes", 0),
        effort=float(effort),
        seed=play.whole("seed", 1, low=0),
        is_default="style" not in play,
        own_styles=tuple(name for name in styles if name != ALONE),
    )


def within_reach(play: Play, sides: Sides, hides_cards: bool = False) -> Play:
    """For a game that has choices: strong play, where no style is given and none is best."""
    if play.may_turn_strong and hides_cards:
        return play.turned_strong("best play would have to see into a hidden pile")
    if play.may_turn_strong and len(sides) > 2:
        return play.turned_strong("with three sides or more, best play has no single meaning")
    return play


def check_best(top: Section, play: Play, sides: Sides, hint: str = "") -> None:
    """For a game that has choices. A `hint` comes before the usual fix."""
    playing_best = [side for side in sides if any(play.styles[seat] == BEST for seat in side)]
    if len(sides) <= 2 or len(playing_best) <= 1:
        return
    has_teams = len(sides) < len(play.styles)
    problem = (
        f"with three {'sides' if has_teams else 'players'} or more, best play has no single "
        "meaning: two can gang up on a third."
    )
    example = [BEST if seat in sides[0] else RANDOM for seat in range(len(play.styles))]
    fix = (
        f'in [play], let one {"team" if has_teams else "seat"} at most be "best": '
        f'style = "strong", or style = {shown(example[:_SHOWN_SEATS])}.'
    )
    top.table("play").fail(
        "style", problem, f"{hint}\nIf not, then {fix}" if hint else capital(fix)
    )


def read_aim(top: Section, sides: Sides, aims: Mapping[str, ask.Query]) -> PlayAim | None:
    """`aims` are the metrics that the game lets a player aim for."""
    play = top.table("play")
    if play.value("aim", "win") == "win":
        return None
    fix = 'Write "win", { maximize = "total.gems" } or { minimize = "turns" }.'
    if not isinstance(play.value("aim"), dict) or not (
        key := play.table("aim").only("maximize", "minimize").one_of("maximize", "minimize")
    ):
        play.fail("aim", f"{shown(play.value('aim'))} is no aim.", fix)
    if len(sides) > 1:
        fix = 'Remove it. Or in a game of [rules], write teams = "together" in [players].'
        play.fail("aim", "with several players against each other, the aim is to win.", fix)
    if (name := play.table("aim").text(key)) not in aims:
        play.table("aim").fail(key, f"a player can't aim for {shown(name)}.", suggest(name, aims))
    return PlayAim(name, aims[name], 1 if key == "maximize" else -1)
