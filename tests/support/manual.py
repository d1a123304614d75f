"""The README and the pages under docs/, read as a renderer reads them."""

import re
import shlex
from functools import cache
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
README = ROOT / "README.md"
PAGES = [README, *sorted((ROOT / "docs").glob("*.md"))]


@cache
def _tokens(page):
    return MarkdownIt("commonmark").enable("table").parse(page.read_text())


def _inline(page):
    return [child for token in _tokens(page) for child in token.children or ()]


def blocks(page, *languages):
    """The text of its blocks of code. An indented one has the language ''."""
    return [each.content for each in _tokens(page) if each.type in ("fence", "code_block") and each.info in languages]


def code_spans(page):
    return [each.content for each in _inline(page) if each.type == "code_inline"]


def commands(page, program):
    """The arguments of each call of the program in its blocks, up to any pipe, redirection or optional part."""
    text = "".join(blocks(page, "", "sh", "console")).replace("\\\n", " ")
    calls = re.findall(rf"(?m)(?:^|[ (/]){re.escape(program)} (.*)$", re.sub(r"(?m)(^| )# .*", "", text))
    return [shlex.split(re.split(r" [|>\[&]", each)[0]) for each in calls]


def links(page):
    return [
        each.attrs.get("href") or each.attrs["src"] for each in _inline(page) if each.type in ("link_open", "image")
    ]


def anchors(page):
    """As GitHub makes them."""
    tokens = _tokens(page)
    titles = (tokens[place + 1].content for place, each in enumerate(tokens) if each.type == "heading_open")
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}
