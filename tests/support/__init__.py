import os
import shutil

import pytest

KEY = "dummy-key-for-the-mock"


def need(name, found=None):
    """The path of a program, or `found` if it exists. Without it the test skips; in CI it fails."""
    path = shutil.which(name) if found is None else found.exists() and found
    if not path:
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop(f"{name} is not installed; .ci/run shows how to install it")
    return path
