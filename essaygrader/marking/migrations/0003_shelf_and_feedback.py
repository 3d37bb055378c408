import django.db.models.deletion
from django.apps.registry import Apps
from django.conf import settings
from django.db import migrations, models


def keep_names(apps: Apps, schema_editor: object) -> None:
    for user in apps.get_model("accounts", "User").objects.all():
        name = user.name or user.username
        apps.get_model("marking", "Assignment").objects.filter(rater=user).update(rater_name=name)
        apps.get_model("marking", "Decision").objects.filter(decider=user).update(decider_name=name)


class Migration(migrations.Migration):
    dependencies = [
        ("exams", "0007_scheme"),
        ("marking", "0002_mark_revision"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="assignment",
            name="feedback",
            field=models.TextField(blank=True, default="", help_text="The comment for the student."),
        ),
        migrations.AddField(
            model_name="assignment",
            name="rater_name",
            field=models.CharField(default="", help_text="As it was when they confirmed.", max_length=150),
        ),
        migrations.AddField(
            model_name="assignment",
            name="remarks",
            field=models.JSONField(
                default=list, help_text="Red pen, for the student: each a start, a quote and a text."
            ),
        ),
        migrations.AddField(
            model_name="assignment",
            name="saw_marks",
            field=models.BooleanField(default=False, help_text="The rater had seen someone else's."),
        ),
        migrations.AddField(
            model_name="decision",
            name="decider_name",
            field=models.CharField(default="", help_text="As it was at the time.", max_length=150),
        ),
        migrations.AddField(
            model_name="decision",
            name="feedback",
            field=models.TextField(
                blank=True, default="", help_text="For the student, in place of the raters' comments."
            ),
        ),
        migrations.AddField(
            model_name="markrevision",
            name="feedback",
            field=models.TextField(blank=True, default="", help_text="The comment for the student."),
        ),
        migrations.AddField(
            model_name="markrevision",
            name="remarks",
            field=models.JSONField(
                default=list, help_text="Red pen, for the student: each a start, a quote and a text."
            ),
        ),
        migrations.AddField(
            model_name="markrevision",
            name="saw_marks",
            field=models.BooleanField(default=False, help_text="The rater had seen someone else's."),
        ),
        migrations.AlterField(
            model_name="assignment",
            name="assisted",
            field=models.BooleanField(default=False, help_text="The rater had seen the machine's score."),
        ),
        migrations.AlterField(
            model_name="assignment",
            name="comment",
            field=models.TextField(blank=True, help_text="A private note. No student is shown it."),
        ),
        migrations.AlterField(
            model_name="decision",
            name="draft",
            field=models.JSONField(help_text="The scores as they were given, while the rubric differs.", null=True),
        ),
        migrations.AlterField(
            model_name="markrevision",
            name="assisted",
            field=models.BooleanField(default=False, help_text="The rater had seen the machine's score."),
        ),
        migrations.AlterField(
            model_name="markrevision",
            name="comment",
            field=models.TextField(blank=True, help_text="A private note. No student is shown it."),
        ),
        migrations.CreateModel(
            name="ShelvedMark",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("mark", models.JSONField(help_text="The fields of a Mark.")),
                (
                    "may_return",
                    models.BooleanField(
                        help_text="It counts again if the rubric goes back, unlike one that was sent back."
                    ),
                ),
                (
                    "essay",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="exams.essay"),
                ),
                (
                    "rater",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("essay", "rater"), name="one_shelved_mark_per_rater")],
            },
        ),
        migrations.CreateModel(
            name="Sighting",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("marks", models.JSONField(default=list, help_text="Other people's.")),
                ("machine", models.JSONField(default=list)),
                (
                    "prompt",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="exams.prompt"),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("user", "prompt"), name="one_sighting_per_prompt")],
            },
        ),
        migrations.RunPython(keep_names),
    ]
