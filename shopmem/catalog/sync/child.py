"""The process that imports. A server's first start waits for it, so it loads no more than it needs."""

import gc
import os
import pickle
import signal
import sys

from shopmem.catalog.sync import run
from shopmem.errors import SyncError


def main() -> None:
    # The parent decides when to stop. Exiting by exception removes the half-built index.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    gc.set_threshold(50_000)  # an import makes many objects and few cycles
    parent = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what an adapter prints must not reach the parent as a message
    job = pickle.load(sys.stdin.buffer)
    if job.in_background:
        os.nice(10)

    def send(message: object) -> None:
        packed = pickle.dumps(message)
        parent.write(len(packed).to_bytes(4) + packed)
        parent.flush()

    try:
        send(run(job, lambda done, total: send((done, total))))
    except SyncError as error:
        send(error)
    os._exit(0)  # freeing millions of objects one by one takes seconds


if __name__ == "__main__":
    main()
