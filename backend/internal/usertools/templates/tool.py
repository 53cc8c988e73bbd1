import json
import sys
from typing import TypedDict


class Arguments(TypedDict):
    """The parameters in manifest.json."""

    text: str


def run(arguments: Arguments) -> dict[str, object]:
    words = arguments["text"].split()
    if not words:
        return {"ok": False, "error": "the text is empty"}
    return {"ok": True, "words": len(words)}


# The arguments come on standard input, and what is printed is the result.
print(json.dumps(run(json.load(sys.stdin.buffer))))
