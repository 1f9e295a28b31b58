import json

import pytest

from ner.errors import InputError
from ner.formats.corpus import read_labelled
from ner.formats.registry import locate_one
from ner.formats.standoff import post_key, with_texts

POST = "😀 off to #Oslo"


@pytest.fixture
def labels(tmp_path):
    path = tmp_path / "labels.jsonl"
    path.write_text(json.dumps({"post": post_key(POST), "entities": [[10, 14, "location"]]}) + "\n")
    return path


def test_labels_meet_their_posts_once(labels, tmp_path):
    joined = with_texts(labels, ["another post", POST, POST], tmp_path / "cache")
    (post,) = read_labelled(joined)
    assert list(zip(post.tokens, post.tags, strict=True))[-2:] == [("#", "O"), ("Oslo", "B-location")]
    assert with_texts(labels, [], tmp_path / "cache") == joined


def test_a_missing_post_is_refused(labels, tmp_path):
    with pytest.raises(InputError, match="1 of its posts"):
        with_texts(labels, ["another post"], tmp_path / "cache")


def test_the_project_labels_fit_the_public_posts(public_data, caplog):
    train, dev = (read_labelled(locate_one(f"model-labelled:{part}")) for part in ("train", "dev"))
    assert (len(train), len(dev)) == (7852, 1179)
    assert not {tuple(post.tokens) for post in train} & {tuple(post.tokens) for post in dev}
    assert not caplog.records
