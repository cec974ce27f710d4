"""The `statml` command. Start at `_Commands._load`, which lists the module of each command.

A command imports the slow parts of its work when it runs, so that the others start quickly.
"""

import io
import signal
import sys
from typing import Any

import click

from autograder.cli.interrupts import on_stop_signal
from course_utils.errors import UserError


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        self._load()
        return super().list_commands(ctx)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        self._load()
        return super().get_command(ctx, cmd_name)

    def _load(self) -> None:
        """Import the commands. This is done late, so that Ctrl-C meanwhile is handled too."""
        from autograder.cli.building import build, verify
        from autograder.cli.exporting import export
        from autograder.cli.grading import grade
        from autograder.cli.marking import mark, merge
        from autograder.cli.quizzing import quiz
        from autograder.cli.starting import init, new
        from autograder.cli.trying import demo, lab

        for command in (build, demo, export, grade, init, lab, mark, merge, new, quiz, verify):
            self.add_command(command)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            # `kill` and a closed terminal raise KeyboardInterrupt, as Ctrl-C does.
            with on_stop_signal(signal.default_int_handler):
                return super().invoke(ctx)
        except UserError as error:
            raise click.ClickException(str(error)) from error
        except OSError as error:
            if error.filename is None:
                raise
            remedy = "Check the path, its permissions and the free space."
            if sys.platform == "win32" and isinstance(error, PermissionError):
                remedy = "Close any program that has it open, or check its permissions."
            raise click.ClickException(f"{error.filename}: {error.strerror}. {remedy}") from error


@click.group(cls=_Commands)
@click.version_option(package_name="statml-course")
def main() -> None:
    """Build, check and grade a statistical machine learning homework."""
    # A log in a narrow encoding must not stop a run at a student's name.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
