"""Numbering keys in the order in which they first come up. A key is a few words of 64 bits.

No key may be the beginning of another, so that their lengths needn't be compared.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from autotune.core.arrays import Ints, SmallInts, signed, unsigned, unsigned32
from autotune.core.bundles import Bundle
from autotune.core.jit import hot, inline, prefetch

Words = NDArray[np.uint64]
Key = Words | tuple[int, ...]
MISSING = -1  # in place of a number
_GOLDEN = unsigned(0x9E3779B97F4A7C15)  # Fibonacci hashing (Knuth, section 6.4)
_HALF = unsigned(32)
_SLOTS_A_KEY = 1.5  # at least, so that a look-up soon comes to an empty slot


@dataclass(frozen=True, eq=False)
class Keys(Bundle):
    words: Ints  # of all the keys, one after another
    as_bytes: NDArray[np.uint8]  # a view of those
    begins: SmallInts  # by number: the key's first word
    slots: Words  # a hash table, of a power of 2. An entry has a mark, and then a number from 1
    counted: Ints  # one entry: how many keys there are


def new_keys(count: int, words: int) -> Keys:
    room = np.empty(words, np.int64)
    return Keys(
        words=room,
        as_bytes=room.view(np.uint8),
        begins=np.zeros(count + 1, np.int32),
        slots=np.zeros(1 << int(_SLOTS_A_KEY * count).bit_length(), np.uint64),
        counted=np.zeros(1, np.int64),
    )


@inline
def count_of(keys: Keys) -> int:
    return signed(keys.counted[0])


@inline
def forget(keys: Keys) -> None:
    if count_of(keys):
        for slot in range(unsigned(len(keys.slots))):
            keys.slots[slot] = 0
    keys.counted[0] = 0


@inline
def word_of(keys: Keys, number: int, word: int) -> int:
    return signed(keys.words[unsigned(keys.begins[unsigned(number)] + word)])


@inline
def mark_of(key: Key) -> int:
    """Its hash, of 32 bits."""
    mixed = unsigned(0)
    for word in range(len(key)):
        mixed = (mixed ^ unsigned(key[word])) * _GOLDEN
        mixed ^= mixed >> _HALF
    return signed((mixed * _GOLDEN) >> _HALF)


@inline
def expect(keys: Keys, mark: int) -> None:
    """Fetch the slot of a key that will soon be looked up."""
    prefetch(keys.slots, mark & len(keys.slots) - 1)


@inline
def append(keys: Keys, key: Key) -> int:
    """Number a key that nobody will look up. MISSING if there is no room."""
    number = count_of(keys)
    begin = signed(keys.begins[unsigned(number)])
    if number + 1 == len(keys.begins) or begin + len(key) > len(keys.words):
        return MISSING
    for word in range(len(key)):
        keys.words[unsigned(begin + word)] = signed(key[word])
    keys.begins[unsigned(number + 1)] = begin + len(key)
    keys.counted[0] = number + 1
    return number


@inline
def number_of(keys: Keys, key: Key, mark: int, adding: bool) -> int:
    """MISSING for a new key, unless it is to be added and there is room."""
    last = unsigned(len(keys.slots) - 1)
    slot = unsigned(mark) & last
    while keys.slots[slot]:
        entry = keys.slots[slot]
        if entry >> _HALF == unsigned(mark):
            number = signed(unsigned32(entry)) - 1
            begin = signed(keys.begins[unsigned(number)])
            for word in range(len(key)):
                if keys.words[unsigned(begin + word)] != signed(key[word]):
                    break
            else:
                return number
        slot = (slot + unsigned(1)) & last
    number = append(keys, key) if adding else MISSING
    if number != MISSING:
        keys.slots[slot] = unsigned(mark) << _HALF | unsigned(number + 1)
    return number


@hot
def copy_keys(old: Keys, new: Keys) -> None:
    """Into a larger room that is still empty."""
    count = count_of(old)
    new.counted[0] = count
    for number in range(count + 1):
        new.begins[number] = old.begins[number]
    for word in range(old.begins[count]):
        new.words[word] = old.words[word]
    last = unsigned(len(new.slots) - 1)
    for entry in old.slots:
        if entry:
            slot = (entry >> _HALF) & last
            while new.slots[slot]:
                slot = (slot + unsigned(1)) & last
            new.slots[slot] = entry
