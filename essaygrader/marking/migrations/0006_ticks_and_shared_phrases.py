from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("marking", "0005_committee"),
    ]

    operations = [
        migrations.AddField(
            model_name="assignment",
            name="offered",
            field=models.JSONField(default=dict, help_text="By key point, the machine's tick that was filled in."),
        ),
        migrations.AddField(
            model_name="assignment",
            name="settled",
            field=models.JSONField(
                default=dict, help_text="The draft's key points that are done, with the essay's revision."
            ),
        ),
        migrations.AddField(
            model_name="phrase",
            name="is_shared",
            field=models.BooleanField(default=False, help_text="Everyone who marks the exam has it."),
        ),
    ]
