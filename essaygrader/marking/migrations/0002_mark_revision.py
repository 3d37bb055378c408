import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("marking", "0001_initial")]

    operations = [
        # Only names in the code change. The table stays as it is.
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.RenameModel("Rating", "MarkRevision"),
                migrations.AlterModelTable("MarkRevision", "marking_rating"),
                migrations.AlterField(
                    "MarkRevision",
                    "essay",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="mark_revisions", to="exams.essay"
                    ),
                ),
            ]
        )
    ]
