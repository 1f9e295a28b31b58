"""The decoder against an enumeration of every path."""

from itertools import pairwise, product

import numpy as np
import pytest

from ner.tagging.decoder import Decoder, Transitions
from ner.text.bio import spans_of

TAGS = ["O", "B-a", "I-a", "B-b", "I-b"]
LENGTHS = np.array([3, 1, 5, 2, 5, 4])
BIAS, TEMPERATURE = -0.5, 1.3


@pytest.fixture(params=range(5))
def case(request):
    random = np.random.default_rng(request.param)
    weights = Transitions(random.normal(size=5), random.normal(size=(5, 5)), random.normal(size=5))
    emissions = random.normal(scale=2, size=(LENGTHS.sum(), 5)).astype(np.float32)
    posts = np.split(emissions, np.cumsum(LENGTHS)[:-1])
    decoder = Decoder(["a", "b"], weights, outside_bias=BIAS, temperature=TEMPERATURE)
    return decoder, emissions, [path_probabilities(post, weights) for post in posts]


def path_probabilities(emissions, weights):
    masses = {}
    for path in product(range(5), repeat=len(emissions)):
        names = ["O", *(TAGS[tag] for tag in path)]
        if all(b[0] != "I" or a[2:] == b[2:] for a, b in pairwise(names)):
            score = weights.start[path[0]] + weights.end[path[-1]] + BIAS * path.count(0)
            score += sum(weights.between[move] for move in pairwise(path))
            masses[path] = np.exp((score + emissions[range(len(path)), path].sum()) / TEMPERATURE)
    total = sum(masses.values())
    return {path: mass / total for path, mass in masses.items()}


def spans(path):
    return spans_of([TAGS[tag] for tag in path])


def test_finds_the_best_legal_path(case):
    decoder, emissions, posts = case
    assert decoder.best_paths(emissions, LENGTHS).tolist() == [
        t for paths in posts for t in max(paths, key=paths.get)
    ]


def test_tag_probabilities(case):
    decoder, emissions, posts = case
    expected = [sum(p * np.eye(5)[list(path)] for path, p in paths.items()) for paths in posts]
    np.testing.assert_allclose(decoder.probabilities(emissions, LENGTHS), np.concatenate(expected), atol=1e-5)


def test_a_score_is_the_probability_of_exactly_that_entity(case):
    decoder, emissions, posts = case
    for found, paths in zip(decoder.spans(emissions, LENGTHS), posts, strict=True):
        assert [span[:3] for span in found] == spans(max(paths, key=paths.get))
        for span in found:
            assert span.score == pytest.approx(
                sum(p for path, p in paths.items() if span[:3] in spans(path)), abs=6e-5
            )


def test_the_entry_bonus_finds_more_entities_and_leaves_their_scores_honest():
    emissions = np.log(np.array([[0.6, 0.4, 1e-9], [1, 1e-9, 1e-9], [0.1, 0.9, 1e-9]], np.float32))
    plain, eager = (Decoder(["a"], entry_bonus=bonus).spans(emissions, np.array([3])) for bonus in (0, 1))
    assert plain == [[(2, 3, "a", 0.9)]]
    assert eager == [[(0, 1, "a", 0.4), (2, 3, "a", 0.9)]]


def test_only_entities_below_the_least_score_are_dropped(case):
    decoder, emissions, _ = case
    everything = decoder.spans(emissions, LENGTHS)
    least = sorted(span.score for found in everything for span in found)[3]
    choosy = Decoder(
        ["a", "b"], decoder.transitions, outside_bias=BIAS, temperature=TEMPERATURE, least_score=least
    )
    assert choosy.spans(emissions, LENGTHS) == [
        [s for s in found if s.score >= least] for found in everything
    ]


def test_emissions_that_demand_an_illegal_path_still_give_a_legal_one():
    emissions = np.array([[0, 1, 900, 0, 0], [0, 0, 0, 1, 900]] * 2000, np.float32)
    (found,) = Decoder(["a", "b"]).spans(emissions, np.array([4000]))
    assert found
    assert all(0 <= span.score <= 1 for span in found)
