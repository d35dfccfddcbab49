"""Activation, which needs no conda. It changes PATH, the prompt and a compiler's paths: the wiring works without it."""

from __future__ import annotations

import os
import shlex
from pathlib import Path

from tfenv import paths
from tfenv.install.layout import WINDOWS, Layout

_SH = """\
# Use with `source`. Undo with `deactivate`.
if command -v deactivate >/dev/null 2>&1; then deactivate >/dev/null 2>&1 || true; fi
deactivate() {
    PATH=$_TFENV_OLD_PATH PS1=$_TFENV_OLD_PS1
@UNDO@    unset VIRTUAL_ENV _TFENV_OLD_PATH _TFENV_OLD_PS1
    unset -f deactivate
    hash -r 2>/dev/null || true
}
_TFENV_OLD_PATH=$PATH _TFENV_OLD_PS1=${PS1-}
VIRTUAL_ENV=@PREFIX@
PATH=$VIRTUAL_ENV/bin:$PATH PS1="(@LABEL@) ${PS1-}"
export VIRTUAL_ENV PATH
@SET@hash -r 2>/dev/null || true
"""
_SH_SET = """\
_TFENV_OLD_@NAME@=${@NAME@-}
export @NAME@="${@NAME@:+$@NAME@:}"@FOLDERS@
"""
_SH_UNDO = """\
    @NAME@=$_TFENV_OLD_@NAME@
    [ -n "$@NAME@" ] || unset @NAME@
    unset _TFENV_OLD_@NAME@
"""

# These two find the prefix from their own place, so no code page or quoting rule can garble it.
_POWERSHELL = """\
# Undo with `deactivate`.
if (Get-Command deactivate -CommandType Function -ErrorAction SilentlyContinue) { deactivate }
$global:TfenvOldPath = $env:PATH
$global:TfenvOldPrompt = $function:prompt
function global:deactivate {
    $env:PATH = $global:TfenvOldPath
    $function:global:prompt = $global:TfenvOldPrompt
    Remove-Item Env:VIRTUAL_ENV, Function:deactivate
}
function global:prompt { '(@LABEL@) ' + (& $global:TfenvOldPrompt) }
$env:VIRTUAL_ENV = Split-Path -Parent $PSScriptRoot
$env:PATH = (@(@FOLDERS@) + $env:PATH) -join [IO.Path]::PathSeparator
"""

_CMD = """\
@echo off
if defined _TFENV_OLD_PATH call "%~dp0deactivate.bat"
for %%i in ("%~dp0..") do set "VIRTUAL_ENV=%%~fi"
if not defined PROMPT set "PROMPT=$P$G"
set "_TFENV_OLD_PATH=%PATH%"
set "_TFENV_OLD_PROMPT=%PROMPT%"
set "PATH=@FOLDERS@;%PATH%"
set "PROMPT=(@LABEL@) %PROMPT%"
"""

_CMD_UNDO = """\
@echo off
if not defined _TFENV_OLD_PATH goto :eof
set "PATH=%_TFENV_OLD_PATH%"
set "PROMPT=%_TFENV_OLD_PROMPT%"
set VIRTUAL_ENV=
set _TFENV_OLD_PATH=
set _TFENV_OLD_PROMPT=
"""


def scripts(layout: Layout, label: str, base_python: Path | None = None, *, windows: bool = WINDOWS) -> dict[str, str]:
    """Each script's name and text. The label is tfenv's own, since a shell would expand a user's text in a prompt."""
    if not windows:
        compiling = _compiler_paths(layout, base_python)
        setting = [
            _SH_SET.replace("@NAME@", name).replace("@FOLDERS@", shlex.quote(folders))
            for name, folders in compiling.items()
        ]
        undoing = [_SH_UNDO.replace("@NAME@", name) for name in compiling]
        text = _SH.replace("@LABEL@", label).replace("@UNDO@", "".join(undoing)).replace("@SET@", "".join(setting))
        return {"activate": text.replace("@PREFIX@", shlex.quote(str(layout.prefix)))}
    tails = [str(folder)[len(str(layout.prefix)) :] for folder in layout.search_path]
    texts = {
        "activate.ps1": _POWERSHELL.replace("@FOLDERS@", ", ".join(f'"${{env:VIRTUAL_ENV}}{tail}"' for tail in tails)),
        "activate.bat": _CMD.replace("@FOLDERS@", ";".join(f"%VIRTUAL_ENV%{tail}" for tail in tails)),
        "deactivate.bat": _CMD_UNDO,
    }
    return {name: text.replace("@LABEL@", label).replace("\n", "\r\n") for name, text in texts.items()}


def write(layout: Layout, folder: Path, label: str, base_python: Path | None) -> None:
    """Write the environment's scripts into the folder that stands in for its own."""
    for name, text in scripts(layout, label, base_python).items():
        paths.write(folder / name, text)


def variables(layout: Layout) -> dict[str, str]:
    """This process's variables as they are with the environment active."""
    kept = {name: value for name, value in os.environ.items() if name != "PYTHONHOME"}
    search = [*map(os.fspath, layout.search_path), os.environ.get("PATH", os.defpath)]
    for name, folders in () if WINDOWS else _compiler_paths(layout, layout.interpreter).items():
        kept[name] = os.pathsep.join(filter(None, [kept.get(name), folders]))
    return kept | {"PATH": os.pathsep.join(search), "VIRTUAL_ENV": os.fspath(layout.prefix)}


def _compiler_paths(layout: Layout, base_python: Path | None) -> dict[str, str]:
    """Where gcc and clang look after every -I, -isystem and -L. They pass over the folders that a release lacks."""
    site = layout.site_packages
    home = base_python.resolve().parent.parent if base_python else layout.prefix
    headers = [home / "include" / f"python{layout.python}{abi}" for abi in ("", "m")]
    headers += [site / "numpy" / core / "include" for core in ("core", "_core")]
    tensorflow = [site / "tensorflow", site / "tensorflow_core"]
    headers += [folder / "include" for folder in tensorflow]
    headers.append(site / "tensorflow" / "include" / "external" / "nsync" / "public")
    libraries = [*tensorflow, layout.link_libraries]
    folders = {"C_INCLUDE_PATH": headers, "CPLUS_INCLUDE_PATH": headers, "LIBRARY_PATH": libraries}
    return {name: os.pathsep.join(map(str, listed)) for name, listed in folders.items()}


def script_path(layout: Layout) -> Path:
    return layout.scripts / ("activate.ps1" if WINDOWS else "activate")
