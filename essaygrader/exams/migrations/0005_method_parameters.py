from django.apps.registry import Apps
from django.db import migrations, models

NAMES = ("correct_sentences", "recall_floor", "precision_threshold", "right_from")


def gather(apps: Apps, schema_editor: object) -> None:
    prompts = apps.get_model("exams", "Prompt").objects
    for parameters in prompts.values("pk", *NAMES):
        prompts.filter(pk=parameters.pop("pk")).update(method_parameters=parameters)


class Migration(migrations.Migration):
    dependencies = [("exams", "0004_imports")]

    operations = [
        migrations.AddField(
            model_name="prompt",
            name="method_parameters",
            field=models.JSONField(blank=True, default=dict, help_text="By name. A method gets those it declares."),
        ),
        migrations.RunPython(gather),
        *(migrations.RemoveField(model_name="prompt", name=name) for name in NAMES),
    ]
