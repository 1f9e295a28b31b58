"""Choose on dev how readily a model calls something a name, and how sure its scores are."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ner.formats.labelled import LabelledPost
from ner.tagging.decoder import Decoder, Transitions
from ner.tagging.lengths import lengths_of

_BIASES = np.arange(-5.0, 4.1, 0.5)
_BONUS = 1.0
_TEMPERATURES = (0.7, 0.85, 1.0, 1.15, 1.3, 1.5, 1.75, 2.0, 2.5, 3.0)


@dataclass(frozen=True)
class DevScores:
    """A model's emissions for the dev posts, ready to be decoded in several ways."""

    posts: Sequence[LabelledPost]
    emissions: np.ndarray
    labels: Sequence[str]
    transitions: Transitions | None

    def best_bias(self) -> tuple[float, float]:
        """The `O` bias and its F1. Each is judged with its neighbours, since dev sets are small."""
        f1 = np.array([self._f1(self._outcomes(outside_bias=bias)[1]) for bias in _BIASES])
        smoothed = np.convolve(np.pad(f1, 1, "edge"), [1, 1, 1], "valid")
        smoothed -= 1e-6 * np.abs(_BIASES)  # ties go to no bias
        best = int(smoothed.argmax())
        return float(_BIASES[best]), float(f1[best])

    def decoding(self) -> dict[str, float]:
        """A network's options for `Decoder`.

        An entity raises the expected F1 if it is right more often than half of that F1.
        So the bonus brings doubtful entities onto the best path, and those below that score are dropped.
        """
        bias, f1 = self.best_bias()
        return {
            "outside_bias": bias,
            "entry_bonus": _BONUS,
            "temperature": self.best_temperature(bias, _BONUS),
            "least_score": round(f1 / 2, 3),
        }

    def best_temperature(self, bias: float, bonus: float = 0.0) -> float:
        """The one whose entity scores are closest, in squared error, to whether each entity is right."""

        def error(temperature: float) -> tuple[float, float]:
            scores, right = self._outcomes(outside_bias=bias, entry_bonus=bonus, temperature=temperature)
            return float(((scores - right) ** 2).sum()), abs(temperature - 1)

        return min(_TEMPERATURES, key=error)

    @cached_property
    def _entities(self) -> int:
        return sum(len(post.spans) for post in self.posts)

    def _f1(self, right: np.ndarray) -> float:
        return 2 * right.sum() / max(len(right) + self._entities, 1)

    def _outcomes(self, **options: float) -> tuple[np.ndarray, np.ndarray]:
        """The score of each entity that a decoder with these options finds, and whether it is right."""
        decoder = Decoder(self.labels, self.transitions, **options)
        found = decoder.spans(self.emissions, lengths_of([post.tokens for post in self.posts]))
        pairs = [
            (span.score, span[:3] in post.spans)
            for post, spans in zip(self.posts, found, strict=True)
            for span in spans
        ]
        scores, right = np.array(pairs).reshape(-1, 2).T
        return scores, right
