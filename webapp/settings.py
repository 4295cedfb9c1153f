"""The server's settings. Each is also an environment variable, such as GAINTREE_PORT."""

import re
from pathlib import Path

from platformdirs import user_data_path
from pydantic import Field, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from gaintree.errors import Refusal
from gaintree.i18n import _
from gaintree.tables.options import Limits


class Settings(BaseSettings, Limits):
    model_config = SettingsConfigDict(env_prefix="GAINTREE_", frozen=True)

    host: str = Field(default="127.0.0.1", description="The address to listen on.")
    port: int = Field(default=8000, ge=0, le=65535, description="The port to listen on; 0 takes a free one.")
    public_url: str | None = Field(
        default=None, description="The address that users type, if a reverse proxy stands in front."
    )
    proxy: str = Field(
        default="127.0.0.1", description="With a public URL, the address that the proxy calls from."
    )
    home: Path = Field(
        default=user_data_path("gaintree", appauthor=False), description="The folder for tables and trees."
    )
    database: str | None = Field(
        default=None, repr=False, description="A PostgreSQL URL, in place of the folder."
    )
    quota_megabytes: int = Field(default=20_000, gt=0, description="How much may be stored in all.")
    keep_days: float | None = Field(
        default=None, gt=0, allow_inf_nan=False, description="Delete each upload after this many days."
    )
    requests_per_minute: int = Field(
        default=6000, ge=4, description="How much new work one address may send."
    )
    scheduler: str | None = Field(
        default=None, description="A Dask scheduler, whose workers do the long jobs."
    )
    max_jobs: int = Field(default=500, gt=0, description="How many long jobs may run or wait.")
    workers: int = Field(default=2, gt=0, description="How many long jobs run at once.")
    job_minutes: float = Field(default=15, gt=0, description="How long a job may run.")
    job_megabytes: int = Field(default=4096, gt=0, description="The memory of a worker in the local pool.")
    lease_seconds: float = Field(default=30, ge=2, description="When a silent server's jobs go to another.")
    cache_megabytes: int = Field(default=1024, gt=0, description="The memory for tables and trees in use.")

    @field_validator("public_url")
    @classmethod
    def _plain_address(cls, url: str | None) -> str | None:
        if url and not re.fullmatch(r"https?://([\w.-]+|\[[\da-f:]+\])(:\d+)?(/[\w.~-]+)*/?", url, re.ASCII):
            raise Refusal(_("A public URL looks like https://school.example/trees."), "public_url")
        return url.rstrip("/") if url else None
