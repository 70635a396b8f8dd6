"""What a playtest sheet says of a game, in the words of the terminal and of the page."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from autotune.core.words import capital, counted, figure, listed
from autotune.playtests import wording
from autotune.playtests.figures import ROLE, SheetFigure, Summary
from autotune.playtests.game_figures import winner_in_words
from autotune.playtests.likelihood.weighing import ImpossibleRow
from autotune.playtests.players import MISTAKES, Account, PlayerRanking
from autotune.playtests.reading.headings import ENDING, FINISHED, SQUARE, WINNER
from autotune.playtests.review import Review
from autotune.playtests.sheet import PlaytestSheet
from autotune.playtests.verdict import SheetVerdict
from autotune.playtests.wording import amount, percent, rough

_CHECK = "Check for a slip: one such row can sway the verdict and the pace."
_SAVED_DIGITS = 6  # the most that a fitted value has, so that it is shown as it is saved
_MOST_DIFFERENCES = 5
_MOST_NAMED_ROWS = 6
_MOST_FIGURES = 16  # besides those that differ
_FAR_LESS_LIKELY = 1_000  # times: a larger number says no more


class Finding(NamedTuple):
    heading: str
    lines: Sequence[str]  # one that begins with "- " is an item of a list
    table: Sequence[Sequence[str]] = ()  # with its headings first
    below: Sequence[str] = ()


def _items(clauses: Sequence[str], count: int, noun: str) -> list[str]:
    """The first `clauses` of so many."""
    lines = [f"- {clause}." for clause in clauses]
    more = count - len(clauses)
    return [*lines, f"- And {counted(more, f'more {noun}')}."] if more else lines


def _rows_in_words(rows: Sequence[ImpossibleRow]) -> str:
    numbers = listed((str(one.row) for one in rows), _MOST_NAMED_ROWS)
    return f"{'rows' if rows[1:] else 'row'} {numbers}"


def _rows_are(rows: Sequence[ImpossibleRow]) -> str:
    return f"{_rows_in_words(rows)} {'are' if rows[1:] else 'is'}"


def _cells_of(review: Review, row: int) -> dict[str, str]:
    """By column: those that are written."""
    cells: dict[str, object] = {}
    for game in (one for one in review.sheet.games if one.row == row):
        side = None if game.seats is None else winner_in_words(game.seats, review.game)
        cells = {**game.tallies, **game.lengths, ENDING: game.ending, ROLE: game.role}
        cells |= {WINNER: side or game.role, FINISHED: "yes" if game.is_finished else "no"}
    for turn in (one for log in review.sheet.logs for one in log.turns if one.row == row):
        cells = {**turn.counters, **turn.labels, ENDING: turn.ending}
        if review.game.has_pawns and SQUARE in turn.counters:
            cells[SQUARE] = review.game.places.label(int(turn.counters[SQUARE]))
    return {
        column: figure(value) if isinstance(value, float) else str(value)
        for column, value in cells.items()
        if value is not None
    }


def _row_in_words(review: Review, row: ImpossibleRow) -> str:
    cells = _cells_of(review, row.row)
    parts = [f"{name} = {cells[name]}" if name in cells else f"no {name}" for name in row.columns]
    what = " with ".join(parts) or "its game would have been over by then"
    return f"Row {row.row}: {what}{', after the rows before it' if parts and row.log else ''}"


def _named_rows(
    review: Review, heading: str, rows: Sequence[ImpossibleRow], *advice: str
) -> Iterator[Finding]:
    if rows:
        named = [_row_in_words(review, row) for row in rows[:_MOST_NAMED_ROWS]]
        heading += " these rows" if rows[1:] else " this row"
        yield Finding(heading, [*_items(named, len(rows), "row"), *advice])


def _differences(verdict: SheetVerdict) -> list[str]:
    clauses = [wording.as_a_sentence(one) for one in verdict.differences[:_MOST_DIFFERENCES]]
    return _items(clauses, len(verdict.differences), "difference")


def _reasons(review: Review) -> Iterator[Finding]:
    verdict = review.verdict
    if verdict.differences:
        yield Finding("These differ by more than luck", _differences(verdict))
    advice = ["That is a rule that was misread at the table, or a slip in the sheet."]
    if review.sheet.games and len(verdict.against_the_rules) > max(verdict.games / 2, 1):
        advice.append(
            "With so many, check how you counted: `turns` adds up all the players' turns."
        )
        advice.append("A game that was broken off needs `no` in a column `finished`.")
    elif verdict.explains_the_rest and verdict.figures:
        advice.append("The rest of the sheet agrees with the game.")
    yield from _named_rows(review, "The rules can't produce", verdict.against_the_rules, *advice)
    yield from _named_rows(review, "The file's players never produce", verdict.against_the_players)
    yield from _unlikely_rows(review)


def _unlikely_rows(review: Review) -> Iterator[Finding]:
    """Where other values or other players explain a row, it is no slip."""
    heading = "The game hardly ever gives"
    parts = {"the fit": review.own.fit, "the ranking": review.ranking, "the pace": review.pace}
    advice = ["Check for a slip. The verdict and its figures count the whole sheet."]
    if spared := [name for name, part in parts.items() if part]:
        advice.append(f"But {_rows_are(review.left_out)} left out of {listed(spared)}.")
    yield from _named_rows(review, heading, review.left_out, *advice)
    yield from _named_rows(review, heading, review.kept.verdict.unmatched, _CHECK)


def _shown(verdict: SheetVerdict) -> list[SheetFigure]:
    """A band or a surprise is worth a row only if it is named as a difference."""
    named = verdict.differences
    minor = (Summary.BAND, Summary.SURPRISE)
    plain = [one for one in verdict.figures if one in named or one.topic.summary not in minor]
    shown = [one for at, one in enumerate(plain) if one.differs or at < _MOST_FIGURES]
    return list(map(wording.as_shown, shown))


def _side_by_side(verdict: SheetVerdict, sheet: PlaytestSheet) -> Iterator[Finding]:
    if not (figures := _shown(verdict)):
        return
    table = [["figure", "sheet", "game", "luck can give", "differs"]]
    for one in figures:
        seen, expected, low, high = (
            amount(one.topic, value) for value in (one.seen, one.expected, one.low, one.high)
        )
        differs = "YES" if one.differs else "no"
        table.append([wording.title(one.topic), seen, expected, f"{low} to {high}", differs])
    below = [f"The game's side is sampled, from {verdict.replicas:,} sheets like yours."]
    if sheet.logs:
        below.append("Each row is set beside what the game expects after the rows before it.")
    if any(one.topic.summary is Summary.SPREAD for one in figures):
        middle = "what the game expects" if sheet.logs else "the average"
        below.append(f'"Give or take" is how far a row usually lies from {middle}.')
    if any(one.topic.summary is Summary.SURPRISE for one in figures):
        below.append(
            '"Chance of what you wrote" is how often the game gives that value, in a usual row.'
        )
    yield Finding("The sheet beside the game", [], table, below)


def _doubts(review: Review) -> Iterator[Finding]:
    verdict = review.kept.verdict
    lines = [f"- {wording.hint_in_words(verdict.hint)}"] if verdict.hint else []
    lines += [f"- {wording.doubt_in_words(doubt)}" for doubt in verdict.doubts]
    if verdict.explains_the_rest and lines:
        if review.kept is not review.own:
            lines.insert(0, f"This is for {review.kept.title}.")
        elif review.own.fit:
            lines.insert(0, "This is for the fitted values.")
        if any(doubt.is_wide for doubt in verdict.doubts):
            lines.append("Four times as many games would halve the doubt.")
        yield Finding(f"What {counted(verdict.games, 'game')} can't show", lines)


def _value(path: str, value: float, digits: int = 3) -> str:
    return percent(value) if path == MISTAKES else rough(value, digits)


def _values_in_words(account: Account, but_for: Collection[str] = ()) -> str:
    paths = [path for path in account.fitted if path not in but_for]
    return listed(
        f"{path} = {_value(path, account.fitted[path].rounded, _SAVED_DIGITS)}" for path in paths
    )


def _after_the_fit(review: Review) -> str:
    own = review.own
    start = f"With {_values_in_words(own)}, the sheet"
    if own.verdict.agrees:
        return f"{start} agrees with the game."
    if own.verdict.explains_the_rest:
        return f"{start} agrees, but for {_rows_in_words(own.verdict.against_the_rules)}."
    return f"{start} {'does not' if review.verdict.agrees else 'still does not'} agree."


def _the_fit(review: Review) -> Iterator[Finding]:
    own = review.own
    if not own.fit:
        return
    table = [["value", "in the file", "likeliest", "95% sure to be within"]]
    for path, one in own.fit.values.items():
        given = "" if one.own is None else _value(path, one.own)
        ends = " to ".join(dict.fromkeys(_value(path, end) for end in one.interval))
        table.append([path, given, _value(path, one.rounded, _SAVED_DIGITS), ends])
    below = list(own.fit.notes)
    if not own.verdict.explains_the_rest:
        below.append(
            "Don't trust these values: even with them, the game doesn't explain the sheet."
        )
        below += _differences(own.verdict)
    yield Finding("The fit", [], table, below)


def _how_people_play(ranking: PlayerRanking, own: Account) -> str:
    first = ranking.accounts[0]
    match ranking.standing:
        case []:
            return f"No kind of player explains the sheet. The nearest is {first.title}."
        case [better, *_] if own.verdict.explains_the_rest and not ranking.stands(own):
            return f"But {better.title} explains it far better than {own.title}."
        case [best] if sum(one.verdict.explains_the_rest for one in ranking.accounts) > 1:
            return f"Of the kinds of player that were tried, {best.title} explains the sheet best."
        case [only]:
            return f"Of the kinds of player that were tried, only {only.title} explains the sheet."
        case several:
            return f"The sheet can't tell these apart: {listed(one.title for one in several)}."


def _how_likely(ranking: PlayerRanking, account: Account) -> str:
    if account is ranking.accounts[0]:
        is_the_likeliest = min(map(ranking.times_less_likely, ranking.accounts)) >= 1
        return "the likeliest" if is_the_likeliest else "the likeliest that explains it"
    times = ranking.times_less_likely(account)
    way = "less" if times >= 1 else "more"
    if not 1 / _FAR_LESS_LIKELY <= times <= _FAR_LESS_LIKELY:
        return f"over {_FAR_LESS_LIKELY:,} times {way}"
    times = max(times, 1 / times)
    return "about the same" if times < 1.5 else f"{rough(times, 2)} times {way}"


def _explains(ranking: PlayerRanking, account: Account) -> str:
    if ranking.stands(account):
        return "yes"
    return "far less well" if account.verdict.explains_the_rest else "NO"


def _advice(ranking: PlayerRanking) -> Iterator[str]:
    first = ranking.accounts[0]
    if not ranking.standing:
        if first.game.play.own_styles:
            yield "Each of your styles was tried, with mistakes and without."
            yield "Ask the players how they chose. If that is none of them, add it as a new one."
        else:
            yield "Ask the players how they chose, and add that as a style."
        yield "Or the table may play by other rules than the file's."
    for one in ranking.far_likelier[:1]:
        yield f"{capital(one.title)} is far likelier, and yet the sheet disagrees with it."
        yield "That may be luck, or people may play in a way that was not tried."
    if parting := ranking.parting:
        rival = parting.rival.title
        if parting.more_games:
            more = counted(parting.more_games, "more game")
            yield f"If the first is right, about {more} should rule out {rival}."
        else:
            yield f"More games may not rule out {rival}: it can give much the same sheets."
    for one in ranking.standing:
        yield from _doubt_about_mistakes(one)


def _doubt_about_mistakes(account: Account) -> Iterator[str]:
    low, high = account.fitted_mistakes.interval if account.fitted_mistakes else (0, 0)
    if low == high:
        return
    if not account.is_random:
        shares = f"{percent(low)} to {percent(high)}"
        yield f"If it is {account.style}, anything from {shares} of the choices could be mistakes."
    elif low and account.style != account.title:
        yield f"What looks like random play could be {account.style} with {percent(low)} mistakes."


def _other_values(account: Account) -> str:
    """Its title has the mistakes."""
    return _values_in_words(account, but_for=[MISTAKES])


def _the_players(review: Review) -> Iterator[Finding]:
    if not (ranking := review.ranking):
        return
    table = [["players", "how likely", "explains the sheet", "fitted with"]]
    for one in ranking.accounts:
        is_the_files = one is review.own and one.title == review.players_of_the_file
        title = f"{one.title} (the file's)" if is_the_files else one.title
        table.append(
            [title, _how_likely(ranking, one), _explains(ranking, one), _other_values(one)]
        )
    if not any(row[-1] for row in table[1:]):
        table = [row[:-1] for row in table]
    yield Finding("How people play", [], table, [*_advice(ranking), *ranking.notes])


def _the_pace(review: Review) -> Iterator[Finding]:
    if not (pace := review.pace):
        return
    line = f"A move takes {rough(pace.seconds)} seconds, by {counted(pace.games, 'timed game')}"
    if pace.interval:
        line += " (95% sure to be within {} to {})".format(*map(rough, pace.interval))
    lines = [f"{line}."]
    players = review.game.players
    if players and players.seconds_per_move:
        lines.append(f"The file has {rough(float(players.seconds_per_move))}.")
    if not pace.counts_moves:
        lines.append("Where the sheet has no moves, they are worked out from the game.")
    yield Finding("The pace", lines)


def notes_of(review: Review) -> list[str]:
    accounts = review.ranking.accounts if review.ranking else [review.own]
    notes = [*review.game.notes, *review.sheet.notes, *review.verdict.likelihood.notes]
    if review.verdict.likelihood.is_exact:
        sampled = [one.title for one in accounts if not one.verdict.likelihood.is_exact]
        notes += [f"The comparison with {listed(sampled)} is by sampling."] if sampled else []
    return list(dict.fromkeys(notes))


def _without_the_slips(review: Review) -> str:
    rows = review.left_out
    start = f"{capital(_rows_in_words(rows))} may be {'slips' if rows[1:] else 'a slip'}."
    without = f"{start} Without {'them' if rows[1:] else 'it'}"
    if review.own.fit:
        return f"{without}:"
    if review.own.verdict.agrees:
        return f"{without}, the sheet agrees."
    return f"{without}, the sheet {'' if review.verdict.agrees else 'still '}does not agree."


def in_short(review: Review) -> list[str]:
    """The verdict, and then what the fit and the ranking add to it."""
    lines = [review.verdict.headline]
    if review.left_out:
        lines.append(_without_the_slips(review))
    if review.own.fit:
        lines.append(_after_the_fit(review))
    if review.ranking:
        lines.append(_how_people_play(review.ranking, review.own))
    return lines


def findings_of(review: Review) -> list[Finding]:
    """They follow `in_short`."""
    return [
        *_reasons(review),
        *_side_by_side(review.verdict, review.sheet),
        *_the_fit(review),
        *_the_players(review),
        *_doubts(review),
        *_the_pace(review),
    ]


def what_is_saved(review: Review) -> list[str]:
    """For the terminal, and for the top of the saved file."""
    kept = review.kept
    lines = []
    before = review.players_of_the_file
    if review.game.chooses and kept.title != before:
        lines.append(f"Its players are now {kept.title}, in place of {before}.")
    elif review.ranking and review.ranking.standing:
        lines.append(f"Its players are still {kept.title}: the sheet is not against them.")
    elif review.ranking:
        lines.append(f"Its players are still {kept.title}, as no kind explains the sheet.")
    if values := _other_values(kept):
        lines.append(f"It has {values}.")
    if review.pace:
        lines.append(f"A move takes {rough(review.pace.seconds)} seconds.")
    if not lines:
        lines.append("Nothing in it has changed: no value was fitted, and no pace was found.")
    if review.left_out:
        lines.append(f"{capital(_rows_are(review.left_out))} left out of this, as a likely slip.")
    if slips := kept.verdict.against_the_rules:
        lines.append(f"Its rules can't produce {_rows_in_words(slips)} of the sheet.")
    if not kept.verdict.explains_the_rest:
        lines.append(
            "The sheet does not agree with it, so a goal that it meets may fail at the table."
        )
    return lines
