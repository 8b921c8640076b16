"""Which engine runs the Rego of an entry's manifest: fixing that at install, and reporting it."""

import os
from contextlib import suppress

from acp_core.install.findings import Finding, about
from acp_core.install.hosts.entry import Entry
from acp_core.install.results import Engine
from acp_core.judges import JudgeError
from acp_core.judges.manifest import find_opa
from acp_core.judges.spec import ManifestSpec, parse_spec


def pinned(text: str) -> str:
    """Return a SPEC with `engine=embedded` if it is a manifest that runs on that engine today.

    Otherwise the entry would look for OPA on each call, and a project could put one on PATH.
    """
    spec = parse_spec(text)
    if not isinstance(spec, ManifestSpec):
        return text
    from acp_core.acs.opa import choose_opa

    options = dict(spec.options)
    with suppress(JudgeError):  # trying the judge reports it
        if choose_opa(options.get("opa_path"), os.environ, embedded=_is_pinned(spec)) is None:
            options.pop("opa_path", None)
            options.setdefault("engine", "embedded")
    return ManifestSpec.text_for(spec.file, options)


def examine(entries: list[Entry]) -> tuple[list[Engine], list[Finding]]:
    """Return the engine of each manifest, and a note for each that could now have OPA."""
    engines, notes = [], []
    for entry in entries:
        for spec in map(parse_spec, entry.settings.judge_flags):
            if not isinstance(spec, ManifestSpec):
                continue
            engines.append(engine := _engine(entry, spec))
            if engine.engine == "embedded":
                with suppress(JudgeError):
                    opa = find_opa(None, os.environ)
                    problem = f"{engine.manifest} runs on the embedded engine, though {opa} exists."
                    fix = "To use it, run `acp install` again."
                    notes.append(about(entry.name, Finding("", "note", problem, fix)))
    return list(dict.fromkeys(engines)), notes


def _is_pinned(spec: ManifestSpec) -> bool:
    return spec.options.get("engine") == "embedded"


def _engine(entry: Entry, spec: ManifestSpec) -> Engine:
    """Return the engine that an entry would choose with this Python and this PATH."""
    from importlib.metadata import version

    from acp_core.acs.hooks import ManifestJudge
    from acp_core.acs.opa import choose_opa

    file = os.path.normpath(os.path.join(entry.place.project or "", os.path.expanduser(spec.file)))
    if ManifestJudge(ManifestSpec(ManifestSpec.text_for(file, spec.options))).uses_only_servers():
        return Engine(file, "server", "")
    settings = {} if entry.settings.installed else os.environ
    try:
        opa = choose_opa(spec.options.get("opa_path"), settings, embedded=_is_pinned(spec))
    except JudgeError:  # the entry's canary reports it
        return Engine(file, "none", "")
    if opa is None:
        return Engine(file, "embedded", f"regopy {version('regopy')}")
    return Engine(file, "opa", opa)
