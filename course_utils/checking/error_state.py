"""Control what NumPy's floating-point errors and Python's warnings do while an answer runs."""

import warnings
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from course_utils.versions import DEPRECATIONS, remember_deprecations

# Even a student who hides warnings must hear of code that a newer grader rejects.
_KEEP_DEPRECATIONS = [("default", None, category, None, 0) for category in DEPRECATIONS]


class ErrorState:
    """The settings that `np.seterr` and `warnings.simplefilter` change."""

    def __init__(self, numpy_settings: dict[str, Any], filters: Sequence[Any] = ()) -> None:
        self._numpy_settings = numpy_settings
        self._filters = [*_KEEP_DEPRECATIONS, *filters]

    @classmethod
    def current(cls) -> "ErrorState":
        return cls(dict(np.geterr()), warnings.filters)

    def run(self, action: Callable[[], Any]) -> Any:
        """Call `action` under these settings. Show no warnings, and undo any change it makes."""
        with warnings.catch_warnings(record=True) as caught, np.errstate(**self._numpy_settings):
            warnings.filters[:] = self._filters  # type: ignore[index]
            result = action()
        remember_deprecations(caught)
        return result


# As in a new kernel: an overflow gives a warning, and no warning is an error.
DEFAULT_STATE = ErrorState({"all": "warn", "under": "ignore"})
