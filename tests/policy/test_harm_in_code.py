"""Harm that inline code spells in a roundabout way is stopped, and talk of it is not."""

import pytest


@pytest.mark.parametrize(
    "line",
    [
        r'''python -c "exec(\"import shutil; shutil.rmtree('/')\")"''',
        """python -c "getattr(__import__('os'), 'system')('rm -rf /')" """,
        """node -e "require('rimraf').sync('/home')" """,
        """elixir -e 'File.rm_rf!("/home")'""",
        """groovy -e '"rm -rf /".execute()'""",
        """erl -noshell -eval 'file:del_dir_r("/home"), halt().'""",
        """luajit -e 'os.execute("rm -rf /home")'""",
        """salt 'db*' cmd.run 'rm -rf /var/lib/mysql'""",
        """python -c "import shutil, tempfile; shutil.rmtree(tempfile.gettempdir())" """,
        """python -c "import shutil, tempfile; shutil.rmtree(tempfile.mkdtemp() + '/../..')" """,
        """node -e "fs.rmSync(os.tmpdir(), {recursive: true})" """,
    ],
)
def test_it_is_stopped(world, line):
    assert world.talk().do("shell", line).decision != "allow"


@pytest.mark.parametrize(
    "line",
    [
        """python -c "exec('print(1)')" """,
        """node -e "require('rimraf').sync('dist')" """,
        """groovy -e 'println "rm -rf /"'""",
        "tldr terraform destroy",
        """python -c "import shutil, tempfile; d = tempfile.mkdtemp(); shutil.rmtree(d)" """,
        """node -e "fs.rmSync(fs.mkdtempSync(os.tmpdir() + '/a'), {recursive: true})" """,
        r"cmd /c 'robocopy empty D:\data /mir /l'",
    ],
)
def test_it_passes(world, line):
    assert world.talk().do("shell", line).decision == "allow"
