from collections import Counter

import pytest

from ner.errors import InputError
from ner.training.config import Config
from ner.training.mixture import build_mixture
from ner.training.splits import load_splits


def mixture_of(data=(), **sections):
    config = Config(data={"train": "sample:train", "dev": "sample:dev", **dict(data)}, **sections)
    splits = load_splits(config.data, config.seed)
    return build_mixture(config, splits), splits.labels


def test_an_extra_corpus_needs_to_explain_only_the_labels_that_train_lacks(tmp_path):
    extra = tmp_path / "extra.conll"
    extra.write_text("Zorblat B-person\nvisits O\nQuuxville B-TOWN\n")
    with pytest.raises(InputError, match="what TOWN means"):
        mixture_of({"extra": [{"files": [str(extra)]}]})
    mixture, labels = mixture_of({"extra": [{"files": [str(extra)], "labels": {"TOWN": ["location"]}}]})
    (example,) = [one for source in mixture.sources for one in source.examples if "Zorblat" in one.tokens]
    assert example.targets.nonzero()[1].tolist() == [
        2 * labels.index("person") + 1,
        0,
        2 * labels.index("location") + 1,
    ]


def test_a_short_list_of_names_counts_as_much_as_a_long_one(tmp_path):
    (short := tmp_path / "short.txt").write_text("Ada\nAlan\n")
    (long := tmp_path / "long.txt").write_text("".join(f"Bob{number}\n" for number in range(100)))
    mixture, labels = mixture_of(augment={"names": {"person": [str(short), str(long)]}})
    assert Counter(name[0] for name in mixture.augment.names[labels.index("person")]) == {"A": 100, "B": 100}
