"""The project's labels for public posts. A hash names each post, whose text is not ours to ship."""

from collections.abc import Iterable
from hashlib import sha256
from pathlib import Path

import orjson
from filelock import FileLock

from ner.errors import InputError


def post_key(text: str) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()[:12]


def with_texts(labels: Path, texts: Iterable[str], cache: Path) -> Path:
    """A labelled file in `cache`. `texts` are read only if it is not there yet."""
    content = labels.read_bytes()
    joined = cache / sha256(content).hexdigest()[:16] / labels.name
    joined.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(joined.with_suffix(".lock")):
        if not joined.exists():
            entities = {row["post"]: row["entities"] for row in map(orjson.loads, content.splitlines())}
            found = {key: text for text in texts if (key := post_key(text)) in entities}
            if missing := len(entities) - len(found):
                raise InputError(
                    f"{labels}: {missing:,} of its posts are in no public set. Restore the file."
                )
            draft = joined.with_suffix(".partial")
            rows = ({"text": found[key], "entities": spans} for key, spans in entities.items())
            draft.write_bytes(b"\n".join(map(orjson.dumps, rows)))
            draft.replace(joined)
    return joined
