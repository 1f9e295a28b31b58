"""What users stored with a release still opens, and answers as that release did.

`v1/` was written by commit d21a38d, the last with model format 1.
"""

from pathlib import Path

import pytest

import ner
from ner import documents, ngrams
from ner.training.model import load_model

V1 = Path(__file__).with_name("v1")


def test_a_network_finds_the_same_entities():
    (found,) = ner.load(V1 / "network").tag(["Flying to Oslo with Maya Jones on Friday"])
    assert [(entity.text, entity.label, entity.score) for entity in found] == [
        ("Flying", "corporation", pytest.approx(0.2015, abs=2e-4)),
        ("Maya Jones", "creative-work", pytest.approx(0.0848, abs=2e-4)),
    ]


def test_a_network_can_be_trained_further():
    assert load_model(V1 / "network", ["drug"]).network.context.tag_head.out_features == 3


def test_a_classifier_gives_the_same_scores():
    (prediction,) = documents.load(V1 / "classifier").predict(["cheese soup"])
    assert prediction.scores == pytest.approx({"food": 0.99998893, "sport": 1.10695e-05}, rel=1e-3)


def test_a_store_has_all_its_ngrams():
    assert ngrams.read_table(V1 / "store").num_rows == 24
    assert ngrams.Predictor(V1 / "store").next("garlic")[0].word == "soup"
