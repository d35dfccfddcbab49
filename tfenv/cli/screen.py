"""Fits lines to a terminal, and colours their first words. A file or a pipe gets them as they are."""

from __future__ import annotations

import os
import re
import shutil
import textwrap
from typing import TYPE_CHECKING, TextIO

if TYPE_CHECKING:
    from rich.text import Text

_STYLES = {
    r"^error:|^ *(FAILED|FAULT)(?=  )|^failed:": "bold red",
    r"^warning:|^(partly-verified|gpu-untested|skipped):": "yellow",
    r"^hint:|^Next:": "cyan",
    r"^ *ok(?=  )|^[cg]pu-verified:": "green",
    r"`[^`\n]+`": "bold",
}
_COMMAND = re.compile(r"(tfenv|cd|source|&) ")
_HELD = "\0"  # for a space at which no line may break
_NARROWEST_COLUMN = 28


def write(text: str, stream: TextIO) -> None:
    if not stream.isatty():
        print(text, file=stream, flush=True)
        return
    from rich.console import Console  # slow to import

    Console(file=stream).print(styled(text), soft_wrap=True)


def styled(text: str) -> Text:
    from rich.text import Text

    width = shutil.get_terminal_size().columns
    fitted = Text("\n".join(wrapped(line, width) for line in text.split("\n")))
    for pattern, style in () if os.environ.get("NO_COLOR") else _STYLES.items():
        fitted.highlight_regex(f"(?m){pattern}", style)
    return fitted


def wrapped(line: str, width: int) -> str:
    """A table's last column stays a column. A command stays whole, so that it can be copied."""
    if len(line) <= width:
        return line
    margin = len(line) - len(line.lstrip())
    gaps = [gap.end() for gap in re.finditer(r"(?<=\S) {2,}", line)]
    start = gaps[-1] if gaps else margin
    if _COMMAND.match(line, start) and gaps:
        return line
    hanging = start if gaps and width - start >= _NARROWEST_COLUMN else margin + 2
    text = re.sub(r"`[^`]+`", lambda command: command[0].replace(" ", _HELD), line)
    lines = textwrap.wrap(text, width, subsequent_indent=" " * hanging, break_long_words=False, break_on_hyphens=False)
    return "\n".join(lines).replace(_HELD, " ")
