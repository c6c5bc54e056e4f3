"""The standard library's types are all in the module `System`, with no namespace before them."""

from mcpscan.languages.language import Builtins, spelt

_FUNCTIONS = {
    "first": "Path.GetFullPath Task.FromResult ValueTask.FromResult int.Parse Convert.ToString"
    " Environment.ExpandEnvironmentVariables Uri.EscapeDataString StreamReader",
    "text": "BinaryData.FromString FileInfo DirectoryInfo",
    "environment": "Environment.GetEnvironmentVariable",
    "user_input": "Console.ReadLine",
    "program_argument": "Environment.GetCommandLineArgs",
    "resolve_path": "Path.Combine",
    "append_path": "Path.Join",
    "parent": "Path.GetDirectoryName Directory.GetParent",
    "base_name": "Path.GetFileName",
    "working_folder": "Directory.GetCurrentDirectory",
    "open": "File.ReadAllText File.ReadAllTextAsync File.OpenRead File.OpenText",
    "list": "List HashSet Collection ConcurrentBag Array.Empty Enumerable.Empty",
    "map": "Dictionary ConcurrentDictionary SortedDictionary",
    "arguments": "KeyValuePair KeyValuePair.Create",
    ".format": "string.Format String.Format",
    ".join": "string.Join String.Join",
    ".concat": "string.Concat String.Concat",
}

BUILTINS = Builtins(
    functions={f"System.{name}": operation for name, operation in spelt(_FUNCTIONS).items()},
    methods=spelt(
        {
            "same": "ToString OrderBy Distinct ReadToEnd ReadToEndAsync",
            "map": "Select",
            "flat_map": "SelectMany",
            "filter": "Where",
            "find": "First FirstOrDefault Single SingleOrDefault Find",
            "for_each": "ForEach",
            "concat": "Concat Union",
            "slice": "Skip",
            "values": "GetChildren",
            "get": "GetValueOrDefault",
            "strip": "Trim",
            "strip_end": "TrimEnd",
            "strip_start": "TrimStart",
            "lower": "ToLower ToLowerInvariant",
            "starts_with": "StartsWith",
            "ends_with": "EndsWith",
            "replace": "Replace",
            "split": "Split",
        }
    ),
    attributes=spelt(
        {
            "whole": "Value AbsoluteUri OriginalString FullName",
            "host": "Authority",
            "scheme": "Scheme",
            "path": "AbsolutePath",
            "parent": "Parent DirectoryName",
        }
    ),
    pair_parts={"Key": 0, "Value": 1},
    constants={
        "System.string.Empty": "",
        "System.String.Empty": "",
        "System.Environment.CurrentDirectory": ".",
        "System.Path.DirectorySeparatorChar": "/",
    },
)
