"""Source text without its comments and prose, for languages that have no parser here."""

import re
from functools import cache

_COMMENTS = {
    "slashes": r"(?<!:)//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)|<!--(?s:.*?)(?:-->|\Z)",
    "hashes": r"<#(?s:.*?)(?:#>|\Z)|#(?![{\[])[^\n]*|^=begin(?s:.*?)(?:^=end|\Z)",
    "both": r"(?<!:)//[^\n]*|(?<![\w*])/\*(?s:.*?)(?:\*/|\Z)|#(?!\[)[^\n]*",
    "dashes": r"--\[\[(?s:.*?)(?:\]\]|\Z)|--[^\n]*",
    "semicolons": r";[^\n]*",
    "batch": r"^[ \t]*+@?(?i:rem\b|::|echo\b)[^\n]*",
}
_STRINGS = (
    r'r#+"(?s:.*?)(?:"#|\Z)',
    r'"""(?s:.*?)(?:"""|\Z)',
    r"'''(?s:.*?)(?:'''|\Z)",
    r"""@"\n(?s:.*?)(?:\n"@|\Z)|@'\n(?s:.*?)(?:\n'@|\Z)""",
    r"""<<[<~-]['"]?(?P<end>[A-Z_]{2,40})(?s:.*?)(?:^[ \t]*+(?P=end)\b|\Z)""",
    r"""'\\?"'""",
    r'"(?:[^"\\\n]|\\(?s:.))*+"?',
    r"`(?:[^`\\]|\\(?s:.))*+`?",
)
_SINGLE_QUOTED = r"'(?:[^'\\\n]|\\.)*+'?"
_MOST_SPACES = 3


@cache
def _tokens(style: str, single_quotes: bool) -> re.Pattern[str]:
    strings = "|".join([*_STRINGS, *[_SINGLE_QUOTED] * single_quotes])
    return re.compile(f"(?P<comment>{_COMMENTS[style]})|{strings}", re.MULTILINE)


def line_ends(found: re.Match[str]) -> str:
    """What is left of text that is taken out, so that the lines after it keep their numbers."""
    return "\n" * found[0].count("\n")


def without_comments(text: str, style: str, *, single_quotes: bool, keep_prose: bool) -> str:
    """Prose is a string of many lines or words, or of JSON: a docstring, a message or a sample."""

    def kept(found: re.Match[str]) -> str:
        is_prose = "\n" in found[0] or found[0].count(" ") > _MOST_SPACES or '":' in found[0]
        if found["comment"] is None and (keep_prose or not is_prose):
            return found[0]
        return '""' * (found["comment"] is None) + line_ends(found)

    return _tokens(style, single_quotes).sub(kept, text)
