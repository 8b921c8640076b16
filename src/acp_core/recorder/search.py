"""Selecting events by what their payloads hold: a text, or a file that the call uses."""

import json
import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from acp_adapters.values import strings_in
from acp_contract import FileEffect, ToolCallEvent
from acp_core.effects import effects_of
from acp_core.effects.paths import slashed
from acp_core.effects.patterns import inside, matches
from acp_core.recorder.history import payload_of, why_unreadable
from acp_core.recorder.vault import UnreadableError, Vault

_MAX_REMEMBERED_CALLS, _MAX_REMEMBERED_LENGTH = 2000, 2000
_MESSAGE_KEYS = ("reason", "user_message", "additional_context", "keep_working", "mutated_input")


class Search:
    """Looks in payloads for any of some files, and for any of some texts."""

    def __init__(self, vault: Vault, *, files: Sequence[str], texts: Sequence[str]) -> None:
        self._vault = vault
        self._files = [_WantedFile(text) for text in files]
        self._texts = [text.casefold() for text in texts]
        self._answers: dict[str, bool] = {}
        """Whether each recent call uses a wanted file. A call's result repeats its input."""
        self.unsearched = Counter[str]()
        """How many events could not be searched, by the cause."""

    def matches(self, record: dict[str, Any]) -> bool:
        """Return whether an event holds what is wanted. One that cannot be searched does not."""
        try:
            payload = payload_of(self._vault, record)
        except UnreadableError as error:
            self.unsearched[why_unreadable(self._vault, record, error)] += 1
            return False
        if self._texts and not self._has_text(payload):
            return False
        try:
            return not self._files or self._uses_file(payload)
        except Exception as error:  # one odd call must not end the search
            self.unsearched[f"(its files cannot be told: {type(error).__name__})"] += 1
            return False

    def _has_text(self, payload: dict[str, Any]) -> bool:
        event = payload["event"]
        parts = [event["input"], event.get("response")]
        for judged in (payload, payload.get("shadow_judges") or {}):
            verdict = judged.get("verdict") or {}
            parts += [judged.get("failure"), *(verdict.get(key) for key in _MESSAGE_KEYS)]
        held = "\0".join(strings_in(parts)).casefold()
        return any(text in held for text in self._texts)

    def _uses_file(self, payload: dict[str, Any]) -> bool:
        event, meta = payload["event"], payload["event"]["meta"]
        if not event["tool"]:
            return False
        call = json.dumps(
            [meta["agent"], meta.get("native_tool"), meta.get("cwd"), event["tool"], event["input"]]
        )
        if call in self._answers:
            return self._answers[call]
        used = effects_of(replace(ToolCallEvent.from_dict(event), native=payload["native"])).files
        answer = any(wanted.is_reached_by(file) for file in used for wanted in self._files)
        if len(self._answers) >= _MAX_REMEMBERED_CALLS:
            self._answers.clear()
        if len(call) <= _MAX_REMEMBERED_LENGTH:
            self._answers[call] = answer
        return answer


class _WantedFile:
    """A file, a folder or a pattern, as a user gave it.

    A relative one counts in any folder, unless it starts with `./` or `../`.
    """

    def __init__(self, text: str) -> None:
        text = os.path.expanduser(text).replace(os.sep, "/")
        self._here = _comparable(slashed(text))
        """The path from the working directory."""
        is_anchored = os.path.isabs(text) or text.partition("/")[0] in ("", ".", "..")
        self._anywhere = None if is_anchored else _comparable(os.path.normpath(text))

    def is_reached_by(self, file: FileEffect) -> bool:
        """Return whether a call's use of a path is a use of this file, or of one in this folder."""
        path = _comparable(file.path)
        if path == self._here or inside(path, self._here) or _fits(path, self._here):
            return True
        if self._anywhere and (
            f"/{self._anywhere}/" in f"/{path}/" or _fits(path, f"**/{self._anywhere}")
        ):
            return True
        # `rm *.log` and `rm -r build` reach files that they do not name, and that are now gone.
        takes_all_below = file.recursive and file.use in ("write", "delete")
        if takes_all_below and inside(self._here, path):
            return True
        if file.exact:
            return False
        if takes_all_below and matches(self._here, f"{path}/**/*"):
            return True
        return matches(self._here, path, as_shell=True)


def _fits(path: str, pattern: str) -> bool:
    """Return whether a path, or a folder above it, fits a pattern."""
    return matches(path, pattern) or matches(path, f"{pattern}/**/*")


def _comparable(path: str) -> str:
    """Return a path with forward slashes and, on Windows, in lower case."""
    return os.path.normcase(path).replace(os.sep, "/")
