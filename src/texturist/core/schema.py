"""The strict base class for validating structured input."""

from pydantic import BaseModel, ConfigDict


class Message(BaseModel):
    """A model that refuses unknown keys, numbers given as text, NaN and infinity."""

    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)
