from fnmatch import fnmatchcase

from hypothesis import given
from hypothesis import strategies as st

from mcpscan.rulebook.globs import Globs


@given(st.lists(st.text("ab*?[]!", max_size=4), max_size=3), st.text("ab*[]\n", max_size=4))
def test_globs_match_as_the_shell_s_do(patterns, name):
    assert Globs(patterns).match(name) == any(fnmatchcase(name, glob) for glob in patterns)
