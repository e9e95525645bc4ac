"""Getting each student their own files: a zip for Moodle, or a table for a mail merge."""

import io
import re
import zipfile
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from grader.course.delivery.gradebooks import Warn, refuse
from grader.course.people.identity import pair_up
from grader.course.people.roster import Student, read_roster
from grader.errors import GraderError
from grader.tables import csv_text, fold, mended, quoted, read_bytes

# Tells an earlier handout from a download of submissions, whose files have the same names.
ZIP_COMMENT = b"grader handout"
MOODLE_STEPS = (
    "In the assignment's settings, turn on 'Feedback files' and 'Offline grading worksheet'. "
    "Among its grading actions, choose 'Upload multiple feedback files in a zip'."
)
MAIL_MERGE_STEPS = (
    "Give it to a mail-merge tool that can attach files: send each row to its email column, "
    "with the files in its attachment columns."
)


def moodle_feedback_zip(
    worksheet: Path | str | None,
    students: Sequence[Student],
    files: Mapping[str, Sequence[Path]],
    *,
    warn: Warn = refuse,
) -> bytes:
    """A zip that a Moodle assignment shares out as feedback files.

    Participant numbers differ between assignments, so they come from this one's grading worksheet; None
    means that the roster was that worksheet. `warn` is told of each student who is not in it.
    """
    listed = read_roster(worksheet).students if worksheet else students
    participants = [row for row in listed if row.lms == "moodle" and row.lms_id]
    if not participants:
        raise GraderError(
            f"{worksheet or 'The roster'} has no participant numbers, which a zip for Moodle needs. "
            "Give --worksheet the file from 'Download grading worksheet' in the Moodle assignment."
        )
    rows = pair_up(students, participants)
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.comment = ZIP_COMMENT
        for student in students:
            own = files.get(student.id, ())
            if len({path.name for path in own}) < len(own):
                raise GraderError(f"{quoted(student.id)} has two files of one name. Rename one of them.")
            if row := rows.get(student.id):
                for path in own:
                    archive.writestr(_moodle_name(row, path.name), read_bytes(path))
            elif own:
                warn(f"{quoted(student.id)} is not in the worksheet just once. Send their files by hand.")
    return buffer.getvalue()


def _moodle_name(participant: Student, file_name: str) -> str:
    """Moodle splits at the first four underscores, and skips a name that starts with a dot or a tilde."""
    name = " ".join(re.findall(r"[^\W_]+", participant.name))[:40] or "Participant"
    return f"{name}_{participant.lms_id}_assignsubmission_file_{file_name}"


def mail_merge_table(
    students: Sequence[Student], files: Mapping[str, Sequence[Path]], *, warn: Warn = refuse
) -> str:
    """CSV with id, name, email and a column for each attachment's full path, for the students with files.

    `warn` is told of students with no email address. Their rows stay, for the address to be filled in.
    It is also told of an address that students share.
    """
    served = [student for student in students if files.get(student.id)]
    if lacking := [student.id for student in served if not student.email]:
        warn(
            f"The roster has no email address for {len(lacking)} of {len(served)} students, such as "
            f"{quoted(lacking[0])}. Fill in their email column before sending."
        )
    for address, times in Counter(fold(student.email) for student in served if student.email).items():
        if times > 1:
            warn(f"{quoted(address)} would get the files of {times} students. Correct it before sending.")
    width = max((len(files[student.id]) for student in served), default=1)
    rows = []
    for student in served:
        paths = [mended(str(path.absolute())) for path in files[student.id]]
        rows.append([student.id, student.name, student.email, *paths, *[""] * (width - len(paths))])
    return csv_text(["id", "name", "email", *(f"attachment{n}" for n in range(1, width + 1))], rows)
