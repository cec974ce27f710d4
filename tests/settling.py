"""A TA's hands on the page of doubts."""

from autograder.marking.server import make_app


def ask(ta, path, body=None, **query):
    client = make_app(ta.results, "token", ta.ta, ta.track).test_client()
    method = "POST" if body else "GET"
    return client.open(f"/token/doubts/{path}", method=method, query_string=query, json=body)


def cards(ta, student=None, topic=None):
    every = ask(ta, "cards").json["cards"]
    return [c for c in every if student in (None, c["student"]) and topic in (None, c["topic"])]


def doubts(ta):
    """The open ones, each as its student and topic."""
    return sorted((card["student"], card["topic"]) for card in cards(ta) if card["isOpen"])


def evidence(ta, student, topic=None):
    card = cards(ta, student, topic)[0]
    return ask(ta, "evidence", student=student, id=card["id"]).json["html"]


def try_settling(ta, targets, action="accept", value=None):
    body = {"cards": targets, "action": action, "value": value, "reason": "Read by hand."}
    return ask(ta, "settle", body).json


def settle(ta, student, action="accept", value=None, topic=None):
    """Settles the student's first open doubt, or undoes their first settled one."""
    found = cards(ta, student, topic)
    wanted = [c for c in found if (c["settlements"] if action == "undo" else c["isOpen"])]
    reply = try_settling(ta, [wanted[0]], action, value)
    assert "error" not in reply, reply["error"]
