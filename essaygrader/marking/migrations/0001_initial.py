import uuid

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("exams", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Decision",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("scores", models.JSONField()),
                ("reason", models.TextField(verbose_name="Reason")),
                ("decider_was_rater", models.BooleanField(default=False)),
                ("assisted", models.BooleanField(default=False, help_text="The machine's score was in view.")),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "decider",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "essay",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="decision", to="exams.essay"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Deduction",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("points", models.FloatField(verbose_name="Points to deduct")),
                ("reason", models.CharField(max_length=200, verbose_name="Reason")),
                (
                    "essay",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="deduction", to="exams.essay"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Rating",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("scores", models.JSONField()),
                ("comment", models.TextField(blank=True)),
                ("assisted", models.BooleanField(default=False)),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "essay",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="ratings", to="exams.essay"
                    ),
                ),
                (
                    "rater",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="SecondReading",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("is_needed", models.BooleanField()),
                ("reasons", models.JSONField(default=list)),
                (
                    "basis",
                    models.JSONField(default=dict, help_text="The first rater's and the machine's scores at the time."),
                ),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "essay",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="second_reading", to="exams.essay"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Assignment",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("seat", models.PositiveSmallIntegerField(help_text="1 for the first rater, 2 for the second.")),
                ("token", models.UUIDField(default=uuid.uuid4, unique=True)),
                ("was_opened", models.BooleanField(default=False)),
                ("is_held", models.BooleanField(default=False)),
                (
                    "draft",
                    models.JSONField(help_text="Scores and comment as typed, until they are confirmed.", null=True),
                ),
                (
                    "scores",
                    models.JSONField(
                        help_text="Null until confirmed; then one for every axis of the rubric.", null=True
                    ),
                ),
                ("comment", models.TextField(blank=True)),
                ("assisted", models.BooleanField(default=False, help_text="The machine's suggestion was in view.")),
                (
                    "essay_revision",
                    models.PositiveIntegerField(default=0, help_text="The text that the scores were given to."),
                ),
                (
                    "revision",
                    models.PositiveIntegerField(
                        default=0, help_text="Rises with each save, so that a stale tab is caught."
                    ),
                ),
                (
                    "essay",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="assignments", to="exams.essay"
                    ),
                ),
                (
                    "rater",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="assignments",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["rater", "token"], name="marking_ass_rater_i_fec82d_idx")],
                "constraints": [
                    models.UniqueConstraint(fields=("essay", "seat"), name="one_rater_per_seat"),
                    models.UniqueConstraint(fields=("essay", "rater"), name="one_seat_per_rater"),
                ],
            },
        ),
        migrations.CreateModel(
            name="Rater",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("marks_essays", models.BooleanField(default=True)),
                ("settles_disputes", models.BooleanField(default=False)),
                (
                    "exam",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="raters", to="exams.exam"
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("exam", "user"), name="one_rater_per_user")],
            },
        ),
    ]
