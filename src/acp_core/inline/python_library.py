"""What Python's functions do. A call of any other makes a reading incomplete."""

from __future__ import annotations

from acp_core.inline.library import ChangeDirectory, File, Function, Library, Request, Run, within

_PATH, _SELF, _TARGET = (0, "path"), (0, None), (1, "target")
_SOURCE, _DESTINATION = (0, "src"), (1, "dst")
_URL = (0, "url")
_BODY = ((None, "data"), (None, "json"), (None, "files"), (None, "content"))

_OPEN = Function(File("read", (0, "file"), mode=(1, "mode")))
_OPEN_BY_FILENAME = Function(File("read", (0, "filename"), mode=(1, "mode")))
_COPY = Function(File("read", _SOURCE), File("write", _DESTINATION, replaces=True))
_LINK = Function(File("read", _SOURCE), File("write", _DESTINATION))
_MOVE = Function(
    File("read", _SOURCE, recursive=True),
    File("delete", _SOURCE, recursive=True),
    File("write", _DESTINATION, recursive=True, replaces=True),
)
_MOVE_PATH = Function(
    File("read", _SELF, recursive=True),
    File("delete", _SELF, recursive=True),
    File("write", _TARGET, recursive=True, replaces=True),
    needs_path=True,
)
_LIST = Function(File("list", _PATH, default="."))
_GLOB = Function(File("list", (0, "pathname")), result="matches")
_SUBPROCESS = Function(Run((0, "args")))
_SHELL = Function(Run((0, "cmd"), shell=True))
_GET = Function(Request(_URL, body=_BODY))
_POST = Function(Request(_URL, body=((1, None), (2, None), *_BODY)))

_FUNCTIONS = {
    # Files
    "open": _OPEN,
    "io.open": _OPEN,
    "codecs.open": _OPEN_BY_FILENAME,
    "gzip.open": _OPEN_BY_FILENAME,
    "os.remove": Function(File("delete", _PATH)),
    "os.unlink": Function(File("delete", _PATH)),
    "os.rmdir": Function(File("delete", _PATH)),
    "os.removedirs": Function(File("delete", (0, "name"))),
    "os.mkdir": Function(File("write", _PATH)),
    "os.makedirs": Function(File("write", (0, "name"))),
    "os.chmod": Function(File("write", _PATH)),
    "os.chown": Function(File("write", _PATH)),
    "os.utime": Function(File("write", _PATH)),
    "os.truncate": Function(File("write", _PATH, replaces=True)),
    "os.rename": _MOVE,
    "os.replace": _MOVE,
    "os.link": _LINK,
    "os.symlink": _LINK,
    "os.listdir": _LIST,
    "os.scandir": _LIST,
    "os.walk": Function(File("list", (0, "top"), recursive=True)),
    "os.chdir": Function(ChangeDirectory(_PATH)),
    "glob.glob": _GLOB,
    "glob.iglob": _GLOB,
    "shutil.rmtree": Function(File("delete", _PATH, recursive=True)),
    "shutil.copy": _COPY,
    "shutil.copy2": _COPY,
    "shutil.copyfile": _COPY,
    "shutil.copytree": Function(
        File("read", _SOURCE, recursive=True), File("write", _DESTINATION, recursive=True)
    ),
    "shutil.move": _MOVE,
    # The methods of a pathlib.Path
    "*.open": Function(File("read", _SELF, mode=(1, "mode")), needs_path=True),
    "*.read_text": Function(File("read", _SELF)),
    "*.read_bytes": Function(File("read", _SELF)),
    "*.write_text": Function(File("write", _SELF, replaces=True)),
    "*.write_bytes": Function(File("write", _SELF, replaces=True)),
    "*.touch": Function(File("write", _SELF)),
    "*.mkdir": Function(File("write", _SELF)),
    "*.chmod": Function(File("write", _SELF)),
    "*.unlink": Function(File("delete", _SELF)),
    "*.rmdir": Function(File("delete", _SELF)),
    "*.rename": _MOVE_PATH,
    "*.move": _MOVE_PATH,
    "*.replace/1": _MOVE_PATH,
    "*.iterdir": Function(File("list", _SELF)),
    "*.glob": Function(File("list", _SELF), result="matches below"),
    "*.rglob": Function(File("list", _SELF), result="matches at any depth"),
    "*.copy/0": Function(),
    "*.copy": Function(
        File("read", _SELF, recursive=True), File("write", _TARGET, recursive=True), needs_path=True
    ),
    # Processes
    "os.system": Function(Run((0, "command"), shell=True)),
    "os.popen": _SHELL,
    "subprocess.getoutput": _SHELL,
    "subprocess.getstatusoutput": _SHELL,
    "subprocess.run": _SUBPROCESS,
    "subprocess.call": _SUBPROCESS,
    "subprocess.check_call": _SUBPROCESS,
    "subprocess.check_output": _SUBPROCESS,
    "subprocess.Popen": _SUBPROCESS,
    # The network
    "urllib.request.urlopen": Function(Request(_URL, body=((1, "data"),))),
    "urllib.request.Request": Function(Request(_URL, body=((1, "data"),)), result="first"),
    "urllib.request.urlretrieve": Function(
        Request(_URL, body=((3, "data"),)), File("write", (1, "filename"))
    ),
    **dict.fromkeys(within("requests", "get head options delete").split(), _GET),
    **dict.fromkeys(within("requests", "post put patch").split(), _POST),
    **dict.fromkeys(within("httpx", "get head options delete").split(), _GET),
    **dict.fromkeys(within("httpx", "post put patch").split(), _POST),
    "requests.request": Function(Request((1, "url"), body=_BODY)),
    # Making paths and commands
    "str": Function(result="same"),
    "os.fspath": Function(result="same"),
    "*.as_posix": Function(result="same"),
    "list": Function(result="same items"),
    "sorted": Function(result="same items"),
    "pathlib.Path": Function(result="path", is_class=True),
    "*.joinpath": Function(result="path"),
    "os.path.join": Function(result="joined"),
    "os.path.normpath": Function(result="normalised"),
    "os.path.abspath": Function(result="absolute"),
    "os.path.realpath": Function(result="anchored"),
    "*.absolute": Function(result="anchored"),
    "*.resolve": Function(result="anchored"),
    "os.path.dirname": Function(result="dirname"),
    "os.getcwd": Function(result="working directory"),
    "pathlib.Path.cwd": Function(result="working directory"),
    "pathlib.Path.home": Function(result="home"),
    "tempfile.gettempdir": Function(result="temporary folder"),
    "tempfile.mkdtemp": Function(result="new temporary folder"),
    "os.path.expanduser": Function(result="user expanded"),
    "*.expanduser": Function(result="user expanded"),
    "os.path.expandvars": Function(result="variables expanded"),
    "os.getenv": Function(result="variable"),
    "os.environ.get": Function(result="variable"),
    "*.split": Function(result="split"),
    "shlex.split": Function(result="split"),
}

_HARMLESS = (
    """
    abs all any ascii bin bool bytearray bytes chr dict divmod enumerate exit filter float format
    frozenset hash hex id input int isinstance iter len map max min next oct ord pow print quit
    range repr reversed round set slice sum tuple zip __name__
    AssertionError AttributeError Exception FileExistsError FileNotFoundError ImportError
    IndexError IOError KeyError KeyboardInterrupt ModuleNotFoundError OSError PermissionError
    RuntimeError StopIteration SyntaxError SystemExit TypeError UnicodeDecodeError ValueError
    """
    + within("ast", "dump literal_eval parse")
    + within("base64", "b64decode b64encode urlsafe_b64decode urlsafe_b64encode")
    + within("collections", "Counter OrderedDict defaultdict deque")
    + within("csv", "DictReader DictWriter reader writer")
    + within("datetime", "UTC date datetime timedelta timezone timezone.utc date.today")
    + within("datetime.datetime", "fromisoformat fromtimestamp now strptime utcnow")
    + within("hashlib", "md5 sha1 sha256 sha512")
    + within("io", "BytesIO StringIO")
    + within("itertools", "chain combinations groupby islice permutations product")
    + within("json", "JSONDecodeError dump dumps load loads")
    + within("math", "ceil cos e exp floor inf isclose log log10 log2 pi sin sqrt")
    + within("os", "cpu_count getpid getuid linesep name sep stat urandom")
    + within("os.path", "basename exists getmtime getsize isdir isfile islink relpath splitext")
    + within("platform", "machine python_version system")
    + within("pprint", "pformat pprint")
    + within("random", "choice randint random sample seed shuffle uniform")
    + within("re", "DOTALL I IGNORECASE M MULTILINE S compile escape findall finditer fullmatch")
    + within("re", "match search split sub subn")
    + within("secrets", "token_bytes token_hex token_urlsafe")
    + within("shlex", "join quote")
    + within("shutil", "which")
    + within("statistics", "mean median stdev")
    + within("string", "ascii_letters ascii_lowercase digits")
    + within("struct", "calcsize pack unpack")
    + within("subprocess", "CalledProcessError DEVNULL PIPE STDOUT TimeoutExpired")
    + within("sys", "argv exit maxsize platform prefix stderr stdin stdout version version_info")
    + within("textwrap", "dedent fill indent shorten wrap")
    + within("time", "gmtime localtime monotonic perf_counter sleep strftime time")
    + within("tomllib", "load loads")
    + within("urllib.parse", "parse_qs quote quote_plus unquote urlencode urljoin urlparse")
    + within("uuid", "uuid4")
    + within("yaml", "YAMLError dump safe_dump safe_load safe_load_all")
    + within("zlib", "compress crc32 decompress")
)

_HARMLESS_METHODS = """
    add add_header append capitalize casefold center clear close communicate count decode difference
    digest discard encode end endswith exists extend find findall finditer flush format fullmatch
    get getcode getvalue group groupdict groups hex hexdigest index insert intersection is_dir
    is_file isalnum isalpha isdigit isoformat isspace items join json keys ljust lower lstrip match
    most_common partition poll pop raise_for_status read readline readlines relative_to remove
    removeprefix removesuffix replace reverse rfind rindex rjust rpartition rsplit rstrip search
    seek setdefault sort span splitlines start startswith stat strftime strip sub subn tell
    timestamp title total_seconds union update upper values wait with_name with_suffix write
    writeheader writelines writerow writerows zfill
"""

LIBRARY = Library(
    functions=_FUNCTIONS,
    properties={"*.parent": "parent", "sys.executable": "python"},
    modules="""
        ast base64 codecs collections csv datetime glob gzip hashlib httpx importlib io itertools
        json math os os.path pathlib platform pprint random re requests secrets shlex shutil
        statistics string struct subprocess sys textwrap time tomllib urllib urllib.parse
        urllib.request uuid yaml zlib
    """,
    importers="__import__ importlib.import_module",
    harmless=_HARMLESS,
    harmless_methods=_HARMLESS_METHODS,
    only_looking="len list print sorted json.dumps shlex.join *.join",
    aliases={"posixpath": "os.path", "pathlib.PosixPath": "pathlib.Path"},
    environment="os.environ",
    # `parser` is the module os.path, on a Path.
    reflection="ag_frame cr_frame gi_frame tb_frame parser _flavour _accessor",
    unread_options="""
        cert dir_fd dst_dir_fd env executable input opener preexec_fn proxies proxy root_dir
        src_dir_fd stdin
    """,
)
