import django.utils.timezone
from django.apps.registry import Apps
from django.db import migrations, models
from django.db.models import CASCADE, F, OuterRef, Subquery


def name_kinds(apps: Apps, schema_editor: object) -> None:
    jobs, prompts = apps.get_model("autoscore", "Job").objects, apps.get_model("exams", "Prompt").objects
    exam = Subquery(prompts.filter(pk=OuterRef("prompt")).values("exam"))
    jobs.update(kind="score_class", exam=exam, turn_at=F("created_at"))
    jobs.filter(queue="models").update(kind="measure_chunk")
    jobs.exclude(trial=None).update(kind="score_trial", priority=0)
    jobs.filter(trial=None, failure="resource").update(due_at=F("finished_at"))


class Migration(migrations.Migration):
    dependencies = [("autoscore", "0001_initial"), ("exams", "0001_initial")]

    operations = [
        migrations.AddField("job", "kind", models.CharField(default="", max_length=30), preserve_default=False),
        migrations.AddField(
            "job", "exam", models.ForeignKey("exams.exam", CASCADE, null=True, db_index=False, related_name="jobs")
        ),
        migrations.AddField(
            "job",
            "priority",
            models.PositiveSmallIntegerField(choices=[(0, "Watched"), (1, "Normal"), (2, "Retry")], default=1),
        ),
        migrations.AddField(
            "job",
            "turn_at",
            models.DateTimeField(default=django.utils.timezone.now, help_text="Orders the jobs of one priority."),
        ),
        migrations.AddField(
            "job",
            "due_at",
            models.DateTimeField(null=True, help_text="It waits until then. A failed job is then tried again."),
        ),
        migrations.AddField(
            "job",
            "items_done",
            models.PositiveIntegerField(default=0, help_text="How far the running attempt has got."),
        ),
        migrations.AddField(
            "job",
            "is_dismissed",
            models.BooleanField(default=False, help_text="A teacher has put the notice of its failure away."),
        ),
        migrations.RunPython(name_kinds, migrations.RunPython.noop),
        migrations.AlterField("job", "exam", models.ForeignKey("exams.exam", CASCADE, related_name="jobs")),
        migrations.AlterField(
            "job", "prompt", models.ForeignKey("exams.prompt", CASCADE, null=True, related_name="jobs")
        ),
        migrations.AlterField("job", "method", models.CharField(blank=True, max_length=20)),
        migrations.AlterField(
            "job",
            "queue",
            models.CharField(choices=[("quick", "Quick"), ("bulk", "Bulk"), ("models", "Models")], max_length=10),
        ),
        migrations.AlterField(
            "job",
            "failure",
            models.CharField(
                blank=True,
                choices=[
                    ("resource", "Resource"),
                    ("input", "Input"),
                    ("worker_lost", "Worker Lost"),
                    ("unexpected", "Unexpected"),
                ],
                help_text="Kept while it is tried again.",
                max_length=20,
            ),
        ),
        migrations.AlterField(
            "scoresheet",
            "resources",
            models.JSONField(help_text="The method's version, and what its resources were set to."),
        ),
    ]
