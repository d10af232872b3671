"""Brings each product's rows together, wherever in the file they are, without holding the file in memory."""

import marshal
import sqlite3
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter

from catalog_adapters.tables.sheet import Row

ARRANGE = """
    CREATE TABLE arranged AS
        SELECT min(rows.rowid) OVER (PARTITION BY coalesce(links.key, rows.key, rows.rowid)) AS first,
            rows.rowid AS row
        FROM rows LEFT JOIN links ON links.alias = rows.key ORDER BY first, row;
"""


class Groups:
    """Rows by key, in a temporary database that stays in memory while it is small."""

    def __init__(self) -> None:
        self._db = sqlite3.connect("", check_same_thread=False)
        self._db.executescript("CREATE TABLE rows (key, cells); CREATE TABLE links (alias PRIMARY KEY, key);")

    def add(self, rows: Iterable[tuple[str | None, Row]]) -> None:
        """A row whose key is None stands alone."""
        self._db.executemany(
            "INSERT INTO rows VALUES (?, ?)", ((key, marshal.dumps(dict(row))) for key, row in rows)
        )

    def link(self, alias: str, key: str) -> None:
        """Rows added under `alias` belong to the group of the first `key` that claims them."""
        self._db.execute("INSERT OR IGNORE INTO links VALUES (?, ?)", (alias, key))

    def arrange(self) -> int:
        """Returns the number of groups."""
        self._db.executescript(ARRANGE)
        return int(self._db.execute("SELECT count(DISTINCT first) FROM arranged").fetchone()[0])

    def __iter__(self) -> Iterator[list[Row]]:
        """In the order of each group's first row."""
        rows = self._db.execute("SELECT first, cells FROM arranged CROSS JOIN rows ON rows.rowid = row")
        for _, group in groupby(rows, itemgetter(0)):
            yield [Row(marshal.loads(cells)) for _, cells in group]

    def close(self) -> None:
        self._db.close()
