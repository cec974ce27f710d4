"""The type of the arrays that the course passes around."""

from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]
