"""All that the server stores. A `bytes` column holds one of the command line's own values, as JSON."""

import secrets
import uuid
from hashlib import sha256

from django.conf import settings
from django.db import models
from django.utils import timezone


def new_key() -> str:
    return secrets.token_urlsafe(24)


class Invitation(models.Model):
    """An administrator's leave to register one LMS, once."""

    digest = models.CharField(max_length=64, unique=True)
    origin = models.TextField()
    expires = models.DateTimeField()


class Platform(models.Model):
    registration = models.OneToOneField("lti_tool.LtiRegistration", models.PROTECT, related_name="platform")
    # The address that the administrator invited. No other private address is ever fetched for it.
    origin = models.TextField()


class UsedNonce(models.Model):
    nonce = models.CharField(max_length=64, primary_key=True)
    time = models.DateTimeField(default=timezone.now, db_index=True)


class Course(models.Model):
    """An LMS's ids mean nothing outside their own platform and deployment."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    platform = models.ForeignKey(Platform, models.PROTECT)
    deployment = models.CharField(max_length=255)
    context = models.CharField(max_length=255)
    title = models.TextField()

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=["platform", "deployment", "context"], name="one_course"),
        )


class Release(models.TextChoices):
    AFTER_DUE = "due"
    HELD = "held"
    NOW = "now"


class Terms(models.Model):
    title = models.TextField()
    rules = models.BinaryField()  # a Record with no students
    attempts = models.PositiveIntegerField(default=1)
    opens = models.DateTimeField(null=True)
    due = models.DateTimeField(null=True)
    zone = models.CharField(max_length=64, default="UTC")
    shows_score = models.BooleanField(default=True)
    release = models.CharField(max_length=4, choices=Release, default=Release.AFTER_DUE)

    class Meta:
        abstract = True


class Selection(Terms):
    """What was picked by deep linking. Each link to it, and each copy of one, is an assignment of its own."""

    key = models.CharField(max_length=64, unique=True, default=new_key)
    course = models.ForeignKey(Course, models.PROTECT)
    picked = models.DateTimeField(default=timezone.now, db_index=True)


class Assignment(Terms):
    """A served folder's, or one link's in one LMS course."""

    regrades = models.BinaryField(default=b"[]")
    # Goes up whenever the rules change, so that a mark made under the old ones is noticed.
    version = models.PositiveIntegerField(default=0)

    folder = models.CharField(max_length=64, unique=True, null=True)
    folder_rules = models.BinaryField(default=b"")  # as the folder last had them
    instructors = models.ManyToManyField(settings.AUTH_USER_MODEL)

    course = models.ForeignKey(Course, models.PROTECT, null=True)
    link = models.CharField(max_length=255, default="")
    selection = models.ForeignKey(Selection, models.PROTECT, null=True)
    line_item = models.TextField(default="")

    class Meta:
        constraints = (models.UniqueConstraint(fields=["course", "link", "selection"], name="one_link"),)


class Work(models.Model):
    """One student's part in one assignment."""

    assignment = models.ForeignKey(Assignment, models.CASCADE)
    student = models.TextField()
    key = models.CharField(max_length=64, unique=True, default=new_key)
    person = models.BinaryField()  # a Student
    decisions = models.BinaryField(default=b"{}")  # those about this student alone
    draft = models.BinaryField(default=b"{}")
    attempts_used = models.PositiveIntegerField(default=0)
    extra_attempts = models.PositiveIntegerField(default=0)
    extension = models.DateTimeField(null=True)
    saw_solution = models.BooleanField(default=False)
    points = models.FloatField(null=True)

    class Meta:
        constraints = (models.UniqueConstraint(fields=["assignment", "student"], name="one_work"),)
        # Every practice request asks who has an extension.
        indexes = (
            models.Index(fields=["extension"], condition=models.Q(extension__isnull=False), name="extended"),
        )


class Issued(models.Model):
    """Apart from `Work`, since it is large and never changes."""

    work = models.OneToOneField(Work, models.CASCADE, primary_key=True)
    variants = models.BinaryField()


class Visit(models.Model):
    """A student's has a `work`, a launched instructor's a `course`, and a login's neither."""

    key = models.CharField(max_length=64, unique=True)
    proof = models.CharField(max_length=64, unique=True, default=new_key)
    work = models.ForeignKey(Work, models.CASCADE, null=True)
    course = models.ForeignKey(Course, models.CASCADE, null=True)
    linking = models.BinaryField(default=b"null")  # the LMS's request to pick content
    person = models.CharField(max_length=64)  # a digest
    browser = models.CharField(max_length=64, default="", db_index=True)  # a digest of its cookie
    is_settled = models.BooleanField(default=False)
    needs_cookie = models.BooleanField(default=False)
    seen = models.DateTimeField(default=timezone.now)
    ends = models.DateTimeField(db_index=True)


class Erased(models.Model):
    """Keeps a folder's roster from bringing an erased student back."""

    assignment = models.ForeignKey(Assignment, models.CASCADE)
    digest = models.CharField(max_length=64)  # of their id

    @staticmethod
    def digest_of(assignment: Assignment, student: str) -> str:
        return sha256(f"{assignment.folder} {student}".encode()).hexdigest()


class Attempt(models.Model):
    work = models.ForeignKey(Work, models.CASCADE)
    number = models.PositiveIntegerField()
    answers = models.BinaryField()
    time = models.DateTimeField()

    class Meta:
        constraints = (models.UniqueConstraint(fields=["work", "number"], name="one_attempt"),)


class Score(models.Model):
    """The outbox. A student has one row, which holds their newest score, so an older cannot be sent."""

    work = models.OneToOneField(Work, models.CASCADE, primary_key=True)
    # PostgreSQL would lock the assignment to check it, and so deadlock with a regrade that awaits the work.
    assignment = models.ForeignKey(Assignment, models.CASCADE, db_index=False, db_constraint=False)
    points = models.FloatField()
    maximum = models.FloatField()
    version = models.UUIDField(default=uuid.uuid4)  # new whenever there is something new to send
    is_waiting = models.BooleanField(default=True)
    not_before = models.DateTimeField(default=timezone.now)
    failures = models.PositiveIntegerField(default=0)
    problem = models.TextField(default="")

    class Meta:
        indexes = (
            models.Index(
                fields=["assignment", "not_before"], condition=models.Q(is_waiting=True), name="waiting"
            ),
        )
