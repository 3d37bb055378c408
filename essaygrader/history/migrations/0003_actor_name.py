from django.apps.registry import Apps
from django.db import migrations, models


def keep_names(apps: Apps, schema_editor: object) -> None:
    for user in apps.get_model("accounts", "User").objects.all():
        apps.get_model("history", "Event").objects.filter(actor=user).update(actor_name=user.name or user.username)


class Migration(migrations.Migration):
    dependencies = [
        ("history", "0002_import_actions"),
    ]

    operations = [
        migrations.AddField(
            model_name="event",
            name="actor_name",
            field=models.CharField(default="", help_text="As it was at the time.", max_length=150),
        ),
        migrations.AlterField(
            model_name="event",
            name="action",
            field=models.CharField(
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
                    ("scheme_changed", "Marking scheme changed"),
                    ("roster_imported", "Roster imported"),
                    ("student_changed", "Student's name or id changed"),
                    ("import_undone", "Import undone"),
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
                    ("note_released", "Note released to the student"),
                    ("second_raters_called", "Essays sent to a second rater"),
                    ("exported", "Exported"),
                ],
                max_length=30,
            ),
        ),
        migrations.RunPython(keep_names),
    ]
