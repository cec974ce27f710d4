"""Turn what an author passes to `call` into an argument that a test can store."""

from typing import Any

import numpy as np

from course_utils.checking.plain import Rebuilt


def stored_argument(value: Any) -> Any:
    """Return numbers as they are or as an array, and any other data as code that rebuilds it."""
    if isinstance(value, list | tuple) or hasattr(value, "to_numpy"):
        value = np.array(value)
    if isinstance(value, np.generic):
        return value.item()
    holds_text = isinstance(value, np.ndarray) and value.dtype.kind not in "biuf"
    return Rebuilt(source_of(value)) if holds_text or isinstance(value, dict | set) else value


def source_of(value: Any) -> str:
    """Write the expression that makes a value again, to the last digit."""
    import pandas as pd  # It is slow to load, and most problems never come here.

    if isinstance(value, pd.DataFrame | pd.Series):
        return _table_source(value)
    if isinstance(value, np.ndarray):
        dtype = ", dtype=object" if value.dtype.kind == "O" else ""
        return f"np.array({source_of(value.tolist())}{dtype})"
    if isinstance(value, dict):
        items = [f"{source_of(key)}: {source_of(item)}" for key, item in value.items()]
        return "{" + ", ".join(items) + "}"
    if isinstance(value, set):
        return f"set([{', '.join(sorted(map(source_of, value)))}])"
    if isinstance(value, list):
        return f"[{', '.join(map(source_of, value))}]"
    if isinstance(value, tuple):
        return "(" + " ".join(f"{source_of(item)}," for item in value) + ")"
    if isinstance(value, pd.Timestamp):
        return f"pd.Timestamp({value.isoformat()!r})"
    if value is pd.NA or value is pd.NaT:
        return "nan"
    plain = value.item() if isinstance(value, np.generic) else value
    if isinstance(plain, str | int | float | None):
        return repr(plain)
    raise TypeError(f"a test cannot store a {type(value).__name__}; use numbers and text")


def _table_source(table: Any) -> str:
    has_labels = list(table.index) != list(range(len(table)))
    index = f", index=pd.Index({source_of(list(table.index))})" if has_labels else ""
    if table.ndim == 1:
        return f"pd.Series({source_of(table.tolist())}{index}, name={source_of(table.name)})"
    columns = {name: column.tolist() for name, column in table.items()}
    return f"pd.DataFrame({source_of(columns)}{index})"
