import contextlib
import os
import subprocess
import sys

from tests.support.served import Reachable, wait_for


@contextlib.contextmanager
def running_demo(folder):
    """`shopmem demo` as a user starts it, with `folder` as its working and temporary directory."""
    command = [sys.executable, "-m", "shopmem", "demo", "--port", "0"]
    options = {"cwd": folder, "env": os.environ | {"TMPDIR": str(folder)}, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, text=True, **options) as process:
        try:
            demo = Reachable()
            demo.connect(int(process.stdout.readline().rpartition(":")[2]))
            with demo.http:
                wait_for(demo.is_healthy)
                yield demo
        finally:
            process.terminate()
