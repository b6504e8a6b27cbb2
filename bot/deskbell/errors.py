"""Failures that the user can mend. The message is one plain sentence, fit to show as it is."""

from deskbell_analysis.errors import DeskbellError as DeskbellError


class SettingsError(DeskbellError):
    """A setting is missing or wrong."""


class NotFoundError(DeskbellError):
    """No hotel, review or listing goes by the given name."""


class FileError(DeskbellError):
    """A file cannot be read, or can be read in more than one way."""


class SourceError(DeskbellError):
    """A listing could not be polled. The message says how to mend it, and holds no secret."""


class NotAllowedError(DeskbellError):
    """This Slack user may not see or change that."""


class StoreError(DeskbellError):
    """The database cannot be opened or written."""
