"""Choices that differ from the resolver's own in their CUDA, because of what only a solve can find out."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from tfenv.catalog import recipes, vendors
from tfenv.resolve import rules
from tfenv.resolve.plan import Choice, Plan
from tfenv.resolve.rules import Finding


def beside_torch(plan: Plan) -> Iterator[Choice]:
    """The plan's choice on each stack that a PyTorch pins and that suits the targets, the newest first."""
    choice = plan.choice
    for stack in map(recipes.stack, choice.recipe.torch_stacks if choice.stack else ()):
        other = choice.on(stack)
        if stack.backend == choice.backend and choice.platform in stack.platforms and _suits(other, plan):
            yield other


def is_beside_torch(choice: Choice) -> bool:
    return choice.stack in choice.recipe.torch_stacks


def allows(plan: Plan, choice: Choice) -> bool:
    """Whether a solve of the plan can have ended in this choice."""
    if plan.choice.wheel == vendors.UNREAD:
        same = all(getattr(choice, key) == getattr(plan.choice, key) for key in ("tensorflow", "python", "platform"))
        return same and _suits(choice, plan)
    return choice == plan.choice or choice in beside_torch(plan)


def taking(plan: Plan, choice: Choice) -> Plan:
    """The plan with that choice's CUDA, and the warnings that go with it."""
    if choice == plan.choice:
        return plan
    before = _findings(plan.choice, plan)
    stale = {(finding.cause, finding.message) for finding in before}
    kept = [warning for warning in plan.warnings if (warning.cause, warning.message) not in stale]
    why = "what the wheel was built for" if choice.wheel else "what PyTorch pins, so that both load the same"
    reasons = {**plan.reasons, "cuda": why, "cudnn": why}
    return replace(plan, choice=choice, reasons=reasons, warnings=(*kept, *_findings(choice, plan)))


def _findings(choice: Choice, plan: Plan) -> list[Finding]:
    if choice.stack is None:
        return []
    recipe = choice.recipe
    stack = recipes.stack(choice.stack)
    build = recipe.gpu[choice.platform]
    return [finding for target in plan.targets for finding in rules.judge(recipe, build, stack, target)]


def _suits(choice: Choice, plan: Plan) -> bool:
    return not rules.blocking(_findings(choice, plan), allow_unsupported=plan.request.allow_unsupported)
