"""The options and limits for reading a file. `Reading` also yields the form and the API's schema."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, field_validator

from gaintree.engine.recipe import MOST_CLASSES, MOST_ROWS
from gaintree.i18n import N_, _

MOST_SKIPPED = 10_000
MOST_BELOW = 1_000
Separator = Literal["tab", "semicolon", "bar", "comma", "wide-comma", "wide-spaces", "spaces"]
SEPARATOR_SIGNS: dict[str, Separator] = {
    "\t": "tab",
    "\\t": "tab",
    ";": "semicolon",
    "|": "bar",
    ",": "comma",
    "，": "wide-comma",
    " ": "spaces",
}


class Reading(BaseModel):
    """What is left at None is decided from the file."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    header: bool | None = Field(
        default=None, title=N_("Header"), description=N_("Whether the first row names the columns.")
    )
    names: list[str] | None = Field(
        default=None, title=N_("Column names"), description=N_("Names for the columns, in order.")
    )
    encoding: str | None = Field(
        default=None,
        max_length=40,
        title=N_("Encoding"),
        description=N_("How the text is encoded, such as utf-8, gbk, big5, cp1252 or euc-kr."),
    )
    separator: Separator | None = Field(
        default=None,
        title=N_("Separator"),
        description=N_("What stands between cells. wide-spaces is two or more spaces, and wide-comma is ，."),
    )
    quotes: bool | None = Field(
        default=None,
        title=N_("Quotes"),
        description=N_('Whether " encloses a cell. If not, it is a character like any other.'),
    )
    sheet: str | None = Field(
        default=None, title=N_("Sheet"), description=N_("The sheet of a workbook, by name or number.")
    )
    skip: int | None = Field(
        default=None,
        ge=0,
        le=MOST_SKIPPED,
        title=N_("Lines to skip"),
        description=N_("How many lines stand above the table, such as a title."),
    )
    footer: int | None = Field(
        default=None,
        ge=0,
        le=MOST_BELOW,
        title=N_("Lines below the table"),
        description=N_(
            "How many lines at the end are left out, such as a footnote. Blank lines do not count."
        ),
    )
    header_rows: int | None = Field(
        default=None,
        ge=1,
        le=5,
        title=N_("Rows in the header"),
        description=N_("2 for a header with a row of group names or of units."),
    )
    totals: bool | None = Field(
        default=None,
        title=N_("Row of totals"),
        description=N_("Whether the last row holds totals, and is left out."),
    )
    missing: list[str] | None = Field(
        default=None,
        title=N_("Missing marks"),
        description=N_("A further mark that stands for a missing value, such as NA or -999."),
    )
    not_missing: list[str] | None = Field(
        default=None,
        title=N_("Marks that are values"),
        description=N_("A mark to keep as a value although it looks like a missing one, such as ? or -."),
    )
    merge: Literal["words", "all", "none"] | None = Field(
        default=None,
        title=N_("Merge spellings"),
        description=N_(
            "Which values are one if they differ only by case, width or a closing full stop. "
            "words keeps short codes such as AA and Aa apart."
        ),
    )
    decimal: Literal["point", "comma"] | None = Field(
        default=None,
        title=N_("Decimal mark"),
        description=N_("The decimal mark, in a column where 1,234 or 1.234 can be read both ways."),
    )
    dates: Literal["day-first", "month-first", "year-first"] | None = Field(
        default=None,
        title=N_("Order of dates"),
        description=N_(
            "What comes first, in a column where 01/02/2024 or 24/01/05 can be read in several ways."
        ),
    )
    typos: Literal["missing", "text"] | None = Field(
        default=None,
        title=N_("Typos among numbers"),
        description=N_(
            "What to do when a few cells among numbers or dates are something else: "
            "take them as missing, or read the whole column as text."
        ),
    )

    @field_validator("names", "missing", "not_missing", "sheet", "encoding")
    @classmethod
    def _whole_characters(cls, given: list[str] | str | None) -> list[str] | str | None:
        if any("\ud800" <= sign <= "\udfff" for text in given or () for sign in text):
            raise ValueError(_("This is not valid text. Type it in UTF-8."))
        return given

    @field_validator("separator", mode="before")
    @classmethod
    def _name_the_sign(cls, given: object) -> object:
        return SEPARATOR_SIGNS.get(given, given) if isinstance(given, str) else given


class Limits(BaseModel):
    """Past any of these a file is refused."""

    max_megabytes: int = Field(default=200, gt=0, description="The size of a file, in MB.")
    max_rows: int = Field(default=2_000_000, gt=0, le=MOST_ROWS, description="The rows of a table.")
    max_columns: int = Field(default=2_000, gt=0, description="The columns of a table.")
    max_classes: int = Field(default=1_000, gt=0, le=MOST_CLASSES, description="The classes of a target.")
    max_cell_length: int = Field(default=32_767, gt=0, le=100_000, description="The characters in a cell.")
    max_unpacked_megabytes: int = Field(
        default=1_000, gt=0, description="What a workbook may unpack to, in MB."
    )
    max_workbook_seconds: int = Field(default=120, gt=0, description="The time to unpack a workbook.")
