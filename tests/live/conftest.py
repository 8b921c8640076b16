"""The options of `nox -s live`, the agents, and the report at the end."""

import pickle
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from pathlib import Path

import pytest

from tests.live import releases
from tests.live.scene import Scene

BUILDS = pytest.StashKey()


def pytest_addoption(parser):
    parser.addoption("--agents", type=Path, help="the folder to install the agents into")
    parser.addoption("--latest", action="store_true", help="run the newest releases")
    parser.addoption("--record", action="store_true", help="refresh the captured fixtures")
    parser.addoption(
        "--release", action="append", default=[], metavar="ID=VERSION", help="run another version"
    )


def pytest_configure(config):
    if hasattr(config, "workerinput"):
        config.stash[BUILDS] = pickle.loads(config.workerinput["builds"])
        return
    if not config.option.agents:
        raise pytest.UsageError("run these tests with `nox -s live`, or pass --agents FOLDER")
    top = config.option.agents.resolve()
    wanted = {name: release["version"] for name, release in releases.BY_ID.items()}
    wanted |= dict.fromkeys(wanted, "latest") if config.option.latest else {}
    for name, _, version in (text.partition("=") for text in config.option.release):
        if name not in wanted or not version:
            raise pytest.UsageError(f"--release takes ID=VERSION, with one of {', '.join(wanted)}")
        wanted[name] = version
    node = releases.node_folder(top)
    # Two hosts can share a package, which must be installed once.
    jobs = {(releases.BY_ID[name]["package"], wanted[name]): name for name in wanted}

    def install(name):
        return releases.install(top, node, releases.BY_ID[name], wanted[name])

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(install, jobs.values()))
    config.stash[BUILDS] = {name: install(name) for name in wanted}


@pytest.hookimpl(optionalhook=True)
def pytest_configure_node(node):
    node.workerinput["builds"] = pickle.dumps(node.config.stash[BUILDS])


@pytest.hookimpl(tryfirst=True)  # xdist reads the groups in the same hook
def pytest_collection_modifyitems(config, items):
    # To replay every fixture takes minutes, and only tells of a release that is new to us.
    if not (config.option.latest or config.option.record or config.option.release):
        items[:] = [item for item in items if item.originalname != "test_a_fixture_is_still_sent"]
    for item in items:
        if "shared" in item.fixturenames:
            group = f"{item.path.stem}-{item.callspec.params['release']}"
            item.add_marker(pytest.mark.xdist_group(group))


@pytest.fixture(scope="session")
def builds(pytestconfig):
    return pytestconfig.stash[BUILDS]


class Scenes:
    """Makes a new home and project for a release, each time that it is called."""

    def __init__(self, builds, folders):
        self._builds, self._folders, self._made = builds, folders, {}

    def __call__(self, release, **options):
        scene = Scene(self._builds[release], self._folders.mktemp("s"), **options)
        self._made.setdefault(release, []).append(scene.model.results)
        return scene

    def results(self, release):
        """What the model read in each scene of a release, to explain a failure."""
        return list(filter(None, self._made.get(release, ())))


@pytest.fixture(scope="session")
def scenes(builds, tmp_path_factory):
    return Scenes(builds, tmp_path_factory)


@pytest.fixture(scope="session")
def shared(scenes):
    """Returns the one `kind(new_scene, release)`, which keeps conversations for many tests."""
    return cache(lambda kind, release: kind(partial(scenes, release), release))


def pytest_terminal_summary(terminalreporter, config):
    """What each release did otherwise than the contract and the fixtures say."""
    changes = {}
    for outcome in ("passed", "failed"):
        for report in terminalreporter.stats.get(outcome, ()):
            for name, text in report.user_properties:
                changes.setdefault(name, []).append(text)
    terminalreporter.section("releases")
    for name, build in config.stash[BUILDS].items():
        pinned = releases.BY_ID[name]["version"]
        version = pinned if pinned == build.version else f"{build.version}, pinned at {pinned}"
        terminalreporter.line(f"{name} {version}" + (":" if name in changes else ""))
        for text in sorted(changes.get(name, ())):
            terminalreporter.line(f"  {text}")
