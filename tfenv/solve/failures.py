"""Why a solve failed, read from uv's account of it."""

from __future__ import annotations

import re

from packaging.specifiers import SpecifierSet

from tfenv.errors import FetchError
from tfenv.net.fetch import OFFLINE_HINT
from tfenv.solve.job import Job

_LIMIT = r"(?:[<>=!]=|[<>])\d+(?:\.\d+)*"
_NEWEST_WANTS = re.compile(
    rf"(?:(?<!\S)[\w.-]+>=[\w.]+ depends|all versions of \S+ depend) on tensorflow({_LIMIT}(?:,{_LIMIT})*)"
)


class NoSolutionError(FetchError):
    """The requirements conflict, or a source package cannot be built. Another Python or release may do."""

    @property
    def reason(self) -> str:
        """What a package's newest version asks of TensorFlow, or else the first sentence of uv's account."""
        text = " ".join((self.found or self.message).split()).rpartition("resolving dependencies")[2].lstrip(": ")
        if newest := _NEWEST_WANTS.search(text):
            return newest[0]
        return re.split(
            r", we can conclude|\. [A-Z]| hint:",
            text.removeprefix("error: ").removeprefix("cause: ").removeprefix("Because "),
        )[0][:300]

    @property
    def is_final(self) -> bool:
        """Whether a package that the user named does not exist, which no other choice can mend."""
        return bool(
            re.search(
                r"(not found in the \w+ (registry|locations)|no version of \S+) and you require (?!tensorflow)",
                self.found or "",
            )
        )

    @property
    def is_about_the_date(self) -> bool:
        return "exclude-newer" in (self.found or "")

    def lacks(self, name: str) -> bool:
        """Whether the trouble is that package itself: there is none, or none that can be installed."""
        forms = r"NAME was not found|no versions of NAME\b|build `NAME\b|NAME\S* ha(s|ve) no (usable )?wheels"
        return bool(re.search(forms.replace("NAME", re.escape(name)), self.found or ""))

    def lacks_version(self, name: str, version: str) -> bool:
        return f"there is no version of {name}=={version} " in " ".join((self.found or "").split())

    @property
    def tensorflow_wanted(self) -> SpecifierSet:
        """What the packages' newest versions ask of TensorFlow, as far as uv's account says."""
        return SpecifierSet(",".join(_NEWEST_WANTS.findall(" ".join((self.found or "").split()))))

    @property
    def is_about_python(self) -> bool:
        return bool(re.search(r"Python|wheels|build", self.found or ""))


class NeedsCompilerError(NoSolutionError):
    """A package has wheels for this platform, but none for this Python."""


def from_report(job: Job, stderr: str) -> FetchError:
    report = re.split(r"(?m)^(?=\s*(?:\u00d7|error:))", stderr, maxsplit=1)[-1]
    # The user gave no option about binaries, and knows nothing of the wheels that stand for TensorFlow's other names.
    lines = [line.strip() for line in report.splitlines() if line.strip()]
    lines = [line for line in lines if not re.search(r"--(no|only)-binary|--no-build", line)]
    found = re.sub(r"[\u00d7\u2570\u251c\u2502\u2500\u25b6]+ ?", "", "\n".join(lines[:4] + lines[4:][-14:]))
    found = re.sub(r" @ file:\S+/aliases/\S+?-(\d[\w.]*)-py3-none-any\.whl", r"==\1", found)
    if "because the network was disabled" in stderr:
        message = f"--offline was given, but the cache lacks the index's pages to solve {job.choice}"
        return NoSolutionError("offline", message, found=found, hints=[OFFLINE_HINT])
    conflict = "No solution" in stderr and not re.search(r"\(40[13] ", stderr)
    hints = ["loosen or remove the extra packages that it names"] if conflict else []
    for name, pin in job.choice.recipe.pins.items():
        if re.search(rf"\b{name}[<>=]", stderr):
            hints.append(f"tfenv's limit {pin.limit} is there because {pin.why}")
    kind = NoSolutionError if conflict or re.search(r"Failed to (download and )?build", stderr) else FetchError
    return kind("solve-failed", f"cannot solve the packages for {job.choice}", found=found, hints=hints)
