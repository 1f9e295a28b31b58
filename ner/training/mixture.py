"""What each epoch trains on: gold posts, other corpora and the teachers' posts, sampled and augmented."""

import logging
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from random import Random
from typing import NamedTuple

import numpy as np

from ner.errors import InputError
from ner.formats.corpus import read_names
from ner.tagging.pos import POS_TAGS, pos_numbers
from ner.text.bio import OUTSIDE
from ner.text.tokens import normal_form, tokenize
from ner.training.augment import Augmenter, split_tokens
from ner.training.config import AugmentSettings, Config, PartialData
from ner.training.distil import teach
from ner.training.examples import Example, gold_example
from ner.training.handles import HandleSwapper
from ner.training.overlap import HeldOut, words_of
from ner.training.splits import Splits, read_posts

log = logging.getLogger(__name__)
_POS_POSTS = 20_000  # nltk tags about 1,500 posts a second


class Source(NamedTuple):
    examples: list[Example]
    rate: float
    """How often an epoch shows each post. Below 1, the posts take turns."""


@dataclass(frozen=True)
class Mixture:
    sources: list[Source]
    augment: Augmenter
    seed: int

    def epoch(self, number: int) -> list[Example]:
        """The same on every process and after a resume."""
        random = Random(f"{self.seed}/{number}")
        return [
            self.augment(examples[turn % len(examples)], random)
            for examples, rate in self.sources
            for turn in range(
                round(number * rate * len(examples)), round((number + 1) * rate * len(examples))
            )
        ]

    def pos_targets(self) -> dict[str, np.ndarray]:
        """For each word, the share of its occurrences that nltk gives each POS tag."""
        examples = [example for source in self.sources for example in source.examples]
        counts: defaultdict[str, Counter[int]] = defaultdict(Counter)
        for example in Random(self.seed).sample(examples, min(len(examples), _POS_POSTS)):
            forms = [normal_form(token) for token in example.tokens]
            for form, number in zip(forms, pos_numbers(forms), strict=True):
                counts[form][number] += 1
        return {
            form: np.bincount(list(tags), list(tags.values()), len(POS_TAGS)).astype(np.float32)
            / tags.total()
            for form, tags in counts.items()
        }


def build_mixture(config: Config, splits: Splits) -> Mixture:
    data, labels = config.data, splits.labels
    open_handles = data.handles == "unlabelled"
    held_out = HeldOut(
        " ".join(post.tokens) for post in [*splits.dev, *splits.test, *read_posts(*data.held_out)]
    )
    repeats = config.distil.gold_repeats if config.distil else 1
    gold = [split_tokens(gold_example(post, labels, open_handles=open_handles)) for post in splits.train]
    groups = [Source(gold, repeats)]
    for extra in data.extra:
        groups.append(Source(_partial_examples(extra, labels, held_out, open_handles), repeats * extra.share))
    if config.distil:
        groups.append(Source(teach(config.distil, labels, held_out), 1))

    sources = []
    for examples, rate in groups:
        Random(config.seed).shuffle(examples)
        sources.append(Source([example for example in examples if example.has_entity], rate))
        sources.append(
            Source([example for example in examples if not example.has_entity], rate * data.empty_share)
        )

    names = _stand_ins(config.augment, splits)
    shares = dict(config.augment.handles)
    plain_share = shares.pop(OUTSIDE, 0.0)
    _check_known(list(shares), labels, "augment.handles")
    handles = HandleSwapper(
        {labels.index(label): share for label, share in shares.items()},
        plain_share,
        names,
        [example for source in sources for example in source.examples],
    )
    return Mixture(sources, Augmenter(config.augment, names, handles), config.seed)


def _stand_ins(settings: AugmentSettings, splits: Splits) -> dict[int, list[str]]:
    """For each label's number, the names of its lists, or else those of the training posts."""
    _check_known(list(settings.names), splits.labels, "augment.names")
    names: defaultdict[str, list[str]] = defaultdict(list)
    for post in splits.train:
        for start, end, label in post.spans:
            names[label].append(" ".join(post.tokens[start:end]))
    for label, lists in settings.names.items():
        read = [listed for source in lists if (listed := read_names(source))]
        longest = max(map(len, read), default=0)  # a short list is drawn from as often as a long one
        names[label] = [name for listed in read for name in listed * round(longest / len(listed))]
    has_tokens = cache(tokenize)
    return {splits.labels.index(label): list(filter(has_tokens, listed)) for label, listed in names.items()}


def _partial_examples(
    extra: PartialData, labels: list[str], held_out: HeldOut, open_handles: bool
) -> list[Example]:
    _check_known(
        [*extra.unmarked, *(ours for meant in extra.labels.values() for ours in meant)], labels, "data.extra"
    )
    posts = read_posts(*extra.files)
    source = ", ".join(extra.files)
    meanings = {label: [label] for label in labels} | extra.labels
    if missing := sorted(
        {span.label for post in posts for span in post.spans if not meanings.get(span.label)}
    ):
        raise InputError(
            f"{source}: data.extra does not say what {', '.join(missing)} means. Add it to labels."
        )
    kept = [post for post in posts if words_of(" ".join(post.tokens)) not in held_out]
    log.info(
        "%s: %d posts, %d dropped as like a dev or test post.", source, len(posts), len(posts) - len(kept)
    )
    return [
        split_tokens(
            gold_example(post, labels, meanings=meanings, unmarked=extra.unmarked, open_handles=open_handles)
        )
        for post in kept
    ]


def _check_known(named: Sequence[str], labels: Sequence[str], setting: str) -> None:
    if unknown := sorted(set(named) - set(labels)):
        raise InputError(
            f"{setting} names {unknown[0]}, which train lacks. Its labels are {', '.join(labels)}."
        )
