"""What every job and command works with: the settings, the database, the models and the time."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from threading import Event
from typing import TYPE_CHECKING

from deskbell.config import Settings
from deskbell.domain import utc_now
from deskbell.store.database import Database
from deskbell_analysis.tagger.folder import models_in_use, version_of

if TYPE_CHECKING:
    from deskbell_analysis.reader import Reader


@dataclass
class Desk:
    """Opens the database and loads the models only when something asks for them."""

    settings: Settings
    now: Callable[[], datetime] = utc_now
    stopping: Event = field(default_factory=Event)  # long jobs leave off when this is set

    @cached_property
    def database(self) -> Database:
        return Database(self.settings.secret("database_url"))

    @cached_property
    def model_version(self) -> str:
        return version_of(models_in_use(self.settings.model))

    @cached_property
    def reader(self) -> "Reader":
        from deskbell_analysis.reader import Reader

        return Reader(self.settings.model)
