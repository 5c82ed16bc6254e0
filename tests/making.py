"""Files of each kind, as bytes."""

import csv
import io
import tarfile
import zipfile

import openpyxl
import pyarrow
import xlwt
from PIL import Image
from pyarrow import parquet
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfgen.canvas import Canvas


def saved(save):
    save(buffer := io.BytesIO())
    return buffer.getvalue()


def as_csv(rows, **options):
    csv.writer(buffer := io.StringIO(), **options).writerows(rows)
    return buffer.getvalue()


def as_zip(members, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def as_legacy_zip(members, fields=None):
    """Names are bytes in no stated encoding. `fields` gives the extra fields of some."""
    # zipfile writes only ASCII and UTF-8, so each name takes the place of one as long.
    stand_ins = {name: f"{n}".rjust(len(name), "~") for n, name in enumerate(members)}
    infos = {name: zipfile.ZipInfo(stand_in) for name, stand_in in stand_ins.items()}
    for name, extra in (fields or {}).items():
        infos[name].extra = extra
    archive = as_zip({infos[name]: content for name, content in members.items()})
    for name in sorted(members, key=len, reverse=True):
        archive = archive.replace(stand_ins[name].encode(), name)
    return archive


def as_tar(members, mode="w:gz"):
    """A member that is None is a link."""
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode=mode) as archive:
        for name, content in members.items():
            data = content.encode() if isinstance(content, str) else content or b""
            member = tarfile.TarInfo(name)
            member.size = len(data)
            if content is None:
                member.type, member.linkname = tarfile.SYMTYPE, "elsewhere.txt"
            archive.addfile(member, io.BytesIO(data))
    return buffer.getvalue()


def as_xlsx(sheets, finish=lambda book: None):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    finish(book)
    return saved(book.save)


def as_xls(rows):
    sheet = (book := xlwt.Workbook()).add_sheet("記事")
    for row, cells in enumerate(rows):
        for column, cell in enumerate(cells):
            sheet.write(row, column, cell)
    return saved(book.save)


def as_parquet(objects):
    return saved(lambda file: parquet.write_table(pyarrow.Table.from_pylist(objects), file))


def as_pdf(*pages, **options):
    """Each page is a list of lines, or None for a picture."""
    pdfmetrics.registerFont(UnicodeCIDFont("HeiseiMin-W3"))
    canvas = Canvas(buffer := io.BytesIO(), **options)
    for lines in pages:
        canvas.setFont("HeiseiMin-W3", 10)
        if lines is None:
            canvas.drawImage(ImageReader(Image.new("L", (50, 50))), 0, 0, 500, 700)
        for number, line in enumerate(lines or []):
            canvas.drawString(40, 800 - 16 * number, line)
        canvas.showPage()
    canvas.save()
    return buffer.getvalue()
