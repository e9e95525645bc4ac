import csv

import pytest

import grader
from grader.errors import GraderError

PARTS = [
    "b1",
    "equation",
    "ci_b1",
    {
        "id": "pick",
        "question": "Which?",
        "options": [
            {"text": "Rising; part 1: $x$", "right": True},
            {"text": "Falling, $y$", "name": "falls"},
        ],
    },
]
MOODLE = [
    "Last name",
    "First name",
    "Email address",
    "Status",
    "Started",
    "Completed",
    "Duration",
    "Grade/10.00",
]
CANVAS = ["name", "id", "sis_id", "section", "section_id", "section_sis_id", "submitted", "attempt"]


class Quiz:
    """A pool of variants for two exercises, and downloads laid out as each LMS writes them."""

    def __init__(self, folder, record):
        self.folder, self.record = folder, record

    def drawn(self, *places):
        return [self.record.students[place].variants[at] for at, place in enumerate(places)]

    def save(self, rows):
        path = self.folder.parent / "download.csv"
        with path.open("w", encoding="utf-8-sig", newline="") as file:
            csv.writer(file).writerows(rows)
        return path

    def moodle(self, *attempts, columns=("Question", "Response"), header=MOODLE, word="part"):
        rows = [[*header, *(f"{name} {number}" for number in (1, 2) for name in columns)]]
        for who, minute, variants, typed in attempts:
            done = "-" if minute is None else f"2 January 2027  3:{minute} PM"
            row = [
                "Example",
                who,
                f"{who}@example.com",
                "Finished",
                "2 January 2027  3:00 PM",
                done,
                "-",
                "-",
            ]
            for variant, gaps in zip(variants, typed, strict=True):
                reply = "; ".join(f"{word} {at}: {text}" for at, text in enumerate(gaps, 1)).strip()
                cells = [f"Variant {variant.code.lower()}.   Story _____", reply, "part 1: 0"]
                row += cells[-len(columns) - 1 : -1] if len(columns) < 3 else cells
            rows.append(row)
        return self.save(rows)

    def canvas(self, *attempts):
        codes = list(dict.fromkeys(each.code for attempt in attempts for each in attempt[2]))
        pairs = [
            cell for at, code in enumerate(codes) for cell in (f"{900 + at}: Variant {code}.Story", "4.0")
        ]
        rows = [[*CANVAS, *pairs, "n correct", "n incorrect", "score"]]
        for who, minute, variants, typed in attempts:
            replies = {
                variant.code: [",".join(text.replace(",", r"\,") for text in gaps), "0.0"]
                for variant, gaps in zip(variants, typed, strict=True)
            }
            cells = [cell for code in codes for cell in replies.get(code, ["", ""])]
            start = [
                f"{who} Example",
                str(ord(who[0])),
                "",
                "A",
                "7",
                "",
                f"2027-01-02 15:{minute}:00 UTC",
                "1",
            ]
            rows.append([*start, *cells, "0", "0", "0"])
        return self.save(rows)

    def grade(self, path, feedback=False):
        return grader.grade(self.folder, path, feedback=feedback)

    def table(self, name):
        with (self.folder / "results" / name).open(encoding="utf-8-sig") as file:
            return list(csv.DictReader(file))


def right(variants, letters_only=False):
    def gaps(question):
        if not question.options:
            return [f"{key:.6g}" for key in question.key]
        at = int(question.key[0]) - 1
        return ["AB"[at] + ("" if letters_only else f". {question.options[at]}")]

    return [[gap for question in variant.questions for gap in gaps(question)] for variant in variants]


@pytest.fixture
def build(tmp_path, exercise_file):
    def run(**students):
        files = [exercise_file("one", parts=PARTS), exercise_file("two", parts=["b1", "b0"])]
        built = grader.build(files, out=tmp_path / "quiz", seed="quiz", **(students or {"students": 5}))
        return Quiz(built.folder, built.record)

    return run


@pytest.fixture
def quiz(build):
    return build()


@pytest.mark.parametrize("lms", ["moodle", "canvas"])
def test_students_are_marked_on_the_variants_that_they_drew(quiz, lms, tmp_path):
    ada, bo = quiz.drawn(3, 1), quiz.drawn(0, 4)
    answers = right(ada, lms == "canvas")
    graded = quiz.grade(getattr(quiz, lms)(("Ada", 10, ada, answers), ("Bo", 11, bo, answers)), feedback=True)
    results = {each.student.name: each for each in graded.results}
    assert results["Ada Example"].points == 6
    assert results["Bo Example"].points < 4
    assert graded.problems == ()
    assert sorted(row["name"] for row in quiz.table("grades.csv")) == ["Ada Example", "Bo Example"]
    page = quiz.folder / f"results/feedback/{results['Ada Example'].enrolled.folder}.html"
    assert all(each.code in page.read_text(encoding="utf-8") for each in ada)
    grader.write_gradebook(quiz.folder, tmp_path / "up.csv")
    expected = {"moodle": "Example,Ada,Ada@example.com,6", "canvas": "Ada Example,65,,,A,6"}[lms]
    assert expected in (tmp_path / "up.csv").read_text(encoding="utf-8").splitlines()


def test_follow_through_and_later_commands_use_the_drawn_variant(quiz):
    drawn = quiz.drawn(2, 3)
    one, _ = right(drawn)
    x, y = (sum(values) / len(values) for values in (drawn[1].x, drawn[1].y))
    graded = quiz.grade(quiz.moodle(("Ada", 10, drawn, [one, ["1.777", f"{y - 1.777 * x:.5g}"]])))
    assert [mark.verdict for mark in graded.results[0].marks[-2:]] == ["wrong", "follow-through"]
    assert [each.code for each in grader.explain(quiz.folder, "Ada Example").exercises] == [
        v.code for v in drawn
    ]
    grader.override(quiz.folder, "ada@example.com", "two.b1", 1, reason="Seen on paper")
    grader.regrade(quiz.folder, drop="one.pick")
    assert [(row["student"], row["points"]) for row in quiz.table("grades.csv")] == [("ada@example.com", "5")]
    # The pool is still whole.
    assert (
        quiz.grade(quiz.moodle(("Bo", 10, quiz.drawn(4, 0), right(quiz.drawn(4, 0))))).results[1].points == 5
    )


@pytest.mark.parametrize("lms", ["moodle", "canvas"])
def test_the_last_finished_attempt_with_answers_counts(quiz, lms):
    first, second = quiz.drawn(0, 0), quiz.drawn(1, 2)
    wrong, blank = [["9"] * 5 + [""], ["9", "9"]], [[""] * 6, ["", ""]]
    attempts = [
        ("Ada", 20, second, right(second, True)),
        ("Ada", 10, first, wrong),
        ("Ada", 30, first, blank),
    ]
    path = getattr(quiz, lms)(*attempts, *[("Ada", None, first, wrong)] * (lms == "moodle"))
    for _ in range(2):
        graded = quiz.grade(path)
        assert [each.points for each in graded.results] == [6]
    said = " ".join(graded.problems)
    assert "The latest" in said
    assert "no answers do not count: 'Ada Example'" in said
    assert ("not finished" in said) == (lms == "moodle")


@pytest.mark.parametrize("lms", ["moodle", "canvas"])
def test_two_boxes_keep_their_decimal_commas_and_a_missing_one_is_not_guessed(quiz, lms):
    drawn = quiz.drawn(0, 0)
    typed = [
        [["0,5", "1,5", "-0,25", "1", "2,5", ""], ["", ""]],
        [["", "", "0,25", "1,5", "", ""], ["1", ""]],
        [["", "2", "", "", "1,5", ""], ["1", ""]],
    ]
    attempts = [(who, 10, drawn, own) for who, own in zip(("Ada", "Bo", "Cy"), typed, strict=True)]
    results = sorted(quiz.grade(getattr(quiz, lms)(*attempts)).results, key=lambda each: each.student.name)
    assert [mark.read_as for mark in results[0].marks[:3]] == ["0.5", "1.5;-0.25", "1;2.5"]
    for result in results[1:]:
        assert [mark.verdict for mark in result.marks[:4]] == ["blank", "unreadable", "unreadable", "blank"]


def test_an_option_is_known_by_its_text_too(quiz):
    drawn = quiz.drawn(0, 0)
    typed = right(drawn)
    typed[0][-1] = r"Falling, \(y\)"
    assert quiz.grade(quiz.moodle(("Ada", 10, drawn, typed))).results[0].marks[3].mistakes == ("falls",)


def test_sharing_a_variant_is_not_copying_but_using_another_is(build):
    quiz = build(students=60)
    honest = [(f"H{at}", 10, quiz.drawn(at, at), right(quiz.drawn(at, at))) for at in range(2, 50)]
    shared = quiz.drawn(0, 0)
    # Two students with the same data make the same slips, which fit the data of nobody who took the quiz.
    slips = right(quiz.drawn(59, 59))
    twins = [(who, 10, shared, slips) for who in ("Ada", "Bo")]
    copier = ("Cy", 10, quiz.drawn(1, 1), honest[0][3])
    found = quiz.grade(quiz.moodle(*honest, *twins, copier)).report.resemblances
    assert [(each.student.name, each.other.name) for each in found] == [("Cy Example", "H2 Example")]


def test_the_roster_keeps_its_ids_and_strangers_are_marked_too(build, tmp_path):
    roster = tmp_path / "class.csv"
    roster.write_text("id,name,email\n1,Ada E,ada@example.com\n2,Di E,di@example.com\n", encoding="utf-8")
    quiz = build(roster=roster)
    drawn = quiz.drawn(1, 1)
    graded = quiz.grade(quiz.moodle(("Ada", 10, drawn, right(drawn)), ("Bo", 10, drawn, right(drawn))))
    grades = [(row["student"], row["points"]) for row in quiz.table("grades.csv")]
    assert grades == [("1", "6"), ("2", ""), ("bo@example.com", "6")]
    assert "marked all the same: 'Bo Example'" in graded.problems[0]


def test_a_canvas_number_is_not_taken_for_a_student_number(build, tmp_path):
    roster = tmp_path / "class.csv"
    roster.write_text("id,name\n65,Di Other\n", encoding="utf-8")
    quiz = build(roster=roster)
    drawn = quiz.drawn(0, 0)
    path = quiz.canvas(("Ada", 10, drawn, right(drawn, True)))
    for _ in range(2):
        quiz.grade(path)
        assert [(row["student"], row["points"]) for row in quiz.table("grades.csv")] == [
            ("65", ""),
            ("canvas-65", "6"),
        ]


def test_a_translated_download_is_read_by_position(quiz):
    header = [
        "Achternaam",
        "Voornaam",
        "E-mailadres",
        "Toestand",
        "Gestart",
        "Voltooid",
        "Duur",
        "Cijfer/10,00",
    ]
    attempt = ("Ada", 10, quiz.drawn(1, 1), right(quiz.drawn(1, 1)))
    path = quiz.moodle(attempt, columns=("Vraag", "Antwoord", "Juiste antwoord"), header=header, word="deel")
    assert [(each.student.id, each.points) for each in quiz.grade(path).results] == [("ada@example.com", 6)]


@pytest.mark.parametrize(
    ("columns", "advice"),
    [
        (("Response",), "lacks the question text.*tick 'question text'"),
        (("Question", "Right answer"), "'response'"),
    ],
)
def test_a_download_without_the_right_boxes_says_which_to_tick(quiz, columns, advice):
    with pytest.raises(GraderError, match=advice):
        quiz.grade(quiz.moodle(("Ada", 10, quiz.drawn(0, 0), right(quiz.drawn(0, 0))), columns=columns))


def test_canvas_keeps_the_place_of_an_empty_blank(quiz):
    drawn = quiz.drawn(0, 0)
    one, _ = right(drawn, True)
    # The second reply is an empty cell, as Canvas stores nothing for a question with no blank filled.
    (result,) = quiz.grade(quiz.canvas(("Ada", 10, drawn, [["", *one[1:-1], ""], []]))).results
    assert [mark.verdict for mark in result.marks] == ["blank", "correct", "correct", *["blank"] * 3]


def test_what_cannot_be_traced_is_reported_and_not_marked(quiz):
    drawn = quiz.drawn(0, 0)
    one, two = right(drawn, True)
    path = quiz.canvas(
        ("Ada", 10, drawn, [one, two]),
        ("Bo", 10, drawn, [one[1:], two]),
        ("Cy", 10, quiz.drawn(1, 0), [one, two]),
    )
    text = path.read_text(encoding="utf-8")
    path.write_text(text.replace(quiz.drawn(1)[0].code, "AAAAAAAA"), encoding="utf-8")
    graded = quiz.grade(path)
    assert [each.student.name for each in graded.results] == ["Ada Example"]
    said = " ".join(graded.problems)
    assert "'Cy Example' was not marked: variant AAAAAAAA is not in this assignment" in said
    assert "does not have 6 boxes" in said


def test_another_folders_quiz_and_new_quizzes_are_refused(quiz):
    foreign = [[*CANVAS, "1: Variant AAAAAAAA.", "1.0"], ["Ada", "1", *[""] * 6, "1", "0"]]
    with pytest.raises(GraderError, match="the folder from which the quiz was exported"):
        quiz.grade(quiz.save(foreign))
    with pytest.raises(GraderError, match="New Quizzes"):
        quiz.grade(quiz.save([["Name", "ID", "ItemID", "ItemType"], ["Ada", "1", "2", "numeric"]]))


@pytest.mark.shared
def test_moodles_own_download_without_question_text(quiz, shared):
    with pytest.raises(GraderError, match="tick 'question text'"):
        quiz.grade(shared / "lms/moodle-samples/responses_default.csv")
