"""Responders word the answer. Both get the same brief and emit the same events."""
