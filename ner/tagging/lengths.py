"""Batches without padding: no work is wasted, and no result depends on the rest of its batch."""

from collections.abc import Iterator, Sequence, Sized

import numpy as np

_ROWS_AT_ONCE = 1024


def lengths_of(sequences: Sequence[Sized]) -> np.ndarray:
    return np.fromiter(map(len, sequences), np.intp, len(sequences))


def of_one_length(lengths: np.ndarray) -> Iterator[np.ndarray]:
    """The numbers of the sequences in each batch. No length may be zero."""
    for length in set(lengths.tolist()):
        alike = np.flatnonzero(lengths == length)
        step = max(_ROWS_AT_ONCE // length, 1)
        yield from (alike[first : first + step] for first in range(0, len(alike), step))
