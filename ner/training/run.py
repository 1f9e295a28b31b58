"""One whole run: read the data, fit, export, calibrate on dev, score and report."""

import logging
import time
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from ner.analysis.run import write_results
from ner.tagging.folder import Manifest, written_atomically
from ner.tagging.loading import load_tagger
from ner.training.calibrate import DevScores
from ner.training.config import Config
from ner.training.run_folder import is_first_process, open_run
from ner.training.splits import Splits, load_splits

log = logging.getLogger(__name__)


def train(
    config: Config, *, output: Path | None = None, name: str = "run", overwrite: bool = False
) -> tuple[Path, dict[str, Any]] | None:
    """The run's folder and its metrics; None on all but the first process of a DDP run."""
    started = time.monotonic()
    splits = load_splits(config.data, config.seed)
    run = open_run(config, splits, output=output, name=name, overwrite=overwrite)
    log.info("Training on %d posts, labels %s, in %s.", len(splits.train), ", ".join(splits.labels), run.path)

    # Imported here so that a wrong config or file is refused without the wait for torch.
    if config.baseline:
        from ner.training.baseline import fit_baseline

        write_model = partial(fit_baseline(config.baseline, config, splits).export, config.baseline)
        threads = 1
    else:
        import torch

        from ner.training.export import export
        from ner.training.fit import fit

        write_model = partial(export, fit(config, splits, run.logs, run.checkpoints))
        threads = torch.get_num_threads()
    if not is_first_process():
        return None
    with written_atomically(run.model) as draft:
        _calibrated(write_model(draft), draft, splits, threads, config).write(draft)
    run.write_config(config)
    metrics = write_results(
        run.path,
        load_tagger(run.model, threads=threads),
        train=splits.train,
        dev=splits.dev,
        test=splits.test,
        details={"seconds": round(time.monotonic() - started, 1)},
    )
    run.finish()
    return run.path, metrics


def _calibrated(manifest: Manifest, folder: Path, splits: Splits, threads: int, config: Config) -> Manifest:
    tagger = load_tagger(folder, threads=threads)
    emissions = tagger.scorer.emissions([post.tokens for post in splits.dev])
    scores = DevScores(splits.dev, emissions, tagger.labels, tagger.transitions)
    if not config.baseline:
        return replace(manifest, **scores.decoding())  # type: ignore[arg-type]
    bias = scores.best_bias()[0] if config.baseline.tune_bias else 0.0
    return replace(manifest, outside_bias=bias, temperature=scores.best_temperature(bias))
