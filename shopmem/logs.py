"""Logs are events on stderr. No event may hold a message, subject, token or client address."""

import logging
import sys
import traceback
from pathlib import Path

import structlog
from structlog.typing import EventDict, Processor

log: structlog.stdlib.BoundLogger = structlog.get_logger()


def configure_logs(level: int = logging.INFO) -> None:
    """One JSON object a line, or readable text on a terminal. Libraries log the same way."""
    chain: list[Processor] = [
        structlog.processors.add_log_level,
        structlog.processors.TimeStamper("iso", key="time"),
        _error_without_its_text,
    ]
    renderer: Processor = structlog.processors.JSONRenderer()
    if sys.stderr.isatty():
        renderer = structlog.dev.ConsoleRenderer(timestamp_key="time")
    # Through `logging`, which drops a line that it cannot write: a full disk must not fail what reports it.
    logging.getLogger("shopmem").setLevel(level)
    structlog.configure(
        processors=[*chain, structlog.stdlib.ProcessorFormatter.wrap_for_formatter],
        logger_factory=lambda: logging.getLogger("shopmem"),
        wrapper_class=structlog.stdlib.BoundLogger,
    )
    handler = logging.StreamHandler()
    handler.setFormatter(structlog.stdlib.ProcessorFormatter(renderer, foreign_pre_chain=chain))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.captureWarnings(True)


def _error_without_its_text(_logger: object, _method: str, event: EventDict) -> EventDict:
    """An exception's text can quote a shopper, so only its type and its frames are logged."""
    if info := event.pop("exc_info", None):
        error = info[1] if isinstance(info, tuple) else sys.exception()
        frames = traceback.extract_tb(error.__traceback__) if error else []
        event["error"] = type(error).__name__
        event["frames"] = [f"{Path(frame.filename).name}:{frame.lineno} {frame.name}" for frame in frames]
    return event
