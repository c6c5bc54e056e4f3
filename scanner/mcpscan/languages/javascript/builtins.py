from mcpscan.languages.language import Builtins, spelt
from mcpscan.model.text import hole

BUILTINS = Builtins(
    functions=spelt(
        {
            "first": "Number parseInt Number.parseInt url.fileURLToPath url.pathToFileURL"
            " path.normalize fs.realpathSync Object.freeze structuredClone Promise.all"
            " Promise.resolve",
            "text": "String encodeURIComponent",
            "environment": "Deno.env.get",
            "resolve_path": "path.resolve pathe.resolve upath.resolve",
            "append_path": "path.join path.posix.join pathe.join upath.join",
            "parent": "path.dirname pathe.dirname upath.dirname",
            "base_name": "path.basename",
            "working_folder": "process.cwd",
            "home_folder": "os.homedir",
            "module_path": "require.resolve",
            "module_loader": "module.createRequire",
            "url": "URL url.URL",
            "percent_format": "util.format",
            "open": "fs.readFileSync fs.promises.readFile fs/promises.readFile",
            "list": "Array.from Set",
            "map": "Object.fromEntries Map",
            "merge": "Object.assign",
            "is_list": "Array.isArray",
            ".items": "Object.entries",
            ".values": "Object.values",
            ".keys": "Object.keys",
        }
    ),
    methods=spelt(
        {
            "same": "toString sort toSorted",
            "same_object": "catch",
            "fill_in": "text",
            "parse": "json",
            "then": "then",
            "bind": "bind",
            "map": "map",
            "flat_map": "flatMap",
            "filter": "filter",
            "find": "find findLast",
            "for_each": "forEach some every",
            "reduce": "reduce",
            "concat": "concat",
            "flatten": "flat",
            "at": "at",
            "slice": "slice",
            "get": "get",
            "take": "pop shift",
            "items": "entries",
            "values": "values",
            "keys": "keys",
            "join": "join",
            "strip": "trim",
            "strip_end": "trimEnd",
            "lower": "toLowerCase",
            "starts_with": "startsWith",
            "ends_with": "endsWith",
            "replace": "replace replaceAll",
            "split": "split",
        }
    ),
    attributes=spelt(
        {"whole": "href value", "origin": "origin", "host": "host", "path": "pathname path"}
    ),
    constants={
        "process.execPath": "node",
        "path.sep": "/",
        "process.argv": hole("a command-line argument"),
    },
    locations=spelt(
        {
            "file": "__filename import.meta.url import.meta.filename",
            "folder": "__dirname import.meta.dirname",
        }
    ),
    environments={"process.env": True, "Bun.env": True, "import.meta.env": True},
    global_objects=frozenset({"globalThis", "window"}),
)
