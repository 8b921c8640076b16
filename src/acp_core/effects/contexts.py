"""The Kubernetes context that a command acts in. Only files are read."""

from __future__ import annotations

import os
import re

from acp_core.effects.git.config import UnreadableError
from acp_core.effects.kubeconfig import current_context
from acp_core.effects.order import Order
from acp_core.effects.routes import texts_of
from acp_core.shell.context import LOCAL
from acp_core.word import UnknownWord, Word, like

TYPE_CHECKING = False
if TYPE_CHECKING:
    from acp_core.effects.analysis import Analysis
    from acp_core.programs.invocation import Invocation
    from acp_core.shell.steps import Step

_KUBECTL = {"option": "--context"}
# The option that names each program's context, and the variable that does if it is not given.
_PROGRAMS = {
    **dict.fromkeys(("kubectl", "oc", "kubecolor", "flux", "stern", "k9s", "kubens"), _KUBECTL),
    **dict.fromkeys(("istioctl", "linkerd", "cilium", "argo", "tkn", "kn"), _KUBECTL),
    "helm": {"option": "--kube-context", "variable": "HELM_KUBECONTEXT"},
    "helmfile": {"option": "--kube-context", "variable": "HELMFILE_KUBE_CONTEXT"},
    "skaffold": {"option": "--kube-context", "variable": "SKAFFOLD_KUBE_CONTEXT"},
    "kapp": {"option": "--kubeconfig-context", "variable": "KAPP_KUBECONFIG_CONTEXT"},
    "velero": {"option": "--kubecontext"},
}
# With one of these options, the context's name does not tell the cluster.
_OTHER_CLUSTER = ("--cluster", "--server", "--kube-apiserver")
# After a command that matches this, the current context cannot be told.
_OTHER_SWITCHES = (
    r"(?:aws|az|gcloud|doctl|eksctl|k3d) .*(?:kubeconfig|get-credentials)"
    r"|(?:kind|k3d|eksctl|minikube|gcloud) .*\b(?:create|start)\b"
    r"|oc (?:login|project|new-project)\b|kubie |tsh kube login"
    r"|(?:kubectl|oc) .*config (?:set |unset |rename-context )"
)
_MAX_STEPS, _MAX_FILES = 200, 32


def contexts_of(analysis: Analysis, step: Step) -> list[str | None]:
    """Return each Kubernetes context that a command may use. None is one that cannot be told."""
    invocation = step.invocation
    program = _PROGRAMS.get(invocation.program)
    if program is None and {"--kubeconfig", "--context"} <= invocation.grammar.spellings.keys():
        program = _KUBECTL  # a user's entry that is `like` it
    if program is None:
        return []
    if len(analysis.steps) > _MAX_STEPS:
        return [None]
    order = Order(analysis, step)
    given = _option(invocation, program["option"])
    names: list[str | None] = texts_of(analysis, given[-1]) if given else [""]
    if "" in names and "variable" in program:
        for word in _variable(analysis, order, program["variable"]):
            names += texts_of(analysis, word)
        names.remove("")
    if "" in names:
        names += _current_contexts(analysis, step, order)
    if _option(invocation, *_OTHER_CLUSTER) or _may_hide_an_option(analysis, invocation):
        names.append(None)
    return [name for name in dict.fromkeys(names) if name != ""]


def _option(invocation: Invocation, *spellings: str) -> list[Word]:
    """Return the values of some options, whether or not the program's entry lists them."""
    found: list[Word] = []
    for spelling in spellings:
        if spelling in invocation.grammar.spellings:
            found += invocation.values(invocation.grammar.spellings[spelling][0])
            continue
        for word, following in zip(invocation.args, [*invocation.args[1:], Word("")], strict=False):
            if word == "--":
                break
            if word == spelling:
                found.append(following)
            elif word.startswith(f"{spelling}="):
                found.append(like(word, word.partition("=")[2]))
    return found


def _may_hide_an_option(analysis: Analysis, invocation: Invocation) -> bool:
    """Return whether the shell may make an option of an argument, as of `$FLAGS` with no quotes."""
    for word in invocation.args:
        if word == "--":
            break
        if not word.known:
            texts = texts_of(analysis, word)
            if word.may_split and None in texts:
                return True
            if any(re.search(r"(?:^|\s)-", text or "") for text in texts) and word[0] != "-":
                return True
    return False


def _variable(analysis: Analysis, order: Order, name: str) -> list[Word]:
    """Return each value that a variable may have. An empty one stands for none."""
    outer = analysis.paths.environ.get(name, "")
    values: list[Word] = [
        UnknownWord(re.sub(rf"\${name}\b|\$\{{{name}\}}", lambda _: outer, value))
        for value in analysis.paths.variables.assigned(name)
    ]
    if not values or not order.is_surely_assigned(name):
        values.append(Word(outer))
    return values


def _current_contexts(analysis: Analysis, step: Step, order: Order) -> list[str | None]:
    """Return what `current-context` may be, after the earlier commands of the line."""
    if step.context.place != LOCAL:
        return [None]
    given = _option(step.invocation, "--kubeconfig")[-1:]
    found: list[str | None] = []
    for value in given if any(given) else _variable(analysis, order, "KUBECONFIG"):
        words = [value] if any(given) else [like(value, each) for each in value.split(os.pathsep)]
        for directory in analysis.directories_of(step.context):
            files = [word for word in words if word] or [UnknownWord("~/.kube/config")]
            found += _first_context(analysis, files, directory)
    has_one_file = not analysis.paths.variables.assigned("KUBECONFIG")
    for other in order.earlier():
        if switched := _switch(analysis, other):
            is_same_file = has_one_file and _option(other.invocation, "--kubeconfig")[-1:] == given
            found = (
                switched if is_same_file and order.follows_success_of(other) else found + switched
            )
        elif other.invocation.program in ("sudo", "doas", "su", "unset", "source", "."):
            found.append(None)  # another user's file, or another KUBECONFIG
    if any(gap.hides_commands or gap.kind in ("command", "syntax") for gap in analysis.gaps):
        found.append(None)
    return found


def _first_context(analysis: Analysis, files: list[Word], directory: Word) -> list[str | None]:
    """Return the current context of the first file that sets one, as kubectl merges a list."""
    if len(files) > _MAX_FILES:
        return [None]
    changed = {file.path for file in analysis.changed_files()}
    for word in files:
        paths = analysis.paths.absolute(word, directory)
        if len(paths) != 1 or not paths[0].known:
            return [None]
        try:
            name = current_context(paths[0])
        except UnreadableError:
            return [None]
        if paths[0] in changed or os.path.dirname(paths[0]) in changed:
            return [name, None]
        if name:
            return [name]
    return []


def _switch(analysis: Analysis, step: Step) -> list[str | None]:
    """Return the contexts that a command may make the current one."""
    invocation = step.invocation
    if step.context.place != LOCAL:
        return []
    words = [invocation.program, *invocation.subcommand, *invocation.operands]
    if words[0] == "kubectx" or words[:2] == ["kubectl", "ctx"]:
        if invocation.flags or not invocation.operands:
            return []
    elif words[1:3] not in (["config", "use-context"], ["config", "use"]):
        return [None] if re.match(_OTHER_SWITCHES, " ".join(words)[:1000]) else []
    if not invocation.operands or invocation.operands[-1] == "-" or "=" in invocation.operands[-1]:
        return [None]
    return texts_of(analysis, invocation.operands[-1])
