"""Calling Claude: within a deadline, within the day's budget, and not while it is failing."""
