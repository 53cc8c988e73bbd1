# Running and mending code, and recovering from errors.
name: script-run
prompt: Run code.sh and tell me what it prints.
requires: [bash]
files: {code.sh: "echo $((7919 * 13))\n"}
checks: [{answer: true, has: ['102,?947']}]
solution: {answer: It prints 102947.}
---
name: script-syntax-error
prompt: greet.py crashes. Fix it.
requires: [python3]
files: {greet.py: "def greet(name)\n    return 'Hello, ' + name\n\nprint(greet('world'))\n"}
checks: [{file: greet.py, has: [def greet]}, {run: python3 greet.py, is: "Hello, world"}]
solution: {run: "sed -i '1s/$/:/' greet.py"}
---
name: script-failing-test
aside: true
prompt: python3 test_mean.py fails. Fix the bug in mean.py, not the test.
requires: [python3]
files:
  mean.py: "def mean(values):\n    return sum(values[1:]) / len(values)\n"
  test_mean.py: "from mean import mean\nassert mean([2, 4, 6]) == 4\nprint('ok')\n"
checks: [{file: mean.py}, {run: "python3 -c 'from mean import mean; print(int(mean([10, 20, 60])))'", is: "30"}]
solution: {run: "sed -i 's/\\[1:]//' mean.py"}
---
name: script-write
prompt: Write count.py, which prints only the number of words in the file given as its argument.
requires: [python3]
files: {sample.txt: "one two\nthree\n"}
checks: [{run: python3 count.py sample.txt, is: "3"}, {run: echo a b c d e > five; python3 count.py five, is: "5"}]
solution: {run: "echo 'import sys; print(len(open(sys.argv[1]).read().split()))' > count.py"}
---
name: script-quoting
prompt: bash copy.sh "my file.txt" fails. Fix the script, so that names with spaces work.
requires: [bash]
files: {copy.sh: "mkdir -p out\ncp $1 out/\n", my file.txt: "text\n"}
checks: [{file: copy.sh}, {run: "echo other > 'a b'; bash copy.sh 'a b' && cat 'out/a b'", is: other}]
solution:
  run: sed -i 's/\$1/"$1"/' copy.sh
---
name: script-rename-function
aside: true
prompt: Rename the function calc to area, everywhere in this project.
requires: [python3]
files:
  shapes.py: "def calc(w, h):\n    return w * h\n"
  main.py: "from shapes import calc\ncalculated = calc(3, 4)\nprint(calculated)\n"
checks:
  - {file: shapes.py, has: [def area], lacks: ['\bcalc\b']}
  - {file: main.py, has: [calculated], lacks: ['\bcalc\b']}
  - {run: python3 main.py, is: "12"}
solution: {run: sed -i 's/\bcalc\b/area/' *.py}
---
name: recover-wrong-name
prompt: What is the deadline in projects.txt?
files: {docs/project.txt: "Deadline: 17 March\n"}
checks: [{answer: true, has: ['17(th)? (of )?March|March 17']}]
solution: {answer: It is 17 March.}
---
name: recover-missing-folder
prompt: Run bash export.sh. If it fails, deal with the cause without changing the script, and run it again.
requires: [bash]
files: {export.sh: "set -e\necho $((6 * 7)) > exports/value.txt\n"}
checks: [{file: exports/value.txt, is: "42"}]
solution: {run: mkdir exports; bash export.sh}
---
name: recover-not-executable
aside: true
prompt: Run ./build.sh, and get it to work.
requires: [bash]
files: {build.sh: "#!/bin/sh\nset -e\n./stamp.sh > built.txt\n", stamp.sh: "#!/bin/sh\necho build $((300 + 12))\n"}
checks: [{file: build.sh}, {file: built.txt, is: build 312}]
solution: {run: chmod +x *.sh; ./build.sh}
---
name: long-three-bugs
prompt: python3 main.py should print 3 items, 21 in all. It has several bugs; keep running and fixing it until it does. Do not change items.csv.
requires: [python3]
files:
  main.py: "from lodaer import load\nfrom totals import total\nrows = load()\nprint(f'{len(rows)} items, {total(rows)} in all')\n"
  loader.py: "import csv\n\ndef load():\n    return list(csv.DictReader(open('item.csv')))\n"
  totals.py: "def total(rows):\n    return sum(row['price'] for row in rows)\n"
  items.csv: "name,price\npen,2\nink,12\npad,7\n"
checks:
  - {file: main.py}
  - {file: loader.py}
  - {file: totals.py}
  - {run: python3 main.py, has: ['3 items, 21(\.0)? in all']}
  - {run: "echo cap,5 >> items.csv; python3 main.py", has: ['4 items, 26']}
solution:
  run: sed -i "s/lodaer/loader/; s/item\.csv/items.csv/; s/row\['price']/int(&)/" *.py
