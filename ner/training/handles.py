"""Teach which handles are entities: those that spell a name.

Most corpora do not draw that line: they mark either no handle or every one. So some handles are
swapped for a name written as a handle, and others for a random real handle tagged `O`. Real handles
spell a name only now and then, so that kind ends up an entity more often than not, and the rest do not.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from random import Random

from ner.text.bio import INSIDES
from ner.training.examples import Example

_WORD = re.compile(r"[A-Za-z0-9]+")
_LONGEST = 15  # Twitter's limit


class HandleSwapper:
    """`shares` and `names` are by label number; `examples` supply the real handles for `plain_share`."""

    def __init__(
        self,
        shares: Mapping[int, float],
        plain_share: float,
        names: Mapping[int, Sequence[str]],
        examples: Sequence[Example],
    ) -> None:
        self._names = {label: _short_names(names.get(label, ())) for label in shares}
        self._real = _real_handles(examples) if shares or plain_share else []
        shares = {label: share for label, share in shares.items() if self._names[label]}
        self._labels, self._weights, self._plain_share = list(shares), list(shares.values()), plain_share

    def __call__(self, example: Example, random: Random) -> Example:
        if not self._real or "@" not in example.tokens:
            return example
        tokens, targets = list(example.tokens), example.targets.copy()
        for place in _places(example):
            draw = random.random()
            if draw < sum(self._weights):
                (label,) = random.choices(self._labels, self._weights)
                tokens[place], tag = _as_handle(random.choice(self._names[label]), random), 2 * label + 1
            elif draw < sum(self._weights) + self._plain_share:
                tokens[place], tag = random.choice(self._real), 0
            else:
                continue
            targets[place - 1 : place + 1] = 0
            targets[place - 1, 0] = targets[place, tag] = 1
        return Example(tokens, targets)


def _places(example: Example) -> list[int]:
    """The words after an `@`, but for the first of several, as in `@ Central Park`."""
    tokens, targets = example
    return [
        place
        for place in range(1, len(tokens))
        if tokens[place - 1] == "@" and _WORD.search(tokens[place])
        if place + 1 == len(tokens) or targets[place + 1, INSIDES].sum() < 0.5 or targets[place + 1, 0] == 1
    ]


def _real_handles(examples: Sequence[Example]) -> list[str]:
    """Each once, so that a famous one is not taught as `O` again and again. Plain words are left out."""
    handles: set[str] = set()
    words: set[str] = set()
    for tokens, _ in examples:
        for before, token in zip(["", *tokens], tokens, strict=False):
            (handles if before == "@" else words).add(token)
    return sorted(filter(_WORD.search, handles - words))


def _short_names(names: Iterable[str]) -> list[list[str]]:
    split = (_WORD.findall(name) for name in dict.fromkeys(names) if name.isascii())
    return [words for words in split if 2 < len("".join(words)) <= _LONGEST]


def _as_handle(words: list[str], random: Random) -> str:
    handle = random.choices(["", "_"], [6, 1])[0].join(words)
    handle = handle.lower() if random.random() < 0.35 else handle
    return handle + random.choices(["", "_", str(random.randrange(100))], [17, 1, 2])[0]
