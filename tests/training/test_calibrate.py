import numpy as np

from ner.formats.labelled import LabelledPost
from ner.training.calibrate import DevScores


def dev_scores(*groups):
    """Each group is a count of one-word posts, their gold tag, and the model's margin for an entity."""
    posts = [LabelledPost(["w"], [tag], [1]) for count, tag, _ in groups for _ in range(count)]
    emissions = [[0, margin, -50] for count, _, margin in groups for _ in range(count)]
    return DevScores(posts, np.array(emissions, np.float32), ["a"], None)


def test_the_bias_parts_names_from_other_words():
    bias, f1 = dev_scores((10, "B-a", -1.2), (10, "O", -2.8)).best_bias()
    assert -2.8 < bias < -1.2
    assert f1 == 1


def test_entities_below_half_of_the_f1_are_dropped():
    scores = dev_scores((60, "B-a", 5), (20, "O", 5), (60, "B-a", -9), (500, "O", -9))
    assert scores.decoding()["least_score"] == 0.3  # 60 right of 80 found and 120 wanted: F1 0.6


def test_an_overconfident_model_is_cooled():
    assert dev_scores((73, "B-a", 2), (27, "O", 2)).best_temperature(0) == 2
