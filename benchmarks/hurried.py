"""`deskbell run`, hurried so that a thousand polls take seconds. It prints a dot for each.

It stands apart so that its memory is the service's own, and none of the benchmark's.
"""

import os

from deskbell import cli
from deskbell.jobs.collect.poll import poll_listings
from deskbell.service import schedule
from deskbell.sources import folder


def counted(*arguments) -> None:
    poll_listings(*arguments)
    print(end=".", flush=True)


if __name__ == "__main__":
    os.environ["DESKBELL_POLL_SECONDS"] = "0.02"
    schedule.poll_listings, folder.REST_SECONDS = counted, 0.01
    cli.main()
