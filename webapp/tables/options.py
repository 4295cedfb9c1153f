"""How to read a file. This one model yields the form, the options and the API's schema."""

from pydantic import BaseModel, ConfigDict, Field

from webapp.i18n import N_


class Reading(BaseModel):
    """What is left at None is decided from the file."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    header: bool | None = Field(
        default=None, title=N_("Header"), description=N_("Whether the first row names the columns.")
    )
    names: list[str] | None = Field(
        default=None, title=N_("Column names"), description=N_("Names for the columns, in order.")
    )


class Limits(BaseModel):
    """Past any of these a file is refused."""

    max_megabytes: int = Field(default=200, gt=0, description="The size of a file, in MB.")
    max_rows: int = Field(default=2_000_000, gt=0, description="The rows of a table.")
    max_columns: int = Field(default=2_000, gt=0, description="The columns of a table.")
    max_classes: int = Field(default=1_000, gt=0, description="The classes of a target.")
