; What a word is doing where it stands. docs/architecture.md lists the capture names.

; A type counts as called by its builder, by an annotation and by a container that makes it.
[(identifier) (type_identifier)] @call

(superclass (_) @base)
(type_list (_) @base)

(import_declaration (scoped_identifier) @import)
