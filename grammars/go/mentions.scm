; What a word is doing where it stands. docs/architecture.md lists the capture names.

(call_expression function: [(identifier) @call (selector_expression field: (_) @call)])

; A generic function with one type argument looks like an element of a map.
(call_expression
  function: (index_expression operand: [(identifier) @call (selector_expression field: (_) @call)]))

; A struct literal counts as a call of its type, which a slice or map literal may state for it.
(type_identifier) @call

(keyed_element key: (literal_element (interpreted_string_literal) @key))

(import_spec path: (_) @import)
