"""Keeping to one page: what is left out, and the lines that say so.

The reader's browser picks its own font, so the room is reckoned with generous widths. The same
content then fits both the web page and the PDF, on A4 and on letter paper.
"""

from collections import Counter
from collections.abc import Iterable, Sequence

from autotune.core.words import counted, listed
from autotune.report.compare_page.content import Bullet, Content, PagePart
from autotune.report.compare_page.pictures import Picture
from autotune.report.pictures import lettering

# Sizes are in points. The two templates are given those that they need.
WIDTH = 510  # of A4, within the margins
HEIGHT = 705  # of letter paper, likewise
TEXT = 10
SMALL = 8.5
TITLE = 19
LINE = 1.3  # from one line to the next, as a share of the text's size
BOARDS = 185  # the width of their column
GUTTER = 15
PLOT = 345  # its greatest width
_HEADING = 28  # its height, with the space around it
_GAP = 3  # between two points
_BULLET = 13
_LONGEST_POINT = 4  # lines
_LONGEST_NOTE = 6  # lines
_MOST_TOPICS = 4  # in the line on what is left out
_MOST_EFFECTS = 10  # a reader takes in no more
_BOLD = 1.08  # how much wider `lettering` takes letters to be than those of plain text


def _room(content: Content) -> float:
    """The width of the text."""
    return WIDTH - BOARDS - GUTTER if content.boards else WIDTH


def _cut(words: str, room: float, most: int, size: float) -> str:
    """Only a designer's very long names and words make this needed."""
    fit = lettering.fitted(words, room * _BOLD, most, size, size)
    return words if fit.is_whole else " ".join(fit.lines)


def _height(texts: Iterable[str], room: float, size: float) -> float:
    lines = (len(lettering.wrapped(text, room * _BOLD, size)) for text in texts if text)
    return sum(count * size * LINE + _GAP for count in lines)


def _height_of_part(part: PagePart, room: float) -> float:
    points = (point.words + (" sampled" if point.is_sampled else "") for point in part.points)
    return _HEADING + _height(points, room - _BULLET, TEXT) + _height(part.closing, room, TEXT)


def _height_of_picture(picture: Picture, room: float) -> float:
    return picture.shape * room + _height([picture.caption], room, SMALL) + 3 * _GAP


def _height_of(content: Content) -> float:
    room = _room(content)
    text = _height_of_part(content.changes, room) + _height_of_part(content.effects, room)
    if content.plot:
        text += _height_of_picture(content.plot, min(room, PLOT))
    top = _height([content.title], WIDTH / _BOLD, TITLE) + _height([content.subtitle], WIDTH, TEXT)
    if content.warnings:
        top += _height(content.warnings, WIDTH - 2 * _BULLET, TEXT) + 2 * _BULLET
    boards = sum(_height_of_picture(board, BOARDS) for board in content.boards)
    notes = _HEADING + _height([" ".join(content.notes)], WIDTH, SMALL)
    return top + max(text, boards) + notes


def _by_turns(points: Sequence[Bullet]) -> list[int]:
    """Their indices, in the order in which they get room: one of each topic, and so on round."""
    seen = Counter[str]()
    turns = []
    for point in points:
        turns.append(seen[point.topic])
        seen[point.topic] += 1
    return sorted(range(len(points)), key=turns.__getitem__)


def _fewer_changes(part: PagePart, count: int) -> PagePart:
    order = _by_turns(part.points)
    if not (left_out := Counter(part.points[index].topic for index in order[count:])):
        return part
    topics = [f"{number:,} to {topic}" for topic, number in left_out.most_common(_MOST_TOPICS)]
    if len(left_out) > _MOST_TOPICS:
        rest = sum(number for _, number in left_out.most_common()[_MOST_TOPICS:])
        topics.append(f"{rest:,} to other things")
    which = f": {listed(topics)}" if topics[1:] else f" to {next(iter(left_out))}"
    line = f"And {counted(left_out.total(), 'more change')}{which}."
    points = [part.points[index] for index in sorted(order[:count])]
    return PagePart(part.heading, points, [line, *part.closing])


def _fewer_effects(part: PagePart, count: int) -> PagePart:
    if len(part.points) <= count:
        return part
    line = f"Left out: {counted(len(part.points) - count, 'lesser effect')}."
    return PagePart(part.heading, part.points[:count], [line, *part.closing])


def _cut_part(part: PagePart, room: float) -> PagePart:
    """No page has room for more points than it has lines, so later ones need no measuring."""
    shown = set(_by_turns(part.points)[: int(HEIGHT / TEXT)])
    points = [
        one._replace(words=_cut(one.words, room, _LONGEST_POINT, TEXT)) if at in shown else one
        for at, one in enumerate(part.points)
    ]
    closing = [_cut(line, room, _LONGEST_NOTE, TEXT) for line in part.closing]
    return PagePart(_cut(part.heading, room / 2, 1, TEXT), points, closing)


def _with_long_words_cut(content: Content) -> Content:
    room = _room(content)
    boards = [one._replace(caption=_cut(one.caption, BOARDS, 2, SMALL)) for one in content.boards]
    return content._replace(
        title=_cut(content.title, WIDTH / _BOLD, 2, TITLE),
        subtitle=_cut(content.subtitle, WIDTH, 1, TEXT),
        warnings=[_cut(line, WIDTH, _LONGEST_NOTE, TEXT) for line in content.warnings],
        changes=_cut_part(content.changes, room),
        effects=_cut_part(content.effects, room),
        boards=boards,
        notes=[_cut(line, WIDTH, _LONGEST_POINT, SMALL) for line in content.notes],
    )


def on_one_page(content: Content) -> Content:
    """Whichever list is the longer gives way, a point at a time."""
    whole = _with_long_words_cut(content)
    changes = min(len(whole.changes.points), int(HEIGHT / TEXT))
    effects = min(len(whole.effects.points), _MOST_EFFECTS)
    while True:
        page = whole._replace(
            changes=_fewer_changes(whole.changes, changes),
            effects=_fewer_effects(whole.effects, effects),
        )
        if _height_of(page) <= HEIGHT:
            return page
        if max(changes, effects) <= 1:
            return on_one_page(content._replace(boards=[])) if content.boards else page
        if changes >= effects:
            changes -= 1
        else:
            effects -= 1
