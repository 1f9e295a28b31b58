"""Run the exported network on ONNX Runtime."""

from collections.abc import Callable, Sequence
from itertools import chain
from pathlib import Path

import numpy as np
import onnxruntime
from safetensors import safe_open

from ner.tagging.cache import WordCache
from ner.tagging.features import Featurizer
from ner.tagging.folder import WEIGHTS, Manifest
from ner.tagging.lengths import lengths_of, of_one_length
from ner.text.tokens import normal_form

WORDS, CONTEXT, TRANSFORMER = "words.onnx", "context.onnx", "transformer.onnx"


class NetworkScorer:
    def __init__(self, folder: Path, manifest: Manifest, threads: int) -> None:
        self._featurizer = Featurizer.load(folder, manifest.settings)
        self._words = _open_graph(folder / WORDS, 1)
        self._context = _open_graph(folder / CONTEXT, 1)
        if self._featurizer.uses_transformer:
            self._transformer = _open_graph(folder / TRANSFORMER, threads)
        if self._featurizer.uses_subwords:
            with safe_open(folder / WEIGHTS, "np") as weights:
                self._codes, self._scales = (
                    weights.get_tensor("pieces.codes"),
                    weights.get_tensor("pieces.scales"),
                )
        self._cache = WordCache(self._encode_words, manifest.settings["word_width"])

    def emissions(self, posts: Sequence[Sequence[str]]) -> np.ndarray:
        vectors = self._cache.vectors(list(chain.from_iterable(posts)))  # (tokens, width)
        if self._featurizer.hint_width or self._featurizer.uses_transformer:
            vectors = np.hstack(
                [vectors, *self._in_context([list(map(normal_form, post)) for post in posts])]
            )
        return _by_length(lambda batch: self._context(vectors=batch), vectors, posts)

    def _encode_words(self, forms: list[str]) -> np.ndarray:
        inputs = self._featurizer.word_inputs(forms)
        if self._featurizer.uses_subwords:
            pieces = inputs.pop("pieces")
            inputs["piece_vectors"] = self._codes[pieces] * self._scales[pieces]
        return self._words(**inputs)

    def _in_context(self, posts: list[list[str]]) -> list[np.ndarray]:
        parts = [self._featurizer.hints(posts)]
        if self._featurizer.uses_transformer:
            windows, firsts = self._featurizer.windows(posts)
            states = _by_length(
                lambda batch: self._transformer(pieces=batch.T.copy()).swapaxes(0, 1),
                np.concatenate(windows),
                windows,
            )
            parts.append(states[firsts])
        return parts


load_scorer = NetworkScorer


def _by_length(
    run: Callable[[np.ndarray], np.ndarray], rows: np.ndarray, sequences: Sequence[Sequence | np.ndarray]
) -> np.ndarray:
    """Apply `run`, (length, sequences, ...) to (length, sequences, width), to sequences laid end to end."""
    lengths = lengths_of(sequences)
    starts = np.cumsum(lengths) - lengths
    results = None
    for batch in of_one_length(lengths):
        places = np.arange(lengths[batch[0]])[:, None] + starts[batch]
        result = run(rows.take(places, axis=0))
        if results is None:
            results = np.empty((len(rows), result.shape[2]), np.float32)
        results[places] = result
    assert results is not None
    return results


def _open_graph(path: Path, threads: int) -> Callable[..., np.ndarray]:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.enable_mem_pattern = False  # it would keep a plan for every shape that it has seen
    options.log_severity_level = 4
    session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    return lambda **inputs: session.run(None, inputs)[0]
