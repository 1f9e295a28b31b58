"""The CRF at tagging time: best legal paths, and the probabilities of tags and spans.

Posts arrive end to end, as (tokens, tags) emissions and a length for each post. Paths use only
sums and maxima in a fixed order, so they never depend on the batch. Probabilities go through BLAS,
whose rounding may, but in float64: twelve places below those that a score keeps.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ner.text.bio import BEGINS, OUTSIDE, ScoredSpan, may_follow, tag_names

_SCORE_PLACES = 4
_LOWEST_LOG = -200.0  # keeps every legal path above zero in float64


@dataclass(frozen=True)
class Transitions:
    """Learnt weights, before any is forbidden."""

    start: np.ndarray  # (tags,)
    between: np.ndarray  # (from, to)
    end: np.ndarray  # (tags,)

    @classmethod
    def zeros(cls, tags: int) -> "Transitions":
        return cls(np.zeros(tags), np.zeros((tags, tags)), np.zeros(tags))


def legal_moves(tags: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """Which tags may start a post, (tags,), and which may follow which, (from, to)."""
    starts = np.array([may_follow(OUTSIDE, tag) for tag in tags])
    return starts, np.array([[may_follow(previous, tag) for tag in tags] for previous in tags])


class _Steps:
    """Non-empty posts laid out position by position, longest first, so that no step needs padding."""

    def __init__(self, lengths: np.ndarray) -> None:
        longest_first = np.argsort(-lengths, kind="stable")
        first_tokens = (np.cumsum(lengths) - lengths)[longest_first]
        alive = len(lengths) - np.cumsum(np.bincount(lengths))[:-1]  # posts that reach each position
        offsets = np.cumsum(alive) - alive
        positions = np.repeat(np.arange(len(alive)), alive)
        self.tokens = first_tokens[np.arange(len(positions)) - offsets[positions]] + positions
        self.slots = np.empty_like(self.tokens)  # the inverse of `tokens`
        self.slots[self.tokens] = np.arange(len(self.tokens))
        self.first = slice(0, len(lengths))
        self.last = self.slots[np.cumsum(lengths) - 1]
        starts = [*offsets.tolist(), len(positions)]
        # For each position after the first: the slots of its tokens' predecessors, and its own.
        self.moves = [
            (slice(before, before + end - start), slice(start, end))
            for before, (start, end) in zip(starts, pairwise(starts[1:]), strict=False)
        ]


class Decoder:
    """`outside_bias` is added to every `O` emission.

    `entry_bonus` rewards each move from `O` into an entity. It changes paths, never probabilities;
    `temperature` changes probabilities, never paths. Entities that score below `least_score` are dropped.
    """

    def __init__(
        self,
        labels: Sequence[str],
        transitions: Transitions | None = None,
        *,
        outside_bias: float = 0.0,
        entry_bonus: float = 0.0,
        temperature: float = 1.0,
        least_score: float = 0.0,
    ) -> None:
        self.labels = list(labels)
        self.tags = tag_names(labels)
        self.transitions = transitions
        self._temperature, self._least_score = temperature, least_score
        self._bias = np.zeros(len(self.tags), np.float32)
        self._bias[0] = outside_bias
        weights = transitions or Transitions.zeros(len(self.tags))
        may_start, may_move = legal_moves(self.tags)
        self._start = np.where(may_start, weights.start, -np.inf).astype(np.float32)
        self._between = np.where(may_move, weights.between, -np.inf).astype(np.float32)
        self._end = weights.end.astype(np.float32)
        self._potentials = [
            np.exp(w.astype(np.float64) / temperature) for w in (self._start, self._between, self._end)
        ]
        self._start[BEGINS] += entry_bonus
        self._between[0, BEGINS] += entry_bonus

    def best_paths(self, emissions: np.ndarray, lengths: np.ndarray) -> np.ndarray:
        """The Viterbi tag of each token, (tokens,). No length may be zero."""
        steps = _Steps(lengths)
        best = self._by_slot(emissions, steps)
        best[:, steps.first] += self._start[:, None]
        between = self._between[:, :, None]
        for before, here in steps.moves:
            best[:, here] += (best[:, None, before] + between).max(axis=0)
        path = np.empty(len(emissions), np.intp)
        path[steps.last] = (best[:, steps.last] + self._end[:, None]).argmax(axis=0)
        for before, here in reversed(steps.moves):
            path[before] = (best[:, before] + self._between[:, path[here]]).argmax(axis=0)
        return path[steps.slots]

    def probabilities(self, emissions: np.ndarray, lengths: np.ndarray) -> np.ndarray:
        """The marginal probability of each tag at each token, (tokens, tags)."""
        slots, _, forward, backward = self._sweep(emissions, lengths)
        return _normalised(forward * backward).T[slots]

    def spans(self, emissions: np.ndarray, lengths: np.ndarray) -> list[list[ScoredSpan]]:
        """The entities on each post's best path, with the probability of exactly that span and label."""
        found: list[list[ScoredSpan]] = [[] for _ in range(len(lengths))]
        path = self.best_paths(emissions, lengths)
        if not path.any():
            return found
        post_of = np.repeat(np.arange(len(lengths)), lengths)
        has_entity = np.bincount(post_of[path > 0], minlength=len(lengths)) > 0
        kept = has_entity[post_of]  # the other posts need no probabilities
        path, post_of, lengths = path[kept], post_of[kept], lengths[has_entity]
        emissions = emissions.compress(kept, axis=0)

        inside = np.append((path > 0) & (path % 2 == 0), False)
        starts = np.flatnonzero(path % 2)
        ends = np.flatnonzero((path > 0) & ~inside[1:]) + 1
        scores = self._span_probabilities(emissions, lengths, path, starts, ends).round(_SCORE_PLACES)
        posts = post_of[starts]
        firsts = np.searchsorted(post_of, posts)
        columns = (posts, starts - firsts, ends - firsts, path[starts] // 2, scores)
        likely = scores >= self._least_score
        for post, start, end, label, score in zip(*(c[likely].tolist() for c in columns), strict=True):
            found[post].append(ScoredSpan(start, end, self.labels[label], score))
        return found

    def _span_probabilities(
        self,
        emissions: np.ndarray,
        lengths: np.ndarray,
        path: np.ndarray,
        starts: np.ndarray,
        ends: np.ndarray,
    ) -> np.ndarray:
        """P(begins so) x P(goes on | the tag before) for each further token x P(stops there)."""
        slots, emitted, forward, backward = self._sweep(emissions, lengths)
        between = self._potentials[1]
        tokens = np.flatnonzero(path)
        tags = path[tokens]
        following = slots[np.minimum(tokens + 1, len(path) - 1)]
        onward = _normalised(between.T[:, tags] * emitted[:, following] * backward[:, following])
        goes_on = onward[tags + tags % 2, np.arange(len(tokens))]
        goes_on[np.isin(tokens + 1, np.cumsum(lengths), kind="table")] = 0.0
        last = np.searchsorted(tokens, ends - 1)
        goes_on[last] = 1.0 - goes_on[last]
        at_starts = _normalised(forward[:, slots[starts]] * backward[:, slots[starts]])
        begins = at_starts[path[starts], np.arange(len(starts))]
        return begins * np.multiply.reduceat(goes_on, np.searchsorted(tokens, starts))

    def _sweep(self, emissions: np.ndarray, lengths: np.ndarray) -> tuple[np.ndarray, ...]:
        """Each token's slot; then emission potentials, forward sums and backward sums.

        Those are (tags, slots), and each column has its own scale.
        """
        steps = _Steps(lengths)
        start, between, end = self._potentials
        logs = self._by_slot(emissions, steps)
        logs = np.maximum((logs - logs.max(axis=0)) / self._temperature, _LOWEST_LOG)
        emitted = np.exp(logs, dtype=np.float64)
        forward = emitted.copy()
        forward[:, steps.first] *= start[:, None]
        for before, here in steps.moves:
            forward[:, here] *= _normalised(between.T @ forward[:, before])
        backward = np.empty_like(emitted)
        backward[:, steps.last] = end[:, None]
        for before, here in reversed(steps.moves):
            backward[:, before] = _normalised(between @ (emitted[:, here] * backward[:, here]))
        return steps.slots, emitted, forward, backward

    def _by_slot(self, emissions: np.ndarray, steps: _Steps) -> np.ndarray:
        """(tags, slots): NumPy is slow along an axis as short as that of the tags."""
        return np.add(emissions.take(steps.tokens, axis=0).T, self._bias[:, None], order="C")


def _normalised(columns: np.ndarray) -> np.ndarray:
    return columns / columns.sum(axis=0)
