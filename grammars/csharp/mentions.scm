; What a word is doing where it stands. docs/architecture.md lists the capture names.

; A type counts as called by a `new()` that it is the target of, and by an attribute.
(identifier) @call

(base_list (_) @base)

(using_directive [(identifier) (qualified_name)] @import)
