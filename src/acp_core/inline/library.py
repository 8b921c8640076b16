"""The shape of the tables that say what a language's functions do.

An argument is named by a `Parameter`: its position, its keyword, or both. A method's receiver is
at position 0. In Node, the fields of an object literal among the arguments serve as keywords.
"""

from __future__ import annotations

Parameter = tuple[int | None, str | None]


class File:
    """A use of the file that an argument names."""

    def __init__(
        self,
        use: str,
        path: Parameter,
        *,
        recursive: bool | Parameter = False,
        mode: Parameter | None = None,
        default: str | None = None,
        replaces: bool = False,
    ) -> None:
        self.use, self.path = use, path
        self.recursive = recursive
        """Always, never, or if that argument is true."""
        self.mode = mode
        """An argument such as `"w"` or `"r+"` that, if given, says the use."""
        self.default = default
        """The path if the argument is left out."""
        self.replaces = replaces
        """Whether a write discards what the file held, unless `mode` says otherwise."""


class Run:
    """A subprocess."""

    def __init__(
        self, command: Parameter, *, shell: bool = False, arguments: Parameter | None = None
    ) -> None:
        self.command = command
        self.shell = shell
        """Whether the command is a shell line even without the option `shell`."""
        self.arguments = arguments
        """The list of the program's arguments, if that is apart from its name."""


class Request:
    """A network request. It sends data always, or if one of the `body` arguments is given."""

    def __init__(
        self, url: Parameter, *, body: tuple[Parameter, ...] = (), sends: bool = False
    ) -> None:
        self.url, self.body, self.sends = url, body, sends


class ChangeDirectory:
    """A change of the working directory."""

    def __init__(self, path: Parameter) -> None:
        self.path = path


Effect = File | Run | Request | ChangeDirectory


class Function:
    """One row of a table. With no effects, the function is harmless."""

    def __init__(
        self,
        *effects: Effect,
        result: str | None = None,
        options: int | None = None,
        needs_path: bool = False,
        is_class: bool = False,
    ) -> None:
        self.effects = effects
        self.result = result
        """How to work out what it returns: a key of `results.RESULTS`."""
        self.options = options
        """The position of an object of options. If that is unknown, any option may be set."""
        self.needs_path = needs_path
        """For a method whose name other types use too: the row holds only for a known path."""
        self.is_class = is_class
        """Whether it is a class with methods that have effects, and so must be followed."""


class Library:
    """All that is known of one language's standard library."""

    def __init__(
        self,
        *,
        functions: dict[str, Function],
        properties: dict[str, str],
        modules: str,
        importers: str,
        harmless: str,
        harmless_methods: str,
        only_looking: str,
        aliases: dict[str, str],
        environment: str,
        reflection: str,
        unread_options: str,
        variable_fields: str | None = None,
    ) -> None:
        names = [*harmless.split(), *(f"*.{name}" for name in harmless_methods.split())]
        self.functions = dict.fromkeys(names, Function()) | functions
        """By full name. `*.name` is a method, and `*.name/N` is that method with N arguments."""
        self.properties = properties
        """The key in `results.RESULTS` for each attribute whose value can be told."""
        self.only_looking = frozenset(only_looking.split())
        """The functions that neither keep nor change a list that they are given."""
        self.aliases = aliases
        """The usual name of a module that has several."""
        self.environment = environment
        """The object that holds the environment variables as items."""
        self.variable_fields = variable_fields
        """The object that holds them as attributes."""
        self.reflection = frozenset(reflection.split())
        """The attributes that lead from plain data to the interpreter, as do `__these__`."""
        self.unread_options = frozenset(unread_options.split())
        """The options that change what a call does in a way that no row describes."""
        self.importers = frozenset(importers.split())
        """The functions that import the module that they are given the name of."""
        known = (*self.functions, *self.importers, *properties, *aliases)
        self.roots = frozenset(name.partition(".")[0] for name in known)
        """The names that mean something before the code defines them."""
        self.modules = frozenset(modules.split())
        """The modules that are harmless to import."""


def within(module: str, names: str) -> str:
    """Return the full names of a module's members, for a table's list of names."""
    return "".join(f" {module}.{name} " for name in names.split())
