"""A real repository, and the analysis of a line that would run in it."""

import os
import subprocess

from acp_core.effects.analysis import Analysis
from acp_core.effects.lines import add_line
from acp_core.effects.paths import Paths
from acp_core.programs.catalogue import Catalogue


class Sandbox:
    """A home folder with the repository `app`, whose one commit has `a`, `src/b` and `docs/c`."""

    def __init__(self, home):
        self.home, self.root = home, home / "app"
        self.environ = {"PATH": os.environ["PATH"], "HOME": str(home), "GIT_CONFIG_NOSYSTEM": "1"}
        (home / ".gitconfig").write_text(
            "[user]\nname = a\nemail = a@example.com\n[init]\ndefaultBranch = main\n"
            '[protocol "file"]\nallow = always\n'
        )
        self.root.mkdir()
        self.sh("git init; mkdir src docs; echo 1 | tee a src/b docs/c; echo '*.log' > .gitignore")
        self.sh("git add .; git commit -m one")

    def sh(self, line, check=True):
        done = subprocess.run(
            ["bash", "-ec", line], cwd=self.root, env=self.environ, capture_output=True, text=True
        )
        assert not (check and done.returncode), done.stderr
        return done.stdout

    def ask(self, function, line, about, language="bash"):
        """Call a function on the last step of a line whose program and subcommand start so."""
        paths = Paths(str(self.root), str(self.root), self.environ)
        analysis = Analysis(paths, Catalogue(str(self.home / "data")))
        add_line(analysis, line, language)
        steps = [
            step
            for step in analysis.steps
            if " ".join((step.invocation.program, *step.invocation.subcommand)).startswith(about)
        ]
        return function(analysis, steps[-1])
