"""Plays scripted conversations against a store, so that an owner can test their own shop and model."""
