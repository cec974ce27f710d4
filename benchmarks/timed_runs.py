"""Time a command that grades a class, and read its scores."""

import csv
import subprocess
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import click
import psutil


@dataclass(frozen=True)
class Run:
    seconds: float
    # Seconds for which a virtual machine's host withheld a core, which inflate `seconds`.
    stolen: float
    # Of the whole machine, since confined children are not this process's to count.
    cpu_seconds: float
    scores: dict[tuple[str, str], str]
    output: str


def timed(command: Sequence[str | Path], results: Path, environment: Mapping[str, str]) -> Run:
    """Run a command that writes this results folder. Each folder has a cache of its own."""
    environment = {**environment, "STATML_CACHE": f"{results}-cache"}
    began, before = time.perf_counter(), psutil.cpu_times()
    with psutil.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        output = process.communicate()[0]
    seconds, after = time.perf_counter() - began, psutil.cpu_times()
    if process.returncode:
        raise click.ClickException(f"grading failed:\n{output}")
    with (results / "scores.csv").open(encoding="utf-8") as stream:
        scores = {(row["student"], row["question"]): row["score"] for row in csv.DictReader(stream)}
    cpu_seconds = after.user + after.system - before.user - before.system
    return Run(seconds, after.steal - before.steal, cpu_seconds, scores, output)


def same_scores(run: Run, other: Run) -> None:
    """Stop the benchmark unless two runs agree on every answer that both graded."""
    shared = run.scores.keys() & other.scores.keys()
    if any(run.scores[key] != other.scores[key] for key in shared):
        raise click.ClickException("two runs gave different scores")
