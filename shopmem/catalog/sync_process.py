"""Runs an import in a child process, which cannot stall chat and takes its memory with it when it ends."""

import asyncio
import os
import pickle
import signal
import sys
from contextlib import suppress

from shopmem.catalog.sync import Job, Progress, Synced, run
from shopmem.errors import SyncError


async def run_in_child(job: Job, progress: Progress) -> Synced:
    pipe = asyncio.subprocess.PIPE
    # -P keeps the working directory, which may hold anything, off the child's import path.
    child = await asyncio.create_subprocess_exec(
        sys.executable, "-P", "-m", __name__, stdin=pipe, stdout=pipe
    )
    assert child.stdin and child.stdout
    try:
        child.stdin.write(pickle.dumps(job))
        while True:
            size = int.from_bytes(await child.stdout.readexactly(4))
            message = pickle.loads(await child.stdout.readexactly(size))
            if isinstance(message, SyncError):
                raise message
            if isinstance(message, Synced):
                return message
            progress(*message)
    except asyncio.IncompleteReadError:
        raise SyncError(
            f"The import stopped with code {await child.wait()}; check memory and disk space."
        ) from None
    finally:
        child.stdin.close()
        with suppress(ProcessLookupError):
            child.terminate()
        await child.wait()


def main() -> None:
    os.nice(10)
    # The parent decides when to stop. Exiting by exception removes the half-built index.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    parent = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what an adapter prints must not reach the parent as a message

    def send(message: object) -> None:
        packed = pickle.dumps(message)
        parent.write(len(packed).to_bytes(4) + packed)
        parent.flush()

    try:
        send(run(pickle.load(sys.stdin.buffer), lambda done, total: send((done, total))))
    except SyncError as error:
        send(error)
    os._exit(0)  # freeing millions of objects one by one takes seconds


if __name__ == "__main__":
    main()
