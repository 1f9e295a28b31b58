"""Tag files on this machine."""

from __future__ import annotations

import io
import os
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import ExitStack, closing, suppress
from itertools import chain, islice
from pathlib import Path
from typing import IO, TYPE_CHECKING

from ner.errors import InputError
from ner.tagging.batch.chunks import Chunk, ChunkTagger, Tagged, chunked, with_pauses
from ner.tagging.batch.outputs import FileOutput, StreamOutput
from ner.tagging.batch.plan import JobOptions, Plan
from ner.tagging.batch.summary import Summary

if TYPE_CHECKING:
    from ner.tagging.tagger import Tagger


def tag_files(
    inputs: Sequence[str | os.PathLike[str]],
    output: Path | IO[bytes],
    options: JobOptions | None = None,
    *,
    tagger: Tagger | None = None,
    on_progress: Callable[[Summary], object] | None = None,
) -> Summary:
    """`ner tag` as a function. A `tagger` already loaded from `options.model` serves when no worker does."""
    start = time.monotonic()
    options = options or JobOptions()
    plan = Plan.make(inputs, output if isinstance(output, Path) else None, options)
    plan.try_sources()
    with ExitStack() as stack:
        target = _target(output, plan, stack)
        stack.enter_context(target.writing())
        summary = target.summary
        items = islice(chain.from_iterable(map(plan.items, plan.sources)), summary.records, None)
        size = plan.chunk_posts
        chunks = chunked(with_pauses(items, size) if plan.is_live else items, size, strict=options.strict)
        tag = ChunkTagger(plan.model, plan.writer, options.min_score, tagger)
        for chunk, tagged in stack.enter_context(closing(_tag_chunks(chunks, tag, options.workers))):
            summary.add(len(chunk.posts), chunk.notices, chunk.rejects, tagged.names)
            target.write(tagged.data, chunk.rejects)
            if on_progress:
                on_progress(summary)
    summary.seconds = time.monotonic() - start
    return summary


def _target(output: Path | IO[bytes], plan: Plan, stack: ExitStack) -> FileOutput | StreamOutput:
    if not isinstance(output, Path):
        with suppress(io.UnsupportedOperation):
            plan.protect_inputs([output.fileno()])
        return StreamOutput(output, plan)
    if output.is_dir():
        raise InputError(f"{output}: this is a folder. Name a file, such as {output / 'tagged.jsonl'}.")
    if output.exists() and not output.is_file():  # a device or a pipe must not be renamed over
        return StreamOutput(stack.enter_context(output.open("wb")), plan)
    return FileOutput(output, plan)


def _tag_chunks(
    chunks: Iterator[Chunk], tag: ChunkTagger, workers: int | None
) -> Generator[tuple[Chunk, Tagged], None, None]:
    """Workers start only once a chunk is full: a small input is done before they would be ready."""
    for chunk in chunks:
        if chunk.full and workers != 1:
            from ner.tagging.batch.workers import tag_in_workers

            if not workers:
                from joblib import cpu_count  # slow to import

                workers = cpu_count()
            if workers > 1:
                yield from tag_in_workers(chain([chunk], chunks), tag, workers)
                return
        yield chunk, tag(chunk.posts)
