"""Layered memory: facts, a summary and recalled turns, for stores that opt in. See docs/layered.md.

`layers` is the way in. Reading it for a prompt never calls the model; `upkeep` does, after the reply.
"""
