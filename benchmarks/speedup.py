"""Time today's grader beside release 0.1.0, on the same generated classes and with empty caches.

Name the parts to run, or none for all of them.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import click
import first_release
from timed_runs import Run, same_scores, timed

PARTS = ("confined", "portable", "demo", "memory")
# That release makes the classes, since it could not run today's notebooks.
_WRITE_CLASS = """
import sys
from pathlib import Path
from autograder.build.dist import audited_student_files
from autograder.course.config import SHIPPED_COURSE, read_course
from autograder.sample_class import write_sample_class
_, built = audited_student_files(read_course(SHIPPED_COURSE), lambda _: None)
write_sample_class(built, Path(sys.argv[1]), int(sys.argv[2]), mishaps=False)
"""
_REFUSE_NAMESPACES = 'echo 0 > /proc/sys/user/max_user_namespaces; exec "$@"'


class Bench:
    def __init__(self, work: Path) -> None:
        self._work = work
        sources = (first_release.unpack(work / "source"), first_release.ROOT)
        self.then, self.now = map(first_release.environment, sources)

    def class_of(self, size: int) -> Path:
        if not (folder := self._work / f"class-{size}").exists():
            command = [sys.executable, "-P", "-c", _WRITE_CLASS, str(folder), str(size)]
            subprocess.run(command, env=self.then, check=True)
        return folder

    def new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self._work)) / "results"

    def grade(self, environment: dict[str, str], size: int, *options: str, jobs: int = 1) -> Run:
        out = self.new_folder()
        arguments = ("grade", self.class_of(size), "--out", out, "--jobs", jobs, *options)
        return timed(first_release.statml(*arguments), out, environment, watch_memory=jobs > 1)

    def grade_without_namespaces(self, size: int) -> Run:
        out = self.new_folder()
        command = first_release.statml("grade", self.class_of(size), "--out", out, "--jobs", 1)
        return timed(
            ["unshare", "-Ur", "sh", "-c", _REFUSE_NAMESPACES, "-", *command], out, self.now
        )

    def demo(self, environment: dict[str, str]) -> Run:
        results = self.new_folder()
        return timed(first_release.statml("demo", "--out", results.parent), results, environment)


def report(measure: str, first: Run, second: Run) -> None:
    ratio, of_cpu = first.seconds / second.seconds, first.cpu_seconds / second.cpu_seconds
    times = f"{first.seconds:.1f} s, then {second.seconds:.1f} s"
    print(f"{measure}: {times}; {ratio:.2f} times as fast, {of_cpu:.2f} by CPU time", flush=True)


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
def main(parts: tuple[str, ...]) -> None:
    parts = parts or PARTS
    with tempfile.TemporaryDirectory() as name:
        bench = Bench(Path(name))
        releases = (bench.then, bench.now)
        if "confined" in parts:
            then, now = (bench.grade(release, 40) for release in releases)
            report("confined, 40 students", then, now)
            landlock = bench.grade_without_namespaces(40)
            if "namespaces" not in now.output or "Landlock" not in landlock.output:
                raise click.ClickException("this needs a system that allows both ways to confine")
            same_scores(now, landlock)
            report("today, with namespaces and then without", now, landlock)
        if "portable" in parts:
            for size in (2, 40):
                runs = (bench.grade(release, size, "--portable") for release in releases)
                report(f"portable, {size} students", *runs)
        if "demo" in parts:
            report("demo", *map(bench.demo, releases))
        if "memory" in parts:
            for size in (30, 300):
                then, now = (bench.grade(release, size, jobs=2) for release in releases)
                report(f"two jobs, {size} students", then, now)
                print(f"  peak memory: {then.megabytes:.0f} MB, then {now.megabytes:.0f} MB")


if __name__ == "__main__":
    main()
