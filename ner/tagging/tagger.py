"""The one path from text to entities."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import repeat, tee
from typing import Protocol, TypeVar

import numpy as np

from ner.errors import InputError
from ner.formats.records import MAX_TEXT_LENGTH
from ner.tagging.decoder import Decoder, Transitions
from ner.tagging.lengths import lengths_of
from ner.text.bio import ScoredSpan, tags_of
from ner.text.entity import Entity, entities_in
from ner.text.tokens import tokenize

BATCH_TOKENS = 40_000

Result = TypeVar("Result")


class Scorer(Protocol):
    def emissions(self, posts: Sequence[Sequence[str]]) -> np.ndarray:
        """Float32 scores, (tokens, tags), for non-empty posts laid end to end."""


class Tagger:
    """Get one from `ner.load`. A post's result never depends on the other posts of a call."""

    def __init__(self, scorer: Scorer, decoder: Decoder) -> None:
        self.scorer = scorer
        self.decoder = decoder

    @property
    def labels(self) -> list[str]:
        return self.decoder.labels

    @property
    def tags(self) -> list[str]:
        return self.decoder.tags

    @property
    def transitions(self) -> Transitions | None:
        """The CRF's learnt weights, or None for a model that has no CRF."""
        return self.decoder.transitions

    def tag(self, posts: Iterable[str]) -> list[list[Entity]]:
        """The entities of each post, in the order in which they stand."""
        texts = _checked(posts, str, "a str", 'tag(["a post"])')
        token_lists, to_tag = tee(map(tokenize, texts))  # only a batch of them is held at a time
        return list(map(entities_in, texts, token_lists, self._in_batches(to_tag, self.decoder.spans, list)))

    def tag_tokens(self, posts: Iterable[Sequence[str]]) -> list[list[str]]:
        """One BIO tag for each given token."""
        token_lists = _checked_tokens(posts)
        found = self._in_batches(token_lists, self.decoder.spans, list)
        return [tags_of(spans, len(tokens)) for tokens, spans in zip(token_lists, found, strict=True)]

    def find_spans(self, posts: Iterable[Sequence[str]]) -> list[list[ScoredSpan]]:
        """The entities of `tag_tokens`, as token spans with their scores."""
        return list(self._in_batches(_checked_tokens(posts), self.decoder.spans, list))

    def token_probabilities(self, posts: Iterable[Sequence[str]]) -> list[np.ndarray]:
        """For each post, (tokens, tags) probabilities with columns in the order of `tags`."""

        def by_post(emissions: np.ndarray, lengths: np.ndarray) -> list[np.ndarray]:
            return np.split(self.decoder.probabilities(emissions, lengths), np.cumsum(lengths)[:-1])

        return list(self._in_batches(_checked_tokens(posts), by_post, lambda: np.empty((0, len(self.tags)))))

    def _in_batches(
        self,
        posts: Iterable[Sequence[str]],
        decode: Callable[[np.ndarray, np.ndarray], list[Result]],
        empty: Callable[[], Result],
    ) -> Iterator[Result]:
        for batch in _batches(posts):
            filled = [tokens for tokens in batch if tokens]
            results = iter(decode(self.scorer.emissions(filled), lengths_of(filled)) if filled else [])
            yield from [next(results) if tokens else empty() for tokens in batch]


def _batches(posts: Iterable[Sequence[str]]) -> Iterator[list[Sequence[str]]]:
    batch, size = [], 0
    for tokens in posts:
        batch.append(tokens)
        size += len(tokens)
        if size >= BATCH_TOKENS:
            yield batch
            batch, size = [], 0
    yield batch


def _checked(posts: Iterable, kind: type | tuple[type, ...], wanted: str, example: str) -> list:
    if isinstance(posts, str | bytes):
        raise TypeError(f"Expected a list of posts, not one {type(posts).__name__}. Write {example}.")
    if isinstance(posts, Mapping) or hasattr(posts, "columns"):  # these would yield their keys
        raise TypeError(f"Expected a list of posts, not a {type(posts).__name__}. Pass its column of text.")
    posts = list(posts)
    for index, post in enumerate(posts):
        if not isinstance(post, kind):
            raise TypeError(f"Post {index} is a {type(post).__name__}, not {wanted}. Write {example}.")
        if len(post) > MAX_TEXT_LENGTH:  # type: ignore[arg-type]
            raise InputError(f"Post {index} is longer than the limit of {MAX_TEXT_LENGTH:,}. Split it.")
    return posts


def _checked_tokens(posts: Iterable[Sequence[str]]) -> list[list[str]]:
    example = 'tag_tokens([["a", "post"]])'
    token_lists = [list(post) for post in _checked(posts, (list, tuple, np.ndarray), "a list", example)]
    for index, tokens in enumerate(token_lists):
        if not all(map(isinstance, tokens, repeat(str))):
            raise TypeError(f"Post {index} holds a token that is not a str. Write {example}.")
    return token_lists
