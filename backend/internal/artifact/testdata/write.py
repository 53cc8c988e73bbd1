"""Writes one file of each kind as another program would, in this folder."""

import datetime

import docx
import pptx
import xlsxwriter

document = docx.Document()
document.sections[0].header.paragraphs[0].text = "Draft of 2024"
document.add_heading("Terms", 1)
paragraph = document.add_paragraph("The client’s fee is ")
paragraph.add_run("1,2").bold = True
paragraph.add_run("00 euros").bold = True
paragraph.add_run(", due in 2024.")
document.add_heading("Delivery", 1)
document.add_paragraph("By van.")
document.add_picture("my shop.png")
document.add_heading("Signatures", 1)
document.add_table(1, 2, "Light Grid Accent 1").rows[0].cells[0].text = "Client"
document.save("theirs.docx")

deck = pptx.Presentation()
for title in ["Welcome", "Old plan", "Thanks"]:
    slide = deck.slides.add_slide(deck.slide_layouts[1])
    slide.shapes.title.text = title
    slide.placeholders[1].text = "About " + title.lower()
    slide.notes_slide.notes_text_frame.text = "Say " + title.lower()
deck.save("theirs.pptx")

book = xlsxwriter.Workbook("theirs.xlsx")
orders, money, day = book.add_worksheet("My orders"), book.add_format({"num_format": "#,##0.00"}), book.add_format({"num_format": "dd/mm/yyyy"})
orders.set_column("E:E", 12)
orders.add_table("A1:E3", {"columns": [{"header": name} for name in ["Item", "Count", "Price", "Cost", "Day"]]})
for row, (item, count, price) in enumerate([("Tea", 2, 3.5), ("Jam", 4, 2.25)], 1):
    orders.write_row(row, 0, [item, count])
    orders.write(row, 2, price, money)
    orders.write_formula(row, 3, f"=B{row + 1}*C{row + 1}", money, count * price)
    orders.write_datetime(row, 4, datetime.date(2025, 3, row), day)
orders.write("A4", "Total", book.add_format({"bold": True}))
orders.write_formula("D4", "=SUM(D2:D3)", money, 16)
chart = book.add_chart({"type": "column"})
chart.add_series({"categories": "='My orders'!$A$2:$A$3", "values": "='My orders'!$B$2:$B$3"})
orders.insert_chart("G2", chart)
summary = book.add_worksheet("Summary")
summary.write_formula("A1", "='My orders'!D4*1.2", None, 19.2)
summary.write_formula("A2", "=VLOOKUP(\"Tea\",'My orders'!A2:B3,2,FALSE)", None, 2)
summary.write_formula("A3", "=LEN(A5)", None, 3)
summary.merge_range("A5:B5", "Tea", book.add_format())
book.add_worksheet("Scratch").write("A1", "secret")
book.close()
