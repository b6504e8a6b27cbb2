"""Failures that the user can mend. The message is one plain sentence, fit to show as it is."""

from collections.abc import Iterator
from contextlib import contextmanager


class DeskbellError(Exception):
    """Shown to the user in place of a traceback."""


class AnalysisError(DeskbellError):
    """A model, a data set or an extra is missing or unusable."""


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Wrap imports from an optional extra, so that its absence says how to install it."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise AnalysisError(
            f"This needs {error.name}: run `pip install '.[{extra}]'` in deskbell's folder."
        ) from error
