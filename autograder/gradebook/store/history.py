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
    # A count for each version. It starts at 0, and goes up by one when the version is superseded
    # and again when it is brought back. So an even count means that it may be the newest, and
    # when two gradebooks are merged, the higher count is the later news.
    turns: dict[str, int] = field(default_factory=dict)
    # By a digest of an upload's files, the version that they were first given. A change to the
    # course would otherwise make the same files look new.
    names: dict[str, str] = field(default_factory=dict)
    # Digests of the downloaded files that a TA has replaced by hand, as with an emailed notebook.
    replaced_by_hand: list[str] = field(default_factory=list)

    @property
    def latest(self) -> set[str]:
        """Give the versions that may be the newest. Only a merge can leave several, or none."""
        return {version for version, turns in self.turns.items() if turns % 2 == 0}

    @property
    def is_in_doubt(self) -> bool:
        return self.latest != {self.in_use}

    def take_in(self, version: str, stamp: str, even_if_older: bool = False) -> None:
        """Record the version that a download holds. If it is an old one, it is then in doubt."""
        newest_stamp = max((self.stamps[other] for other in self.latest), default="")
        if stamp and newest_stamp and stamp != newest_stamp:
            is_newest = stamp > newest_stamp
        elif version in self.turns:
            is_newest = version in self.latest and version != self.in_use
        else:
            is_newest = True
        self.in_use = version
        self.stamps[version] = max(stamp, self.stamps.get(version, ""))
        self.turns.setdefault(version, 0 if is_newest else 1)
        if is_newest or even_if_older:
            self._make_latest({version})

    def learn_from(self, other: "History") -> None:
        """Take in what another copy of the gradebook knows of the same student."""
        self.replaced_by_hand = sorted({*self.replaced_by_hand, *other.replaced_by_hand})
        self.names = other.names | self.names
        for version, turns in other.turns.items():
            self.turns[version] = max(turns, self.turns.get(version, 0))
            self.stamps[version] = max(other.stamps[version], self.stamps.get(version, ""))
        stamps = {version: self.stamps[version] for version in self.latest}
        if all(stamps.values()):
            newest_stamp = max(stamps.values(), default="")
            self._make_latest({version for version in stamps if stamps[version] == newest_stamp})

    def _make_latest(self, versions: set[str]) -> None:
        """Supersede every other version, and bring these back if they were superseded."""
        for version in self.latest.symmetric_difference(versions):
            self.turns[version] += 1
