"""The typed config: a YAML file, then dotted overrides. docs/training.md describes each setting."""

from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

import yaml
from pydantic import (
    BaseModel,
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    ValidationError,
)

from ner.baselines.settings import BaselineSettings
from ner.errors import InputError
from ner.formats.registry import project_file
from ner.model.settings import NetworkSettings, Section, Share


class PartialData(Section):
    """Another corpus. A label that `labels` does not explain means itself."""

    files: list[str]
    labels: dict[str, list[str]] = {}
    unmarked: list[str] = []
    share: Share = 1.0


class DataSettings(Section):
    train: str
    dev: str | None = None
    test: str | None = None
    dev_share: Annotated[float, Field(gt=0, lt=1)] = 0.15
    handles: Literal["as-labelled", "unlabelled"] = "as-labelled"
    empty_share: Share = 1.0
    extra: list[PartialData] = []
    held_out: list[str] = []


class AugmentSettings(Section):
    split_signs: Share = 0.3
    join_signs: Share = 0.15
    lower_case: Share = 0.1
    upper_case: Share = 0.02
    hashtags: Share = 0.03
    handles: dict[str, Share] = {}
    swap_names: Share = 0.0
    names: dict[str, list[str]] = {}


class UnlabelledData(Section):
    files: list[str]
    text_field: str | None = None
    limit: PositiveInt | None = None
    teachers: list[str] = []


class DistilSettings(Section):
    teachers: Annotated[list[str], Field(min_length=1)]
    unlabelled: Annotated[list[UnlabelledData], Field(min_length=1)]
    gold_repeats: NonNegativeInt = 2


class TrainingSettings(Section):
    epochs: PositiveInt = 20
    patience: PositiveInt = 8
    batch_size: PositiveInt = 32
    learning_rate: PositiveFloat = 3e-3
    encoder_learning_rate: NonNegativeFloat = 0.0
    crf_learning_rate: PositiveFloat = 0.02
    weight_decay: NonNegativeFloat = 0.01
    averaging: Annotated[float, Field(ge=0, lt=1)] = 0.0
    frozen_layers: NonNegativeInt = 0
    dropout: Annotated[float, Field(ge=0, lt=1)] = 0.3
    entity_weight: NonNegativeFloat = 0.5
    pos_weight: NonNegativeFloat = 0.2
    crf: Literal["joint", "after"] = "joint"
    crf_epochs: PositiveInt = 3


class HardwareSettings(Section):
    accelerator: Literal["auto", "cpu", "cuda", "mps"] = "auto"
    devices: PositiveInt = 1
    nodes: PositiveInt = 1
    precision: Literal["auto", "32-true", "bf16-mixed"] = "auto"


class Config(Section):
    seed: Annotated[int, Field(ge=0, lt=2**32)] = 1
    init: str | None = None
    data: DataSettings
    baseline: BaselineSettings | None = None
    network: NetworkSettings = NetworkSettings()
    augment: AugmentSettings = AugmentSettings()
    distil: DistilSettings | None = None
    training: TrainingSettings = TrainingSettings()
    hardware: HardwareSettings = HardwareSettings()


def find_config(name: str | None) -> Path:
    """A path, or else one of the project's own configs, which an installed copy has too."""
    path = Path(name) if name else project_file("configs/default.yaml")
    own = project_file(f"configs/{(name or '').removeprefix('configs/').removesuffix('.yaml')}.yaml")
    return own if not path.is_file() and own.is_file() else path


def load_config(path: Path, overrides: Sequence[str] = ()) -> Config:
    """`overrides` are command-line words: `["--training.epochs", "3", "--seed=2"]`."""
    tree = _parse_yaml(path.read_bytes(), str(path)) or {}
    if not isinstance(tree, dict):
        raise InputError(f"{path}: a config is a mapping of settings. See configs/default.yaml.")
    for key, value in _pairs(overrides):
        parts = key.split(".")  # past a section and its setting come labels, which keep their hyphens
        *sections, name = [part.replace("-", "_") for part in parts[:2]] + parts[2:]
        branch = tree
        for section in sections:
            if not isinstance(branch.get(section), dict):
                branch[section] = {}
            branch = branch[section]
        branch[name] = _parse_yaml(value, f"--{key}")
    if tree.get("init") and tree.get("network"):
        raise InputError(
            f"{path}: with init, the network is that of the first model. Remove init or network."
        )
    try:
        return Config.model_validate(tree)
    except ValidationError as error:
        raise InputError(f"{path}: {_explain(error)}") from error


def _parse_yaml(text: str | bytes, source: str) -> Any:
    try:
        return yaml.safe_load(text)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        place = f"{source}:{mark.line + 1}" if mark else source
        raise InputError(
            f"{place}: not valid YAML ({getattr(error, 'problem', 'not UTF-8 text')})."
        ) from error


def _pairs(words: Sequence[str]) -> Iterator[tuple[str, str]]:
    remaining = iter(words)
    for word in remaining:
        key, equals, attached = word.partition("=")
        value = attached if equals else next(remaining, None)
        if not key.startswith("--") or value is None:
            raise InputError(f"{word}: write a setting as --name VALUE, such as --training.epochs 5.")
        yield key[2:], value


def _explain(error: ValidationError) -> str:
    problem = min(error.errors(), key=lambda found: found["type"] != "extra_forbidden")
    key = ".".join(part for part in problem["loc"] if isinstance(part, str))
    if problem["type"] == "missing":
        return f"the setting {key} is missing. Add it."
    if problem["type"] != "extra_forbidden":
        return f"{key} is {problem['input']!r}. {problem['msg']}."
    known = list(_keys(Config))
    same_name = [other for other in known if other.split(".")[-1] == key.split(".")[-1]]
    nearest = same_name or get_close_matches(key, known, n=1, cutoff=0)
    return f"there is no setting {key}. Did you mean {nearest[0]}?"


def _keys(section: type[BaseModel]) -> Iterator[str]:
    for name, field in section.model_fields.items():
        yield name
        for kind in (field.annotation, *get_args(field.annotation)):
            if isinstance(kind, type) and issubclass(kind, BaseModel):
                yield from (f"{name}.{key}" for key in _keys(kind))
