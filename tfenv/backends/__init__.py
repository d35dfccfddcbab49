"""The two ways to make an environment, pip and conda, behind one Protocol."""

from tfenv.backends.base import Backend
from tfenv.backends.conda import CondaBackend
from tfenv.backends.pip import PipBackend
from tfenv.resolve.plan import Choice

_BACKENDS: dict[str, Backend] = {"conda": CondaBackend(), "pip": PipBackend()}


def of(choice: Choice) -> Backend:
    return _BACKENDS[choice.backend]
