"""Find the `packages` of course.toml on this machine. Answers may import them."""

from dataclasses import dataclass
from functools import cache
from importlib import metadata

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from autograder.errors import closest
from course_utils.errors import UserError

# It reads the metadata of everything that is installed.
_packages_by_module = cache(metadata.packages_distributions)


@dataclass(frozen=True)
class Package:
    """One of a course's packages, as it is installed on this machine."""

    # As course.toml gives it, such as "scikit-learn>=1.5".
    requirement: str
    name: str
    version: str
    # The names by which it is imported, such as "sklearn".
    modules: tuple[str, ...]


def modules_of(requirements: tuple[str, ...]) -> list[str]:
    return [module for package in installed(requirements) for module in package.modules]


@cache
def installed(requirements: tuple[str, ...]) -> tuple[Package, ...]:
    """Find each package. Raise if one is not here, since right answers would then fail."""
    return tuple(_find(Requirement(text)) for text in requirements)


def _find(requirement: Requirement) -> Package:
    name, providers = canonicalize_name(requirement.name), _packages_by_module()
    modules = [module for module in providers if name in map(canonicalize_name, providers[module])]
    install = f'python -m pip install "{requirement}"'
    if not modules:
        remedy = f"Install it beside statml: {install}"
        meant = closest(name, {packages[0] for packages in providers.values()})
        if requirement.name in providers:
            remedy = f'That is the name to import it by. Write "{providers[requirement.name][0]}".'
        elif meant:
            remedy += f"\nOr did you mean {meant!r}?"
        raise UserError(f"course.toml lists the package {name}, which is not here. {remedy}")
    version = metadata.version(name)
    if not requirement.specifier.contains(version, prereleases=True):
        raise UserError(
            f"course.toml asks for {requirement}, but {version} is here. Run: {install}"
        )
    public = [module for module in modules if module.isidentifier() and not module.startswith("_")]
    return Package(str(requirement), name, version, tuple(sorted(public)))
