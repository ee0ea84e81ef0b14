"""usage: links.py MARKDOWN_FILE...

Reports each link or image whose file, or whose heading in a Markdown file, does not exist. Links
to other hosts are not followed. A link that starts with / is taken from the current folder.
"""

import functools
import itertools
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote, urlsplit

from markdown_it import MarkdownIt
from markdown_it.token import Token


@functools.cache
def tokens_of(page: Path) -> list[Token]:
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8-sig"))


def anchors_of(page: Path) -> set[str]:
    """The anchors that GitHub gives a page's headings. A repeated one gets -1, -2 and so on."""
    anchors: set[str] = set()
    for opening, heading in itertools.pairwise(tokens_of(page)):
        if opening.type != "heading_open":
            continue
        words = (t.content for t in heading.children or [] if t.type in ("text", "code_inline"))
        anchor = first = re.sub(r"[^\w -]", "", "".join(words).lower()).replace(" ", "-")
        repeats = 0
        while anchor in anchors:
            repeats += 1
            anchor = f"{first}-{repeats}"
        anchors.add(anchor)
    return anchors


def links_of(page: Path) -> Iterator[tuple[int, str]]:
    """Each link, with the first line of its paragraph or table row."""
    line = 1
    for block in tokens_of(page):
        line = block.map[0] + 1 if block.map else line
        for token in block.children or []:
            if token.type in ("link_open", "image"):
                yield line, str(token.attrGet("href") or token.attrGet("src") or "")


def problems_of(page: Path) -> Iterator[str]:
    for line, link in links_of(page):
        url = urlsplit(link)
        if url.scheme or url.netloc:
            continue
        path, anchor = unquote(url.path), unquote(url.fragment)
        target = Path(path[1:]) if path.startswith("/") else page.parent / (path or page.name)
        if not target.exists():
            yield f"{page}:{line}: the link {link} is dead: there is no such file"
        elif anchor and target.suffix == ".md" and anchor not in anchors_of(target):
            yield f"{page}:{line}: the link {link} is dead: {target.name} has no such heading"


if __name__ == "__main__":
    sys.exit("\n".join(p for name in sys.argv[1:] for p in problems_of(Path(name))) or None)
