"""Several networks as one: their emissions and CRF weights averaged, and decoding tuned on WNUT17 dev."""

import argparse
from dataclasses import astuple, dataclass

import numpy as np

import ner
from ner.analysis.evaluation import Evaluation
from ner.tagging.decoder import Decoder, Transitions
from ner.tagging.tagger import Tagger
from ner.training.calibrate import DevScores
from ner.training.splits import read_posts


@dataclass
class MeanScorer:
    members: list[Tagger]

    def emissions(self, posts: list[list[str]]) -> np.ndarray:
        return np.mean([member.scorer.emissions(posts) for member in self.members], axis=0)


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("models", nargs="+")
parser.add_argument("--gold", nargs="+", default=["wnut17:dev"])
args = parser.parse_args()
members = [ner.load(model) for model in args.models]
scorer, labels = MeanScorer(members), members[0].labels
weights = zip(*(astuple(member.transitions) for member in members), strict=True)
transitions = Transitions(*(np.mean(alike, axis=0) for alike in weights))

dev = read_posts("wnut17:dev")
on_dev = DevScores(dev, scorer.emissions([post.tokens for post in dev]), labels, transitions)
tagger = Tagger(scorer, Decoder(labels, transitions, **on_dev.decoding()))
for gold in args.gold:
    scores = Evaluation.of_tagger(tagger, read_posts(gold)).scores
    print(gold, *(f"{name} {100 * scores[name]:.2f}" for name in ("precision", "recall", "f1")))
