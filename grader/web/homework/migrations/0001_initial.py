import uuid

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import grader.web.homework.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("lti_tool", "0008_ltideployment_pns_url_and_more"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Course",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("deployment", models.CharField(max_length=255)),
                ("context", models.CharField(max_length=255)),
                ("title", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="Invitation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("origin", models.TextField()),
                ("expires", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Work",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("student", models.TextField()),
                (
                    "key",
                    models.CharField(default=grader.web.homework.models.new_key, max_length=64, unique=True),
                ),
                ("person", models.BinaryField()),
                ("decisions", models.BinaryField(default=b"{}")),
                ("draft", models.BinaryField(default=b"{}")),
                ("attempts_used", models.PositiveIntegerField(default=0)),
                ("extra_attempts", models.PositiveIntegerField(default=0)),
                ("extension", models.DateTimeField(null=True)),
                ("saw_solution", models.BooleanField(default=False)),
                ("points", models.FloatField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="UsedNonce",
            fields=[
                ("nonce", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("time", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Assignment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("title", models.TextField()),
                ("rules", models.BinaryField()),
                ("attempts", models.PositiveIntegerField(default=1)),
                ("opens", models.DateTimeField(null=True)),
                ("due", models.DateTimeField(null=True)),
                ("zone", models.CharField(default="UTC", max_length=64)),
                ("shows_score", models.BooleanField(default=True)),
                (
                    "release",
                    models.CharField(
                        choices=[("due", "After Due"), ("held", "Held"), ("now", "Now")],
                        default="due",
                        max_length=4,
                    ),
                ),
                ("regrades", models.BinaryField(default=b"[]")),
                ("version", models.PositiveIntegerField(default=0)),
                ("folder", models.CharField(max_length=64, null=True, unique=True)),
                ("folder_rules", models.BinaryField(default=b"")),
                ("link", models.CharField(default="", max_length=255)),
                ("line_item", models.TextField(default="")),
                ("instructors", models.ManyToManyField(to=settings.AUTH_USER_MODEL)),
                (
                    "course",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.PROTECT, to="homework.course"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Erased",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("digest", models.CharField(max_length=64)),
                (
                    "assignment",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="homework.assignment"),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Issued",
            fields=[
                (
                    "work",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="homework.work",
                    ),
                ),
                ("variants", models.BinaryField()),
            ],
        ),
        migrations.AddField(
            model_name="work",
            name="assignment",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="homework.assignment"),
        ),
        migrations.CreateModel(
            name="Attempt",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("answers", models.BinaryField()),
                ("time", models.DateTimeField()),
                ("work", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="homework.work")),
            ],
        ),
        migrations.CreateModel(
            name="Platform",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("origin", models.TextField()),
                (
                    "registration",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="platform",
                        to="lti_tool.ltiregistration",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="course",
            name="platform",
            field=models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, to="homework.platform"),
        ),
        migrations.CreateModel(
            name="Selection",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("title", models.TextField()),
                ("rules", models.BinaryField()),
                ("attempts", models.PositiveIntegerField(default=1)),
                ("opens", models.DateTimeField(null=True)),
                ("due", models.DateTimeField(null=True)),
                ("zone", models.CharField(default="UTC", max_length=64)),
                ("shows_score", models.BooleanField(default=True)),
                (
                    "release",
                    models.CharField(
                        choices=[("due", "After Due"), ("held", "Held"), ("now", "Now")],
                        default="due",
                        max_length=4,
                    ),
                ),
                (
                    "key",
                    models.CharField(default=grader.web.homework.models.new_key, max_length=64, unique=True),
                ),
                ("picked", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                (
                    "course",
                    models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, to="homework.course"),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.AddField(
            model_name="assignment",
            name="selection",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, to="homework.selection"
            ),
        ),
        migrations.CreateModel(
            name="Score",
            fields=[
                (
                    "work",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="homework.work",
                    ),
                ),
                ("points", models.FloatField()),
                ("maximum", models.FloatField()),
                ("version", models.UUIDField(default=uuid.uuid4)),
                ("is_waiting", models.BooleanField(default=True)),
                ("not_before", models.DateTimeField(default=django.utils.timezone.now)),
                ("failures", models.PositiveIntegerField(default=0)),
                ("problem", models.TextField(default="")),
                (
                    "assignment",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        to="homework.assignment",
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="work",
            index=models.Index(
                condition=models.Q(("extension__isnull", False)), fields=["extension"], name="extended"
            ),
        ),
        migrations.AddConstraint(
            model_name="work",
            constraint=models.UniqueConstraint(fields=("assignment", "student"), name="one_work"),
        ),
        migrations.AddConstraint(
            model_name="attempt",
            constraint=models.UniqueConstraint(fields=("work", "number"), name="one_attempt"),
        ),
        migrations.AddConstraint(
            model_name="course",
            constraint=models.UniqueConstraint(
                fields=("platform", "deployment", "context"), name="one_course"
            ),
        ),
        migrations.AddConstraint(
            model_name="assignment",
            constraint=models.UniqueConstraint(fields=("course", "link", "selection"), name="one_link"),
        ),
        migrations.AddIndex(
            model_name="score",
            index=models.Index(
                condition=models.Q(("is_waiting", True)), fields=["assignment", "not_before"], name="waiting"
            ),
        ),
    ]
