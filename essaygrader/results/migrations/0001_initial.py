import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("exams", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="ConfirmedPoints",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "basis",
                    models.CharField(help_text="A digest of the essay's revision and the key points.", max_length=32),
                ),
                ("coverage", models.JSONField(help_text="A Coverage for each key point, in order.")),
                (
                    "essay",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="confirmed_points", to="exams.essay"
                    ),
                ),
            ],
        ),
    ]
