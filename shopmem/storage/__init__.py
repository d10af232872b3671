"""Where records are kept: one protocol, on SQLite or Redis."""
