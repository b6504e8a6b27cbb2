"""Settings, from the environment or a `.env` file. `.env.example` explains each."""

import re
from pathlib import Path
from typing import Annotated
from unicodedata import category

from platformdirs import user_data_path
from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    SecretStr,
    ValidationError,
    model_validator,
)
from pydantic_settings import BaseSettings, SettingsConfigDict

from deskbell import env_file
from deskbell.errors import SettingsError

_QUOTED = re.compile(r"""\A["'`“”„‘’«](.*)["'`“”‘’»]\Z""")


def _unwrapped(value: object) -> object:
    """Without what comes along from a document, or the straight quotes that Docker leaves on."""
    if isinstance(value, str):
        visible = "".join(character for character in value if category(character) != "Cf")
        return _QUOTED.sub(r"\1", visible.strip()).strip()
    return value


def _without_separators(value: object) -> object:
    # Pydantic reads 1.000 as 1, and a day's retention would erase nearly every review.
    if isinstance(value, str) and re.search(r"\d[.,' ]\d{3}", value):
        raise ValueError("write it in digits alone, as in 1000")
    return value


def _web_address(value: str) -> str:
    if not re.fullmatch(r"(?i)https?://\S+", value):
        raise ValueError("it must be an address that starts with https:// or http://")
    return value


_Count = Annotated[int, BeforeValidator(_without_separators)]
_Address = Annotated[str, AfterValidator(_web_address)]


def _default_database_url() -> SecretStr:
    return SecretStr(f"sqlite:///{user_data_path('deskbell') / 'deskbell.db'}")


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        allow_inf_nan=False,
        env_prefix="DESKBELL_",
        env_file=env_file.ENV_FILE,
        env_file_encoding=env_file.ENCODING,
        env_ignore_empty=True,
        extra="ignore",
        frozen=True,
        populate_by_name=True,
    )

    database_url: SecretStr = Field(default_factory=_default_database_url)
    model: Annotated[Path, AfterValidator(Path.expanduser)] | None = None
    poll_seconds: float = Field(5, gt=0, le=31_536_000)
    retention_days: _Count | None = Field(None, gt=0, le=365_000)
    managers: str = ""

    http_host: str = "127.0.0.1"  # where Slack's requests come in, in HTTP mode
    http_port: _Count = Field(3000, ge=0, le=65535)
    health_host: str = "127.0.0.1"
    health_port: _Count = Field(9180, ge=0, le=65535)

    poll_deadline_seconds: float = Field(300, gt=0, le=31_536_000)
    history_reviews: _Count = Field(100, gt=0)
    paid_poll_hours: float = Field(24, gt=0, le=8760)
    rival_poll_hours: float = Field(168, gt=0, le=8760)
    apify_token: SecretStr | None = None
    apify_monthly_usd: float = Field(5, ge=0)
    apify_url: _Address = "https://api.apify.com"
    serpapi_key: SecretStr | None = None
    serpapi_monthly_searches: _Count = Field(240, ge=0)
    serpapi_url: _Address = "https://serpapi.com"
    google_client_id: SecretStr | None = None
    google_client_secret: SecretStr | None = None
    google_poll_minutes: float = Field(15, gt=0, le=10080)
    google_keep_reviews: bool = False
    google_url: _Address | None = None  # stands in for all of Google's hosts

    slack_bot_token: SecretStr | None = Field(None, validation_alias="SLACK_BOT_TOKEN")
    slack_app_token: SecretStr | None = Field(None, validation_alias="SLACK_APP_TOKEN")
    slack_signing_secret: SecretStr | None = Field(None, validation_alias="SLACK_SIGNING_SECRET")
    slack_api_url: _Address = Field("https://slack.com/api/", validation_alias="SLACK_API_URL")

    @model_validator(mode="before")
    @classmethod
    def _unwrap(cls, given: dict[str, object]) -> dict[str, object]:
        return {name: bare for name, value in given.items() if (bare := _unwrapped(value)) != ""}

    @property
    def manager_ids(self) -> set[str]:
        return set(re.findall(r"[^\s,;]+", self.managers.upper()))

    def secret(self, name: str) -> str:
        """The value of a secret that the caller cannot do without."""
        value: SecretStr | None = getattr(self, name)
        if value is None:
            raise SettingsError(
                f"{_variable(name)} is not set; put it in .env or the environment, and restart "
                "`deskbell run` if it is running."
            )
        return value.get_secret_value()

    def redact(self, text: str) -> str:
        """For words that came from outside, which may repeat a secret."""
        for _, value in self:
            if isinstance(value, SecretStr) and value.get_secret_value():
                text = text.replace(value.get_secret_value(), "[hidden]")
        return text


def _variable(name: str) -> str:
    field = Settings.model_fields.get(name)
    return str(field.validation_alias or f"DESKBELL_{name.upper()}") if field else name


def load_settings() -> Settings:
    try:
        env_file.check([_variable(name) for name in Settings.model_fields])
        return Settings()
    except ValidationError as error:
        # Pydantic's own message repeats the value, which may be a secret.
        fault = error.errors()[0]
        cause = fault["msg"].removeprefix("Value error, ")
        raise SettingsError(f"{_variable(str(fault['loc'][0]))}: {cause}.") from None
    except UnicodeError:
        raise SettingsError("Cannot read .env, which is not UTF-8; save it as UTF-8.") from None
    except OSError as error:
        raise SettingsError(f"Cannot read .env: {error.strerror}.") from error
