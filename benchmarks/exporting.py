"""Times building plus the Moodle export as whole processes, and shows how the export's memory grows."""

import tempfile
from pathlib import Path

from timing import Timing, grader, report, with_plot

SECONDS_FOR_1000 = 3.5


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        exercise, out, xml = with_plot(Path(scratch)), Path(scratch, "out"), Path(scratch, "moodle.xml")
        for count, runs, target in ((1000, 3, SECONDS_FOR_1000), (10_000, 1, None)):
            build = grader("build", exercise, "--students", count, "--out", out, removing=out, runs=runs)
            export = grader("export", out, "--to", "moodle", "--out", xml, runs=runs)
            both = Timing(
                build.seconds + export.seconds,
                build.cpu_seconds + export.cpu_seconds,
                max(build.megabytes, export.megabytes),
            )
            report(f"export {count:,} with a plot to Moodle", export)
            report(f"build and export {count:,}", both, target)
            record, written = (path.stat().st_size / 1e6 for path in (out / "instructor/record.json", xml))
            print(f"  the stored record is {record:.0f} MB, and the file written {written:.0f} MB")


if __name__ == "__main__":
    main()
