"""Noticing ids that more than one document has."""

import sqlite3

_LISTED = 5
_IDS_AT_ONCE = 1000


def listing(first: list[str], total: int) -> str:
    more = f" and {total - _LISTED:,} more" if total > _LISTED else ""
    return ", ".join(first[:_LISTED]) + more


class RepeatedIds:
    """The ids lie in a temporary file, so that memory doesn't grow with a table."""

    def __init__(self) -> None:
        self._ids = sqlite3.connect("", check_same_thread=False)
        self._ids.execute("CREATE TABLE ids (id)")
        self._waiting: list[str] = []

    def add(self, id_: str) -> None:
        self._waiting.append(repr(id_))
        if len(self._waiting) >= _IDS_AT_ONCE:
            self._store()

    def _store(self) -> None:
        self._ids.executemany("INSERT INTO ids VALUES (?)", zip(self._waiting))
        self._waiting.clear()

    def message(self) -> str | None:
        self._store()
        repeated = "SELECT id, count(*) FROM ids GROUP BY id HAVING count(*) > 1"
        rows = self._ids.execute(f"{repeated} ORDER BY min(rowid)")
        first = [f"{id_} ({count} times)" for id_, count in rows.fetchmany(_LISTED)]
        if not first:
            return None
        names = listing(first, len(first) + sum(1 for _ in rows))
        return f"Ids are repeated, and each of their documents is analysed: {names}"

    def close(self) -> None:
        self._ids.close()
