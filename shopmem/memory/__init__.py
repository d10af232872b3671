"""The rules of what is remembered, and for how long."""
