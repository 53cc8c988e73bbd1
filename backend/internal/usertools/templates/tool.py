import json
import sys

# The arguments come on standard input, and what is printed is the result.
words: list[str] = json.load(sys.stdin)["text"].split()
if words:
    print(json.dumps({"ok": True, "words": len(words)}))
else:
    print(json.dumps({"ok": False, "error": "the text is empty"}))
