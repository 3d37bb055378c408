from django.http import HttpResponse
from django.utils.http import content_disposition_header

from essaygrader.results.exports.files import ExportedFile


def download_of(file: ExportedFile) -> HttpResponse:
    disposition = content_disposition_header(as_attachment=True, filename=file.name)
    return HttpResponse(file.content, file.content_type, headers={"Content-Disposition": disposition})
