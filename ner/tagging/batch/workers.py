"""Tag chunks in worker processes, in order.

Each worker has a pipe of its own, so either side sees at once when the other dies. The standard
library's pools share one pipe, and can wait for ever on a worker that was killed while writing.
"""

import multiprocessing
import os
import signal
import sys
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess

from ner.errors import InputError
from ner.tagging.batch.chunks import Chunk, ChunkTagger, Tagged

# Each worker has one core; libraries that start a thread for every core would only fight over them.
ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "TOKENIZERS_PARALLELISM": "false"}


@dataclass
class _Task:
    chunk: Chunk
    result: Tagged | None = None


def tag_in_workers(chunks: Iterable[Chunk], tag: ChunkTagger, count: int) -> Iterator[tuple[Chunk, Tagged]]:
    pool = _Pool(replace(tag, tagger=None), count)
    tasks: deque[_Task] = deque()

    def finished(leave: int) -> Iterator[tuple[Chunk, Tagged]]:
        while tasks and (tasks[0].result or len(tasks) > leave):
            if result := tasks[0].result:
                yield tasks.popleft().chunk, result
            else:
                pool.collect()

    try:
        for chunk in chunks:
            tasks.append(_Task(chunk, None if chunk.posts else tag([])))
            if chunk.posts:
                pool.submit(tasks[-1])
            yield from finished(leave=2 * count if chunk.full else 0)
        yield from finished(leave=0)
    finally:
        pool.close()


class _Pool:
    """Starts a worker only when all others are busy, and gives each one task at a time."""

    def __init__(self, tag: ChunkTagger, count: int) -> None:
        self._tag, self._count = tag, count
        self._workers: dict[Connection, BaseProcess] = {}
        self._busy: dict[Connection, _Task] = {}

    def submit(self, task: _Task) -> None:
        self.collect(timeout=None if len(self._busy) == self._count else 0)
        pipe = next((pipe for pipe in self._workers if pipe not in self._busy), None) or self._start()
        with self._watching(pipe):
            pipe.send(task.chunk.posts)
        self._busy[pipe] = task

    def collect(self, timeout: float | None = None) -> None:
        for pipe in wait(list(self._workers), timeout):
            assert isinstance(pipe, Connection)
            with self._watching(pipe):
                result = pipe.recv()
            if isinstance(result, InputError):
                raise result
            self._busy.pop(pipe).result = result

    def close(self) -> None:
        for worker in self._workers.values():
            worker.kill()
        for pipe, worker in self._workers.items():
            worker.join()
            pipe.close()

    def _start(self) -> Connection:
        # Not fork: this process may have threads, and a worker must not hold the others' pipes open.
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe()
        worker = context.Process(target=_serve, args=(theirs, self._tag), daemon=True)
        with theirs, _deaf_children():
            worker.start()
            self._workers[ours] = worker
        return ours

    @contextmanager
    def _watching(self, pipe: Connection) -> Iterator[None]:
        try:
            yield
        except (EOFError, OSError) as error:
            worker = self._workers[pipe]
            worker.join(5)
            raise ChildProcessError(
                f"a worker died (exit status {worker.exitcode}), perhaps for lack of memory. "
                "Run the command again with fewer --workers, and with --resume if it writes to a file."
            ) from error


@contextmanager
def _deaf_children() -> Iterator[None]:
    """Ctrl-C reaches every process, but is the parent's to handle, even while a child is starting."""
    if sys.platform == "win32":
        yield
        return
    resource_tracker.ensure_running()  # starting it later would unblock the signal
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _serve(pipe: Connection, tag: ChunkTagger) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.environ.update(ONE_THREAD)
    while True:
        try:
            posts = pipe.recv()
        except (EOFError, OSError):
            return
        try:
            result: Tagged | InputError = tag(posts)
        except InputError as error:
            result = error
        with suppress(OSError):  # the parent is gone, as the next read will show
            pipe.send(result)
