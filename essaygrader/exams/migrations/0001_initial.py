import uuid

import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Exam",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("title", models.CharField(max_length=200, verbose_name="Title")),
                (
                    "mode",
                    models.CharField(
                        choices=[("formal", "Formal exam"), ("weekly", "Weekly class")],
                        default="formal",
                        max_length=10,
                        verbose_name="Kind of exam",
                    ),
                ),
                (
                    "language",
                    models.CharField(
                        choices=[("ja", "Japanese"), ("en", "English")],
                        default="ja",
                        max_length=2,
                        verbose_name="Language of the essays",
                    ),
                ),
                ("rubric", models.JSONField(default=list)),
                ("blind", models.BooleanField(default=True, verbose_name="Hide students' names and ids from raters")),
                (
                    "raters_per_essay",
                    models.PositiveSmallIntegerField(
                        choices=[(1, "1"), (2, "2")], default=2, verbose_name="Raters per essay"
                    ),
                ),
                (
                    "dispute_gap",
                    models.PositiveSmallIntegerField(
                        default=2,
                        validators=[django.core.validators.MinValueValidator(1)],
                        verbose_name="Gap that calls a third reader",
                    ),
                ),
                ("machine_reads_second", models.BooleanField(default=False)),
                (
                    "machine_gap",
                    models.FloatField(
                        default=1,
                        validators=[django.core.validators.MinValueValidator(0)],
                        verbose_name="Gap that calls a second rater",
                    ),
                ),
                (
                    "audit_percent",
                    models.PositiveSmallIntegerField(
                        default=10,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(100),
                        ],
                        verbose_name="Share read twice at random (percent)",
                    ),
                ),
                ("is_demo", models.BooleanField(default=False)),
                ("is_archived", models.BooleanField(default=False)),
                ("locked_at", models.DateTimeField(blank=True, null=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("teachers", models.ManyToManyField(related_name="exams", to=settings.AUTH_USER_MODEL)),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="Reference",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("title", models.CharField(max_length=200, verbose_name="Title")),
                ("text", models.TextField(verbose_name="Text")),
                (
                    "exam",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="references", to="exams.exam"
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Prompt",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField()),
                ("title", models.CharField(blank=True, max_length=200, verbose_name="Short title")),
                ("question", models.TextField(verbose_name="Question")),
                ("model_answers", models.JSONField(blank=True, default=list, verbose_name="Model answers")),
                ("key_points", models.JSONField(blank=True, default=list, verbose_name="Key points")),
                ("synonyms", models.JSONField(blank=True, default=list, verbose_name="Synonyms")),
                (
                    "min_characters",
                    models.PositiveIntegerField(blank=True, null=True, verbose_name="Fewest characters"),
                ),
                ("max_characters", models.PositiveIntegerField(blank=True, null=True, verbose_name="Most characters")),
                (
                    "set_aside_length",
                    models.PositiveSmallIntegerField(default=5, verbose_name="Set aside answers up to this length"),
                ),
                (
                    "points",
                    models.FloatField(
                        blank=True,
                        null=True,
                        validators=[django.core.validators.MinValueValidator(0)],
                        verbose_name="Points",
                    ),
                ),
                ("own_rubric", models.JSONField(blank=True, null=True)),
                ("method", models.CharField(default="auto", max_length=20)),
                ("correct_sentences", models.JSONField(blank=True, default=list, verbose_name="Correct sentences")),
                ("recall_floor", models.FloatField(default=0.25, verbose_name="Recall floor")),
                ("precision_threshold", models.FloatField(default=0.25, verbose_name="Precision threshold")),
                (
                    "right_from",
                    models.PositiveSmallIntegerField(default=4, verbose_name="Lowest final score that counts as right"),
                ),
                (
                    "revision",
                    models.PositiveIntegerField(default=1, help_text="Rises whenever machine scores may be outdated."),
                ),
                (
                    "exam",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="prompts", to="exams.exam"
                    ),
                ),
                (
                    "reference",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        to="exams.reference",
                        verbose_name="Reference text",
                    ),
                ),
            ],
            options={
                "ordering": ["number"],
            },
        ),
        migrations.CreateModel(
            name="Student",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("code", models.CharField(max_length=64, verbose_name="Student ID")),
                ("name", models.CharField(blank=True, max_length=100, verbose_name="Name")),
                ("on_roster", models.BooleanField(default=False)),
                (
                    "exam",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="students", to="exams.exam"
                    ),
                ),
            ],
            options={
                "ordering": ["code"],
            },
        ),
        migrations.CreateModel(
            name="Essay",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("characters", models.PositiveIntegerField(help_text="0 for a blank answer.")),
                ("revision", models.PositiveIntegerField(default=1, help_text="Rises with each correction.")),
                ("is_model_answer", models.BooleanField(default=False)),
                ("text", models.TextField(blank=True, verbose_name="Essay")),
                (
                    "prompt",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="essays", to="exams.prompt"
                    ),
                ),
                (
                    "student",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="essays", to="exams.student"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Upload",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                (
                    "kind",
                    models.CharField(
                        choices=[("essays", "Essays"), ("roster", "Roster"), ("scores", "Scores marked on paper")],
                        max_length=10,
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("listing", models.JSONField(help_text="Each file's name and size.")),
                ("content", models.BinaryField(help_text="The files, one after another.")),
                (
                    "exam",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="uploads", to="exams.exam"
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="prompt",
            constraint=models.UniqueConstraint(fields=("exam", "number"), name="one_prompt_per_number"),
        ),
        migrations.AddConstraint(
            model_name="student",
            constraint=models.UniqueConstraint(fields=("exam", "code"), name="one_student_per_code"),
        ),
        migrations.AddConstraint(
            model_name="essay",
            constraint=models.UniqueConstraint(fields=("prompt", "student"), name="one_essay_per_student"),
        ),
    ]
