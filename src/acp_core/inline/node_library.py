"""What Node's functions do. A call of any other makes a reading incomplete."""

from __future__ import annotations

from acp_core.inline.library import ChangeDirectory, File, Function, Library, Request, Run, within

_FIRST, _SECOND = (0, None), (1, None)
_RECURSIVE, _FLAG, _FLAGS = (None, "recursive"), (None, "flag"), (None, "flags")

_WRITE = Function(File("write", _FIRST))
_COPY = Function(File("read", _FIRST), File("write", _SECOND, replaces=True))
_LINK = Function(File("read", _FIRST), File("write", _SECOND))
_REMOVE = Function(File("delete", _FIRST, recursive=_RECURSIVE), options=1)
_LIST = Function(File("list", _FIRST, recursive=_RECURSIVE), options=1)
_SHELL = Function(Run(_FIRST, shell=True), options=1)
_PROGRAM = Function(Run(_FIRST, arguments=_SECOND), options=2)

# Each is `fs.name`, `fs.nameSync` and `fs.promises.name`.
_FILE_SYSTEM = {
    "readFile": Function(File("read", _FIRST, mode=_FLAG), options=1),
    "open": Function(File("read", _FIRST, mode=_SECOND)),
    "writeFile": Function(File("write", _FIRST, mode=_FLAG, replaces=True)),
    "appendFile": _WRITE,
    "truncate": Function(File("write", _FIRST, replaces=True)),
    "mkdir": _WRITE,
    "mkdtemp": Function(File("write", _FIRST), result="new folder with a prefix"),
    "chmod": _WRITE,
    "chown": _WRITE,
    "utimes": _WRITE,
    "rm": _REMOVE,
    "rmdir": _REMOVE,
    "unlink": Function(File("delete", _FIRST)),
    "readdir": _LIST,
    "opendir": _LIST,
    "glob": Function(File("list", _FIRST), result="matches", options=1),
    "copyFile": _COPY,
    "link": _LINK,
    "symlink": _LINK,
    "cp": Function(
        File("read", _FIRST, recursive=_RECURSIVE),
        File("write", _SECOND, recursive=_RECURSIVE, replaces=True),
        options=2,
    ),
    "rename": Function(
        File("read", _FIRST, recursive=True),
        File("delete", _FIRST, recursive=True),
        File("write", _SECOND, recursive=True, replaces=True),
    ),
    **dict.fromkeys("access close exists lstat read readlink realpath stat".split(), Function()),
}

_FUNCTIONS = {
    # Files
    **{f"fs.{name}": row for name, row in _FILE_SYSTEM.items()},
    **{f"fs.{name}Sync": row for name, row in _FILE_SYSTEM.items()},
    **{f"fs.promises.{name}": row for name, row in _FILE_SYSTEM.items()},
    "fs.createReadStream": Function(File("read", _FIRST, mode=_FLAGS), options=1),
    "fs.createWriteStream": Function(File("write", _FIRST, mode=_FLAGS, replaces=True)),
    "process.chdir": Function(ChangeDirectory(_FIRST)),
    # Processes
    "child_process.exec": _SHELL,
    "child_process.execSync": _SHELL,
    "child_process.execFile": _PROGRAM,
    "child_process.execFileSync": _PROGRAM,
    "child_process.spawn": _PROGRAM,
    "child_process.spawnSync": _PROGRAM,
    # The network
    "fetch": Function(Request(_FIRST, body=((None, "body"),)), options=1),
    "http.get": Function(Request(_FIRST), options=1),
    "https.get": Function(Request(_FIRST), options=1),
    "http.request": Function(Request(_FIRST, sends=True), options=1),
    "https.request": Function(Request(_FIRST, sends=True), options=1),
    # Making paths and commands
    "String": Function(result="same"),
    "path.normalize": Function(result="appended"),
    "path.join": Function(result="appended"),
    "path.resolve": Function(result="absolute"),
    "path.dirname": Function(result="parent"),
    "process.cwd": Function(result="working directory"),
    "os.homedir": Function(result="home"),
    "os.tmpdir": Function(result="temporary folder"),
}

_HARMLESS = (
    """
    Array BigInt Boolean Date Error Infinity Map NaN Number Promise RegExp Set TypeError URL
    URLSearchParams atob btoa clearInterval clearTimeout decodeURIComponent encodeURIComponent
    isNaN parseFloat parseInt setInterval setTimeout structuredClone
    """
    + within("Array", "from isArray")
    + within("Buffer", "alloc byteLength concat from")
    + within("Date", "now parse")
    + within("JSON", "parse stringify")
    + within("Math", "PI abs ceil floor log max min pow random round sqrt trunc")
    + within("Number", "isFinite isInteger isNaN")
    + within("Object", "entries fromEntries keys values")
    + within("Promise", "all allSettled reject resolve")
    + within("console", "debug dir error info log table warn")
    + within("crypto", "createHash createHmac randomBytes randomUUID")
    + within("os", "EOL arch cpus hostname platform totalmem")
    + within("path", "basename extname isAbsolute parse relative sep")
    + within("process", "arch argv exit pid platform stderr stdin stdout version versions")
    + within("util", "format inspect")
)

_HARMLESS_METHODS = """
    add at catch charAt charCodeAt close concat delete digest end endsWith entries every exec fill
    filter finally find findIndex flat flatMap forEach get getTime has includes indexOf isDirectory
    isFile join json keys lastIndexOf localeCompare map match matchAll on once padEnd padStart pop
    push reduce repeat replace replaceAll resume reverse search set setEncoding shift slice some
    sort splice split startsWith substr substring test text then toFixed toISOString toLowerCase
    toString toUpperCase trim trimEnd trimStart unshift update values write
"""

LIBRARY = Library(
    functions=_FUNCTIONS,
    properties={"__dirname": "start directory", "process.execPath": "node"},
    modules="child_process crypto fs fs/promises http https os path path/posix process util",
    importers="import require",
    harmless=_HARMLESS,
    harmless_methods=_HARMLESS_METHODS,
    only_looking="console.log console.error *.join *.includes",
    aliases={
        "fs/promises": "fs.promises",
        "path/posix": "path",
        "path.posix": "path",
        **{f"{module}.default": module for module in ("child_process", "fs", "os", "path")},
    },
    environment="process.env",
    variable_fields="process.env",
    # A child's `stdin` can give a shell its commands.
    reflection="callee caller constructor prototype stdin stdio",
    unread_options="agent argv0 env fd fs host hostname input path socketPath",
)
