"""The API's request and response schemas."""

from typing import Any, Literal

from apiflask.fields import UploadFile
from pydantic import BaseModel, ConfigDict, Field, model_validator

from gaintree.engine.recipe import Recipe
from gaintree.fields import fields
from gaintree.tables.options import Reading
from gaintree.wording.predictions import NoteJson, Prediction
from webapp.web.forms import from_form


class Message(BaseModel):
    message: str
    field: str | None = Field(description="The field that is wrong, or that would settle the matter.")


class Pending(BaseModel):
    progress: float = Field(description="From 0 to 1.")


class NewTable(Reading):
    """A list is sent as one field, with commas between its items."""

    file: UploadFile

    @model_validator(mode="before")
    @classmethod
    def _from_text(cls, form: dict[str, Any]) -> dict[str, Any]:
        options = fields(Reading)
        return {k: v for k, v in form.items() if k not in options and v is not None} | from_form(
            options.values(), form
        )


class ColumnJson(BaseModel):
    name: str
    kind: Literal["numeric", "nominal"]
    missing: int


class TableJson(BaseModel):
    id: str
    url: str
    rows: int
    columns: list[ColumnJson]
    reading: Reading = Field(description="How the file was read.")
    notes: list[NoteJson]


class OwnTableJson(TableJson):
    owner_key: str = Field(description="Deletes the table. Only the upload's own answer has it.")


class NewTree(Recipe):
    table: str
    target: str | list[str] | None = Field(  # type: ignore[assignment]
        default=None, description="A list grows a tree for each, with the others left out of its features."
    )


class FromStep(BaseModel):
    at: int = Field(default=0, ge=0, description="The first decision to give.")


class TreeJson(BaseModel):
    id: str
    url: str
    nodes: int
    leaves: int
    depth: int
    training_accuracy: float | None = Field(description="No test result: evaluate the tree for one.")
    training_rmse: float | None
    recipe: Recipe
    notes: list[NoteJson]


class TreeFile(BaseModel):
    file: UploadFile = Field(description="A saved tree, or a nested dict as JSON or as Python prints it.")


class OwnTreeJson(TreeJson):
    owner_key: str = Field(description="Deletes the tree. Only the import's own answer has it.")


class GrownJson(TreeJson):
    others: list[TreeJson] = Field(description="The trees of the further targets.")
    together: str | None = Field(description="The page on which one form answers them all.")


class RowsToClassify(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    rows: list[dict[str, str | bool | float | None]] = Field(description="By column name; null is missing.")


class Results(BaseModel):
    results: list[Prediction]
