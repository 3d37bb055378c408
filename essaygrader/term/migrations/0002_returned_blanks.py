from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("term", "0001_initial")]

    operations = [migrations.AddField(model_name="return", name="was_blank", field=models.BooleanField(default=False))]
