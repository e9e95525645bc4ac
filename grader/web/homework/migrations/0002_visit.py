import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import grader.web.homework.models


class Migration(migrations.Migration):
    dependencies = [
        ("homework", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Visit",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=64, unique=True)),
                (
                    "proof",
                    models.CharField(default=grader.web.homework.models.new_key, max_length=64, unique=True),
                ),
                ("linking", models.BinaryField(default=b"null")),
                ("person", models.CharField(max_length=64)),
                ("browser", models.CharField(db_index=True, default="", max_length=64)),
                ("is_settled", models.BooleanField(default=False)),
                ("needs_cookie", models.BooleanField(default=False)),
                ("seen", models.DateTimeField(default=django.utils.timezone.now)),
                ("ends", models.DateTimeField(db_index=True)),
                (
                    "course",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.CASCADE, to="homework.course"
                    ),
                ),
                (
                    "work",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.CASCADE, to="homework.work"
                    ),
                ),
            ],
        ),
    ]
