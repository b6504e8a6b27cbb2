"""What another process spends between two moments."""

import os
import shlex
import signal
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from subprocess import DEVNULL, Popen
from tempfile import TemporaryFile
from typing import Any, NamedTuple

from benchmarks.installation import megabytes

PATIENCE_SECONDS = 120


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float = 0


class Timing(NamedTuple):
    cold: Cost
    warm: Cost | None


def cpu_seconds(pid: int) -> float:
    """Of all its threads, to the hundredth."""
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def cost_of(pid: int, work: Callable[[], object]) -> Cost:
    """Of a process that outlives the work. The peak is that of this stretch alone."""
    Path(f"/proc/{pid}/clear_refs").write_text("5")
    clock, cpu = time.perf_counter(), cpu_seconds(pid)
    work()
    return Cost(time.perf_counter() - clock, cpu_seconds(pid) - cpu, megabytes(pid, "VmHWM"))


def until(probe: Callable[[], object]) -> None:
    """As the tests' `eventually`, but prompt enough to time by."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not probe():
        if time.monotonic() > deadline:
            raise TimeoutError("deskbell did not answer.")
        time.sleep(0.003)


@contextmanager
def started(command: Sequence[str], settings: Mapping[str, str], **pipes: Any) -> Iterator[Popen]:
    """If the block fails, the process's last words are added to the error."""
    with TemporaryFile("w+") as said:
        options = {"stdin": DEVNULL, "stdout": said, "stderr": said, "text": True} | pipes
        with Popen(command, env=os.environ | settings, **options) as process:
            try:
                yield process
            except Exception as error:
                said.seek(0)
                error.add_note(f"{shlex.join(command)}\n{said.read()[-3000:]}")
                raise
            finally:
                process.kill()


def lap(process: Popen, meanwhile: Callable[[Popen], object] = lambda _: None) -> Cost:
    """Lets a process of `subject` go on until it next halts itself."""

    def work() -> None:
        process.send_signal(signal.SIGCONT)
        meanwhile(process)
        await_halt(process)

    return cost_of(process.pid, work)


def await_halt(process: Popen) -> None:
    change = os.waitid(os.P_PID, process.pid, os.WSTOPPED | os.WEXITED | os.WNOWAIT)
    if change.si_code != os.CLD_STOPPED:
        raise ChildProcessError(f"It ended early, with status {change.si_status}.")


def cost_of_ending(process: Popen) -> Cost:
    clock, cpu = time.perf_counter(), cpu_seconds(process.pid)
    process.send_signal(signal.SIGCONT)
    os.waitid(
        os.P_PID, process.pid, os.WEXITED | os.WNOWAIT
    )  # Its figures stay until it is reaped.
    return Cost(time.perf_counter() - clock, cpu_seconds(process.pid) - cpu)
