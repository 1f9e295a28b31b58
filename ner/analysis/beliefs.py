"""What a model believes about every token of some posts, as flat arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise

import numpy as np
from tqdm import tqdm

from ner.analysis.excerpts import Piece, excerpt
from ner.tagging.tagger import BATCH_TOKENS, Tagger
from ner.text.bio import Span, tags_of

_MARGIN = 4


@dataclass(frozen=True)
class Beliefs:
    posts: Sequence[Sequence[str]]
    tags: list[str]
    edges: np.ndarray  # (posts + 1,): where each post's tokens start
    probabilities: np.ndarray  # (tokens, tags)
    predicted: np.ndarray  # (tokens,): the decoded tag, which is not always the most probable one
    wrong: np.ndarray | None  # (tokens,): where that is not the gold tag

    @classmethod
    def of_tagger(
        cls, tagger: Tagger, posts: Sequence[Sequence[str]], gold_tags: Sequence[Sequence[str]] | None = None
    ) -> "Beliefs":
        """`gold_tags` are in IOB2. No post may be empty."""
        edges = np.cumsum([0, *map(len, posts)])
        numbers = {tag: number for number, tag in enumerate(tagger.tags)}
        probabilities = np.empty((edges[-1], len(numbers)), np.float32)
        predicted = np.empty(edges[-1], np.int32)
        with tqdm(total=len(posts), unit=" posts", disable=None, leave=False, delay=2) as progress:
            firsts = np.searchsorted(edges, range(0, edges[-1], BATCH_TOKENS))
            for first, after in pairwise(np.union1d(firsts, len(posts)).tolist()):
                rows, lengths = slice(edges[first], edges[after]), np.diff(edges[first : after + 1])
                emissions = tagger.scorer.emissions(posts[first:after])  # (tokens, tags)
                probabilities[rows] = tagger.decoder.probabilities(emissions, lengths)
                found = map(tags_of, tagger.decoder.spans(emissions, lengths), lengths.tolist())
                predicted[rows] = [numbers[tag] for tags in found for tag in tags]
                progress.update(after - first)
        wrong = (
            None if gold_tags is None else predicted != [numbers.get(tag, -1) for tag in chain(*gold_tags)]
        )
        return cls(posts, tagger.tags, edges, probabilities, predicted, wrong)

    @cached_property
    def top(self) -> np.ndarray:
        """The highest probability at each token."""
        return self.probabilities.max(axis=1)

    def rows_of(self, post: int) -> slice:
        return slice(self.edges[post], self.edges[post + 1])

    def predicted_tags(self, post: int) -> list[str]:
        return [self.tags[number] for number in self.predicted[self.rows_of(post)]]

    def in_context(self, token: int) -> tuple[str, list[Piece]]:
        post = int(np.searchsorted(self.edges, token, "right")) - 1
        tokens, place = self.posts[post], int(token - self.edges[post])
        marked = Span(place, place + 1, self.tags[self.predicted[token]])
        return tokens[place], excerpt(tokens, [marked], place, place + 1, _MARGIN)

    def least_sure_posts(self, count: int) -> list[int]:
        """By each post's least sure token. Of several copies of a post, only the first is given."""
        chosen: dict[tuple[str, ...], int] = {}
        for post in np.argsort(np.minimum.reduceat(self.top, self.edges[:-1]), kind="stable").tolist():
            if len(chosen) == count:
                break
            chosen.setdefault(tuple(self.posts[post]), post)
        return list(chosen.values())
