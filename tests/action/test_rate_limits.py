import pytest

from mcpscan.action import comment
from support.github import REPOSITORY, TOKEN, mock_api

NOW = 1_000


@pytest.fixture
def api(monkeypatch):
    with mock_api() as api:
        api.waits = []
        monkeypatch.setattr(comment.time, "sleep", api.waits.append)
        monkeypatch.setattr(comment.time, "time", lambda: NOW)
        yield api


def keep(api):
    comments = comment.Comments(f"http://127.0.0.1:{api.server_port}", REPOSITORY, 7, TOKEN)
    comments.keep("<!-- ours -->", "text", worth_starting=True)


def used_up(seconds):
    return 403, {}, {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": str(NOW + seconds)}


@pytest.mark.parametrize(
    ("answer", "wait"),
    [
        ((403, {}, {"Retry-After": "7"}), 7),
        (used_up(20), 20),
        ((403, {"message": "You have exceeded a secondary rate limit."}, {}), 60),
        ((429, {}, {}), 60),
    ],
)
def test_a_short_rate_limit_is_waited_out(api, answer, wait):
    api.rate_limits = [answer]
    keep(api)
    assert (api.waits, len(api.comments)) == ([wait], 1)


@pytest.mark.parametrize(("answers", "waits"), [([used_up(3000)], []), ([used_up(1)] * 3, [1, 1])])
def test_a_lasting_rate_limit_is_not_blamed_on_the_token(api, answers, waits):
    api.rate_limits = answers
    with pytest.raises(comment.CommentError, match="rate limit"):
        keep(api)
    assert api.waits == waits
