"""Lays out a command's help: its examples, then the common options, then the others by what they are for."""

from __future__ import annotations

from typing import Any

from typer.core import TyperCommand

_COMMON = ("tf", "packages", "cpu", "python", "name", "prefix", "dry_run", "check", "fix", "form", "output", "group")
_FEW = 8  # options, which need no headings
_OTHERS = "Other options"


class Command(TyperCommand):
    """Its epilog is its examples, one to a line."""

    def format_options(self, ctx: Any, formatter: Any) -> None:
        if self.epilog:
            with formatter.section("Examples"):
                formatter.write("".join(f"  {line}\n" for line in self.epilog.split("\n")))
        sections: dict[str, list[tuple[str, str]]] = {"Arguments": [], "Options": []}
        shown = [item for item in self.get_params(ctx) if item.get_help_record(ctx)]
        shown.sort(key=lambda item: _COMMON.index(item.name) if item.name in _COMMON else len(_COMMON))
        for item in shown:
            if item.param_type_name == "argument":
                heading = "Arguments"
            elif item.name in _COMMON or len(shown) <= _FEW:
                heading = "Options"
            else:
                heading = getattr(item, "rich_help_panel", None) or _OTHERS
            sections.setdefault(heading, []).append(item.get_help_record(ctx) or ("", ""))
        for heading in sorted(filter(sections.get, sections), key=lambda heading: heading == _OTHERS):
            with formatter.section(heading):
                formatter.write_dl(sections[heading], col_max=24)

    def format_epilog(self, ctx: Any, formatter: Any) -> None:
        """The examples have been shown."""
