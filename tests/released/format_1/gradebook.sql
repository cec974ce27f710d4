BEGIN TRANSACTION;
CREATE TABLE answers (
    student TEXT, notebook TEXT, question TEXT, digest TEXT, content TEXT,
    PRIMARY KEY (student, notebook, question)
);
INSERT INTO "answers" VALUES('12','2_signs','square_root','4f53cda18c2baa0c','[]');
INSERT INTO "answers" VALUES('13','2_signs','square_root','4f53cda18c2baa0c','[]');
INSERT INTO "answers" VALUES('11','2_signs','square_root','bb1b220cc85a95e7','[{"kind": "code", "source": "def square_root(y):\n    return y ** 0.5", "id": "", "attachments": [], "result": "", "printed": "", "plots": []}]');
INSERT INTO "answers" VALUES('11','1_spread','centre','30449067ca0bcab6','[{"kind": "code", "source": "def centre(x):\n    return x - np.mean(x)", "id": "", "attachments": [], "result": "", "printed": "", "plots": []}]');
INSERT INTO "answers" VALUES('11','1_spread','spread','8bec14eaab632e8e','[{"kind": "code", "source": "def spread(x):\n    return min(x), max(x)", "id": "", "attachments": [], "result": "", "printed": "", "plots": []}]');
INSERT INTO "answers" VALUES('11','1_spread','coin_variance','cadd0fb6cdda29bb','[{"kind": "code", "source": "p = sp.Symbol(\"p\")\n# Your answer to coin_variance:\ncoin_variance = p-p*p", "id": "", "attachments": [], "result": "", "printed": "", "plots": []}]');
INSERT INTO "answers" VALUES('11','1_spread','robust_centre','d2d03153a284500e','[{"kind": "code", "source": "# Your answer to robust_centre:\nrobust_centre = \"median\"", "id": "", "attachments": [], "result": "", "printed": "", "plots": []}]');
INSERT INTO "answers" VALUES('11','1_spread','zero_sum_proof','22f5c67170858ec6','[{"kind": "markdown", "source": "Ada: $\\sum_n x_n = N \\bar x$", "id": "zero_sum_proof-answer", "attachments": [], "result": "", "printed": "", "plots": []}, {"kind": "markdown", "source": "Continued. ![](attachment:p.png)", "id": "", "attachments": [["p.png", "image/png", "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="]], "result": "", "printed": "", "plots": []}]');
INSERT INTO "answers" VALUES('13','1_spread','centre','30449067ca0bcab6','[{"kind": "code", "source": "def centre(x):\n    return x - np.mean(x)", "id": "", "attachments": [], "result": "", "printed": "", "plots": []}]');
INSERT INTO "answers" VALUES('13','1_spread','spread','8bec14eaab632e8e','[{"kind": "code", "source": "def spread(x):\n    return min(x), max(x)", "id": "", "attachments": [], "result": "", "printed": "", "plots": []}]');
INSERT INTO "answers" VALUES('13','1_spread','coin_variance','cadd0fb6cdda29bb','[{"kind": "code", "source": "p = sp.Symbol(\"p\")\n# Your answer to coin_variance:\ncoin_variance = p-p*p", "id": "", "attachments": [], "result": "", "printed": "", "plots": []}]');
INSERT INTO "answers" VALUES('13','1_spread','robust_centre','d2d03153a284500e','[{"kind": "code", "source": "# Your answer to robust_centre:\nrobust_centre = \"median\"", "id": "", "attachments": [], "result": "", "printed": "", "plots": []}]');
INSERT INTO "answers" VALUES('13','1_spread','zero_sum_proof','4f53cda18c2baa0c','[]');
INSERT INTO "answers" VALUES('12','1_spread','centre','078f3f70f19e61e1','[{"kind": "code", "source": "def centre(x):\n    return x - x.mean() if len(x) > 1 else x", "id": "", "attachments": [], "result": "", "printed": "", "plots": []}]');
INSERT INTO "answers" VALUES('12','1_spread','spread','8bec14eaab632e8e','[{"kind": "code", "source": "def spread(x):\n    return min(x), max(x)", "id": "", "attachments": [], "result": "", "printed": "", "plots": []}]');
INSERT INTO "answers" VALUES('12','1_spread','coin_variance','cadd0fb6cdda29bb','[{"kind": "code", "source": "p = sp.Symbol(\"p\")\n# Your answer to coin_variance:\ncoin_variance = p-p*p", "id": "", "attachments": [], "result": "", "printed": "", "plots": []}]');
INSERT INTO "answers" VALUES('12','1_spread','robust_centre','d2d03153a284500e','[{"kind": "code", "source": "# Your answer to robust_centre:\nrobust_centre = \"median\"", "id": "", "attachments": [], "result": "", "printed": "", "plots": []}]');
INSERT INTO "answers" VALUES('12','1_spread','zero_sum_proof','c486118479a03bb4','[{"kind": "markdown", "source": "Bo: <script>window.ran = 1</script><img src=\"x\" onerror=\"window.ran = 1\"> ![](http://127.0.0.1:9/a.png)", "id": "zero_sum_proof-answer", "attachments": [], "result": "", "printed": "", "plots": []}]');
CREATE TABLE decisions (
    id TEXT PRIMARY KEY, notebook TEXT, question TEXT, kind TEXT, about TEXT,
    value TEXT, author TEXT, time TEXT DEFAULT CURRENT_TIMESTAMP
);
INSERT INTO "decisions" VALUES('c72213acc3b94a14998560982891d58a','1_spread','zero_sum_proof','mark','11','{"items": ["00f2a8c2", "15d36f96"], "adjustment": 0.0, "comments": [], "digest": "22f5c67170858ec6:None"}','Tess','2026-12-25 14:13:14');
INSERT INTO "decisions" VALUES('acac3e4d82da473cab13ca6ffe298574','1_spread','zero_sum_proof','mark','12','{"items": ["15d36f96"], "adjustment": 0.0, "comments": ["Say why."], "digest": "c486118479a03bb4:None"}','Tess','2026-12-25 14:13:14');
INSERT INTO "decisions" VALUES('8eced322b25a4e1eb67c22c97d9413ef','1_spread','zero_sum_proof','points','15d36f96','0.5','Tess','2026-12-25 14:13:14');
INSERT INTO "decisions" VALUES('bf6660ea37294d9a9b124bca66855fda','1_spread','centre','override','12','{"score": 3.5, "reason": "Close", "digest": "078f3f70f19e61e1:3.0"}','Tess','2026-12-25 14:13:14');
CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT);
INSERT INTO "facts" VALUES('homework','{"title": "A small course for the tests", "notebooks": {"1_spread": "Spread", "2_signs": "Signs"}, "tasks": [{"id": "centre", "notebook": "1_spread", "kind": "code", "points": 4, "prompt": "Subtract the mean. There may be only one value.", "model": "```\ndef average(x):\n    # A helper, which the answer key must bring along.\n    total = np.sum(x)\n    return total / len(x)\n\n\ndef centre(x):\n    \"\"\"x with a mean of zero.\"\"\"\n    return np.subtract(x, average(x))\n```", "rubric": []}, {"id": "spread", "notebook": "1_spread", "kind": "code", "points": 4, "prompt": "Give the least and the greatest value.", "model": "```\ndef spread(x):\n    \"\"\"(low, high).\"\"\"\n    return np.min(x), np.max(x)\n```", "rubric": []}, {"id": "coin_variance", "notebook": "1_spread", "kind": "formula", "points": 2, "prompt": "Give the variance of a coin that shows 1 with probability $p$.", "model": "```\np = sp.symbols(''p'', positive=True)\n# Your answer to coin_variance:\ncoin_variance = p * (1 - p)\ncourse_utils.show_formula(coin_variance)\n```", "rubric": []}, {"id": "robust_centre", "notebook": "1_spread", "kind": "choice", "points": 1, "prompt": "Which resists outliers, `\"mean\"` or `\"median\"`?", "model": "```\n# Your answer to robust_centre:\nrobust_centre = ''median''\n```", "rubric": []}, {"id": "zero_sum_proof", "notebook": "1_spread", "kind": "written", "points": 3.0, "prompt": "Show that centred values add up to zero.", "model": "The values add up to $N$ times their mean, and that is exactly the amount that we take away\nfrom them in total, so nothing is left over.", "rubric": [{"id": "00f2a8c2", "points": 2.0, "text": "Splits the sum into the values and the copies of their mean."}, {"id": "15d36f96", "points": 1.0, "text": "Concludes."}]}, {"id": "square_root", "notebook": "2_signs", "kind": "code", "points": 4, "prompt": "Give any number whose square is `y`.", "model": "```\ndef square_root(y):\n    \"\"\"Either root of y.\"\"\"\n    return np.sqrt(y)\n```", "rubric": []}], "tracks": {"long": ["1_spread", "2_signs"], "short": ["1_spread"]}, "deadline": null}');
INSERT INTO "facts" VALUES('roster','[{"id": "11", "name": "Li, Ada", "other_ids": [], "track": "long", "extension_days": 0, "excused": false, "group": "", "canvas_id": "11", "moodle_id": ""}, {"id": "12", "name": "=Ek, Bo", "other_ids": [], "track": "short", "extension_days": 0, "excused": false, "group": "", "canvas_id": "12", "moodle_id": ""}, {"id": "13", "name": "Oh, Cy", "other_ids": [], "track": "short", "extension_days": 0, "excused": false, "group": "", "canvas_id": "13", "moodle_id": ""}, {"id": "14", "name": "Wu, Di", "other_ids": [], "track": "long", "extension_days": 0, "excused": true, "group": "", "canvas_id": "14", "moodle_id": ""}, {"id": "15", "name": "Yu, Ed", "other_ids": [], "track": "short", "extension_days": 0, "excused": false, "group": "", "canvas_id": "15", "moodle_id": ""}]');
INSERT INTO "facts" VALUES('pending','[]');
CREATE TABLE marks (
    student TEXT, notebook TEXT, position INTEGER,
    question TEXT, status TEXT, score REAL, max_score REAL,
    message TEXT, detail TEXT, diagnosis TEXT, needs_a_look INTEGER,
    PRIMARY KEY (student, notebook, position)
);
INSERT INTO "marks" VALUES('12','2_signs',0,'square_root','missing',0.0,4.0,'This notebook was not handed in.','','',0);
INSERT INTO "marks" VALUES('13','2_signs',0,'square_root','missing',0.0,4.0,'This notebook was not handed in.','','',0);
INSERT INTO "marks" VALUES('11','2_signs',0,'square_root','correct',4.0,4.0,'','','',0);
INSERT INTO "marks" VALUES('11','1_spread',0,'centre','correct',4.0,4.0,'','','',0);
INSERT INTO "marks" VALUES('11','1_spread',1,'spread','correct',4.0,4.0,'','','',0);
INSERT INTO "marks" VALUES('11','1_spread',2,'coin_variance','correct',2.0,2.0,'','','',0);
INSERT INTO "marks" VALUES('11','1_spread',3,'robust_centre','correct',1.0,1.0,'','','',0);
INSERT INTO "marks" VALUES('11','1_spread',4,'zero_sum_proof','unmarked',NULL,3.0,'','','',0);
INSERT INTO "marks" VALUES('13','1_spread',0,'centre','correct',4.0,4.0,'','','',0);
INSERT INTO "marks" VALUES('13','1_spread',1,'spread','correct',4.0,4.0,'','','',0);
INSERT INTO "marks" VALUES('13','1_spread',2,'coin_variance','correct',2.0,2.0,'','','',0);
INSERT INTO "marks" VALUES('13','1_spread',3,'robust_centre','correct',1.0,1.0,'','','',0);
INSERT INTO "marks" VALUES('13','1_spread',4,'zero_sum_proof','blank',0.0,3.0,'Not attempted.','','',0);
INSERT INTO "marks" VALUES('12','1_spread',0,'centre','partial',3.0,4.0,'Hidden test (short): The result is not what was expected.
Likely cause: One value is not handled. It becomes 0.
The answer graded is the one in cell 5.','input:    x = [-0.45391113]
got:      [-0.45391113]
expected: [0]','One value is not handled',0);
INSERT INTO "marks" VALUES('12','1_spread',1,'spread','correct',4.0,4.0,'','','',0);
INSERT INTO "marks" VALUES('12','1_spread',2,'coin_variance','correct',2.0,2.0,'','','',0);
INSERT INTO "marks" VALUES('12','1_spread',3,'robust_centre','correct',1.0,1.0,'','','',0);
INSERT INTO "marks" VALUES('12','1_spread',4,'zero_sum_proof','unmarked',NULL,3.0,'','','',0);
CREATE TABLE moves (
    time TEXT DEFAULT CURRENT_TIMESTAMP, student TEXT, notebook TEXT, question TEXT,
    old_score REAL, new_score REAL, reported INTEGER DEFAULT 0
);
CREATE TABLE notebooks (
    student TEXT, notebook TEXT, file TEXT, note TEXT, needs_a_look INTEGER,
    upload_digest TEXT, work_digest TEXT, tests_digest TEXT,
    PRIMARY KEY (student, notebook)
);
INSERT INTO "notebooks" VALUES('12','2_signs','','This notebook was not handed in.',0,'c5a1e9847da86bcb3544175465aa8eca27ed87b89bb10a4119e9f35cccf46abd','01cb889a0f70e1ba289dca4c23e56bce22c3b5577161705a4f107ed5054d8f0d','3124cd8a5e1f8ec01b8c1d513fd9a89f748a3e1282f90cb8025cc20ca0858f58');
INSERT INTO "notebooks" VALUES('13','2_signs','','This notebook was not handed in.',0,'6e625ec5ffeb5984bfe0963f5a2aa30cb4744f6555a0b3a70bfc7895ed7f69a5','01cb889a0f70e1ba289dca4c23e56bce22c3b5577161705a4f107ed5054d8f0d','3124cd8a5e1f8ec01b8c1d513fd9a89f748a3e1282f90cb8025cc20ca0858f58');
INSERT INTO "notebooks" VALUES('11','2_signs','liada_11_2_b.ipynb','',0,'9a072ecac547f27022ab81666ce81c30f46293a57826156aae5d7626e25c1694','9012f8b6ba40742d1aeefb61c0b5feed94aacec8a2584ee3a456352e18f68705','3124cd8a5e1f8ec01b8c1d513fd9a89f748a3e1282f90cb8025cc20ca0858f58');
INSERT INTO "notebooks" VALUES('11','1_spread','liada_11_1_a.ipynb','',0,'9a072ecac547f27022ab81666ce81c30f46293a57826156aae5d7626e25c1694','5a6b03f01349668cec675ab9ad7c2b1e6d213c747a1243fa4a96f6066ec4cfb9','86ca523c053fb5202a98ab85a357e425bb8d6ee3553c863065def592b7f68c5b');
INSERT INTO "notebooks" VALUES('13','1_spread','ohcy_13_4_a.ipynb','',0,'6e625ec5ffeb5984bfe0963f5a2aa30cb4744f6555a0b3a70bfc7895ed7f69a5','750a55407f36a8a723f677b4a9f7e8ba87b7421df217a36e047e515bb22ba5bb','86ca523c053fb5202a98ab85a357e425bb8d6ee3553c863065def592b7f68c5b');
INSERT INTO "notebooks" VALUES('12','1_spread','ekbo_LATE_12_3_a.ipynb','',0,'c5a1e9847da86bcb3544175465aa8eca27ed87b89bb10a4119e9f35cccf46abd','ea4715f1c8a0e43f621eb71d991d9d671ee992ac741713801d2d5b1faf18e241','86ca523c053fb5202a98ab85a357e425bb8d6ee3553c863065def592b7f68c5b');
CREATE TABLE replaced (id TEXT PRIMARY KEY);
CREATE TABLE uploads (student TEXT PRIMARY KEY, origin TEXT);
INSERT INTO "uploads" VALUES('11','{"system": "Canvas", "members": [{"id": "11", "name": "liada", "email": ""}], "time": "", "flagged_late": false}');
INSERT INTO "uploads" VALUES('12','{"system": "Canvas", "members": [{"id": "12", "name": "ekbo", "email": ""}], "time": "", "flagged_late": true}');
INSERT INTO "uploads" VALUES('13','{"system": "Canvas", "members": [{"id": "13", "name": "ohcy", "email": ""}], "time": "", "flagged_late": false}');
CREATE INDEX marks_by_question ON marks (notebook, question);
CREATE INDEX digests_by_question ON answers (notebook, question, student, digest);
CREATE INDEX decisions_by_subject ON decisions (notebook, question, kind, about);
COMMIT;
PRAGMA user_version = 1;
