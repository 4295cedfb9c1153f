"""The server's settings. Each is also an environment variable, such as GAINTREE_PORT."""

from pathlib import Path

from platformdirs import user_data_path
from pydantic import Field
from pydantic_settings import BaseSettings, SettingsConfigDict

from webapp.tables.options import Limits


class Settings(BaseSettings, Limits):
    model_config = SettingsConfigDict(env_prefix="GAINTREE_", frozen=True)

    host: str = Field(default="127.0.0.1", description="The address to listen on.")
    port: int = Field(default=8000, ge=0, le=65535, description="The port to listen on; 0 takes a free one.")
    home: Path = Field(
        default=user_data_path("gaintree", appauthor=False), description="The folder for tables and trees."
    )
    workers: int = Field(default=2, gt=0, description="How many long jobs run at once.")
    job_minutes: float = Field(default=15, gt=0, description="How long a job may run.")
    cache_megabytes: int = Field(default=1024, gt=0, description="The memory for tables and trees in use.")
