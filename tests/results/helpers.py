import csv
import io

from essaygrader.autoscore.models import ScoreSheet

AWKWARD = '=1+1 𠮷田さんは、\n"ﾋｰﾄｱｲﾗﾝﾄﾞ"を<b>ＣＯ２</b>のせいだと述べた。'


def set_machine(prompt, changes):
    sheet = ScoreSheet.objects.get(prompt=prompt)
    for essay, fields in changes.items():
        sheet.scores[str(essay.pk)] |= fields
    sheet.save()


def read_csv(response):
    return list(csv.DictReader(io.StringIO(response.content.decode("utf-8-sig"), newline="")))
