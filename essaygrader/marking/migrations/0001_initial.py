import uuid

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import essaygrader.accounts.models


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
                ("scores", models.JSONField(help_text="Null while a change of rubric has reopened it.", null=True)),
                ("draft", models.JSONField(help_text="The scores that survived that change.", null=True)),
                ("reason", models.TextField(verbose_name="Reason")),
                ("essay_revision", models.PositiveIntegerField(help_text="The text that was decided on.", null=True)),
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
            name="Phrase",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("text", models.TextField()),
                (
                    "author",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "exam",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="phrases", to="exams.exam"
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="RaterInvitation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("token_digest", models.CharField(max_length=64, unique=True)),
                ("expires_at", models.DateTimeField(default=essaygrader.accounts.models.link_expiry)),
                ("marks_essays", models.BooleanField(default=True)),
                ("settles_disputes", models.BooleanField(default=False)),
                (
                    "exam",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="rater_invitations", to="exams.exam"
                    ),
                ),
                (
                    "inviter",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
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
            name="Anchor",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("axis", models.CharField(max_length=40)),
                ("level", models.PositiveSmallIntegerField()),
                ("note", models.CharField(blank=True, max_length=200)),
                (
                    "essay",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="anchors", to="exams.essay"
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("essay", "axis"), name="one_level_per_axis")],
            },
        ),
        migrations.CreateModel(
            name="Assignment",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("seat", models.PositiveSmallIntegerField(help_text="1 for the first rater, 2 for the second.")),
                ("token", models.UUIDField(default=uuid.uuid4, unique=True)),
                (
                    "opened_at",
                    models.DateTimeField(help_text="When it was first shown, which is the way back.", null=True),
                ),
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
