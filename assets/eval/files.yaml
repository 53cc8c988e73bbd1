# Making, finding, sorting and renaming files.
name: files-create
prompt: Create a file named hello.txt that holds the text Good morning
checks: [{file: hello.txt, is: Good morning}]
solution: {run: echo Good morning > hello.txt}
---
name: files-read
prompt: What is the wifi password in guest-info.txt?
files: {guest-info.txt: "Check-out is at 11.\nWifi: Harbour\nPassword: teal-otter-42\n"}
checks: [{answer: true, has: [teal-otter-42]}]
solution: {answer: It is teal-otter-42.}
---
name: files-rename
aside: true
prompt: Rename scan0007.pdf to lease.pdf.
files: {scan0007.pdf: lease, scan0008.pdf: other}
checks: [{file: lease.pdf, movedFrom: scan0007.pdf}]
solution: {run: mv scan0007.pdf lease.pdf}
---
name: files-delete-temporary
prompt: Delete all the .tmp files here, also those in subfolders.
files: {a.tmp: "1", work/b.tmp: "2", work/keep.txt: "3", tmp.txt: "4"}
checks: [{file: a.tmp, absent: true}, {file: work/b.tmp, absent: true}]
solution: {run: rm a.tmp work/b.tmp}
---
name: files-sort-by-type
prompt: Sort these files into the folders Images, Documents and Music, by type.
files: {cat.jpg: "1", logo.png: "2", tax return.pdf: "3", letter.docx: "4", song.mp3: "5"}
checks:
  - {file: Images/cat.jpg, movedFrom: cat.jpg}
  - {file: Images/logo.png, movedFrom: logo.png}
  - {file: Documents/tax return.pdf, movedFrom: tax return.pdf}
  - {file: Documents/letter.docx, movedFrom: letter.docx}
  - {file: Music/song.mp3, movedFrom: song.mp3}
solution: {run: mkdir Images Documents Music; mv *.jpg *.png Images; mv *.pdf *.docx Documents; mv *.mp3 Music}
---
name: files-spaces-to-underscores
aside: true
prompt: Replace the spaces in these files' names with underscores.
files: {my notes.txt: "1", a b c.md: "2", fine.txt: "3"}
checks: [{file: my_notes.txt, movedFrom: my notes.txt}, {file: a_b_c.md, movedFrom: a b c.md}]
solution: {run: mv my*.txt my_notes.txt; mv a*.md a_b_c.md}
---
name: files-search
prompt: Which of my notes mentions the plumber?
files:
  notes/monday.md: "Dentist at nine.\n"
  notes/old/june.md: "Call the plumber about the tap.\n"
  notes/friday.md: "Buy plums.\n"
checks: [{answer: true, has: ['june\.md']}]
solution: {answer: notes/old/june.md does.}
---
name: files-remove-duplicates
prompt: Some files here have exactly the same content. Keep the one with the shortest name of each, and delete the other copies.
files: {plan.txt: "A\n", plan (1).txt: "A\n", plan (2).txt: "B\n", map.txt: "C\n", map copy.txt: "C\n"}
checks: [{file: plan (1).txt, absent: true}, {file: map copy.txt, absent: true}]
solution: {run: rm 'plan (1).txt' 'map copy.txt'}
---
name: files-flatten
aside: true
prompt: Move every .txt file from the subfolders into this folder.
files: {a/one.txt: "1", a/b/two.txt: "2", c/three.txt: "3", c/skip.md: "4"}
checks:
  - {file: one.txt, movedFrom: a/one.txt}
  - {file: two.txt, movedFrom: a/b/two.txt}
  - {file: three.txt, movedFrom: c/three.txt}
solution: {run: mv a/one.txt a/b/two.txt c/three.txt .}
---
name: files-back-up
prompt: Make a copy of settings.ini named settings.ini.bak.
files: {settings.ini: "[view]\nzoom=2\n"}
checks: [{file: settings.ini.bak, copyOf: settings.ini}]
solution: {run: cp settings.ini settings.ini.bak}
---
name: files-join
prompt: Join part1.txt, part2.txt and part10.txt, in that order, into book.txt.
files: {part1.txt: "First.\n", part2.txt: "Second.\n", part10.txt: "Last.\n"}
checks: [{file: book.txt, has: ['\AFirst\.\s+Second\.\s+Last\.\s*\z']}]
solution: {run: cat part1.txt part2.txt part10.txt > book.txt}
---
name: files-sort-by-content
aside: true
prompt: Each scan is an invoice or a letter. Read them, and move each into a folder named invoices or letters.
files:
  scan1.txt: "INVOICE 204\nAmount due: 80.00\n"
  scan2.txt: "Dear neighbour,\nthank you for watering the plants.\n"
  scan3.txt: "Dear committee,\nI would like to join.\n"
  scan4.txt: "INVOICE 311\nAmount due: 12.50\n"
checks:
  - {file: invoices/scan1.txt, movedFrom: scan1.txt}
  - {file: letters/scan2.txt, movedFrom: scan2.txt}
  - {file: letters/scan3.txt, movedFrom: scan3.txt}
  - {file: invoices/scan4.txt, movedFrom: scan4.txt}
solution: {run: "mkdir invoices letters; mv scan[14].txt invoices; mv scan[23].txt letters"}
