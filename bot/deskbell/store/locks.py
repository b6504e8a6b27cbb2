"""Locks between processes that the operating system, or PostgreSQL, frees when a holder dies."""

import zlib
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Self

from sqlalchemy import Connection, Engine, func, select
from sqlalchemy.exc import DBAPIError

from deskbell.errors import StoreError


class Lock(ABC):
    @abstractmethod
    def acquire(self, *, wait: bool) -> bool: ...

    @abstractmethod
    def release(self) -> None: ...

    @abstractmethod
    def is_held(self) -> bool:
        """False once a restart of the database has taken the lock away."""

    def __enter__(self) -> Self:
        self.acquire(wait=True)
        return self

    def __exit__(self, *_: object) -> None:
        self.release()


def lock_for(engine: Engine, name: str) -> Lock:
    if engine.dialect.name == "sqlite":
        # Copies that reach one file by different links must still meet at one lock.
        return _BesideTheFile(f"{Path(str(engine.url.database)).resolve()}.{name}.lock")
    return _Advisory(engine, zlib.crc32(f"deskbell:{name}".encode()))


class _BesideTheFile(Lock):
    def __init__(self, path: str) -> None:
        from filelock import FileLock  # Most commands take no lock.

        self._lock = FileLock(path, thread_local=False)

    def acquire(self, *, wait: bool) -> bool:
        try:
            self._lock.acquire(blocking=wait)
        except TimeoutError:
            return False
        except OSError as error:
            raise StoreError(f"Cannot lock {self._lock.lock_file}: {error.strerror}.") from error
        return True

    def release(self) -> None:
        self._lock.release()

    def is_held(self) -> bool:
        return self._lock.is_locked


class _Advisory(Lock):
    def __init__(self, engine: Engine, number: int) -> None:
        self._engine = engine
        self._number = number
        self._session: Connection | None = None

    def acquire(self, *, wait: bool) -> bool:
        take = func.pg_advisory_lock if wait else func.pg_try_advisory_lock
        try:
            self._session = self._engine.connect().execution_options(isolation_level="AUTOCOMMIT")
            # If the holder's whole machine vanishes, the server notices within half a minute.
            self._session.exec_driver_sql(
                "SET tcp_keepalives_idle = 15; SET tcp_keepalives_interval = 5; "
                "SET tcp_keepalives_count = 3; SET tcp_user_timeout = 30000"
            )
            taken = self._session.scalar(select(take(self._number))) is not False
        except DBAPIError as error:
            self.release()
            raise StoreError("The database cannot be reached.") from error
        if not taken:
            self.release()
        return taken

    def release(self) -> None:
        if self._session is not None:
            # Ending the session frees the lock, and works on a broken connection too.
            self._session.invalidate()
            self._session.close()
            self._session = None

    def is_held(self) -> bool:
        try:
            return self._session is not None and self._session.scalar(select(1)) == 1
        except DBAPIError:
            self.release()
            return False
