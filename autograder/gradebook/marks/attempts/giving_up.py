"""Recognise the ways to say, in English, that one could not answer a question."""

import re

GIVING_UP = re.compile(
    r"""\b(?:
        (?: \bi | \bi'?m | \bi've | ^\W* ) \s* (?:\w+\s+){0,3}?
            (?: not | never | cannot | \w+n'?t ) \s+ (?:\w+\s+){0,2}?
            (?: know | understand | sure | remember | manage | figure | finish | attempt | time )
      | i (?:'m|'ve|\s+\w+)? \s+ (?: can'?t | cannot | couldn'?t | didn'?t | wasn'?t | haven'?t
            | (?:could|can|did|was|have) \s+ not | failed | unable )
      | (?: could\s+not | couldn'?t | can'?t | cannot | unable\s+to ) \s+
            (?: do | solve | prove | derive | answer | work | get )
      | no \s+ (?: idea | clue | time | answer ) | out\s+of\s+time | (?:gave|give|giving)\s+up
      | (?: am | i'?m | got | was ) \s+ (?:\w+\s+)? (?: stuck | lost | confused | unsure )
      | too\s+(?:hard|difficult) | beyond\s+me | left\s+blank | come\s+back\s+to
      | i \s+ (?: am | was | got | have\s+been ) \s+ (?: ill | sick | busy | away )
      | my \s+ (?: laptop | computer ) | (?: need | needed ) \s+ help | office\s+hours
      | (?: will | i'll ) \s+ (?: finish | ask | submit ) | see \s+ (?:the\s+)? attached
      | sorry | apolog\w+ | idk | dunno | skip(?:ped|ping)? | todo | tbd
    )\b""",
    re.I | re.X,
)
# After giving up, a sentence may still go on to an attempt.
_GOING_ON = re.compile(r"\b(?:but|though|however|maybe|guess|think)\b", re.I)


def after_giving_up(sentence: str) -> str:
    """Drop a sentence which says that the student could not do it, up to any "but I think"."""
    giving_up = GIVING_UP.search(sentence)
    if not giving_up:
        return sentence
    going_on = _GOING_ON.search(sentence, giving_up.end())
    return after_giving_up(sentence[going_on.end() :]) if going_on else ""
