"""All that the page says. The web page and the PDF only set it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from autotune.answers.answers import answers_of
from autotune.core.words import listed
from autotune.formats.rule_words import without_words
from autotune.games.game import Game
from autotune.metrics.stars import find_metrics
from autotune.report.compare_page import pictures, players
from autotune.report.compare_page.changes.game import are_versions, changes_between, outline
from autotune.report.compare_page.changes.telling import RuleChange
from autotune.report.compare_page.findings import Impact, Judge, Movement
from autotune.report.compare_page.measures import (
    MINUTES,
    ComparedGame,
    Measure,
    asked_for,
    measures_for,
    unit_of_length,
)
from autotune.report.compare_page.pictures import Picture
from autotune.report.compare_page.versions import Version, version_of
from autotune.report.rulebook.words import titled

_MOST_LISTED = 3  # figures in a line on those that did not move
_LINES = {
    Movement.SAME: "The same, or too close to notice",
    Movement.UNCLEAR: "Too close to tell from luck",
    Movement.UNKNOWN: "Could not be compared",
}
_NO_CHANGE = "No difference was found in the rules, or in how they play."
_UNTOLD = "The rules differ in a way that this page has no words for, such as the order of cards."


class Bullet(NamedTuple):
    """One sentence of a list."""

    words: str
    topic: str = ""  # it completes "3 more changes to ..."
    is_sampled: bool = False


class PagePart(NamedTuple):
    heading: str
    points: Sequence[Bullet]
    closing: Sequence[str] = ()  # lines below the points


class Content(NamedTuple):
    title: str
    subtitle: str
    warnings: Sequence[str]
    changes: PagePart
    effects: PagePart
    plot: Picture | None
    boards: Sequence[Picture]
    notes: Sequence[str]  # on who plays, and on how the figures were found
    notes_heading: str = "Who plays"


def _measures(both: Sequence[ComparedGame], related: bool, asked: Sequence[str]) -> list[Measure]:
    game = both[-1].game
    measures = measures_for(both, related)
    usual = {measure.metric_for(game): measure for measure in measures}
    for metric in find_metrics(asked, game, game.file, "--metric"):
        measure = usual.get(metric.name) or asked_for(metric.name, game, metric.is_chance)
        usual[metric.name] = measure._replace(is_asked_for=True, is_detail=False)
    return list(usual.values())


def _effects(heading: str, findings: Sequence[Impact]) -> PagePart:
    told = [one for one in findings if one.movement in (Movement.MOVED, Movement.ALONE)]
    points = [Bullet(one.words, is_sampled=one.is_sampled) for one in told]
    closing = []
    for movement, opening in _LINES.items():
        if phrases := [one.words for one in findings if one.movement is movement]:
            closing.append(f"{opening}: {listed(phrases, _MOST_LISTED)}.")
    return PagePart(
        heading, points, closing or ([] if points else ["They have no figure in common."])
    )


def _on_the_figures(versions: Sequence[Version], findings: Sequence[Impact]) -> Iterator[str]:
    known = [one for one in findings if one.movement is not Movement.UNKNOWN]
    if not any(one.is_sampled for one in known):
        yield "The figures are worked out from the rules, and rounded."
        return
    games = min(version.answers.games for version in versions if version.answers.games)
    yield (
        "“Sampled” figures are not exact: they come from games played by a computer, "
        f"at least {games:,} for each figure."
    )
    if not all(one.is_sampled for one in known):
        yield "The rest are worked out from the rules."
    if any(version.relearned for version in versions):
        yield "Strong play learned twice, and a difference is given only if it held both times."


def _changes(changes: Sequence[RuleChange], is_untold: bool) -> PagePart:
    points = [Bullet(change.words, change.topic) for change in changes]
    return PagePart(
        "What changed", points, [] if points else [_UNTOLD if is_untold else _NO_CHANGE]
    )


def _labels(before: Game, after: Game, related: bool) -> tuple[str, str]:
    if related:
        return "Before", "After"
    if before.name == after.name:
        return "The first game", "The second game"
    return before.name, after.name


def _is_same_file(before: Game, after: Game) -> bool:
    """But for its name and its words. A matrix has no document, so only its changes tell."""
    old, new = ({**without_words(game.document), "name": ""} for game in (before, after))
    return old == new


def content_of(before: Game, after: Game, metrics: Sequence[str] = ()) -> Content:
    """`metrics` are added to the usual figures."""
    related = are_versions(before, after)
    labels = _labels(before, after, related)
    changes = changes_between(before, after) if related else []
    both = [ComparedGame(game, answers_of(game)) for game in (before, after)]
    measures = _measures(both, related, metrics)
    is_same = related and not changes and _is_same_file(before, after)
    new = version_of(both[1], measures, relearns=not is_same)
    old = new if is_same else version_of(both[0], measures, relearns=True)
    versions = [old, new]
    findings = Judge(old, new, "" if related else labels[0], is_same).findings(measures)
    other_causes = players.on_other_causes(old, new)
    if related:
        title = titled(after.name, "what changed")
        subtitle = "" if before.name == after.name else f"Set beside the version “{before.name}”."
        has_moved = any(one.movement is Movement.MOVED for one in findings)
        first = _changes(changes, is_untold=has_moved and not other_causes)
        heading = "What that did" if changes or has_moved else "How it plays"
    else:
        title = f"{after.name}, beside {before.name}"
        subtitle = "These are different games, so there is no list of changes."
        first = PagePart("The two games", [Bullet(outline(game)) for game in (after, before)])
        heading = f"How {labels[1]} differs"
    changed = {at for change in changes for at in change.squares}
    has_minutes = any(measure.metric == MINUTES for measure in measures)
    return Content(
        title=title,
        subtitle=subtitle,
        warnings=[*players.on_strong_play(versions, labels), *other_causes],
        changes=first,
        effects=_effects(heading, findings),
        plot=pictures.length_plot(versions, unit_of_length([before, after]), labels),
        boards=pictures.boards([before, after], labels, changed),
        notes=[
            *players.on_the_players(versions, labels, has_minutes),
            *_on_the_figures(versions, findings),
        ],
    )
