import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("exams", "0001_initial"), migrations.swappable_dependency(settings.AUTH_USER_MODEL)]

    operations = [
        # The table of an exam's teachers is there already. It becomes a model, so that it can have a role.
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.RemoveField("Exam", "teachers"),
                migrations.CreateModel(
                    name="Member",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                            ),
                        ),
                        ("exam", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="exams.exam")),
                        (
                            "user",
                            models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to=settings.AUTH_USER_MODEL),
                        ),
                    ],
                    options={"db_table": "exams_exam_teachers", "unique_together": {("exam", "user")}},
                ),
                migrations.AddField(
                    "Exam",
                    "members",
                    models.ManyToManyField(related_name="exams", through="exams.Member", to=settings.AUTH_USER_MODEL),
                ),
            ]
        ),
        # Every teacher could do everything with their exam, so each is an owner.
        migrations.AddField(
            "Member",
            "role",
            models.CharField(
                choices=[
                    ("owner", "Owner"),
                    ("co_teacher", "Co-teacher"),
                    ("assistant", "Assistant"),
                    ("observer", "Observer"),
                ],
                default="owner",
                max_length=10,
            ),
            preserve_default=False,
        ),
    ]
