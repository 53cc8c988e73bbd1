"""Prints, as JSON, what python-docx, openpyxl and python-pptx find in each Office file of this folder."""

import io
import json
import pathlib
import posixpath
import zipfile

import docx
import openpyxl
import pptx
from lxml import etree


def check_package(path):
    """Office is stricter than the readers: every part has a type, and every link leads somewhere."""
    archive = zipfile.ZipFile(path)
    names = archive.namelist()
    assert len(names) == len(set(names)), f"{path} has a part twice"
    types = etree.fromstring(archive.read("[Content_Types].xml"))
    named = [entry.get("PartName")[1:] for entry in types if entry.get("PartName")]
    assert set(named) <= set(names) and len(named) == len(set(named)), f"{path} lists parts wrongly"
    for name in names:
        assert name in named or name.rsplit(".")[-1] in [entry.get("Extension") for entry in types], f"{path}: {name} has no type"
        if not name.endswith((".xml", ".rels")):
            continue
        folder, file = posixpath.split(name)
        root, links = etree.fromstring(archive.read(name)), posixpath.join(folder, "_rels", file + ".rels")
        ids = [link.get("Id") for link in etree.fromstring(archive.read(links))] if links in names else []
        for used in root.xpath("//@*[contains(namespace-uri(), '/relationships')]"):
            assert used in ids, f"{path}: {name} uses {used}"
        for link in root if name.endswith(".rels") else []:
            target = posixpath.normpath(posixpath.join(folder, "..", link.get("Target"))).lstrip("/")
            assert link.get("TargetMode") == "External" or target in names, f"{path}: {name} leads to {target}"
    yield "parts: " + " ".join(names)


def read_docx(path):
    document = docx.Document(path)
    for block in document.iter_inner_content():
        if isinstance(block, docx.table.Table):
            yield from (f"{block.style.name}: {[cell.text for cell in row.cells]}" for row in block.rows)
        elif block.text:
            yield f"{block.style.name}: {block.text}"
            yield from (f"bold: {run.text}" for run in block.runs if run.bold)
            yield from (f"link: {link.url}" for link in block.hyperlinks)
    yield f"drawings: {len(document.inline_shapes)}"
    yield from (f"header: {section.header.paragraphs[0].text}" for section in document.sections)


def read_xlsx(path):
    results = openpyxl.load_workbook(path, data_only=True)
    for sheet in openpyxl.load_workbook(path):
        yield f"{sheet.title}: charts {len(sheet._charts)}, frozen {sheet.freeze_panes}, filter {sheet.auto_filter.ref}, width {sheet.column_dimensions['A'].width:.0f}"
        yield from (f"table: {table.ref} {[column.name for column in table.tableColumns]}" for table in sheet.tables.values())
        for series in (series for chart in sheet._charts for series in chart.series if series.val):
            yield f"series: {series.val.numRef.f} {[str(point.v).removesuffix('.0') for point in series.val.numRef.numCache.pt]}"
        for cell in (cell for row in sheet.iter_rows() for cell in row if cell.value is not None):
            result = f" -> {results[sheet.title][cell.coordinate].value}" if cell.data_type == "f" else ""
            yield f"{sheet.title}!{cell.coordinate} {cell.data_type} {cell.value}{result} [{cell.number_format}]{' bold' if cell.font.b else ''}"


def read_pptx(path):
    for number, slide in enumerate(pptx.Presentation(path).slides, 1):
        yield f"{number}. {slide.slide_layout.name}: {slide.shapes.title and slide.shapes.title.text}"
        for shape in slide.shapes:
            if shape.has_text_frame:
                yield from (f"{number}. level {paragraph.level}: {paragraph.text}" for paragraph in shape.text_frame.paragraphs)
            elif getattr(shape, "has_table", False):
                yield from (f"{number}. {[cell.text for cell in row.cells]}" for row in shape.table.rows)
            elif getattr(shape, "has_chart", False):
                plot, cells = shape.chart.plots[0], openpyxl.load_workbook(io.BytesIO(shape.chart.part.chart_workbook.xlsx_part.blob)).active
                yield f"{number}. {shape.chart.chart_type.name} {list(plot.categories)} {plot.series[0].values} from {cells['B2'].value}"
            else:
                yield f"{number}. picture {shape.image.size}"
        if slide.has_notes_slide:
            yield f"{number}. notes: {slide.notes_slide.notes_text_frame.text}"


readers = {".docx": read_docx, ".xlsx": read_xlsx, ".pptx": read_pptx}
paths = [path for path in pathlib.Path().iterdir() if path.suffix in readers]
print(json.dumps({path.name: "\n".join([*readers[path.suffix](str(path)), *check_package(path)]) + "\n" for path in paths}))
