from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("exams", "0006_untranscribed"),
    ]

    operations = [
        migrations.AddField(
            model_name="prompt",
            name="own_scheme",
            field=models.JSONField(blank=True, default=dict, help_text="As Scheme.read takes it."),
        ),
    ]
