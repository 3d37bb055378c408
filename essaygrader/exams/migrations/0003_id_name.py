from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("exams", "0002_members"),
    ]

    operations = [
        migrations.AddField(
            model_name="exam",
            name="id_name",
            field=models.CharField(blank=True, max_length=30, verbose_name="What the id is called"),
        ),
    ]
