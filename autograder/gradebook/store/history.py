"""The versions of a student's upload that a gradebook knows of, to tell the old from the new.

A version is a digest of the work. Its stamp sorts as the versions were handed in, and is empty
where the download does not say. Then a version that is seen later is taken to be newer.
"""

from dataclasses import dataclass, field

from autograder.records.uploads import Origin


def stamp_of(origin: Origin) -> str:
    """Make a stamp from the files' numbers, if the system gives such, or else from the time."""
    return f"{max(origin.file_numbers):020}" if origin.file_numbers else origin.time


@dataclass
class History:
    in_use: str = ""
    stamps: dict[str, str] = field(default_factory=dict)
    # How often each version was superseded or brought back, so it is odd while superseded.
    # Of two copies of a gradebook, the one with the higher count has the later news.
    turns: dict[str, int] = field(default_factory=dict)
    # The version that each upload's files were first given. A change to the course would otherwise
    # make the same files look new.
    names: dict[str, str] = field(default_factory=dict)
    # The downloaded files that work added by hand, such as an emailed notebook, has replaced.
    replaced_by_hand: list[str] = field(default_factory=list)

    @property
    def latest(self) -> set[str]:
        """Give the versions that may be the newest. Only a merge can leave several, or none."""
        return {version for version, turns in self.turns.items() if turns % 2 == 0}

    @property
    def is_in_doubt(self) -> bool:
        return self.latest != {self.in_use}

    def take_in(self, version: str, stamp: str, even_if_older: bool = False) -> None:
        """Record what a download holds. A step back most likely comes from a stale one."""
        newest = max((self.stamps[other] for other in self.latest), default="")
        if stamp and newest and stamp != newest:
            is_newest = stamp > newest
        elif version in self.turns:
            is_newest = version in self.latest and version != self.in_use
        else:
            is_newest = True
        self.in_use, self.stamps[version] = version, max(stamp, self.stamps.get(version, ""))
        self.turns.setdefault(version, 0 if is_newest else 1)
        if is_newest or even_if_older:
            self._keep_only({version})

    def learn_from(self, other: "History") -> None:
        """Take in what another copy of the gradebook knows of the same student."""
        self.replaced_by_hand = sorted({*self.replaced_by_hand, *other.replaced_by_hand})
        self.names = other.names | self.names
        for version, turns in other.turns.items():
            self.turns[version] = max(turns, self.turns.get(version, 0))
            self.stamps[version] = max(other.stamps[version], self.stamps.get(version, ""))
        stamps = {version: self.stamps[version] for version in self.latest}
        if all(stamps.values()):
            self._keep_only({v for v, stamp in stamps.items() if stamp == max(stamps.values())})

    def _keep_only(self, versions: set[str]) -> None:
        for version in self.latest ^ versions:
            self.turns[version] += 1
