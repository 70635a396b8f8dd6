"""The rules of a game that is written as a turn."""

import ast
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction

from autotune.core.words import capital, counted
from autotune.games.game import Game
from autotune.games.rules_game import RulesGame
from autotune.report.card_faces import faces_of, spaced
from autotune.report.rulebook import cards, opening, words
from autotune.report.rulebook.formulas import (
    NoWording,
    Phrase,
    PilePhrase,
    amount,
    condition,
    is_test,
    offers_in,
    said,
    whole_in,
)
from autotune.report.rulebook.words import Chapter, Line, Passage, Span, all_of, sentence
from autotune.rules.book import Given, formulas_in
from autotune.rules.labels import Labels
from autotune.rules.rows import Row, RowTable
from autotune.rules.source import Source
from autotune.rules.texts import texts_of

_CHANGES = {
    ast.Add: "Add {1} to {0}.",
    ast.Sub: "Take {1} from {0}.",
    ast.Mult: "Multiply {0} by {1}.",
    ast.Div: "Divide {0} by {1}.",
    ast.FloorDiv: "Divide {0} by {1}, and round down.",
    ast.Mod: "Divide {0} by {1}, and keep only the remainder.",
    ast.Pow: "Raise {0} to the power {1}.",
}
_MOST_COLUMNS = 7  # of fields, in a table across a page
_AS_A_NUMBER = "In arithmetic, yes and whatever is true count as 1. No and whatever is false are 0."


def _note_for(node: ast.AST) -> str:
    """What a player must know to follow this part of the text, if anything."""
    match node:
        case ast.Call(ast.Name("chance")):
            return "To try a chance such as 0.3, roll a d100. It succeeds on 30 or less."
        case ast.Call(ast.Name("pick")):
            return "To pick by weights, draw from a bag that has as many of each as its weight."
        case ast.Call(ast.Name("roll" | "roll_each"), [*_, die]) if not isinstance(
            die, ast.Constant | ast.List
        ):
            return "A die given by a number has that many sides, and one given by a list has those."
        case ast.Call(ast.Name("draw")):
            return (
                "A card that is drawn leaves its pile. Set it aside, unless a step puts it in one."
            )
        case ast.Call(ast.Name("put")):
            return (
                "To put a card into a pile, use the one that was drawn or taken out. "
                "If there is none, use a spare copy."
            )
        case ast.Call(ast.Name("deal"), [_, _, _]):
            return "If a deal runs out of cards, deal as many as there are."
        case ast.Call(ast.Name("play")):
            return "Playing a card shows it, and doesn't move it. Only the steps move cards."
        case ast.For(_, PilePhrase()):
            return (
                "\u201cFor each\u201d card in a pile means each copy that it holds when you begin, "
                "in the order of the list below. Cards that come in later are left out."
            )
        case ast.Subscript(Phrase() as rows) if not isinstance(rows, PilePhrase):
            return (
                f"In {rows.words}, \u201cat\u201d a name means the one with that name. "
                "For \u201cat\u201d a number, count them from 0."
            )
        case ast.Subscript():
            return (
                "A list's entries are numbered from 0, and \u201cat 2\u201d means entry number 2."
            )
        case ast.Mod():
            return "A remainder is what is left after rounding down: that of \u22121 \u00f7 4 is 3."
        case ast.Name("seat"):
            return "The seats are numbered from 1, in the order of play."
        case ast.BinOp(ast.List(), ast.Add()) | ast.BinOp(_, ast.Add(), ast.List()):
            return "To add two lists, put the second on the end of the first."
        case ast.BinOp(left, _, right) if is_test(left) or is_test(right):
            return _AS_A_NUMBER
        case ast.AugAssign(value=value) | ast.Call(ast.Name("tally"), [_, value]) if is_test(value):
            return _AS_A_NUMBER
        case ast.Assign(value=value) if is_test(value):
            return _AS_A_NUMBER
    return ""


def _sums_said_with_or(nodes: list[ast.AST]) -> Iterator[ast.AST]:
    for node in nodes:
        match node:
            case ast.Call(ast.Name("choose"), [among]) if offers_in(among):
                parts = [among]
                for part in parts:
                    if isinstance(part, ast.BinOp):
                        yield part
                        parts += [part.left, part.right]


def notes_for(trees: Iterable[ast.AST]) -> list[str]:
    nodes = [node for tree in trees for node in ast.walk(tree)]
    plain = set(_sums_said_with_or(nodes))
    notes = (_note_for(node) for node in nodes if node not in plain)
    return list(dict.fromkeys(filter(None, notes)))


def _value(given: Given, game: Game) -> str:
    if isinstance(given, Fraction):
        return words.number(given)
    if isinstance(given, list):
        entries = (f"at {i}: {_value(one, game)}" for i, one in enumerate(given))
        return f"a list ({'; '.join(entries)})" if given else "an empty list"
    if isinstance(given, dict):
        return all_of(f"{label} (weight {_value(one, game)})" for label, one in given.items())
    if isinstance(given, Source):
        return cards.at_the_start(game, given)
    return words.notation(given)


def values(game: Game, named: Mapping[str, Given], form: str) -> Iterator[str]:
    return (form.format(said(ast.Name(name)), _value(given, game)) for name, given in named.items())


def keeping_track(
    game: Game, shared: Mapping[str, Given], own: Mapping[str, Given]
) -> Iterator[str]:
    yield from values(game, shared, "Keep track of {}, which starts as {}.")
    yield from values(game, own, "Each player keeps their own {}, which starts as {}.")


def _tally(name: ast.expr, added: ast.expr | None = None) -> str:
    total = "of" if isinstance(name, ast.Constant) else "that is named by"
    return f"Add {amount(added) if added else 1} to the total {total} {amount(name)}."


def _deal(source: ast.expr, target: ast.expr, copies: ast.expr | None = None) -> str:
    way = f"from {said(source)} to {said(target)}"
    if not copies:
        return f"Move all the cards {way}."
    if (whole := whole_in(copies)) is not None:
        return f"Deal {counted(whole, 'card')} {way}."
    return f"Deal as many cards as {amount(copies)}, {way}."


def _named(names: list[ast.expr]) -> str:
    """The end of the sentence that says that the game is over."""
    if not names:
        return "."
    if isinstance(names[0], ast.Constant):
        return f": {said(names[0])}."
    return f". The ending is named by {amount(names[0])}."


class StatementWords:
    """Words the statements. As in the compiler, `labels` tell an ending's name from a player."""

    def __init__(self, labels: Labels, game: Game) -> None:
        self.labels = labels
        self.game = game

    def lines(self, statements: list[ast.stmt], depth: int, opening: str = "If") -> Iterator[Line]:
        for statement in statements:
            match statement:
                case ast.If(test, body, otherwise):
                    yield Line(f"{opening} {condition(test)}:", depth)
                    yield from self.lines(body, depth + 1)
                    if len(otherwise) == 1 and isinstance(otherwise[0], ast.If):
                        yield from self.lines(otherwise, depth, "Otherwise, if")
                    elif otherwise:
                        yield Line("Otherwise:", depth)
                        yield from self.lines(otherwise, depth + 1)
                case ast.While(test, body):
                    always = isinstance(test, ast.Constant) and test.value
                    yield Line("Repeat:" if always else f"Repeat while {condition(test)}:", depth)
                    yield from self.lines(body, depth + 1)
                case ast.For(name, among, body):
                    yield Line(f"For each {said(name)} in {said(among)}:", depth)
                    yield from self.lines(body, depth + 1)
                case _:
                    yield Line(self.step(statement), depth)

    def step(self, statement: ast.stmt) -> str:
        match statement:
            case ast.Assign(names, value) if is_test(value):
                targets = all_of(map(said, names))
                return f"Set {targets} to yes if {condition(value)}, and otherwise to no."
            case ast.Assign(names, value):
                return f"Set {all_of(map(said, names))} to {said(value)}."
            case ast.AugAssign(name, ast.Add(), ast.List() as value):
                return f"Put {said(value)} on the end of {said(name)}."
            case ast.AugAssign(name, sign, value):
                return _CHANGES[type(sign)].format(said(name), amount(value))
            case ast.Expr(ast.Call(ast.Name("tally"), parts)):
                return _tally(*parts)
            case ast.Expr(ast.Call(ast.Name("end_turn"))):
                return "Your turn is over."
            case ast.Expr(ast.Call(ast.Name("win" | "lose" | "end" as how), parts)):
                return self._ending(how, parts)
            case ast.Expr(ast.Call(ast.Name("highest_wins"), [score, *names])):
                return self._highest_wins(score, names)
            case ast.Expr(ast.Call(ast.Name("deal"), parts)):
                return _deal(*parts)
            case ast.Expr(ast.Call(ast.Name("draw"), [pile])):
                return f"Draw a card from {said(pile)}, and set it aside."
            case ast.Expr(ast.Call(ast.Name("put"), [card, pile])):
                return f"Put {amount(card)} into {said(pile)}."
            case ast.Expr(ast.Call(ast.Name("take"), [card, pile])):
                return f"Take {amount(card)} out of {said(pile)}."
            case ast.Expr(ast.Call(ast.Name("play"), [card])):
                return f"Play {amount(card)}: follow its own steps, if it has any."
            case ast.Expr(ast.Call() as call):
                return sentence(f"make {said(call)}")
            case ast.Break():
                return "Stop repeating, and go on below."
            case ast.Continue():
                return "Go on with the next repeat."
            case ast.Pass() | ast.Expr():
                return "Nothing happens."
        raise NoWording(ast.dump(statement))

    def _highest_wins(self, score: ast.expr, names: list[ast.expr]) -> str:
        team = ", with their team" if self.game.has_teams else ""
        return (
            f"The game is over{_named(names)} Each player works out {amount(score)} "
            f"for themselves. The highest wins{team}. Break a tie by drawing lots."
        )

    def _outcome(self, how: str, winners: list[ast.expr]) -> str:
        if how == "end":
            return "Nobody wins"
        if self.game.has_teams and len(self.game.sides) == 1:
            return f"You all {how}"
        if how == "lose" and self.game.has_teams:
            return "Your side loses, the other side wins"
        if how == "lose":
            return "You lose" if self.game.seats == 1 else "You lose, the other player wins"
        if winners:
            return (
                f"The winner is {'the side of ' if self.game.has_teams else ''}{amount(winners[0])}"
            )
        return "Your side wins" if self.game.has_teams else "You win"

    def _is_a_name(self, part: ast.expr) -> bool:
        return bool(self.labels.of(part.written if isinstance(part, Phrase) else part))

    def _ending(self, how: str, parts: list[ast.expr]) -> str:
        names = [part for part in parts if how != "win" or self._is_a_name(part)]
        outcome = self._outcome(how, [part for part in parts if part not in names])
        return f"{outcome}, and the game is over{_named(names)}"


def _setting_up(game: RulesGame) -> Iterator[str]:
    book = game.book
    yield from cards.sides(game)
    yield from cards.roles(game)
    yield from keeping_track(game, book.counters, book.own_counters)
    if game.tallies:
        totals = all_of(said(ast.Constant(name)) for name in game.tallies)
        whose = " for the whole table" if book.players > 1 else ""
        yield f"Keep a total{whose} of {totals}, from 0."
    if game.places.numbers:  # its endings
        yield "Play turn after turn, until a step says that the game is over."


def _steps_of(game: Game, row: Row, steps: StatementWords) -> list[Line]:
    """A `do` that is never played is no rule."""
    if not row.do or row.do not in game.texts_played:
        return []
    return list(steps.lines(list(map(cards.Naming(game, row.name).of, row.do.statements)), 2))


def _rows(game: Game, table: RowTable, steps: StatementWords) -> Iterator[Line]:
    for name, face in faces_of(game, table).items():
        parts = [f"{name}: {', '.join(face.fields)}." if face.fields else words.with_a_stop(name)]
        if face.words:
            parts.append(f"It says \u201c{face.words}\u201d")
        yield Line(" ".join(parts))
        if own := _steps_of(game, table[name], steps):
            yield Line("Its steps:", 1)
            yield from own


def _as_a_table(game: Game, table: RowTable, steps: StatementWords) -> Iterator[Line | Passage]:
    """With every field that plays a part. Only a row that has no words needs its steps."""
    fields = [field for field in table.fields if field in game.fields_in_play]
    says = {name: face.words for name, face in faces_of(game, table).items()}
    if len(fields) > _MOST_COLUMNS:
        for row in table.rows:
            shown = cards.cells_of(table, row)
            parts = ", ".join(f"{spaced(field)} {shown[field]}" for field in fields if shown[field])
            yield Line(f"{row.name}: {parts}. {says[row.name]}".strip())
    else:
        cells = [["Name", *(capital(spaced(field)) for field in fields), "What it says"]]
        for row in table.rows:
            shown = cards.cells_of(table, row)
            cells.append([row.name, *(shown[field] for field in fields), says[row.name]])
        end = None if any(says.values()) else -1
        yield Passage(kind="table", rows=[[[Span(cell)] for cell in row[:end]] for row in cells])
    for row in table.rows:
        if not says[row.name] and (own := _steps_of(game, row, steps)):
            yield Line(f"The steps of {row.name}:")
            yield from (Line(text, depth - 1) for text, depth in own)


def lists_of_rows(game: RulesGame) -> list[Chapter]:
    """They follow the designer's own words, which then need not repeat any card."""
    steps = StatementWords(texts_of(game.book).labels, game)
    return words.chapters(
        {
            capital(cards.list_name(name)): _as_a_table(game, table, steps)
            for name, table in game.tables.items()
        }
    )


def of_a_turn(game: RulesGame) -> list[Chapter]:
    book = game.book
    given = [*game.numbers.values(), *book.counters.values(), *book.own_counters.values()]
    labels, played = texts_of(book)
    statements = [statement for text in (book.turn, *played) for statement in text.statements]
    trees = [*statements, *(one.formula for one in formulas_in(given))]
    steps = StatementWords(labels, game)
    naming = cards.Naming(game)
    notes = notes_for(map(naming.of, trees))
    endings = [(tests, steps.step(last)) for tests, last in opening.endings_of(game, book.turn)]
    parts: dict[str, Iterable[str | Line | Passage]] = {
        "": [Passage(kind="paragraph", spans=[Span(opening.NO_WORDS, is_italic=True)])],
        "The aim": opening.aim(game, endings),
        "What you need": opening.needs(game),
        "The game": dict.fromkeys([*_setting_up(game), *notes]),
        "The piles": cards.piles(game),
        "Fixed numbers": map(sentence, values(game, game.numbers, "{} is {}")),
        "Your turn": steps.lines(list(map(naming.of, book.turn.statements)), 0),
    }
    for name, table in game.tables.items():
        parts[capital(cards.list_name(name))] = _rows(game, table, steps)
    return words.chapters(parts)
