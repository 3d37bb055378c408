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
            name="Worker",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=300, unique=True)),
                ("queues", models.JSONField()),
                ("loaded_models", models.JSONField(default=list)),
                ("seen_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Trial",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("text", models.TextField()),
                ("prompt_revision", models.PositiveIntegerField(null=True)),
                ("measurement", models.JSONField(null=True)),
                ("score", models.JSONField(help_text="A MachineScore.", null=True)),
                (
                    "author",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "prompt",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="trials", to="exams.prompt"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("method", models.CharField(max_length=20)),
                ("queue", models.CharField(choices=[("quick", "Quick"), ("models", "Models")], max_length=10)),
                (
                    "chunk",
                    models.JSONField(default=dict, help_text="The digest of the inputs to measure, by essay id."),
                ),
                ("prompt_revision", models.PositiveIntegerField(default=0)),
                (
                    "setup",
                    models.CharField(
                        blank=True, help_text="A digest of the prompt and the models to measure with.", max_length=32
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[("queued", "Queued"), ("running", "Running"), ("done", "Done"), ("failed", "Failed")],
                        db_index=True,
                        default="queued",
                        max_length=10,
                    ),
                ),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("worker", models.CharField(blank=True, max_length=300)),
                ("download_percent", models.PositiveSmallIntegerField(null=True)),
                (
                    "failure",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("resource", "Resource"),
                            ("input", "Input"),
                            ("worker_lost", "Worker Lost"),
                            ("unexpected", "Unexpected"),
                        ],
                        max_length=20,
                    ),
                ),
                ("error", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("started_at", models.DateTimeField(null=True)),
                ("finished_at", models.DateTimeField(null=True)),
                (
                    "prompt",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="jobs", to="exams.prompt"
                    ),
                ),
                (
                    "trial",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="jobs",
                        to="autoscore.trial",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Measurement",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("method", models.CharField(max_length=20)),
                ("setup", models.CharField(help_text="A digest of the prompt and the models.", max_length=32)),
                ("inputs", models.CharField(help_text="A digest of those and the essay.", max_length=32)),
                ("data", models.JSONField()),
                (
                    "essay",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="measurements", to="exams.essay"
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("essay", "method", "setup"), name="measured_once")],
            },
        ),
        migrations.CreateModel(
            name="ScoreSheet",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("method", models.CharField(max_length=20)),
                ("prompt_revision", models.PositiveIntegerField()),
                (
                    "resources",
                    models.JSONField(help_text="The program's version, and the dictionary and models that were set."),
                ),
                ("models_used", models.JSONField(default=list)),
                ("snapshot_at", models.DateTimeField(help_text="When its inputs were read.")),
                ("scores", models.JSONField(help_text="A MachineScore by essay id.")),
                (
                    "prompt",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="sheets", to="exams.prompt"
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("prompt", "method"), name="one_sheet_per_method")],
            },
        ),
    ]
