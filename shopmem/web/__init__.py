"""The HTTP side: routes, streaming, guards and the dashboard."""
