# The public API. Type checkers read this file, and so does tfenv itself.

from .api.add import add as add
from .api.add import drop as drop
from .api.cache import cache_clean as cache_clean
from .api.cache import cache_dir as cache_dir
from .api.cache import cache_prune as cache_prune
from .api.create import create as create
from .api.doctor import doctor as doctor
from .api.doctor import repair as repair
from .api.environments import Environment as Environment
from .api.environments import envs as envs
from .api.environments import remove as remove
from .api.environments import run as run
from .api.environments import verify as verify
from .api.environments import wire as wire
from .api.explain import explain as explain
from .api.export import Bundled as Bundled
from .api.export import bundle as bundle
from .api.export import export as export
from .api.lock import lock as lock
from .api.plan import plan as plan
from .api.plan import team_targets as team_targets
from .api.plan import versions as versions
from .creation.installing import Created as Created
from .creation.projects import Edited as Edited
from .diagnose.doctor import Diagnosis as Diagnosis
from .diagnose.prescription import Repair as Repair
from .diagnose.prescription import plan_repair as plan_repair
from .errors import FetchError as FetchError
from .errors import IncompatibleError as IncompatibleError
from .errors import InputError as InputError
from .errors import InstallError as InstallError
from .errors import StaleLockError as StaleLockError
from .errors import TfenvError as TfenvError
from .errors import VerificationError as VerificationError
from .logs.causes import Cause as Cause
from .logs.explain import Explanation as Explanation
from .progress import Listener as Listener
from .progress import listening as listening
from .project.requirements import read_requirements as read_requirements
from .project.requirements import with_requirements as with_requirements
from .resolve.plan import Choice as Choice
from .resolve.plan import Plan as Plan
from .resolve.rules import Finding as Finding
from .resolve.suitability import Suitability as Suitability
from .spec.request import Request as Request
from .target.declared import declare as declare
from .target.model import Gpu as Gpu
from .target.model import Target as Target
from .target.probe import detect as detect
from .teams.relocking import Locked as Locked
from .verification.checks import Report as Report

__version__: str
__all__: list[str]
