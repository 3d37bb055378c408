from django.http import Http404, HttpResponse
from django.utils.http import content_disposition_header

from essaygrader.exams.models import Exam
from essaygrader.pages.request import Request
from essaygrader.results.exports.files import TABLE_TYPES, ExportedFile, table_file
from essaygrader.results.exports.tables import Table


def download_of(file: ExportedFile) -> HttpResponse:
    disposition = content_disposition_header(as_attachment=True, filename=file.name)
    return HttpResponse(file.content, file.content_type, headers={"Content-Disposition": disposition})


def table_download(request: Request, exam: Exam, title: str, extension: str, table: Table) -> HttpResponse:
    """As the kind of file that the address ends in. The exam's history records it."""
    if extension not in TABLE_TYPES:
        raise Http404
    return download_of(table_file([exam], title, extension, table, request.user))
