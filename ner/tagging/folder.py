"""The model folder: `model.json` beside safetensors and ONNX files. Nothing in it is code."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

from ner.errors import InputError
from ner.formats.folders import read_manifest

FORMAT_VERSION = 2  # 1 lacks `least_score`
BUNDLED = Path(__file__).parents[1] / "bundled"
MANIFEST = "model.json"
WEIGHTS = "weights.safetensors"


@dataclass(frozen=True, kw_only=True)
class Manifest:
    format_version: int = FORMAT_VERSION
    kind: str
    """Which scorer opens the folder."""
    labels: list[str]
    outside_bias: float = 0.0
    entry_bonus: float = 0.0
    temperature: float = 1.0
    least_score: float = 0.0
    settings: dict[str, Any] = field(default_factory=dict)
    """What that scorer needs to know."""

    def write(self, folder: Path) -> None:
        (folder / MANIFEST).write_text(json.dumps(asdict(self), indent=2) + "\n", encoding="utf-8")

    @classmethod
    def read(cls, folder: Path) -> "Manifest":
        path = folder / MANIFEST
        try:
            return cls(**read_manifest(path, FORMAT_VERSION))
        except InputError:
            raise
        except (ValueError, KeyError, TypeError) as error:
            raise InputError(f"{path}: damaged ({error}). Copy or train the model again.") from error


def find_model(model: str | PathLike[str] | None) -> Path:
    """The model folder that a user means: the bundled one, the given one, or that of a given run."""
    if model is None:
        return BUNDLED
    given = Path(model).expanduser()
    for folder in (given, given / "model"):
        if (folder / MANIFEST).is_file():
            return folder
    raise InputError(
        f"{model}: no {MANIFEST} here. Name the model folder of a run, such as runs/default/model."
    )


@contextmanager
def written_atomically(folder: Path) -> Iterator[Path]:
    """Yield an empty folder that takes the place of `folder` only once it is complete."""
    draft, replaced = (folder.with_name(f".{folder.name}.{state}") for state in ("partial", "replaced"))
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(parents=True)
    try:
        yield draft
        if folder.exists():
            shutil.rmtree(replaced, ignore_errors=True)
            folder.rename(replaced)
        draft.rename(folder)
        shutil.rmtree(replaced, ignore_errors=True)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
