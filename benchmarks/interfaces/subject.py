"""The process that is timed. It does one thing twice, and halts between so that it can be measured.

It imports nothing ahead of time, as imports are most of a cold start.
"""

import os
import signal
import sys


def halt() -> None:
    sys.stdout.flush()
    os.kill(os.getpid(), signal.SIGSTOP)


def run_command(folder: str, *arguments: str) -> None:
    """Each time in a folder of its own, so that the second finds what the first found."""
    from deskbell.cli import main

    for turn in "cold", "warm":
        os.chdir(f"{folder}/{turn}")
        sys.argv = ["deskbell", *arguments]
        try:
            main()
        except SystemExit as end:
            if end.code:
                raise
        halt()


def run_call(inputs: str, code: str) -> None:
    import pickle
    from functools import cache

    import deskbell_analysis

    with open(inputs, "rb") as file:  # noqa: PTH123
        names = pickle.load(file) | {"analysis": deskbell_analysis}
    names["reader"] = cache(lambda: deskbell_analysis.Reader())
    halt()
    for _ in "cold", "warm":
        exec(code, names)
        halt()


if __name__ == "__main__":
    {"command": run_command, "call": run_call}[sys.argv[1]](*sys.argv[2:])
