"""Runs an import in a child process, which cannot stall chat and takes its memory with it when it ends."""

import asyncio
import pickle
import sys
from contextlib import suppress

from shopmem.catalog.sync import Job, Progress, Synced
from shopmem.errors import SyncError


async def run_in_child(job: Job, progress: Progress) -> Synced:
    pipe = asyncio.subprocess.PIPE
    # -P keeps the working directory, which may hold anything, off the child's import path.
    command = (sys.executable, "-P", "-m", "shopmem.catalog.sync.child")
    child = await asyncio.create_subprocess_exec(*command, stdin=pipe, stdout=pipe)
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
        code = await child.wait()
        raise SyncError(f"The import stopped with code {code}; check memory and disk space.") from None
    finally:
        child.stdin.close()
        with suppress(ProcessLookupError):
            child.terminate()
        await child.wait()
