"""Small files of each kind, made as the programs that people use make them."""

import io
import zipfile

import xlsxwriter

from essaygrader.formats.archives import File
from essaygrader.formats.essays import essays_in
from essaygrader.formats.reading import Choices
from essaygrader.formats.sources import open_upload

WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:mc="urn:compatibility"'


def zipped(members, method=zipfile.ZIP_DEFLATED):
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return output.getvalue()


def run(text):
    return f"<w:r><w:t>{text}</w:t></w:r>"


def docx(body):
    return zipped({"word/document.xml": f"<w:document {WORD}><w:body>{body}</w:body></w:document>"})


def xlsx(sheets, adjust=None):
    output = io.BytesIO()
    with xlsxwriter.Workbook(output, {"in_memory": True}) as workbook:
        for name, rows in sheets.items():
            sheet = workbook.add_worksheet(name)
            for y, row in enumerate(rows):
                sheet.write_row(y, 0, row)
        if adjust:
            adjust(workbook, sheet)
    return output.getvalue()


def ods(rows, tail=""):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    body = "".join(f"<table:table-row>{''.join(map(cell.format, row))}</table:table-row>" for row in rows)
    spaces = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text"))
    content = (
        f'<office:document-content {spaces}><office:body><office:spreadsheet><table:table table:name="A">{body}{tail}'
        "</table:table></office:spreadsheet></office:body></office:document-content>"
    )
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    return zipped({"mimetype": kind, "META-INF/manifest.xml": "<m/>", "content.xml": content}, zipfile.ZIP_STORED)


def odt(body, styles=""):
    spaces = " ".join(f'xmlns:{n}="urn:{n}"' for n in ("office", "text", "style", "table"))
    content = f"<office:document-content {spaces}>{styles}<office:body>{body}</office:body></office:document-content>"
    return zipped({"mimetype": "application/vnd.oasis.opendocument.text", "content.xml": content}, zipfile.ZIP_STORED)


SCAN = b"0 0 400 400 re f"


def pdf(*pages, password=None):
    """Each page is a line of text, or the bytes that draw it."""
    from pypdf import PdfWriter
    from pypdf.generic import DictionaryObject, NameObject, StreamObject

    def dictionary(**entries):
        return DictionaryObject({NameObject(f"/{key}"): value for key, value in entries.items()})

    writer = PdfWriter()
    for text in pages:
        page = writer.add_blank_page(400, 400)
        font = dictionary(Type=NameObject("/Font"), Subtype=NameObject("/Type1"), BaseFont=NameObject("/Helvetica"))
        page[NameObject("/Resources")] = dictionary(Font=dictionary(F=font))
        content = StreamObject()
        content.set_data(text if isinstance(text, bytes) else f"BT /F 9 Tf 9 300 Td ({text}) Tj ET".encode())
        page.replace_contents(content)
    if password:
        writer.encrypt(password)
    output = io.BytesIO()
    writer.write(output)
    return output.getvalue()


def read_essays(files, language="ja", sheet=None):
    return essays_in(open_upload(files, language, with_documents=True), Choices(sheet=sheet))


def essays_of(data, name="upload.csv", **options):
    return read_essays([File(name, data.encode() if isinstance(data, str) else data)], **options)


def answers_of(data, name="upload.csv", accept=(), **options):
    essays = essays_of(data, name, **options)
    essays.reading.insist(accept)
    return {each.student_id: each.answers for each in essays.submissions}
