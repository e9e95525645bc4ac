"""The instructors' pages. They show and store what `grader.course` works out."""
