import openpyxl
import pytest

from autograder.records.people import SETTINGS, Enrolled
from autograder.roster.reading import read_roster
from course_utils.errors import UserError

CLEAN = 'id,name,track,extension,excused\n007,"Peña, José",154,1.5,\n12,Bo Ek,254,,yes\n'
EXPECTED = [
    Enrolled("007", "Peña, José", track="154", extension_days=1.5),
    Enrolled("12", "Bo Ek", track="254", excused=True),
]
EUROPEAN = "id;name;track;extension;excused\r\n007;Peña, José;154;1,5;\r\n12;Bo Ek;254;;yes\r\n"
SAVED = {
    "clean": CLEAN.encode(),
    "semicolons and decimal commas": EUROPEAN.encode(),
    "BOM": CLEAN.encode("utf-8-sig"),
    "UTF-16 with tabs": EUROPEAN.replace(";", "\t").encode("utf-16"),
    "title and empty rows": (
        "Stat 154, autumn\n\n" + EUROPEAN.replace("\n12", "\n;;;;\n\n12")
    ).encode(),
    "other headings": CLEAN.replace("id,", " Student ID ,").replace("track", "TRACK").encode(),
    "other spellings": CLEAN.replace("007", '="007"')
    .replace("154,1.5,", "Stat 154,1.5 days,No")
    .encode(),
}


def read(tmp_path, data):
    (tmp_path / "roster").write_bytes(data)
    return read_roster(tmp_path / "roster", ["154", "254"]).students


@pytest.mark.parametrize("data", SAVED.values(), ids=SAVED)
def test_however_it_is_saved(tmp_path, data):
    assert read(tmp_path, data) == EXPECTED


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("Łukasz Wałęsa", "cp1250"),
        ("José Peña", "cp1252"),
        ("José Peña", "mac_roman"),
        ("Şule Işık", "cp1254"),
        ("Иван Петров", "cp1251"),
        ("王伟", "gbk"),
        ("山田 太郎", "shift_jis"),
    ],
)
def test_a_code_page_is_refused_with_a_remedy_that_works(tmp_path, name, encoding):
    text = f"id,name\nx,{name}\n"
    with pytest.raises(UserError, match=r'not in the encoding UTF-8.*save it as "CSV UTF-8"'):
        read(tmp_path, text.encode(encoding))
    assert read(tmp_path, text.encode("utf-8-sig"))[0].name == name
    assert read(tmp_path, "id,name\nx,Ann Lee\n".encode(encoding))[0].name == "Ann Lee"


@pytest.mark.parametrize("start", [b"\xd0\xcf\x11\xe0\xa1\xb1", b"PK\3\4\x14\0\xe9"])
def test_an_old_or_cut_workbook_is_refused_with_the_remedy(tmp_path, start):
    with pytest.raises(UserError, match=r"not a whole xlsx file.*save it as"):
        read(tmp_path, start + bytes(100))


def test_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    for row in (
        ["Our class"],
        [],
        CLEAN.split()[0].split(","),
        [7, "Peña, José", 154, 1.5],
        [12, "Bo Ek", 254.0, None, True],
    ):
        book.active.append(row)
    book.active["A4"].number_format = "000"
    book.save(tmp_path / "book.xlsx")
    assert read(tmp_path, (tmp_path / "book.xlsx").read_bytes()) == EXPECTED


def test_a_canvas_gradebook_and_a_moodle_worksheet(tmp_path):
    canvas = (
        "Student,ID,SIS User ID,SIS Login ID,Section,HW (5)\n,,,,,Manual Posting\n"
        '    Points Possible,,,,,100.00\n"Li, Ada",11,0017,ali,A,\n"Student, Test",99,,abc,A,\n'
    )
    assert read(tmp_path, canvas.encode()) == [
        Enrolled("11", "Li, Ada", ("0017", "ali"), lms_ids={"Canvas": "11"})
    ]
    moved = "ID,Student,Section,HW (5)\n,,,Muted\n,Points Possible,,9\n11,Ada Li,A,\n"
    assert read(tmp_path, moved.encode()) == [Enrolled("11", "Ada Li", lms_ids={"Canvas": "11"})]
    moodle = (
        'Identifier,"Full name",Status,Grade,"Maximum Grade"\n"Participant 7","Ada Li",,,100.00\n'
    )
    assert read(tmp_path, moodle.encode()) == [
        Enrolled("Participant 7", "Ada Li", lms_ids={"Moodle": "7"})
    ]


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("id,", "number,", "no column of ids"),
        ("excused", "Track", "two columns headed `track`"),
        ("254", "354", "row 3: the track '354' is not one of 154, 254"),
        ("1.5", "5 Oct", "row 2: the extension '5 Oct' is not a number of days"),
        ("yes", "maybe", "row 3: write yes or no"),
        ("12,", "007,", "row 3: the id 007 is already on an earlier row"),
        ("12,", ",", "row 3: it has no id"),
        ("12,", "1.23E+11,", "row 3: a spreadsheet has rounded the id"),
        ('José"', "José", "stray quotation mark"),
        ("excused", "Extension days", "both `extension` and `Extension days`"),
        ("Bo Ek", "Ek, Bo", "row 3: it has more cells than there are headings"),
    ],
)
def test_a_doubtful_roster_is_refused_with_its_cause(tmp_path, old, new, words):
    with pytest.raises(UserError) as caught:
        read(tmp_path, CLEAN.replace(old, new).encode())
    assert words in str(caught.value)


def roster_of(tmp_path, text):
    (tmp_path / "roster.csv").write_text(text, encoding="utf-8")
    return read_roster(tmp_path / "roster.csv", ["154", "254"])


@pytest.mark.parametrize(
    "heading",
    [
        *(
            "Extension granted",
            "Extension (hours)",
            "Extention",
            "Extension (2)",
            "ExtensionGranted",
            "Extra days",
        ),
        *("Excused from HW2", "Exempt", "Late?", "Lateness", "Slip days", "New due date"),
        *("Submitted", "Submission date", "Timestamp", "Course track", "Team no.", "Group ID"),
    ],
)
def test_a_heading_that_nearly_matches_is_refused_by_name(tmp_path, heading):
    with pytest.raises(UserError) as caught:
        roster_of(tmp_path, f"id,{heading}\na,2\n")
    assert f"headed `{heading}`, which would not be used" in str(caught.value)
    assert roster_of(tmp_path, f"id,{heading}\na,\n").students == [Enrolled("a")]


def test_a_heading_with_a_hint_is_used(tmp_path):
    roster = roster_of(tmp_path, "id,Excused (y/n),Extension (days),Extension reason\na,y,2,ill\n")
    assert roster.students == [Enrolled("a", extension_days=2, excused=True)]
    assert roster.settings_given == {"excused", "extension_days"}


@pytest.mark.parametrize(
    "header",
    [
        "Student,ID,Section,Extension project (12),Late work Current Score",
        "id,name,email,Extension project (12),Group essay (13)",
        "Username,Last Name,Email,Group work Points Grade <Numeric>,Team Subtotal Numerator",
        "Username,Last Name,Last Access,Availability,Late quiz [Total Pts: 10 Score] |66",
        "Identifier,Full name,Allow submissions from,Due date,Submission comments",
        "First name,ID number,Department,Last downloaded,Assignment: Team extension (Real)",
    ],
)
def test_an_lmss_own_columns_are_no_settings(tmp_path, header):
    assert roster_of(tmp_path, f"{header}\n1,2,3,4,5\n").settings_given == set()


def test_an_empty_column_gives_its_setting_too(tmp_path):
    header = "id,track,extension,excused,excused problems,team,submitted at,days late"
    moodles = {"worksheet_time", "worksheet_deadline"}
    assert roster_of(tmp_path, f"{header}\na\n").settings_given == {*SETTINGS} - moodles
    worksheet = "Identifier,Last modified (submission)\nParticipant 1,-\n"
    assert roster_of(tmp_path, worksheet).settings_given == moodles


@pytest.mark.parametrize(
    ("text", "points"),
    [
        *((text, 1000) for text in ("1,000.00", "1.000,00", "1\u202f000,00", "1'000.00", "1,000")),
        *(("12,50", 12.5), ("1000", 1000), ("1,234,567.5", 1234567.5)),
        *(("12.125", 0), ("1,000,00", 0), ("", 0), ("(read only)", 0)),
    ],
)
def test_points_possible_is_read_in_any_locale_or_left_unknown(tmp_path, text, points):
    gradebook = f'Student,ID,Section,HW (5)\nPoints Possible,,,"{text}"\nAda,1,A,\n'
    assert roster_of(tmp_path, gradebook).assignments == {"HW (5)": points}
