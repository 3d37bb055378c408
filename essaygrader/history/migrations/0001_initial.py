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
            name="Event",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("exam_id", models.BigIntegerField(db_index=True, null=True)),
                ("essay_id", models.BigIntegerField(db_index=True, null=True)),
                (
                    "action",
                    models.CharField(
                        choices=[
                            ("exam_created", "Exam created"),
                            ("exam_changed", "Exam settings changed"),
                            ("exam_locked", "Exam locked"),
                            ("exam_unlocked", "Exam unlocked"),
                            ("exam_deleted", "Exam deleted"),
                            ("exam_archived", "Exam archived"),
                            ("exam_restored", "Exam taken out of the archive"),
                            ("reference_changed", "Reference text changed"),
                            ("prompt_changed", "Prompt changed"),
                            ("prompt_deleted", "Prompt deleted"),
                            ("rubric_changed", "Rubric changed"),
                            ("roster_imported", "Roster imported"),
                            ("essays_added", "Essays added"),
                            ("essay_corrected", "Transcription corrected"),
                            ("essay_deleted", "Essay deleted"),
                            ("essay_promoted", "Made a model answer"),
                            ("essay_demoted", "No longer a model answer"),
                            ("rater_added", "Rater added"),
                            ("rater_removed", "Rater removed"),
                            ("rater_changed", "Rater's duties changed"),
                            ("reassigned", "Essays reassigned"),
                            ("draft_set_aside", "Unconfirmed marks set aside"),
                            ("rated", "Marked"),
                            ("sent_back", "Sent back to raters"),
                            ("marks_kept", "Marks kept after a correction"),
                            ("decided", "Final score decided"),
                            ("decision_withdrawn", "Decision withdrawn"),
                            ("marks_refitted", "Marks affected by a rubric change"),
                            ("anchor_changed", "Anchor essay changed"),
                            ("deducted", "Deduction changed"),
                            ("points_confirmed", "Key points confirmed"),
                            ("second_raters_called", "Essays sent to a second rater"),
                            ("exported", "Exported"),
                        ],
                        max_length=30,
                    ),
                ),
                ("subject", models.TextField(blank=True, help_text="What was changed, as it was called at the time.")),
                ("before", models.JSONField(null=True)),
                ("after", models.JSONField(null=True)),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "actor",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
    ]
