from datetime import UTC, datetime, timedelta, timezone

import pytest

from arena.contest.roster import read_roster
from arena.contest.sheets import read_sheet
from arena.dates import to_moment
from arena.errors import ArenaError

CLEAN = "id,name,email,alias\n007,Zoë Ng,z@example.edu,zed\n1200,Bo Li,,\n"
STUDENTS = [("007", "Zoë Ng", "z@example.edu", "zed"), ("1200", "Bo Li", "", "")]


def read(data):
    return read_roster(read_sheet(data if isinstance(data, bytes) else data.encode(), "r.csv"), UTC)


@pytest.mark.parametrize(
    "data",
    [
        CLEAN,
        CLEAN.encode("cp1252"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace("\n", "\r").encode("utf-8-sig"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        f"Class list, spring,,\n,,,\n{CLEAN},,,\nTotal,2,,\n",
        CLEAN.replace("id,name,email", " Student ID , NAME,E-mail").replace("Ng", "Ng\u00a0"),
        CLEAN.replace("007", '="007"').replace("1200", "1200.0").replace("Li,,", "Li,N/A,#N/A"),
        CLEAN.replace("1200", '"1,200"').replace("ë", "e\u0308"),
        CLEAN + CLEAN,
        "alias,Surname,First name,id,email,\nzed,Ng,Zoë,007,z@example.edu,\n,Li,Bo,1200",
    ],
)
def test_a_roster_reads_the_same_however_it_was_saved(data):
    assert [(s.id, s.name, s.email, s.alias) for s in read(data)] == STUDENTS


def test_a_name_that_a_spreadsheet_also_gives_to_a_row_is_a_student():
    students = read("Last Name,First Name,Username\nSum,Ka,ks\nMean,Dara,dm\nNull,Al,an\n")
    assert [student.name for student in students] == ["Ka Sum", "Dara Mean", "Al Null"]


def test_moodles_worksheet_is_known_in_any_language():
    text = "ID,Vollständiger Name,E-Mail-Adresse,Status\nTeilnehmer/in12,Zoë Ng,z@example.edu,x\n"
    (student,) = read(text)
    assert student.name == "Zoë Ng" and ("participant", "12") in student.keys
    (student,) = read(text.replace("ID,", "Kennung,"))
    assert student.email == "z@example.edu" and ("participant", "12") in student.keys


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("id,name\n", "r.csv:1: there are no students"),
        ("1,Ada\n2,Ben\n", 'no row has the headings "id" and "name"'),
        ("PK\3\4", "save it as CSV"),
        ("id,name,name\n1,A,B", 'two columns are headed "name"'),
        ("id,name\n1,A\n01,B", r'r.csv:3: the id "01" is given twice \(first at r.csv:2'),
        ("id,name,alias\n1,A,x\n2,B,X", 'r.csv:3: the alias "X" is given twice'),
        ("id,name\n1,A\n,B", 'r.csv:3: "B" has no id'),
        ("id,name\n1,Li, Bo", "r.csv:2: this row has more cells"),
        ('id,name\n1,"Li\n2,Bo\n', "r.csv:2: .*quotation mark"),
        ("id,name\n1.23E+11,A", "r.csv:2: a spreadsheet has rounded an id"),
        ("id,name,deadline\n1,A,01/02/2027", 'r.csv:2: the deadline "01/02/2027" could mean'),
    ],
)
def test_a_roster_that_could_be_misread_is_refused_with_its_line(text, message):
    with pytest.raises(ArenaError, match=message):
        read(text)


@pytest.mark.parametrize(
    ("text", "in_utc"),
    [
        ("2027-03-01 17:00", "2027-03-01 12:00"),
        ("2027-03-01 17", "2027-03-01 12:00"),
        ("2027-03-01", "2027-03-01 18:59:59"),
        ("2027-03-01T17:00:00Z", "2027-03-01 17:00"),
        ("2027-03-01 17:00 UTC+2", "2027-03-01 15:00"),
        ("2027-07-01 17:00 Europe/Paris", "2027-07-01 15:00"),
        ("1 March 2027, 5 pm", "2027-03-01 12:00"),
        ("13.02.2027 17:00", "2027-02-13 12:00"),
        ("2/13/2027 5:00 PM", "2027-02-13 12:00"),
    ],
)
def test_dates_are_read_as_people_write_them(text, in_utc):
    moment = to_moment(text, timezone(timedelta(hours=5)))
    assert moment == datetime.fromisoformat(in_utc).replace(tzinfo=UTC)


@pytest.mark.parametrize("text", ["March 1", "17:00", "2027-03-01 17:00 CST", "46300.5", "Friday"])
def test_a_date_that_leaves_room_for_doubt_is_refused(text):
    with pytest.raises(ArenaError, match="Write it as 2027-03-01 17:00"):
        to_moment(text)
