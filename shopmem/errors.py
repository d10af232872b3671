"""Failures that have a message for a person. Anything else that is raised is a bug."""


class ShopmemError(Exception):
    """Its text is one line that names the cause and, where there is one, the fix."""


class ConfigError(ShopmemError):
    """The config file or the environment is wrong."""


class SyncError(ShopmemError):
    """A catalog could not be imported. The last good one is still live."""


class StorageUnavailable(ShopmemError):
    """The disk is full or Redis is away. The same call may succeed later."""


class FactRefused(ShopmemError):
    """A fact is not of a kind that may be kept. Nothing was changed."""


class SessionEnded(ShopmemError):
    """The token is unknown, expired, erased or another store's; callers cannot tell which."""

    def __init__(self) -> None:
        super().__init__("This session has ended. Open a new one.")
