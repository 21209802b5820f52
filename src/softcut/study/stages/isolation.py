"""Runs fits in another process, so that one which crashes, exits or hangs costs only itself."""

import contextlib
import ctypes
import multiprocessing
import signal
import sys
import time
import traceback
from collections.abc import Callable, Sequence
from functools import partial
from multiprocessing.connection import Connection
from typing import Any, Self

import psutil

from softcut.study.files import JobError
from softcut.study.importing import resolve

# A fit is named once it has taken so long, and again at each doubling.
LONG_SECONDS = 30
STOP_SIGNALS = signal.SIGINT, signal.SIGTERM
_PR_SET_PDEATHSIG = 1


class FitFailure(JobError):
    """A cause that may pass, unlike any other `JobError`. The next run tries again."""


def end_descendants(pid: int | None = None, grace: float = 0) -> None:
    """`grace` is the seconds that they get to tidy up."""
    running = []
    with contextlib.suppress(psutil.NoSuchProcess):
        running = psutil.Process(pid).children(recursive=True)
    deadline = time.monotonic() + grace
    for process in running:
        with contextlib.suppress(psutil.Error):
            process.terminate()
    for process in running:
        # psutil's own `wait` would take a child's exit status from whoever started it.
        with contextlib.suppress(psutil.Error):
            while time.monotonic() < deadline and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.02)
            process.kill()


def _die_with_parent() -> None:
    """On Linux, even if the parent is killed and this process is stuck in compiled code."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)


def end_with_the_run() -> None:
    """For a job. After a signal it removes its unfinished files, and ends its worker."""

    def leave(number: int, _: object) -> None:
        for each in STOP_SIGNALS:
            signal.signal(each, signal.SIG_IGN)
        sys.exit(128 + number)

    _die_with_parent()
    for number in STOP_SIGNALS:
        signal.signal(number, leave)


class Worker:
    """One process serves all the fits of a job, and only a fit that ends it costs a new one."""

    def __init__(self, time_limit: float | None = None) -> None:
        self._time_limit = time_limit or float("inf")
        self._process: Any = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()

    def run(self, work: Callable[[], Any], label: str, imports: Sequence[str] = ()) -> Any:
        """The paths in `imports` are loaded before the clock starts."""
        if self._process is None:
            self._start()
        self._ask(partial(_load, imports), label, float("inf"))
        return self._ask(work, label, self._time_limit)

    def _ask(self, work: Callable[[], Any], label: str, limit: float) -> Any:
        try:
            self._pipe.send(work)
            self._wait(label, limit)
            result, error = self._pipe.recv()
        except (EOFError, OSError):
            raise FitFailure(_cause(self._stop())) from None
        if error:
            raise error
        return result

    def _start(self) -> None:
        context: Any = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
        self._pipe, far_end = context.Pipe()
        self._process = process = context.Process(target=_serve, args=(far_end,))
        process.start()
        far_end.close()

    def _wait(self, label: str, limit: float) -> None:
        began, due = time.monotonic(), LONG_SECONDS
        while not self._pipe.poll(0.2):
            # A process that the fit has started may hold the pipe open.
            if not (self._process.is_alive() or self._pipe.poll()):
                raise EOFError
            if (spent := time.monotonic() - began) > limit:
                self._stop()
                raise FitFailure(f"It passed the time limit of {limit:g} s.")
            if spent > due:
                print(f"Still running after {due:g} s: {label}.", flush=True)
                due *= 2

    def _stop(self) -> int:
        """Its exit status."""
        process, self._process = self._process, None
        if process is None:
            return 0
        end_descendants(process.pid)
        process.kill()
        process.join()
        self._pipe.close()
        return process.exitcode


def _load(paths: Sequence[str]) -> None:
    for path in paths:
        resolve(path)


def _serve(pipe: Connection) -> None:
    _die_with_parent()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the job gets it too, and ends this process
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    with contextlib.suppress(EOFError):
        while work := pipe.recv():
            try:
                answer: tuple[Any, JobError | None] = work(), None
            except BaseException as error:
                traceback.print_exc()
                answer = None, _told(error)
            sys.stdout.flush()
            sys.stderr.flush()
            pipe.send(answer)


def _told(error: BaseException) -> JobError:
    if isinstance(error, SystemExit):
        return FitFailure(f"It called exit({error.code!r}).")
    text = " ".join(str(error).split())[:400]
    if isinstance(error, JobError):
        return JobError(text)
    return FitFailure(f"{type(error).__name__}: {text}".removesuffix(": "))


def _cause(status: int) -> str:
    if status >= 0:
        return f"It ended its process, with status {status}."
    if -status == signal.SIGKILL:
        return "It was killed (SIGKILL), as happens when memory runs out."
    return f"It crashed with {signal.Signals(-status).name} ({signal.strsignal(-status)})."
