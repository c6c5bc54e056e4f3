"""Bounds on one question. They count work, not time, so results don't depend on the machine."""

MAX_STEPS = 100_000
# For a question about an agent or a tool, without whose answer the connection is still reported.
MAX_DETAIL_STEPS = 30_000
MAX_FILE_STEPS = 400_000
MAX_TEST_STEPS = 600
MAX_DEPTH = 400
MAX_RESULTS = 512
MAX_TEXT = 256 * 1024
MAX_CALL_DEPTH = 64
MAX_HOLDERS = 2_500
# A function with many callers has many answers, so each call that is found raises the bounds.
STEPS_PER_CALLER = 200
RESULTS_PER_CALLER = 2


class OverLimit(Exception):
    """Its text names the limit."""

    is_placed = False
