"""Read `packages` in course.toml: what answers may import, beyond what every course offers."""

from dataclasses import dataclass
from functools import cache
from importlib import metadata

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from autograder.course.settings.toml_file import Settings
from autograder.errors import closest
from course_utils.errors import UserError


@dataclass(frozen=True)
class Package:
    """One of a course's packages, as it is installed on this machine."""

    # As course.toml gives it, such as "scikit-learn>=1.5".
    requirement: str
    name: str
    version: str
    # The names by which it is imported, such as "sklearn".
    modules: tuple[str, ...]


def read_packages(settings: Settings) -> tuple[str, ...]:
    """Check how each package is written. Only commands that run answers need it installed."""
    listed = settings.table.get("packages", [])
    for text in listed:
        try:
            requirement = Requirement(text) if isinstance(text, str) else None
        except InvalidRequirement:
            requirement = None
        if not requirement or requirement.url or requirement.marker:
            raise settings.error(
                ("packages",),
                f"{text!r} does not name a package. Give each its own quotes, with the name that "
                'pip installs and any bound on its version: ["scikit-learn>=1.5", "statsmodels"].',
            )
    return tuple(dict.fromkeys(str(Requirement(text)) for text in listed))


def modules_of(requirements: tuple[str, ...]) -> list[str]:
    return [module for package in installed(requirements) for module in package.modules]


@cache
def installed(requirements: tuple[str, ...]) -> tuple[Package, ...]:
    """Find each package here, or raise: without one, right answers would fail."""
    owners = metadata.packages_distributions() if requirements else {}
    packages = []
    for requirement in map(Requirement, requirements):
        name = canonicalize_name(requirement.name)
        modules = [m for m, own in owners.items() if name in map(canonicalize_name, own)]
        install = f'python -m pip install "{requirement}"'
        if not modules:
            remedy = f"Install it beside statml: {install}"
            if own := owners.get(requirement.name):
                remedy = f'That is the name to import it by. Write "{own[0]}".'
            elif close := closest(name, {own[0] for own in owners.values()}):
                remedy += f"\nOr did you mean {close!r}?"
            raise UserError(f"course.toml lists the package {name}, which is not here. {remedy}")
        if not requirement.specifier.contains(version := metadata.version(name), prereleases=True):
            raise UserError(
                f"course.toml asks for {requirement}, but {version} is here. Run: {install}"
            )
        public = sorted(m for m in modules if m.isidentifier() and not m.startswith("_"))
        packages.append(Package(str(requirement), name, version, tuple(public)))
    return tuple(packages)
