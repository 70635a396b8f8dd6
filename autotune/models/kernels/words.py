"""Every move of a word-tile game, by Appel and Jacobson's anchors and cross-checks (1988).

Letters are 0 to 25. A tile is its letter, plus BLANK if a blank stands for it; the tiles of a move
are packed 6 bits each, the last lowest. Boards have an empty border, and come twice: as they
are, and transposed, so that one routine serves both directions.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from autotune.core.arrays import Floats, Ints
from autotune.core.jit import hot, inner

RACK = 7
BINGO = 50
BLANK = 32
EMPTY = -1
BLANK_TILE = 26
SCORE, DIRECTION, ROW, END, COUNT, TILES = range(6)  # a move; END is the square after its word
_LETTERS = (1 << 26) - 1
_WORD = 1 << 26
Bits = NDArray[np.int32]


class Trie(NamedTuple):
    """Nodes are in order of length, then of the alphabet, so that a node's children adjoin."""

    children: Bits  # a bit for each letter that can follow
    first: Bits
    parent: Bits
    letter: Bits
    words: Bits  # the node of each word


class TileTable(NamedTuple):
    tiles: Ints
    letter_times: Ints
    word_times: Ints
    values: Ints  # of each tile, 0 for blanks


class WordRoom(NamedTuple):
    fits: Ints  # for each square of a row, the letters that the cross-word allows
    cross: Ints  # and that word's points so far, or -1 if there is none
    holds: Ints  # the letters in each subset of the rack
    slots: Ints  # the rack's places that hold each letter
    lefts: Ints  # what the rack can lay left of an anchor: node, rest of rack, tiles, count
    stack: Ints
    moves: Ints  # the best first, and then as many of all as there is room for


@hot
def learn(trie: Trie, luck: Floats, limit: float, known: Bits) -> None:
    """Prune the trie to the words whose luck is under the limit."""
    for node in range(len(known)):
        known[node] = 0
    for word in range(len(luck)):
        known[trie.words[word]] = _WORD * (luck[word] < limit)
    for node in range(len(known) - 1, 0, -1):
        known[trie.parent[node]] |= (1 if known[node] else 0) << trie.letter[node]


@inner
def _ones(bits: int) -> int:
    bits = bits - (bits >> 1 & 0x55555555)
    bits = (bits & 0x33333333) + (bits >> 2 & 0x33333333)
    return ((bits + (bits >> 4) & 0x0F0F0F0F) * 0x01010101) >> 24 & 63


@inner
def _child(trie: Trie, node: int, bit: int) -> int:
    at = np.uint64(node)
    return int(trie.first[at]) + _ones(int(trie.children[at]) & (bit - 1))


@inner
def _follow(trie: Trie, known: Bits, node: int, tile: int) -> int:
    bit = 1 << (tile & 31)
    return _child(trie, node, bit) if node >= 0 and known[np.uint64(node)] & bit else -1


@inner
def _check_row(
    trie: Trie, known: Bits, table: TileTable, way: int, row: int, work: WordRoom
) -> None:
    tiles = table.tiles
    size = table.tiles.shape[1] - 2
    work.fits[size + 1] = 0
    for at in range(1, size + 1):
        work.fits[at] = _LETTERS
        work.cross[at] = -1
        top = bottom = row
        while tiles[way, row, at] == EMPTY and tiles[way, top - 1, at] != EMPTY:
            top -= 1
        while tiles[way, row, at] == EMPTY and tiles[way, bottom + 1, at] != EMPTY:
            bottom += 1
        if top == bottom:
            continue
        above = work.fits[at] = work.cross[at] = 0
        for other in range(top, bottom + 1):
            work.cross[at] += table.values[tiles[way, other, at]] if other != row else 0
            above = _follow(trie, known, above, tiles[way, other, at]) if other < row else above
        options = int(known[above]) & _LETTERS if above >= 0 else 0
        while options:
            bit = options & -options
            options ^= bit
            node = _child(trie, above, bit)
            for other in range(row + 1, bottom + 1):
                node = _follow(trie, known, node, tiles[way, other, at])
            if node >= 0 and known[node] & _WORD:
                work.fits[at] |= bit


@inner
def _lay(
    trie: Trie,
    work: WordRoom,
    into: Ints,
    top: int,
    node: int,
    rack: int,
    laid: int,
    options: int,
    n: int,
) -> int:
    """Add a row to `into` for each tile of the rack that can be one of these letters."""
    blanks = rack & work.slots[BLANK_TILE]
    options &= _LETTERS if blanks else work.holds[np.uint64(rack)]
    while options:
        bit = options & -options
        options ^= bit
        letter = _ones(bit - 1)
        child = _child(trie, node, bit)
        for kind in range(2):
            places = blanks if kind else rack & work.slots[np.uint64(letter)]
            if places:
                at = np.uint64(top)
                into[at, 0] = child
                into[at, 1] = rack ^ (places & -places)
                into[at, 2] = laid << 6 | letter | BLANK * kind
                into[at, 3] = n
                top += 1
    return top


@inner
def _prepare_rack(trie: Trie, known: Bits, rack: Ints, work: WordRoom) -> int:
    """The left parts depend on the rack alone, so they are found once a turn, shortest first."""
    for letter in range(len(work.slots)):
        work.slots[letter] = 0
    for place in range(len(rack)):
        work.slots[rack[place]] |= 1 << place
        for rest in range(1 << place):
            work.holds[1 << place | rest] = work.holds[rest] | 1 << rack[place] & _LETTERS
    lefts = work.lefts
    top = 1
    done = 0
    lefts[0, 0] = 0
    lefts[0, 1] = (1 << len(rack)) - 1
    lefts[0, 2] = 0
    lefts[0, 3] = 0
    while done < top and lefts[done, 3] < len(rack) - 1:
        node = lefts[done, 0]
        rest = lefts[done, 1]
        laid = lefts[done, 2]
        count = lefts[done, 3]
        top = _lay(trie, work, lefts, top, node, rest, laid, int(known[node]), count + 1)
        done += 1
    return top


@inner
def _record(
    table: TileTable,
    way: int,
    row: int,
    start: int,
    end: int,
    laid: int,
    work: WordRoom,
    found: int,
) -> int:
    word = crosses = count = 0
    times = 1
    rest = laid
    crossed = False
    for at in range(end - 1, start - 1, -1):
        if table.tiles[way, row, at] != EMPTY:
            word += table.values[table.tiles[way, row, at]]
            continue
        points = table.values[rest & 63] * table.letter_times[way, row, at]
        word = word + points
        times = times * table.word_times[way, row, at]
        rest = rest >> 6
        count = count + 1
        if work.cross[at] >= 0:
            crosses += (work.cross[at] + points) * table.word_times[way, row, at]
            crossed = True
    if end - start < 2 or (way and count == 1 and crossed):  # that one was found going across
        return found
    score = word * times + crosses + BINGO * (count == RACK)
    for index in (0, found + 1):
        if index < len(work.moves) and (index or not found or score > work.moves[0, SCORE]):
            for column, value in enumerate((score, way, row, end, count, laid)):
                work.moves[index, column] = value
    return found + 1


@inner
def _extend(
    trie: Trie,
    known: Bits,
    table: TileTable,
    way: int,
    row: int,
    start: int,
    top: int,
    work: WordRoom,
    found: int,
) -> int:
    """Go on to the right from each row of the stack, whose last column is the next square."""
    stack = work.stack
    tiles = table.tiles
    while top:
        top -= 1
        node = stack[top, 0]
        rack = stack[top, 1]
        laid = stack[top, 2]
        at = stack[top, 3]
        while node >= 0 and tiles[way, row, at] != EMPTY:
            node = _follow(trie, known, node, tiles[way, row, at])
            at = at + 1
        if node >= 0:
            next_letters = int(known[np.uint64(node)])
            if next_letters & _WORD:
                found = _record(table, way, row, start, at, laid, work, found)
            top = _lay(
                trie, work, stack, top, node, rack, laid, next_letters & work.fits[at], at + 1
            )
    return found


@hot
def find_moves(trie: Trie, known: Bits, table: TileTable, rack: Ints, work: WordRoom) -> int:
    """Gives the number of moves whose words are all known."""
    tiles = table.tiles
    size = table.tiles.shape[1] - 2
    lefts = work.lefts
    parts = _prepare_rack(trie, known, rack, work)
    found = 0
    middle = (size + 1) // 2
    for way in range(2):
        for row in range(1, size + 1):
            _check_row(trie, known, table, way, row, work)
            room = 0  # free squares to the left that are no anchors
            for at in range(1, size + 1):
                beside = tiles[way, row, at - 1] != EMPTY or tiles[way, row, at + 1] != EMPTY
                if tiles[way, row, at] != EMPTY:
                    room = 0
                    continue
                if not (beside or work.cross[at] >= 0 or row == at == middle):
                    room += 1
                    continue
                begin = at
                stem = 0
                while tiles[way, row, begin - 1] != EMPTY:
                    begin -= 1
                for square in range(begin, at):
                    stem = _follow(trie, known, stem, tiles[way, row, square])
                for part in range(parts if stem >= 0 and work.fits[at] else 0):
                    node = lefts[part, 0]
                    rest = lefts[part, 1]
                    laid = lefts[part, 2]
                    count = lefts[part, 3]
                    if count > room:
                        break
                    node = node if count else stem
                    options = int(known[np.uint64(node)]) & work.fits[at]
                    if options:
                        top = _lay(trie, work, work.stack, 0, node, rest, laid, options, at + 1)
                        if top:
                            start = begin - count
                            found = _extend(trie, known, table, way, row, start, top, work, found)
                room = 0
    return found
