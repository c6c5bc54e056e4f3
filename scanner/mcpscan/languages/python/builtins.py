from mcpscan.languages.language import Builtins, spelt
from mcpscan.model.text import hole

BUILTINS = Builtins(
    functions=spelt(
        {
            "first": "int os.fspath os.path.abspath os.path.realpath os.path.normpath"
            " os.path.expanduser os.path.expandvars shutil.which copy.copy copy.deepcopy vars"
            " string.Template types.MappingProxyType dataclasses.asdict asyncio.run"
            " asyncio.wait_for asyncio.create_task urllib.parse.urlparse urllib.parse.urlunparse",
            # What is left of a `${NAME}` after a substitution is read later, as in any config.
            "second": "typing.cast re.compile.sub",
            "third": "re.sub",
            "text": "str shlex.quote urllib.parse.quote",
            "partial": "functools.partial",
            "arguments": "asyncio.gather",
            "environment": "os.getenv os.environ.get os.environ.setdefault",
            "resolve_path": "os.path.join pathlib.Path pathlib.PurePath",
            "parent": "os.path.dirname",
            "base_name": "os.path.basename",
            "working_folder": "os.getcwd pathlib.Path.cwd",
            "home_folder": "pathlib.Path.home",
            "user_input": "input",
            "url_from_base": "urllib.parse.urljoin",
            "join": "shlex.join",
            "open": "open io.open",
            "list": "list tuple set frozenset sorted reversed iter",
            "map": "dict collections.OrderedDict types.SimpleNamespace",
            "chain": "itertools.chain",
            "numbered": "enumerate",
            "zip": "zip",
            "any_element": "next",
            "attribute": "getattr",
            "is_instance": "isinstance",
            ".words": "shlex.split",
            ".dedent": "textwrap.dedent",
        }
    ),
    methods=spelt(
        {
            "same": "copy resolve absolute expanduser as_posix decode encode get_secret_value"
            " filter sort read geturl _replace as_uri",
            "same_object": "__aenter__ __enter__",
            "fields": "model_dump dict model_copy _asdict",
            "from_fields": "model_validate parse_obj",
            "from_text": "model_validate_json",
            "enter_argument": "enter_async_context enter_context",
            "fill_in": "substitute safe_substitute",
            "read_file": "read_text read_bytes open",
            "parse": "json",
            "get": "get setdefault",
            "take": "pop",
            "items": "items",
            "values": "values",
            "keys": "keys",
            "join": "join",
            "format": "format",
            "strip": "strip",
            "strip_end": "rstrip",
            "strip_start": "lstrip",
            "lower": "lower",
            "starts_with": "startswith",
            "ends_with": "endswith",
            "replace": "replace",
            "remove_suffix": "removesuffix",
            "remove_prefix": "removeprefix",
            "split": "split",
            "join_path": "joinpath",
            "with_name": "with_name",
        }
    ),
    attributes=spelt(
        {
            "whole": "value",
            "host": "host netloc",
            "scheme": "scheme",
            "path": "path",
            "parent": "parent",
            "parents": "parents",
            "name": "name",
            "own_name": "__name__",
        }
    ),
    constants={
        "sys.executable": "python",
        "os.sep": "/",
        "os.path.sep": "/",
        "os.pardir": "..",
        "sys.argv": hole("a command-line argument"),
    },
    locations={"__file__": "file"},
    environments={"os.environ": False},
    types={"str": "text", "list": "list", "dict": "map"},
    entering=("__aenter__", "__enter__"),
)
