"""One import of a store's catalog.

`process` hands a `job` to a `child`, where `importing` builds an index and swaps it in by writing `state`.
"""

from shopmem.catalog.sync.importing import run
from shopmem.catalog.sync.job import Job, Progress, Synced

__all__ = ["Job", "Progress", "Synced", "run"]
