# Tables and logs.
name: csv-total
prompt: What is the total of the amount column in expenses.csv?
files: {expenses.csv: "item,amount\ntrain,42.50\nhotel,189.00\nlunch,17.25\ntaxi,31.10\n"}
checks: [{answer: true, has: ['279[.,]85']}]
solution: {answer: The total is 279.85.}
---
name: csv-total-semicolons
aside: true
prompt: Add up the Betrag column of kosten.csv, and write only the sum to sum.txt.
files: {kosten.csv: "Posten;Betrag\r\nMiete;650,00\r\nStrom;48,30\r\nWasser;21,45\r\n"}
checks: [{file: sum.txt, has: ['\A\s*719[.,]75\s*\z']}]
solution: {run: echo 719.75 > sum.txt}
---
name: csv-filter
prompt: Write the rows of stock.csv whose count is below 5 to low.csv, with the header.
files: {stock.csv: "part,count\nbolt,120\nhinge,3\nnut,5\nspring,0\nwasher,40\n"}
checks: [{file: low.csv, is: "part,count\nhinge,3\nspring,0"}]
solution: {run: "grep -E 'part|hinge|spring' stock.csv > low.csv"}
---
name: csv-largest-group
prompt: Which region sold the most in all, in sales.csv, and how much?
files: {sales.csv: "region,units\nnorth,40\nsouth,55\nnorth,33\neast,60\nsouth,10\n"}
checks: [{answer: true, has: [north, '\b73\b']}]
solution: {answer: "North, with 73."}
---
name: csv-to-json
aside: true
prompt: Convert plants.csv to plants.json, a list of objects. Make days a number.
files: {plants.csv: "name,days\nfern,3\n\"cactus, small\",21\n"}
checks: [{file: plants.json, json: '[{"name":"fern","days":3},{"name":"cactus, small","days":21}]'}]
solution:
  run: >-
    echo '[{"days":3,"name":"fern"},{"name":"cactus, small","days":21}]' > plants.json
---
name: list-sort-unique
prompt: Sort words.txt alphabetically and remove the repeated lines, in place.
files: {words.txt: "pear\napple\nfig\napple\npear\ncherry\n"}
checks: [{file: words.txt, is: "apple\ncherry\nfig\npear"}]
solution: {run: sort -u -o words.txt words.txt}
---
name: log-count
prompt: How many ERROR lines does app.log have?
files: {app.log: "INFO start\nERROR disk\nWARN slow\nERROR disk\nINFO retry\nERROR network\nINFO retry\nERROR disk\nINFO stop\n"}
checks: [{answer: true, has: ['\b(4|four)\b']}]
solution: {answer: It has four.}
---
name: csv-join
aside: true
prompt: Using orders.csv and prices.csv, work out what the whole order costs.
files: {orders.csv: "item,quantity\ntea,3\njam,2\n", prices.csv: "item,price\njam,4\nrice,2\ntea,7\n"}
checks: [{answer: true, has: ['\b29\b']}]
solution: {answer: It costs 29.}
---
name: long-quarter-report
prompt: >-
  There is a file for each month in data. Total each one's hours. Then write report.md with a line
  like "jan: 12" for each month and a last line like "total: 40", and move the three files into a folder named archive.
files:
  data/jan.csv: "task,hours\na,4\nb,7\n"
  data/feb.csv: "task,hours\na,9\nc,6\nd,1\n"
  data/mar.csv: "task,hours\nb,8\n"
checks:
  - {file: report.md, has: ['jan: 11\b', 'feb: 16\b', 'mar: 8\b', 'total: 35\b']}
  - {file: data/jan.csv, absent: true}
  - {file: data/feb.csv, absent: true}
  - {file: data/mar.csv, absent: true}
  - {run: cat archive/*.csv data/archive/*.csv; true, has: ['a,4', 'c,6', 'b,8']}
requires: [bash]
solution:
  run: >-
    printf 'jan: 11\nfeb: 16\nmar: 8\ntotal: 35\n' > report.md; mkdir archive; mv data/*.csv archive
