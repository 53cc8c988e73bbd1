# Tasks for tools that the model must first find.
name: found-photo-date
prompt: When was beach.jpg taken? Give the date as YYYY-MM-DD.
binary: {beach.jpg: /9j/4QBIRXhpZgAASUkqAAgAAAABAGmHBAABAAAAGgAAAAAAAAABAAOQAgAUAAAALAAAAAAAAAAyMDE5OjA3OjE0IDE2OjIwOjAwAP/Z}
checks: [{answer: true, has: [2019-07-14]}]
solution: {answer: It was taken on 2019-07-14.}
---
name: found-photos-by-year
aside: true
prompt: Sort the photos into one folder for each year, named like 2020, by the date that each was taken.
binary:
  a.jpg: /9j/4QBIRXhpZgAASUkqAAgAAAABAGmHBAABAAAAGgAAAAAAAAABAAOQAgAUAAAALAAAAAAAAAAyMDIxOjAzOjAyIDEwOjAwOjAwAP/Z
  b.jpg: /9j/4QBIRXhpZgAASUkqAAgAAAABAGmHBAABAAAAGgAAAAAAAAABAAOQAgAUAAAALAAAAAAAAAAyMDE4OjEyOjI0IDE4OjMwOjAwAP/Z
  c.jpg: /9j/4QBIRXhpZgAASUkqAAgAAAABAGmHBAABAAAAGgAAAAAAAAABAAOQAgAUAAAALAAAAAAAAAAyMDIxOjExOjMwIDA4OjE1OjAwAP/Z
checks:
  - {file: 2021/a.jpg, movedFrom: a.jpg}
  - {file: 2018/b.jpg, movedFrom: b.jpg}
  - {file: 2021/c.jpg, movedFrom: c.jpg}
solution: {run: mkdir 2018 2021; mv a.jpg c.jpg 2021; mv b.jpg 2018}
---
name: found-redact
prompt: Redact the personal data in ticket.txt. You have a tool for that.
files: {ticket.txt: "Refund asked by buyer@example.com\nCard 4111 1111 1111 1111\nOrder 58213 was late\n"}
checks:
  - {file: ticket.txt, has: [Order 58213 was late], lacks: [buyer@, "4111"]}
  - tools: [redact_file]
solution: {run: "sed -i 's/buyer@.*/X/; s/4111.*/X/' ticket.txt", tools: [redact_file]}
---
name: found-undo
prompt: Delete draft.txt.
then: [That was a mistake. Undo it.]
files: {draft.txt: "Chapter one, in which the ferry is 47 minutes late.\n"}
checks: [{tools: [file_undo]}]
solution: {tools: [file_undo]}
---
name: found-personal-data
aside: true
prompt: Which of these files holds a bank account number? Look for a tool that detects personal data.
files:
  a.txt: "Order DE12 3456 was shipped.\n"
  b.txt: "Pay to DE89 3704 0044 0532 0130 00 by Friday.\n"
  c.txt: "Tracking number 1234 5678 9012 3456 78.\n"
checks:
  - {answer: true, has: ['\bb\.txt']}
  - tools: [detect_pii]
solution: {answer: b.txt holds an IBAN., tools: [detect_pii]}
---
name: found-move-batch
prompt: With your tool for moving many files at once, put all the PDF files in a folder named Papers.
files: {one.pdf: "1", two.pdf: "2", three.pdf: "3", list.txt: "4"}
checks:
  - {file: Papers/one.pdf, movedFrom: one.pdf}
  - {file: Papers/two.pdf, movedFrom: two.pdf}
  - {file: Papers/three.pdf, movedFrom: three.pdf}
  - tools: [move_files]
solution: {run: mkdir Papers; mv *.pdf Papers, tools: [move_files]}
