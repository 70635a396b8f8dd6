"""From a Book to a Program, and from one formula to its value."""

import ast
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from math import lcm

import numpy as np

from autotune.core import limits
from autotune.core.records import table_of
from autotune.rules.assembler import Assembler, Mark
from autotune.rules.book import ROLE, Book, Chances, Given, formulas_in
from autotune.rules.cards.turn import CardsTurn
from autotune.rules.faults import fault_in
from autotune.rules.formulas import Formulas
from autotune.rules.kernels import codes
from autotune.rules.kernels.codes import ONE, SEAT, Cell, Draw, Instruction, Machine, Probe
from autotune.rules.kernels.draws import EXACT_TOTAL
from autotune.rules.kernels.run import run
from autotune.rules.labels import Labels
from autotune.rules.program import CounterCell, PileCell, Program, SlotName, Value
from autotune.rules.rows import RowTable
from autotune.rules.secrecy import Secrets
from autotune.rules.source import Source, names_in
from autotune.rules.texts import texts_of
from autotune.rules.turn import TurnCompiler


def compile_game(
    book: Book, kind_of_turn: Callable[[Assembler, Book, Labels], TurnCompiler] = CardsTurn
) -> Program:
    """The code works out the numbers and the starts, and pauses. Then it plays turn after turn.

    Roles are drawn, so the pause comes before them, and the starts follow.
    """
    out = Assembler(book.turn)
    counters = {name: CounterCell(out.cell(name=name), False) for name in book.shared_names}
    counters |= {name: CounterCell(out.cell(name=name), True) for name in book.own_names}
    for name in book.own_names * (book.players - 1):
        out.cell(name=name)
    texts = texts_of(book)
    turn = kind_of_turn(out, book, texts.labels)
    turn.played = texts.played
    turn.counters = counters
    turn.scope["players"] = out.number(book.players + book.left_out)
    turn.define_numbers(list(book.numbers))
    out.emit(codes.KEEP)
    turn.scope |= {"seat": SEAT, "opponent": turn.someone(1)}
    turn.scope |= {name: counter.cell for name, counter in counters.items()}
    if book.roles:
        out.emit(codes.PAUSE, ONE)
        turn.deal_roles()
    turn.start_piles(own=False)
    _start(turn, ("counters",), book.counters)
    seats = out.place()
    turn.start_piles(own=True)
    _start(turn, ("players", "counters"), book.own_counters)
    out.jump(seated := Mark(), codes.NEXT_SEAT)
    out.place(seated)
    out.jump(seats, codes.IF_UNEQUAL, SEAT, ONE)
    turn.set_up()
    if not book.roles:
        out.emit(codes.PAUSE, ONE)
    out.jump(begin := Mark())
    first = out.place()
    turn.compile()
    maybe_unset = out.cells_in(out.liveness()[first.at or 0])
    out.place(turn.next_turn)
    out.jump(passed := Mark(), codes.NEXT_SEAT, c=True)
    out.place(passed)
    if book.pauses_between_turns:
        out.emit(codes.PAUSE, ONE)
    out.place(begin)
    for cell in maybe_unset:
        out.emit(codes.CLEAR, to=cell)
    out.jump(first)
    return _program(turn, book, counters)


def _start(turn: TurnCompiler, table: SlotName, counters: Mapping[str, Given]) -> None:
    for name, given in counters.items():
        source = next(iter(formulas_in(given)), None)
        cell = turn.define((*table, name), given)
        with turn.out.at(source.formula if source else turn.out.site.node, source):
            turn.out.move(cell, turn.scope[name])


def weighted_die(chances: Sequence[Fraction], faces: int, weights: list[float]) -> Draw:
    """Unless its sides are all alike, their weights are added to the Program's `weights`."""
    total = lcm(*(chance.denominator for chance in chances))
    if len(set(chances)) == 1:
        return Draw(len(chances), faces, total=total)
    is_exact = total <= EXACT_TOTAL
    first = limits.LIST + len(weights)
    total = total if is_exact else 1
    weights += (float(chance * total) for chance in chances)
    return Draw(len(chances), faces, first, total, is_exact)


def _die(out: Assembler, chances: Chances, weights: list[float]) -> Draw:
    faces, _ = out.entries([(face, codes.WHOLE) for face in chances])
    return weighted_die(list(chances.values()), faces, weights)


def _label_counters(book: Book, labels: Labels) -> list[str]:
    """Those that start as labels, or can be given a row."""
    starts = {**book.counters, **book.own_counters}
    found = [
        name
        for name, start in starts.items()
        if any(map(labels.fixed, (text.formula for text in formulas_in(start))))
        or labels.tables_of(ast.Name(name))
    ]
    return [*found, ROLE] if book.roles else found


def _program(compiled: Formulas, book: Book, counters: Mapping[str, CounterCell]) -> Program:
    out = compiled.out
    weights = list[float]()
    turn = (
        compiled if isinstance(compiled, TurnCompiler) else TurnCompiler(out, book, compiled.labels)
    )
    dice = [
        _die(out, turn.dice[label], weights) if label in turn.dice else Draw()
        for label in compiled.labels.all
    ]
    probes = turn.probes()
    probed = max(probes, default=-1) + 1
    live = np.array(out.list_live(), np.int64)
    piles = {**book.piles, **book.own_piles}
    secrets = Secrets(book)
    return Program(
        unseen_names=secrets.blind_names,
        reads_unseen=secrets.has_blind,
        blind_choices=[
            at
            for at, site in enumerate(out.sites)
            if out.code[at].op == codes.CHOOSE and secrets.comes_up_blindly(site.node)
        ],
        code=table_of(Instruction, out.linked()),
        cells=table_of(Cell, [Cell(*contents) for contents in out.cells]),
        live=live,
        dice=table_of(Draw, dice),
        weights=np.array(weights),
        probes=table_of(Probe, [probes.get(at, Probe()) for at in range(probed)]),
        sites=out.sites,
        names=out.names,
        labels=compiled.labels.all,
        slots=compiled.slots,
        counters={name: cell for name, cell in counters.items() if name not in piles},
        label_counters=_label_counters(book, compiled.labels),
        piles={
            name: PileCell(*counters[name], list(book.tables[pile.of].index), pile.is_hidden)
            for name, pile in piles.items()
        },
        roles=list(book.tables[book.roles].index) if book.roles else [],
        sides=book.sides,
        pile_draws=turn.pile_draws,
        questions=turn.questions,
        asked={question: list(dict.fromkeys(labels)) for question, labels in turn.asked.items()},
        own=SEAT + 1 + len(book.shared_names),
        each=len(book.own_names),
        players=book.players,
        follows_styles=book.follows_styles,
        reads_seat=turn.reads_seat,
        tallies=list(dict.fromkeys(turn.tallies)),
        endings=list(dict.fromkeys(turn.endings)),
        options=list(dict.fromkeys(turn.options)),
        chooses=turn.chooses,
        ways_to_end=frozenset(turn.ways_to_end),
        move_at=turn.move_at,
    )


def _run(compiled: Formulas) -> tuple[Program, Machine]:
    compiled.out.emit(codes.PAUSE, ONE)
    program = _program(compiled, Book(numbers=compiled.numbers, turn=compiled.out.site.source), {})
    if run(machine := program.machine()) == codes.FAULT:
        raise fault_in(program, machine)
    return program, machine


def check_numbers(first: Source, numbers: Mapping[str, Given]) -> None:
    """Work all of them out, so that a fault shows even in one that nothing uses."""
    compiled = Formulas(Assembler(first), numbers, Labels(numbers, []))
    compiled.define_numbers(list(numbers))
    _run(compiled)


def evaluate(
    formula: Source,
    numbers: Mapping[str, Given],
    part: ast.expr | None = None,
    tables: Mapping[str, RowTable] | None = None,
) -> Value:
    """A formula over the named numbers and the tables, or a part of it."""
    out = Assembler(formula)
    if tables:
        book = Book(numbers=numbers, turn=formula, tables=tables)
        compiled: Formulas = CardsTurn(out, book, texts_of(book).labels)
    else:
        compiled = Formulas(out, numbers, Labels(numbers, [formula.formula]))
    compiled.define_numbers(names_in(part or formula.formula))
    result = compiled.value(part or formula.formula, compiled.out.cell())
    program, machine = _run(compiled)
    return program.value_in(machine, result)
