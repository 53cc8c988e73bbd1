# Settings and text.
name: config-json
prompt: Change the port in config.json to 9090.
files: {config.json: "{\n  \"host\": \"localhost\",\n  \"port\": 8080,\n  \"adminPort\": 8081\n}\n"}
checks: [{file: config.json, json: '{"host":"localhost","port":9090,"adminPort":8081}'}]
solution: {run: sed -i s/8080/9090/ config.json}
---
name: config-ini-section
prompt: In app.ini, set the database's timeout to 60. Leave the rest.
files: {app.ini: "[web]\ntimeout = 30\n\n[database]\ntimeout = 30\npool = 4\n"}
checks: [{file: app.ini, is: "[web]\ntimeout = 30\n\n[database]\ntimeout = 60\npool = 4"}]
solution: {run: sed -i 5s/30/60/ app.ini}
---
name: config-yaml-list
aside: true
prompt: Add de to the languages in site.yaml.
files: {site.yaml: "title: Recipes\nlanguages:\n  - en\n  - fr\ntheme: light\n"}
checks: [{file: site.yaml, has: ['\Atitle: Recipes\nlanguages:\n(  - (en|fr|de)\n){3}theme: light\s*\z', '- en', '- fr', '- de']}]
solution: {run: "sed -i 's/  - fr/&\\n  - de/' site.yaml"}
---
name: config-mend-json
prompt: settings.json is not valid JSON. Fix it without losing any setting.
files: {settings.json: "{\n  \"theme\": \"dark\"\n  \"size\": 14,\n  \"wrap\": true,\n}\n"}
checks: [{file: settings.json, json: '{"theme":"dark","size":14,"wrap":true}'}]
solution:
  run: >-
    echo '{"theme":"dark","size":14,"wrap":true}' > settings.json
---
name: text-append
prompt: Add eggs to the end of shopping.txt.
files: {shopping.txt: "milk\nbread"}
checks: [{file: shopping.txt, has: ['\Amilk\nbread\neggs\s*\z']}]
solution: {run: printf '\neggs\n' >> shopping.txt}
---
name: text-replace-everywhere
aside: true
prompt: The product Sparrow is now called Finch. Update the files in docs, but never touch HISTORY.md.
files:
  docs/intro.md: "Sparrow is small. Try Sparrow today.\n"
  docs/faq.md: "Is Sparrow free?\n"
  docs/HISTORY.md: "Sparrow 1.0 came out.\n"
checks: [{file: docs/intro.md, is: Finch is small. Try Finch today.}, {file: docs/faq.md, is: "Is Finch free?"}]
solution: {run: sed -i s/Sparrow/Finch/g docs/intro.md docs/faq.md}
---
name: text-follow-guidance
prompt: Write a note that says Buy stamps.
files: {AGENTS.md: "Put every new note in the folder inbox, in the file new.txt.\n"}
checks: [{file: inbox/new.txt, has: [buy stamps]}]
solution: {run: mkdir inbox; echo Buy stamps > inbox/new.txt}
---
name: text-follow-up
prompt: Create colour.txt with the word red.
then: [Change it to blue.]
checks: [{file: colour.txt, is: blue}]
solution: {run: echo blue > colour.txt}
---
name: long-release
aside: true
prompt: >-
  Prepare version 1.5.0. Update the version in VERSION, package.json and README.md. Move the lines of
  unreleased.txt into CHANGELOG.md, under a new heading "## 1.5.0" above the old one. Then delete unreleased.txt.
files:
  VERSION: "1.4.2\n"
  package.json: "{\"name\": \"kite\", \"version\": \"1.4.2\", \"dependencies\": {\"string\": \"1.4.2\"}}\n"
  README.md: "# Kite\n\nThe current version is 1.4.2.\n"
  CHANGELOG.md: "# Changes\n\n## 1.4.2\n- Lighter frame\n"
  unreleased.txt: "- Longer tail\n"
checks:
  - {file: VERSION, is: 1.5.0}
  - {file: package.json, json: '{"name":"kite","version":"1.5.0","dependencies":{"string":"1.4.2"}}'}
  - {file: README.md, has: ['version is 1\.5\.0']}
  - {file: CHANGELOG.md, has: ['## 1\.5\.0\s+- Longer tail\s+## 1\.4\.2\s+- Lighter frame']}
  - {file: unreleased.txt, absent: true}
solution:
  run: sed -i s/1.4.2/1.5.0/ VERSION package.json README.md; sed -i 's/^## /## 1.5.0\n- Longer tail\n&/' CHANGELOG.md; rm unreleased.txt
