"""A fault of the grader's own is never a zero."""

import os
import signal
from dataclasses import replace

import pytest

from course_utils.engine.runner.notebook_run import grade_notebook
from course_utils.engine.runner.session import Session
from course_utils.engine.sandbox.channel import Channel
from course_utils.engine.sandbox.limits import Limits, OutOfTime
from course_utils.engine.sandbox.processes import GraderFault
from course_utils.notebook_file.reading import read_cells
from tests.support import solved_bytes


def outcomes(toy, suite, launcher):
    marks = grade_notebook(read_cells(solved_bytes(toy[0])), suite, launcher, Limits())
    return {mark.question: (mark.status, mark.score) for mark in marks}


def test_a_broken_test_leaves_only_its_question_ungraded(toy, toy_suites, best_launcher):
    suite = toy_suites[0]
    broken = suite.test_files["centre"].replace("check(env, stored)", "check(env, stored[1:])")
    found = outcomes(
        toy, replace(suite, test_files=suite.test_files | {"centre": broken}), best_launcher
    )
    assert found["centre"] == ("ungraded", None)
    assert found["spread"] == ("correct", 4)


def test_a_broken_setup_cell_is_not_the_students_fault(toy, toy_suites, best_launcher):
    suite = replace(toy_suites[0], setup="raise OSError('no data')")
    assert outcomes(toy, suite, best_launcher)["spread"] == ("ungraded", None)


@pytest.mark.parametrize("error", [OSError("no memory"), GraderFault("gone")])
def test_a_child_that_cannot_start_gives_ungraded(toy, toy_suites, error):
    class Failing:
        def launch(self):
            raise error

    found = outcomes(toy, toy_suites[0], Failing())
    assert found["centre"] == ("ungraded", None)
    assert found["zero_sum_proof"] == ("unmarked", None)


@pytest.mark.slow
def test_a_machine_too_busy_to_time_an_answer_is_named_as_the_cause(
    grade_with, confined, monkeypatch
):
    # A child that is awake but is given no CPU time is waiting for a core.
    monkeypatch.setattr(Channel, "_usage", lambda channel: (0.0, 0))
    marks = grade_with(confined, centre="def centre(x):\n    while True: pass", timeout=0.3)
    for mark in (marks["centre"], marks["spread"]):
        assert (mark.status, mark.score) == ("ungraded", None)
        assert "the machine was too busy" in mark.detail


@pytest.mark.parametrize("request_number", [1, 4, 9, 14])
def test_a_child_killed_from_outside_costs_nothing(
    toy, toy_suites, launcher, monkeypatch, request_number
):
    send, count = Channel.send, iter(range(1, 1000))

    def kill_then_send(channel, *request):
        if next(count) == request_number:
            os.kill(channel._child.pid, signal.SIGKILL)
        send(channel, *request)

    monkeypatch.setattr(Channel, "send", kill_then_send)
    statuses = {status for status, _ in outcomes(toy, toy_suites[0], launcher).values()}
    assert next(count) > request_number
    assert statuses == {"correct", "unmarked"}


def test_a_child_that_is_killed_on_both_runs_is_ungraded(toy, toy_suites, confined, monkeypatch):
    send = Channel.send

    def kill_then_send(channel, *request):
        if request[:3] == ("call", False, "centre"):
            os.kill(channel._child.pid, signal.SIGKILL)
        send(channel, *request)

    monkeypatch.setattr(Channel, "send", kill_then_send)
    found = outcomes(toy, toy_suites[0], confined)
    assert (found["centre"], found["spread"]) == (("ungraded", None), ("correct", 4))


@pytest.mark.parametrize("second_fault", [OutOfTime, GraderFault])
def test_marks_earned_before_a_kill_survive_a_second_run_that_fails(
    toy, toy_suites, confined, monkeypatch, second_fault
):
    send, close, killed = Channel.send, Session.close, []

    def kill_then_send(channel, *request):
        if request[:3] == ("call", False, "centre") and not killed:
            killed.append(os.kill(channel._child.pid, signal.SIGKILL))
        send(channel, *request)

    def fail(session):
        raise second_fault

    def close_and_break_the_next(session):
        close(session)
        monkeypatch.setattr(Session, "ensure_child", fail)

    monkeypatch.setattr(Channel, "send", kill_then_send)
    monkeypatch.setattr(Session, "close", close_and_break_the_next)
    found = outcomes(toy, toy_suites[0], confined)
    assert (found["centre"], found["spread"]) == (("ungraded", None), ("correct", 4))
