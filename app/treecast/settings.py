"""How a server or worker is configured: `TREECAST_*` environment variables."""

from pathlib import Path
from typing import Annotated

from platformdirs import user_data_path
from pydantic import BeforeValidator, Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from treecast.errors import InvalidInput

MEBIBYTE = 2**20

Origins = Annotated[
    list[str],
    NoDecode,
    BeforeValidator(lambda v: v.replace(",", " ").split() if isinstance(v, str) else v),
]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="TREECAST_", env_ignore_empty=True)

    database_url: SecretStr | None = None
    data_dir: Path = Field(default_factory=lambda: user_data_path("treecast"))
    api_key: SecretStr | None = None
    cors_origins: Origins = []
    worker: bool = True

    fit_processes: int = Field(2, ge=1)
    job_processes: int = Field(1, ge=1)
    replay_processes: int = Field(2, ge=1)

    max_body_bytes: int = Field(512 * MEBIBYTE, ge=1)
    max_json_bytes: int = Field(64 * MEBIBYTE, ge=1)
    max_queued_jobs: int = Field(100, ge=1)
    max_streams: int = Field(500, ge=1)
    max_replays_per_key: int = Field(32, ge=1)

    keep_jobs: int = Field(200, ge=1)
    keep_jobs_days: int = Field(30, ge=1, le=36_500)

    def resolve_database_url(self) -> str:
        """The configured URL, or that of a SQLite file in the data folder, which it creates."""
        if self.database_url:
            return self.database_url.get_secret_value()
        self.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        return f"sqlite:///{self.data_dir.resolve() / 'treecast.db'}"


def load_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        first = error.errors()[0]
        raise InvalidInput.of(f"TREECAST_{first['loc'][0]}".upper(), first["msg"]) from None
