"""The strictness that all structured input is read with."""

from pydantic import BaseModel, ConfigDict


class Message(BaseModel):
    """No unknown entries, no text for numbers, and no NaN."""

    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)
