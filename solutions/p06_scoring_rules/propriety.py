"""Judge an invented loss from its values alone: is it strictly proper, and is it new?

`screen` is the public test. It ships to students, so all that it knows of expected losses and of
the two known losses is stored numbers. `examine` is the hidden test: the screen, then a search.
A property ships with the helpers of its own file, so both live here.

Rounding makes ties of its own: a high power plus a constant is exactly flat in places. So a tie
counts only if it spans the simplex, or if it ends more abruptly than a smooth curve can, in a loss
that shows no sign of fading into rounding elsewhere.
"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from course_utils.arrays import Array
from course_utils.checking import Mismatch, Probe
from course_utils.checking.describe import show

# No probability is smaller than STEP, and no two rivals are closer. That leaves room for guards
# such as pi + 1e-12, and for the bias of a gradient taken by finite differences.
STEP = 0.002
ROUNDING, LARGEST = 2e-15, 1e290
# Shares of a loss's range: the least that counts as a gain, a jump, and a departure from a copy.
GAIN, JUMP, NOVELTY = 1e-7, 1e-6, 1e-9
# Noise beyond this share of the range is no longer excused as arithmetic.
MOST_JITTER = 1e-5

IMPROPER = (
    "The loss is not proper",
    "Some dishonest forecast pays. Check each step of your proof, and that the code matches it.",
)
REVERSED = (
    "This is a score, not a loss",
    "The honest forecast gets the highest expected value. A loss should give it the lowest.",
)
NOT_STRICT = (
    "The loss is not strictly proper",
    "It cannot tell some forecasts apart. If it comes from a convex g, look for a line segment "
    "along which g is straight.",
)
COPY_ADVICE = (
    "Rescaling a loss, or adding a term in y alone, does not make it new. Nor does adding a "
    "linear function to its g."
)


def losses_at(probe: Probe, forecasts: Any) -> Array:
    """One row for each forecast, and one column for each class."""
    calls = [(pi, y) for pi in forecasts for y in range(len(pi))]
    losses = probe.numbers(calls)
    if np.abs(losses).max() > LARGEST:
        raise Mismatch("The loss is too close to overflowing to be checked. Scale it down.")
    return losses.reshape(len(forecasts), -1)


class Table:
    """The losses at one K. The first K forecasts lie near the corners."""

    def __init__(self, probe: Probe, forecasts: Array) -> None:
        self.probe, self.forecasts, self.losses = probe, forecasts, losses_at(probe, forecasts)
        self.size = forecasts.shape[1]
        self.spread = np.ptp(self.losses, axis=0).max()
        self.jitter, self.fades = 0.0, False

    def add(self, forecasts: Array, losses: Array) -> None:
        self.forecasts = np.vstack([self.forecasts, forecasts])
        self.losses = np.vstack([self.losses, losses])

    def at(self, forecast: Array) -> Array:
        return losses_at(self.probe, [forecast])[0]

    def measure_jitter(self) -> float:
        """Noise as a share of the range: over so tiny a step, a second difference is all noise."""
        nudge = 1e-9 * (np.arange(self.size) - (self.size - 1) / 2)
        places = [self.size - 1, self.size]
        above, below = (losses_at(self.probe, self.forecasts[places] + n) for n in (nudge, -nudge))
        noise = np.abs(above + below - 2 * self.losses[places]).max()
        return min(noise / self.spread, MOST_JITTER) if self.spread else 0.0

    def distances(self) -> Array:
        return np.abs(self.forecasts[:, None] - self.forecasts).max(axis=2)

    def blur(self, size: Any = None) -> Any:
        """How far arithmetic alone may move losses of this size, by default the largest."""
        size = np.abs(self.losses).max() if size is None else size
        return ROUNDING * size + 4 * self.jitter * np.minimum(size, self.spread)

    def tied(self, first: Array, second: Array, slack: float = 1) -> Any:
        size = np.maximum(np.abs(first), np.abs(second)).max(axis=-1)
        return np.abs(first - second).max(axis=-1) <= slack * self.blur(size)


def counterexample(p: Array, rival: Array) -> str:
    return f"input:    truth p  = {show(p)}\n          forecast = {show(rival)}"


def reject_gains(table: Table, pairs: Array, margins: Array) -> None:
    """`margins` says, for each pair (truth, rival), how much more the rival costs."""
    least = GAIN * table.spread + table.blur()
    if margins.min() < -least:
        p, rival = table.forecasts[pairs[margins.argmin()]]
        raise Mismatch(
            f"With K = {table.size}, another forecast has a lower expected loss than the truth.",
            f"{counterexample(p, rival)}\nIt is lower by {-margins.min():.3g}.",
            *(IMPROPER if margins.max() > least else REVERSED),
        )


def tie(p: Array, rival: Array) -> Mismatch:
    return Mismatch(
        f"With K = {len(p)}, another forecast does just as well as the truth.",
        f"{counterexample(p, rival)}\nThe two get the same loss, whichever class occurs.",
        *NOT_STRICT,
    )


def note_fading(tables: list[Table]) -> None:
    """Where small steps often change the loss only faintly, a tie may hide a fainter change."""
    faint = []
    for table in tables:
        first, second = table.losses[np.argwhere(np.abs(table.distances() - STEP) < 1e-9).T]
        limit = max(GAIN * table.spread, 1000 * table.blur())
        faint += list(~table.tied(first, second) & (np.abs(first - second).max(axis=1) < limit))
    for table in tables:
        table.fades = bool(np.mean(faint) > 0.03)


def far_end(start: Array, through: Array) -> Array:
    """The last forecast allowed on the ray from one forecast through another."""
    way = through - start
    return start + way * np.min((start - STEP)[way < 0] / -way[way < 0])


def ends_abruptly(table: Table, start: Array, end: Array, slack: float) -> bool | None:
    """Whether the loss stays level from `start`, then leaps. None if there is nothing to tell."""
    here, length = table.at(start), np.abs(end - start).max()

    def change(distance: float) -> float:
        return np.abs(table.at(start + (end - start) * min(distance / length, 1)) - here).max()

    return leaps(table, change, length, slack)


def leaps(
    table: Table, change: Callable[[float], float], length: float, slack: float
) -> bool | None:
    low, high, level = STEP, length, slack * table.blur()
    if table.fades or high <= low or change(high) <= level or change(low) > level:
        return None
    while high - low > min(low / 8, 0.005):
        middle = (low + high) / 2
        low, high = (middle, high) if change(middle) <= level else (low, middle)
    return change(high + min(low / 8, 0.005)) > max(1000 * level, JUMP * table.spread)


def reject_ties(table: Table, first_new: int = 0) -> None:
    """Look among the pairs that include a forecast from row `first_new` onwards."""
    forecasts, losses = table.forecasts, table.losses
    apart = table.distances() > 0.99 * STEP
    pairs = np.argwhere(np.triu(apart & table.tied(losses[:, None], losses)))
    rays = []
    for i, j in pairs[pairs[:, 1] >= first_new][:200]:
        p, rival = forecasts[i], forecasts[j]
        if j < table.size:
            raise tie(p, rival)
        corner = forecasts[np.abs(losses[: table.size] - losses[i]).max(axis=1).argmax()]
        rays += [(p, rival, far_end(p, rival)), (rival, p, far_end(rival, p))]
        if np.abs(p - rival).max() > 0.1:
            rays.append((p, rival, corner))
    # Long rays are the likeliest to leave a level region. Two gentle exits settle the matter.
    rays.sort(key=lambda ray: -np.abs(ray[2] - ray[0]).max())
    gentle = 0
    for p, rival, end in rays[:6]:
        abrupt = ends_abruptly(table, p, end, slack=4)
        if abrupt:
            raise tie(p, rival)
        gentle += abrupt is not None
        if gentle == 2:
            break


def is_copy(table: Table, columns: Array) -> bool:
    """Whether the losses are a combination of the stored columns, plus a term in y."""
    design = (columns - columns.mean(axis=1, keepdims=True)).reshape(len(columns), -1).T
    design = design / np.abs(design).max(axis=0)
    shifted = table.losses - table.losses[0]
    target = (shifted - shifted.mean(axis=0)).ravel()
    residual = target - design @ np.linalg.lstsq(design, target, rcond=None)[0]
    return np.abs(residual).max() <= NOVELTY * table.spread + table.blur()


def screen(probe: Probe, sheets: Any) -> Any:
    tables = [Table(probe, sheet["forecasts"]) for sheet in sheets]
    # Pooled, since a few rounding errors can cancel by chance.
    jitter = max(table.measure_jitter() for table in tables)
    for table, sheet in zip(tables, sheets, strict=True):
        table.jitter = jitter
        terms = table.losses.ravel()[sheet["places"]] * sheet["weights"]
        reject_gains(table, sheet["pairs"], terms.sum(axis=1))
    note_fading(tables)
    for table in tables:
        reject_ties(table)
    for name in sheets[0]["known"]:
        if all(is_copy(t, sheet["known"][name]) for t, sheet in zip(tables, sheets, strict=True)):
            summary = f"At every K, this is a·L + b(y) to within rounding, for the {name} L."
            raise Mismatch(summary, "", f"This is a copy of the {name}", COPY_ADVICE)
    return tables


def all_margins(table: Table) -> tuple[Array, Array]:
    forecasts = table.forecasts
    pairs = np.argwhere(table.distances() > 0.99 * STEP)
    truth, rival = pairs.T
    return pairs, np.sum(forecasts[truth] * (table.losses[rival] - table.losses[truth]), axis=1)


def look_alikes(table: Table, p: Array, here: Array, basis: Array, slopes: Array) -> Iterator[Any]:
    """Step the way that changes the losses least, then undo the change by Newton's method."""
    ways, sizes, effects = np.linalg.svd(slopes, full_matrices=False)
    firm = np.flatnonzero(sizes[:-1] > 1e-5 * sizes[0])
    undo = effects[firm].T / sizes[firm] @ ways[:, firm].T @ basis
    rival, last = p + 0.02 * ways[:, -1] @ basis, np.inf
    while rival.min() > STEP:
        there = table.at(rival)
        miss = np.abs(there - here).max()
        if not miss < last / 2:
            return
        yield rival, there
        rival, last = rival - (there - here) @ undo, miss
        rival = rival / rival.sum()


def follow_weakest_direction(table: Table, p: Array, trust_ties: bool) -> bool:
    """With three or more classes, g may be straight or concave in one direction only.

    Returns whether ties can still be trusted, which they cannot once one has proved to be rounding.
    """
    basis = np.linalg.svd(np.ones((1, table.size)))[2][1:]
    losses = losses_at(table.probe, np.vstack([p, p + 1e-6 * basis]))
    here, slopes = losses[0], (losses[1:] - losses[0]) / 1e-6
    curvature = -slopes @ basis.T
    downhill = p + 0.02 * np.linalg.eigh(curvature + curvature.T)[1][:, 0] @ basis
    table.add(np.array([p, downhill]), np.array([here, table.at(downhill)]))
    *_, (rival, there) = look_alikes(table, p, here, basis, slopes)
    if not (trust_ties and table.tied(here, there)):
        return trust_ties
    # A computed direction is slightly off, and the error grows along the line: hence the slack.
    for start, through in ((p, rival), (rival, p)):
        if ends_abruptly(table, start, far_end(start, through), slack=300):
            raise tie(p, rival)
    # The longest segment in that direction joins two opposite faces.
    faces = np.maximum([p - rival, rival - p], 0)
    ends = 0.95 * faces / faces.sum(axis=1, keepdims=True) + 0.05 * p
    steep_elsewhere = np.abs(slopes).max() > 1e6 * table.blur(np.abs(here).max())
    first, second = losses_at(table.probe, ends)
    if steep_elsewhere and table.tied(first, second, slack=300):
        raise tie(p, rival)
    return False


def reject_floors(table: Table) -> None:
    """A loss that clips its forecast cannot tell which of two rare classes is the rarer."""

    def swapped(distance: float) -> Array:
        rest = [(1 - 2 * STEP - distance) / (table.size - 2)] * (table.size - 2)
        return np.array([[STEP, STEP + distance, *rest], [STEP + distance, STEP, *rest]])

    def change(distance: float) -> float:
        return np.ptp(losses_at(table.probe, swapped(distance)), axis=0).max()

    if table.size > 2 and leaps(table, change, 0.3, slack=4):
        raise tie(*swapped(STEP))


def examine(probe: Probe, data: Any) -> None:
    """Starts with the screen, so that what fails in public earns nothing here."""
    tables = screen(probe, data["sheets"])
    screened = [len(table.forecasts) for table in tables]
    for table, forecasts in zip(tables, data["forecasts"], strict=True):
        table.add(forecasts, losses_at(probe, forecasts))
        reject_gains(table, *all_margins(table))
    note_fading(tables)
    trust_ties = True
    for table, first_new, starts in zip(tables, screened, data["starts"], strict=True):
        reject_ties(table, first_new)
        reject_floors(table)
        for p in starts:
            trust_ties = follow_weakest_direction(table, p, trust_ties)
        reject_gains(table, *all_margins(table))
