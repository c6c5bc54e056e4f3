"""Standard-library functions, as far as they make command lines, URLs and tables of them."""

from __future__ import annotations

import posixpath
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from mcpscan.evaluate import (
    collections,
    environment,
    members,
    methods,
    operators,
    parameters,
    paths,
)
from mcpscan.evaluate.values import (
    MISSING,
    NO_FRAME,
    UNKNOWN_TEXT,
    Arguments,
    FileText,
    Frame,
    Lazy,
    Map,
    Partial,
    Results,
    Seq,
    Symbol,
    Value,
    is_hole,
    is_opaque,
    joined,
    later,
    only,
    ready,
    text_of,
)
from mcpscan.evaluate.ways import Way
from mcpscan.languages import ir
from mcpscan.model.text import ROOT, hole, literal

if TYPE_CHECKING:
    from mcpscan.evaluate.evaluator import Evaluator


class Use(NamedTuple):
    """One call of an intrinsic."""

    ev: Evaluator
    args: Arguments
    node: ir.Call
    frame: Frame

    def arg(self, index: int | None, keyword: str = "") -> Results:
        return parameters.given(self.ev, self.args, index, keyword)

    def lazy(self, index: int | None, keyword: str = "") -> Lazy:
        return later(lambda: self.arg(index, keyword))

    def over(self, index: int, compute: Callable[[Value], Results]) -> Results:
        return [result for value, way in self.arg(index) for result in joined(compute(value), way)]

    def rows(self) -> list[operators.Row]:
        return operators.rows_of(self.ev, self.args.positional)


Intrinsic = Callable[[Use], Results]


def call_standard(use: Use, name: str) -> Results | None:
    ev, args, node, frame = use
    if name in _TABLE:
        return _TABLE[name](use)
    if name in _AS_METHODS:
        rest = Arguments(Seq(args.positional.items[1:]), args.keywords)
        return use.over(
            0,
            lambda owner: (
                methods.call_method(ev, owner, _AS_METHODS[name], rest, node, frame)
                or only(collections.part_of(owner))
            ),
        )
    return None


def _first(use: Use) -> Results:
    return use.arg(0)


def _text(compute: Callable[..., Value]) -> Intrinsic:
    return lambda use: (
        [(compute(*map(text_of, row)), way) for row, way in use.rows() if row] or only(".")
    )


def _constant(value: Value) -> Intrinsic:
    return lambda use: only(value)


def _string(use: Use) -> Results:
    keeps = str | FileText
    return [(v if isinstance(v, keeps) or is_opaque(v) else text_of(v), w) for v, w in use.arg(0)]


def _getenv(use: Use) -> Results:
    return environment.lookup(use.ev, use.arg(0, "key"), use.lazy(1, "default"))


def opened(use: Use) -> Results:
    reader = use.frame.scope.module.path
    return [(FileText(text_of(path), reader), way) for path, way in use.arg(0, "file")]


def _list(use: Use) -> Results:
    if not use.args.positional.items:
        return only(Seq([]))
    return [(v if isinstance(v, Seq) else Seq([collections.spread(v)]), w) for v, w in use.arg(0)]


def _dict(use: Use) -> Results:
    written = Map(use.node.keywords, use.frame, use.node.at)
    if not use.args.positional.items:
        return only(written)
    return [(collections.merged(_from_pairs(use.ev, v), written), way) for v, way in use.arg(0)]


def _from_pairs(ev: Evaluator, source: Value) -> Value:
    if not isinstance(source, Seq):
        return source
    pairs = []
    for lazy, way in collections.elements(ev, source):
        key, value = (_part(ev, lazy, way, index) for index in (0, 1))
        pairs.append(ir.Pair(key, value, -1))
    return Map(pairs, NO_FRAME)


def _part(ev: Evaluator, pair: Lazy, way: Way, index: int) -> ir.Expr:
    def compute() -> Results:
        pairs = joined(ev.values(*pair), way)
        return [r for value, own in pairs for r in joined(members.get(ev, value, index), own)]

    return later(compute)[0]


def _assign(use: Use) -> Results:
    return [(collections.merged(*row), way) for row, way in use.rows()]


def _append(use: Use) -> Results:
    first, *rest = use.args.positional.items or [ready(None)]
    return only(Seq([(ir.Spread(first[0]), first[1]), *rest]))


def _slice(use: Use) -> Results:
    rows = [(row, way) for row, way in use.rows() if len(row) == 2]
    return [r for row, way in rows for r in joined(collections.sliced(use.ev, *row), way)]


def _numbered(use: Use) -> Results:
    """Go's `range` and Python's `enumerate`: pairs of a key or position and an element."""

    def pairs(owner: Value) -> Results:
        if isinstance(owner, Map) and use.frame.scope.module.language == "go":
            return only(methods.entry_list(use.ev, owner, "items"))
        position = ready(hole("a position in a list"))
        listed = collections.elements(use.ev, owner)
        return only(Seq([ready(Seq([position, lazy]), way) for lazy, way in listed]))

    return use.over(0, pairs)


def _zip(use: Use) -> Results:
    found: Results = []
    for row, way in use.rows():
        columns = [collections.layouts(use.ev, value)[0][0] for value in row]
        found.append((Seq([ready(Seq(items)) for items in zip(*columns, strict=False)]), way))
    return found


def _sprintf(use: Use) -> Results:
    return [(operators.percent_format(text_of(r[0]), r[1:]), way) for r, way in use.rows() if r]


def _join(use: Use) -> Results:
    found: Results = []
    for row, way in (r for r in use.rows() if r[0]):
        separator = text_of(row[1]) if row[1:] else " "
        found += joined(methods.join_text(use.ev, row[0], separator), way)
    return found


def _url(reference: str, base: str = "", *_: str) -> str:
    return paths.resolve_url(reference, base) if base else reference


def _command(skipped: int) -> Intrinsic:
    def command(use: Use) -> Results:
        line = ready(Seq(use.args.positional.items[skipped:]))
        return only(collections.map_of(use.ev, {"Args": line}))

    return command


def _caller(use: Use) -> Results:
    here = ready(f"{ROOT}/{literal(use.frame.scope.module.path)}")
    return only(Seq([ready(0), here, ready(0), ready(True)], "results"))


def _getattr(use: Use) -> Results:
    found: Results = []
    for row, way in (r for r in use.rows() if len(r[0]) > 1):
        found += joined(members.get(use.ev, row[0], row[1]), way)
    return operators.fallback(use.ev, found, use.lazy(2))


def _any_element(use: Use) -> Results:
    found = use.over(0, lambda owner: collections.element_values(use.ev, owner))
    return collections.forked(found, (use.node, use.frame)) or only(MISSING)


def bound(use: Use) -> Results:
    rest = Arguments(Seq(use.args.positional.items[1:]), use.args.keywords)
    return [(Partial(function, rest, use.node, use.frame), way) for function, way in use.arg(0)]


def _type_name(value: Value) -> str | None:
    if isinstance(value, Map | Seq):
        return "dict" if isinstance(value, Map) else "list"
    return "str" if isinstance(value, str) and not is_hole(value) else None


def _is_instance(use: Use) -> Results:
    """Decided only for plain data against the built-in types."""
    found: Results = []
    for row, way in (r for r in use.rows() if len(r[0]) == 2):
        kinds = (
            collections.element_values(use.ev, row[1]) if isinstance(row[1], Seq) else only(row[1])
        )
        names = [kind.dotted if isinstance(kind, Symbol) else None for kind, _ in kinds]
        own = _type_name(row[0])
        is_known = own is not None and (own in names or set(names) <= {"dict", "list", "str"})
        found.append((own in names if is_known else UNKNOWN_TEXT, way))
    return found


def _by_type(answers: dict[str | None, Value]) -> Intrinsic:
    return lambda use: [(answers.get(_type_name(v), UNKNOWN_TEXT), way) for v, way in use.arg(0)]


def _either(use: Use) -> Results:
    return operators.fallback(use.ev, use.arg(0), use.lazy(1))


def _names(*groups: tuple[str, Intrinsic]) -> dict[str, Intrinsic]:
    return {name: intrinsic for names, intrinsic in groups for name in names.split()}


_TABLE = _names(
    (
        "int Number parseInt Number.parseInt strconv.Atoi"
        " os.fspath os.path.abspath os.path.realpath os.path.normpath"
        " os.path.expanduser os.path.expandvars shutil.which copy.copy copy.deepcopy"
        " vars string.Template types.MappingProxyType"
        " dataclasses.asdict asyncio.run asyncio.wait_for asyncio.create_task"
        " url.fileURLToPath url.pathToFileURL path.normalize fs.realpathSync Object.freeze"
        " structuredClone Promise.all Promise.resolve path/filepath.Abs path/filepath.Clean"
        " path/filepath.FromSlash os/exec.LookPath os.ExpandEnv strconv.Itoa net/url.Parse"
        " encoding/json.NewDecoder urllib.parse.urlparse urllib.parse.urlunparse",
        _first,
    ),
    ("str String string shlex.quote encodeURIComponent urllib.parse.quote", _string),
    ("typing.cast", lambda use: use.arg(1)),
    ("functools.partial", bound),
    ("asyncio.gather", lambda use: only(use.args.positional)),
    ("os.getenv os.environ.get os.environ.setdefault os.Getenv os.LookupEnv Deno.env.get", _getenv),
    ("os.path.join pathlib.Path pathlib.PurePath path.resolve", _text(paths.join)),
    (
        "path.join path.posix.join path/filepath.Join path.Join net/url.JoinPath",
        _text(paths.append),
    ),
    ("os.path.dirname path.dirname path/filepath.Dir", _text(lambda path, *_: paths.parent(path))),
    ("os.path.basename path.basename", _text(lambda path, *_: posixpath.basename(path))),
    ("os.getcwd pathlib.Path.cwd process.cwd os.Getwd", _constant(".")),
    ("pathlib.Path.home os.homedir os.UserHomeDir", _constant("~")),
    ("input", _constant(hole("the user's input"))),
    ("flag.Arg flag.Args", _constant(hole("a command-line argument"))),
    (
        "require.resolve",
        _text(lambda name, *_: name if name[:1] in "./" else f"node_modules/{name}"),
    ),
    ("module.createRequire", _constant(Symbol("", ("require",)))),
    ("URL url.URL", _text(_url)),
    ("urllib.parse.urljoin", _text(lambda base, reference="", *_: _url(reference, base))),
    ("net.JoinHostPort", _text(lambda *parts: ":".join(parts))),
    ("fmt.Sprintf util.format", _sprintf),
    ("strings.Join shlex.join", _join),
    (
        "open io.open fs.readFileSync fs.promises.readFile fs/promises.readFile os.ReadFile"
        " os.Open io/ioutil.ReadFile",
        opened,
    ),
    ("list tuple set frozenset sorted reversed iter Array.from Set slices.Clone", _list),
    ("dict Object.fromEntries Map collections.OrderedDict types.SimpleNamespace", _dict),
    ("Object.assign", _assign),
    ("append", _append),
    ("itertools.chain", lambda use: only(collections.flattened(use.args.positional))),
    ("<slice>", _slice),
    ("<range> enumerate", _numbered),
    ("zip", _zip),
    ("next", _any_element),
    ("getattr", _getattr),
    ("cmp.Or", _either),
    ("isinstance", _is_instance),
    ("<typeof>", _by_type({"dict": "object", "list": "object", "str": "string"})),
    ("Array.isArray", _by_type({"dict": False, "list": True, "str": False})),
    # What is left of a `${NAME}` is read later, as in any config.
    ("re.sub", lambda use: use.arg(2, "string")),
    ("re.compile.sub", lambda use: use.arg(1, "string")),
    ("os/exec.Command", _command(0)),
    ("os/exec.CommandContext", _command(1)),
    ("runtime.Caller", _caller),
)
# Functions that do to their first argument what a method would.
_AS_METHODS = {
    "Object.entries": "items",
    "Object.values": "values",
    "Object.keys": "keys",
    "shlex.split": "<words>",
    "strings.Fields": "<words>",
    "strings.Split": "split",
    "strings.TrimSpace": "strip",
    "strings.TrimRight": "rstrip",
    "strings.TrimSuffix": "removesuffix",
    "strings.ToLower": "lower",
    "strings.HasPrefix": "startswith",
    "strings.HasSuffix": "endswith",
    "strings.ReplaceAll": "replace",
    "textwrap.dedent": "<dedent>",
}
