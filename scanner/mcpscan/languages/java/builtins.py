"""The standard library's types are all in the module `java`, with no package before them."""

import re

from mcpscan.languages.language import Builtins, spelt

_GETTER = re.compile(r"(?:get|is)([A-Z])(\w*)")
_GUAVA = "com.google.common.collect"

BUILTINS = Builtins(
    functions=spelt(
        {
            "first": "java.Optional.of java.Optional.ofNullable java.Objects.requireNonNull"
            " java.Integer.parseInt java.Integer.valueOf java.Collections.unmodifiableList"
            " java.Collections.unmodifiableMap java.CompletableFuture.completedFuture"
            " java.InputStreamReader java.BufferedReader java.Arrays.stream",
            "text": "java.String java.String.valueOf java.Integer.toString java.URI java.URL"
            " java.URI.create java.URLEncoder.encode",
            "either": "java.Objects.requireNonNullElse java.Objects.toString",
            "environment": "java.System.getenv",
            "append_path": "java.File java.Path.of java.Paths.get",
            "percent_format": "java.String.format",
            "open": "java.Files.readString java.Files.readAllBytes java.Files.newInputStream"
            " java.Files.newBufferedReader java.FileReader java.FileInputStream",
            "variadic": "java.List.of java.Set.of java.Stream.of java.Arrays.asList",
            "arguments": "java.Map.entry"
            " java.Collections.singletonList java.Collections.singleton java.Collections.emptyList"
            f" {_GUAVA}.ImmutableList.of {_GUAVA}.ImmutableSet.of {_GUAVA}.Lists.newArrayList",
            "list": "java.ArrayList java.LinkedList java.HashSet java.LinkedHashSet"
            f" java.CopyOnWriteArrayList java.List.copyOf {_GUAVA}.ImmutableList.copyOf",
            "map": "java.HashMap java.LinkedHashMap java.TreeMap java.ConcurrentHashMap"
            f" java.Map.copyOf java.Collections.emptyMap {_GUAVA}.ImmutableMap.copyOf",
            ".slice": "java.Arrays.copyOfRange",
            ".join": "java.String.join",
        }
    ),
    methods=spelt(
        {
            "same": "toString normalize toAbsolutePath toRealPath toPath toFile toURI toURL"
            " getAbsolutePath getAbsoluteFile getCanonicalPath getInputStream readAllBytes"
            " getFile sorted distinct",
            "map": "map",
            "flat_map": "flatMap",
            "filter": "filter",
            "find": "findFirst findAny",
            "for_each": "forEach",
            "get": "get getOrDefault",
            "items": "entrySet",
            "values": "values",
            "keys": "keySet",
            "strip": "trim strip stripIndent",
            "lower": "toLowerCase",
            "starts_with": "startsWith",
            "ends_with": "endsWith",
            "replace": "replace",
            "split": "split",
            "concat": "concat",
            "slice": "subList skip",
            "join_path": "resolve",
            "with_name": "resolveSibling",
        }
    ),
    attributes=spelt(
        {"host": "authority", "scheme": "scheme protocol", "path": "path", "parent": "parent"}
    ),
    pair_parts={"key": 0, "value": 1},
    constants={"java.File.separator": "/"},
)


def fields_read_by(method: str) -> list[str]:
    """Records and Lombok write getters that the source does not show."""
    getter = _GETTER.fullmatch(method)
    name = getter[1].lower() + getter[2] if getter else method
    return [name, hidden_field(name)]


def hidden_field(name: str) -> str:
    """The key of a field that has the name of a method."""
    return f"<{name}>"
