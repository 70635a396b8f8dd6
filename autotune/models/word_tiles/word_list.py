"""The words: the user's own list, or an English one from the lemminflect package."""

import gzip
import re
from functools import lru_cache
from importlib.metadata import distribution

import numpy as np

from autotune.models.kernels.words import Trie

# That package lists nouns, verbs, adjectives and adverbs. These are the other parts of speech.
_SMALL_WORDS = """
    about above across after against along although amid among an and any as at because before
    behind below beneath beside between beyond both but by despite during each either for from he
    her hers herself him himself his how if in into it its itself me mine my myself neither nor of
    off oh on onto or our ours ourselves out over per she since so than that the their theirs them
    themselves these they this those though through to toward under unless until unto up upon us
    via we what when where whether which while who whom whose why with within without yes yet you
    your yours yourself
"""


def _english() -> list[str]:
    table = distribution("lemminflect").locate_file("lemminflect/resources/lemma_lu.csv.gz")
    with gzip.open(str(table), "rt", encoding="utf-8") as lines:
        forms = [line.partition(",")[0] for line in lines]
    # Names have capitals, and the few abbreviations have no vowel.
    usable = [form for form in forms if re.fullmatch("[a-z]*[aeiouy][a-z]*", form)]
    return usable + _SMALL_WORDS.split()


@lru_cache(maxsize=2)
def words_of(text: str) -> tuple[str, ...]:
    """A word a line, all in small letters or all in capitals. Names, with both, are left out."""
    given = [line.split()[0] for line in text.splitlines() if line.strip()] if text else _english()
    small = {word for word in given if re.fullmatch("[a-z]{2,}", word)}
    capitals = {word.lower() for word in given if re.fullmatch("[A-Z]{2,}", word)}
    return tuple(sorted(word for word in max(small, capitals, key=len) if len(word) <= 25))


@lru_cache(maxsize=2)
def trie_of(text: str) -> Trie:
    words = words_of(text)
    stems = sorted({word[:n] for word in words for n in range(len(word) + 1)})
    number = {stem: i for i, stem in enumerate(sorted(stems, key=len))}
    parent = np.array([number[stem[:-1]] for stem in number], np.int32)
    letter = np.array([ord(stem[-1:] or "a") - ord("a") for stem in number], np.int32)
    children = np.zeros(len(number), np.int32)
    np.bitwise_or.at(children, parent[1:], np.int32(1) << letter[1:])
    first = (1 + np.searchsorted(parent[1:], np.arange(len(number)))).astype(np.int32)
    return Trie(children, first, parent, letter, np.array([number[w] for w in words], np.int32))
