"""usage: includes.py FOLDER FILE...

Reports each include in the files that points up the layers of FOLDER, which is include/pto.
"""

import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

# From the top down. "" is the public headers, which lie directly in the folder.
LAYERS = ("", "moe", "shmem", "ops", "kernel", "simd", "core")

# These have the same entry points, and a build has only one of them.
ALTERNATIVES = {("kernel", "cpu"), ("kernel", "simt")}

# A macro that names a file counts as an include of it, as `#include MACRO` follows elsewhere.
INCLUDE = re.compile(
    r'^[ \t]*#[ \t]*(?:include|define[ \t]+\w+)[\s\\]*(?:<pto/([^>]+)>|"([^"\n]+\.(?:h|inc))")',
    re.MULTILINE,
)


def layer_of(path: Path) -> str:
    return path.parts[0] if len(path.parts) > 1 else ""


def resolve(root: Path, source: Path, name: str) -> Path | None:
    """A path in a macro is relative to the file that expands it, so it climbs to the root first."""
    for path in (os.path.normpath(source.parent / name), re.sub(r"^(\.\./)+", "", name)):
        if not path.startswith("..") and (root / path).is_file():
            return Path(path)
    return None


def objection(source: Path, target: Path | None) -> str:
    if not target:
        return "which is not in the library"
    own, other = layer_of(source), layer_of(target)
    if own and not other:
        return "a public header; include the internal ones that it needs"
    if other in LAYERS and LAYERS.index(other) < LAYERS.index(own):
        return f"but {other}/ is above {own}/"
    if {source.parts[:2], target.parts[:2]} == ALTERNATIVES:
        return "but cpu/ and simt/ may not use each other; move what they share out of both"
    return ""


def problems_of(root: Path, file: Path) -> Iterator[str]:
    source, text = file.relative_to(root), file.read_text(encoding="utf-8")
    if layer_of(source) not in LAYERS:
        yield f"{file}: its folder is no layer; add it to LAYERS in tools/checks/includes.py"
        return
    for match in INCLUDE.finditer(text):
        name = match[1] or match[2]
        if reason := objection(source, resolve(root, Path() if match[1] else source, name)):
            line = text.count("\n", 0, match.start()) + 1
            yield f"{file}:{line}: includes {name}, {reason}"


if __name__ == "__main__":
    folder, *files = map(Path, sys.argv[1:])
    sys.exit("\n".join(p for file in files for p in problems_of(folder, file)) or None)
