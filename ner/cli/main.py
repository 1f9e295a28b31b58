"""Pick the subcommand, and turn bad input into one line on standard error."""

import argparse
import atexit
import gc
import io
import logging
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from ner.errors import InputError

# Each is a module of this package with `add_arguments(parser)` and `run(args) -> int | None`.
# Only the chosen one is imported, which keeps start-up quick.
COMMANDS = {
    "tag": "find the entities in files of posts",
    "train": "train, score and export a model",
    "evaluate": "score a model or a file of predictions",
    "transitions": "show the tag transitions that a model's CRF learnt",
    "clusters": "group tokens by how sure a model is of them",
    "data": "describe labelled files, and find what will hurt training",
    "compare": "put runs side by side",
    "classify": "label whole documents: train, predict, evaluate",
    "ngrams": "clean and count n-grams, predict words, write plays",
    "serve": "open a local page and a JSON API",
}


def main(argv: Sequence[str] | None = None) -> int:
    # Importing torch or scikit-learn makes many lasting objects. By default the collector goes
    # through them all again and again, and once more at exit.
    gc.set_threshold(10_000)
    atexit.register(gc.freeze)
    args = _parse(list(sys.argv[1:] if argv is None else argv))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # posts hold emoji, whatever the locale
    log = logging.getLogger("ner")
    log.handlers = [logging.StreamHandler(sys.stderr)]
    log.setLevel(logging.INFO)
    try:
        status = args.run(args) or 0
        sys.stdout.flush()
    except BrokenPipeError:
        # Python flushes standard output again at exit, and would complain there.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except InputError as error:
        return _fail(str(error))
    except OSError as error:
        return _fail(f"{error.filename}: {error.strerror}." if error.filename else str(error))
    except KeyboardInterrupt:
        return 130
    return status


def _parse(argv: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="ner", description="Named entities in tweets and other noisy text.")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        if argv[:1] == [name]:
            module = import_module(f"ner.cli.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    args, rest = parser.parse_known_args(argv)
    if "overrides" in args:
        args.overrides = rest
    elif rest:
        parser.error(f"unrecognized arguments: {' '.join(rest)}")
    return args


def _fail(message: str) -> int:
    print(f"ner: {message}", file=sys.stderr)
    return 1
