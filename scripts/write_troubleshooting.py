"""Write docs/troubleshooting.md from the table of causes in recipes/causes.toml."""

from __future__ import annotations

from pathlib import Path

from tfenv import paths
from tfenv.logs import causes

PAGE = Path(__file__).parent.parent / "docs" / "troubleshooting.md"
HEAD = """\
# Troubleshooting

<!-- Written by scripts/write_troubleshooting.py. -->

Search this page for your error, or let tfenv do it: `tfenv explain train.log` reads a log, and `tfenv doctor` inspects
an environment ([how they work](reference/diagnosis.md)). One message can have several causes.
`...` stands for any text.

**Never take a DLL from a download site.** Such files are often the wrong build, and sometimes malware.
"""


def _block(texts: list[str]) -> str:
    return "```text\n" + "".join(text.replace("*", "...") + "\n" for text in dict.fromkeys(texts)) + "```"


def render() -> str:
    parts, others = [HEAD.rstrip()], []
    for name, entry in causes.table().items():
        texts = [*entry.seen_as, *(sign.present[0] for sign in entry.signs)]
        texts += [f"unexpected keyword argument '{word.rpartition('.')[2]}'" for word in entry.arguments]
        texts += [f"object has no attribute '{word.rpartition('.')[2]}'" for word in entry.attributes]
        if texts:
            parts += [
                f"## `` {texts[0].replace('*', '...')} ``",
                _block(texts),
                f"**{name}.** {entry.meaning}",
                entry.fix,
            ]
        else:
            others.append(f"| `{name}` | {entry.meaning} | {entry.fix} |")
    parts += [
        "## Found only by `verify` and `doctor`",
        "\n".join(["| cause | meaning | fix |", "|---|---|---|", *others]),
    ]
    parts.append("## Harmless messages")
    for meaning, texts in causes.noise().items():
        parts += [_block(texts), meaning]
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    paths.write(PAGE, render())
