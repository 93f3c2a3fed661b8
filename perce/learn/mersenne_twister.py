"""A random generator that a run owns, with the sequence of `numpy.random.RandomState`.

Compiled code can seed only one global generator per thread, which a nested run would reseed. So
the state of MT19937 (Matsumoto and Nishimura, 1998) is held in an array: its words, and then the
index of the next word. Without Numba the generator is a `RandomState`.
"""

import numpy as np

from perce.learn.compiled import Ints, compiled, inner
from perce.learn.elementwise import in_numpy

WORD_COUNT = 624
TWIST_OFFSET = 397
WORD_MASK = 0xFFFFFFFF


@compiled
@in_numpy(lambda seed: np.random.RandomState(seed))
def create_generator(seed: int) -> Ints:
    """Return a new generator for a `seed` from 0 to 2³² − 1."""
    generator = np.empty(WORD_COUNT + 1, np.int64)
    word = seed
    for index in range(WORD_COUNT):
        generator[index] = word
        word = (1812433253 * (word ^ (word >> 30)) + index + 1) & WORD_MASK
    generator[WORD_COUNT] = WORD_COUNT
    return generator


@inner
def twist_word(word: int, next_word: int, offset_word: int) -> int:
    joined = (word & 0x80000000) | (next_word & 0x7FFFFFFF)
    return offset_word ^ (joined >> 1) ^ (-(joined & 1) & 0x9908B0DF)


@inner
def refill_words(generator: Ints) -> None:
    """Replace every word. The three ranges avoid a modulo, so that the loops vectorise."""
    wrap_index, last_index = WORD_COUNT - TWIST_OFFSET, WORD_COUNT - 1
    for k in range(wrap_index):
        generator[k] = twist_word(generator[k], generator[k + 1], generator[k + TWIST_OFFSET])
    for k in range(wrap_index, last_index):
        generator[k] = twist_word(generator[k], generator[k + 1], generator[k - wrap_index])
    generator[last_index] = twist_word(
        generator[last_index], generator[0], generator[TWIST_OFFSET - 1]
    )


@inner
def temper_word(word: int) -> int:
    word ^= word >> 11
    word ^= (word << 7) & 0x9D2C5680
    word ^= (word << 15) & 0xEFC60000
    return word ^ (word >> 18)


@inner
@in_numpy(lambda generator: generator.random_sample())
def draw_uniform(generator: Ints) -> float:
    """Return the next number in [0, 1), which takes 53 bits from two words."""
    index = generator[WORD_COUNT]
    if index == WORD_COUNT:
        refill_words(generator)
        index = 0
    generator[WORD_COUNT] = index + 2
    high_bits = temper_word(generator[index]) >> 5
    low_bits = temper_word(generator[index + 1]) >> 6
    return ((high_bits << 26) + low_bits) / 2.0**53
