"""Public data sets by name: downloaded once, checked by hash, and kept in the data cache."""

import csv
import os
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ner.errors import InputError
from ner.formats.sources import Source, find_sources

_OWN_SETS = ("sample", "model-labelled", "names")
_STANDOFF = ("model-labelled:train", "model-labelled:dev")
_STANDOFF_TEXT_FIELDS = {"wnut17-raw": None, "tweeteval": None, "crisislex": None, "goemotions": "1"}


class PublicFile(NamedTuple):
    name: str
    """`set:part`, such as `wnut17:train`."""
    path: str
    sha256: str
    url: str
    licence: str


@cache
def public_files() -> list[PublicFile]:
    with Path(__file__).with_suffix(".tsv").open(encoding="utf-8") as table:
        return [PublicFile(**row) for row in csv.DictReader(table, delimiter="\t")]


def project_file(name: str) -> Path:
    """A file of `configs/` or `data/`: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).parents[1]
    return (package if (package / "configs").is_dir() else package.parent) / name


@cache
def _own_files() -> dict[str, Path]:
    return {
        f"{name}:{path.stem}": path for name in _OWN_SETS for path in project_file(f"data/{name}").glob("*")
    }


def user_cache() -> Path:
    import pooch  # slow to import, and most commands never get here

    return Path(pooch.os_cache("noisy-ner"))


def data_cache() -> Path:
    return Path(os.environ.get("NER_DATA") or user_cache()).expanduser()


def locate(source: str | Path) -> list[Path]:
    """The files behind a path, a public file (`btc:a`), a whole set (`btc`) or a set of `data/`."""
    if own := _own_files().get(str(source)):
        return [_with_public_texts(own) if source in _STANDOFF else own]
    path = Path(source).expanduser()
    if path.is_file():
        return [path]
    if named := [file for file in public_files() if str(source) in (file.name, file.name.split(":")[0])]:
        return [fetch(file) for file in named]
    if path.exists():  # a folder or a pipe
        return [path]
    sets = ", ".join(dict.fromkeys(file.name.split(":")[0] for file in public_files()))
    raise InputError(f"{source}: no such file. Give a path, or a public set ({sets}), such as wnut17:dev.")


def _with_public_texts(labels: Path) -> Path:
    from ner.formats.posts import read_texts
    from ner.formats.standoff import with_texts

    texts = (
        text
        for name, field in _STANDOFF_TEXT_FIELDS.items()
        for path in locate(name)
        for text in read_texts(path, field)
    )
    return with_texts(labels, texts, user_cache() / "model-labelled")


def locate_one(source: str | Path) -> Path:
    first, *others = locate(source)
    if others:
        parts = ", ".join(file.name for file in public_files() if file.name.startswith(f"{source}:"))
        raise InputError(f"{source} has several files. Name one of {parts}.")
    return first


def locate_sources(names: Iterable[str | os.PathLike[str]]) -> list[Source]:
    """`find_sources`, with public names too."""
    return find_sources(path for name in names for path in (["-"] if name == "-" else locate(str(name))))


def fetch(file: PublicFile) -> Path:
    import pooch

    target = data_cache() / file.path
    remedy = f"Put the file from {file.url} at {target}, or point NER_DATA at a folder that has it."
    # pooch wants a writable folder even when it has nothing to do, and would replace a changed file.
    if target.exists():
        if pooch.file_hash(str(target)) != file.sha256:
            raise InputError(f"{file.name}: the cached file is not the published one. {remedy}")
        return target
    try:
        pooch.retrieve(file.url, f"sha256:{file.sha256}", fname=target.name, path=target.parent)
    except OSError as error:
        raise InputError(f"{file.name}: the download failed ({type(error).__name__}). {remedy}") from error
    except ValueError as error:
        raise InputError(f"{file.name}: the download has the wrong SHA-256. {remedy}") from error
    return target
