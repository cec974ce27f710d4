"""Stop an export while any grade is not final."""

from autograder.cli.common import show_list
from autograder.cli.results_folder import OUT_OF_DATE
from autograder.errors import UserError
from autograder.gradebook.renaming import still_awaited
from autograder.gradebook.results import Result
from autograder.gradebook.store import Gradebook


def stop_if_unfinished(
    gradebook: Gradebook, results: list[Result], allowed: bool, track: str
) -> None:
    issues = [OUT_OF_DATE] if gradebook.is_out_of_date() else []
    if awaited := still_awaited(gradebook):
        issues.append(f"another TA's copy has uploads from {', '.join(awaited)}: grade them here")
    if not gradebook.holds_work():
        issues.append(
            "no upload holds a notebook of this homework: check the download and --course"
        )
    # Doubts about whose work it is come first, as only the start of the list is shown.
    for result in sorted(results, key=lambda result: not result.person.remedy):
        issues += [f"{result.person.enrolled.id}: {issue}" for issue in result.open_issues()]
    show_list("Not final", issues)
    if issues and not allowed:
        people = (result.person for result in results if result.person.remedy)
        advice = {str(p.remedy): f"\nFor an upload that {p.open_issue}: {p.remedy}" for p in people}
        # The track decides which answers are marked by hand.
        option = f" --track {track}" if track and gradebook.homework().by_hand else ""
        raise UserError(
            f"Nothing was exported. Settle these with `statml mark{option}`, `statml grade` or "
            "the roster, or add --allow-unfinished to count unmarked answers as nothing."
            + "".join(advice.values())
        )
