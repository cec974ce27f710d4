"""Turn what an autograder zip asks of conda and pip into requirements for uv."""

import re
from dataclasses import dataclass

import yaml
from pydantic import BaseModel

# Names that mean another package, or none, to pip. Otter 4 put `sklearn` into every zip.
_NAMES_FOR_PIP = {"sklearn": "scikit-learn", "pytorch": "torch", "matplotlib-base": "matplotlib"}
# These only set up otter's container.
_NOT_NEEDED = ("python", "pip", "nb_conda_kernels", "jupyter_server")
# The newest Python that lacks a release of a library, which prints or behaves differently.
_NEVER_HAD = {(3, 7): "pandas<2", (3, 8): "numpy<2", (3, 10): "pandas<3"}
_NAME = re.compile(r"[\w.-]*")
_COMMENT = re.compile(r"(^|\s)#.*")


@dataclass(frozen=True)
class Requirements:
    # Such as (3, 12). None if the zip does not say.
    python: tuple[int, int] | None
    packages: tuple[str, ...]
    # Lines such as `--extra-index-url`, which apply to every package.
    options: tuple[str, ...]

    @property
    def constraints(self) -> list[str]:
        """Keep out the versions that the zip's own Python could never have installed."""
        return [limit for last, limit in _NEVER_HAD.items() if self.python and self.python <= last]


class _CondaEnvironment(BaseModel):
    """The part of environment.yml that we use. Pip's packages are listed under the key "pip"."""

    dependencies: list[str | dict[str, list[str] | None]] | None = None


def requirements_in(environment_yml: str, requirements_txt: str) -> Requirements:
    environment = _CondaEnvironment.model_validate(yaml.safe_load(environment_yml) or {})
    lines: list[str] = []
    for dependency in environment.dependencies or []:
        if isinstance(dependency, dict):
            lines += dependency.get("pip") or []
        else:
            lines.append(_from_conda(dependency))
    lines += requirements_txt.replace("\\\n", " ").splitlines()
    lines = [_COMMENT.sub("", line).strip() for line in lines]
    version = re.search(r"^python[=<>~ ]+(\d+)\.(\d+)", "\n".join(lines), re.M)
    packages = [
        _for_pip(line)
        for line in lines
        if line and not line.startswith("--") and not _is_needless(line)
    ]
    return Requirements(
        python=(int(version[1]), int(version[2])) if version else None,
        packages=tuple(dict.fromkeys(packages)),
        options=tuple(line for line in lines if line.startswith("--")),
    )


def name_in(requirement: str) -> str:
    name = _NAME.match(requirement)
    return name[0] if name else ""


def _from_conda(dependency: str) -> str:
    """Drop the channel and the build. To conda, `numpy=1.26` means any 1.26."""
    dependency = dependency.rpartition("::")[2]
    pinned = re.fullmatch(r"([\w.-]+) *[= ] *(\d[\w.]*?)(\.?\*)?([= ].*)?", dependency)
    return f"{pinned[1]}=={pinned[2]}.*" if pinned else dependency


def _is_needless(line: str) -> bool:
    return name_in(line) in _NOT_NEEDED or line == "-r requirements.txt"


def _for_pip(line: str) -> str:
    name = name_in(line)
    # No plugin runs, and their libraries are large.
    rest = line.removeprefix(name).replace("[grading,plugins]", "[grading]")
    return _NAMES_FOR_PIP.get(name, name) + rest
