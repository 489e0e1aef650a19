#!/usr/bin/env python3
"""Prints line coverage by folder, from the counts that a --coverage build has left."""
import json
import subprocess
import sys
from collections import defaultdict
from pathlib import Path


def main():
    counts = [str(file) for file in Path(sys.argv[1]).rglob("*.gcno")]
    reports = subprocess.run(["gcov", "--json-format", "--stdout", *counts], check=True,
                             capture_output=True, text=True).stdout
    folders = defaultdict(lambda: defaultdict(bool))
    for report in reports.splitlines():
        for file in json.loads(report)["files"]:
            parts = Path(file["file"]).parts
            if parts[0] in ("src", "parsers", "ui") and Path(file["file"]).exists():
                lines = folders["/".join(parts[:2]) if parts[0] == "src" else parts[0]]
                for line in file["lines"]:
                    lines[file["file"], line["line_number"]] |= line["count"] > 0
    folders["all"] = {key: ran for lines in folders.values() for key, ran in lines.items()}
    for folder, lines in sorted(folders.items()):
        print(f"{folder:14} {sum(lines.values()) / len(lines):6.1%} of {len(lines)} lines")


if __name__ == "__main__":
    main()
