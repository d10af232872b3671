"""The tables. Migrations are named and append-only: never edit one that has been released."""

from sqlite_utils import Database, Migrations

migrations = Migrations("shopmem")


@migrations()
def m001_initial(db: Database) -> None:
    owner: dict[str, type] = {"store": str, "reference": str}
    tables: dict[str, dict[str, type]] = {
        "sessions": owner
        | {
            "token_hash": str,
            "created_at": float,
            "brief_since": float,
            "subject": str,
            "keep_facts": int,
            "revision": int,
        },
        "turns": {"seq": int, **owner, "id": str, "said_at": float, "body": str},
        "notes": owner | {"name": str, "body": str, "since": float, "until": float},
        "entries": {"seq": int, **owner, "at": float}
        | dict.fromkeys(["intent", "outcome", "hint", "responder"], str)
        | dict.fromkeys(["latency_ms", "input_tokens", "output_tokens", "cost", "clicks", "cart_adds"], int),
        "tallies": {"store": str, "ledger": str, "day": int, "name": str, "amount": int},
        "counters": {"store": str, "name": str, "amount": int, "until": float},
        "settings": {"store": str, "name": str, "value": bytes},
        "runs": {"seq": int, "at": float, "report": str},
    }
    keys = {
        "sessions": ("store", "reference"),
        "notes": ("store", "reference", "name"),
        "tallies": ("store", "ledger", "day", "name"),
        "counters": ("store", "name"),
        "settings": ("store", "name"),
    }
    for name, columns in tables.items():
        db.table(name).create(columns, pk=keys.get(name, "seq"))
    for name, column in [
        ("sessions", "created_at"),
        ("sessions", "brief_since"),
        ("turns", "reference"),
        ("turns", "said_at"),
        ("notes", "since"),
        ("notes", "until"),
        ("entries", "reference"),
        ("entries", "at"),
        ("counters", "until"),
    ]:
        db.table(name).create_index(["store", column])
    db.table("runs").create_index(["at"])
