"""Teachers averaged, as distillation averages them. Decoding is tuned on WNUT17 dev, as in a run."""

import argparse

import numpy as np

from ner.analysis.evaluation import Evaluation
from ner.formats.labelled import LabelledPost
from ner.tagging.decoder import Decoder
from ner.tagging.folder import Manifest, find_model
from ner.text.bio import Span
from ner.training.calibrate import DevScores
from ner.training.distil import Teacher
from ner.training.splits import read_posts

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("teachers", nargs="+")
parser.add_argument("--gold", default="wnut17:dev")
args = parser.parse_args()
labels = Manifest.read(find_model(args.teachers[0])).labels
teachers = [Teacher(find_model(folder), labels) for folder in args.teachers]


def mean_logs(posts: list[LabelledPost]) -> np.ndarray:
    answers = [teacher.probabilities([post.tokens for post in posts]) for teacher in teachers]
    return np.log(np.mean(answers, axis=0, dtype=np.float32) + 1e-6)


dev, gold = read_posts("wnut17:dev"), read_posts(args.gold)
decoder = Decoder(labels, **DevScores(dev, mean_logs(dev), labels, None).decoding())
found = decoder.spans(mean_logs(gold), np.array([len(post.tokens) for post in gold]))
scores = Evaluation(gold, [[Span(*span[:3]) for span in spans] for spans in found]).scores
print(*(f"{name} {100 * scores[name]:.2f}" for name in ("precision", "recall", "f1")))
