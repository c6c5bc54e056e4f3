"""Bounds on one question. They count work, not time, so results don't depend on the machine."""

MAX_STEPS = 100_000
# For a question about an agent or a tool, without whose answer the connection is still reported.
MAX_DETAIL_STEPS = 60_000
MAX_FILE_STEPS = 400_000
MAX_TEST_STEPS = 600
# A detour turns back once it is past both this many callers in a row and this many steps.
MAX_DETOUR_HANDOVERS, MAX_DETOUR_STEPS = 3, 1_500
MAX_DEPTH = 400
MAX_RESULTS = 512
# Past this many results, the routes that lead to one value are no longer kept apart.
MAX_EXACT_ROUTES = 32
# Optional items multiply a list's forms, and past this many they no longer tell servers apart.
MAX_OPTIONAL_FORMS = 16
MAX_TEXT = 256 * 1024
MAX_CALL_DEPTH = 64
MAX_HOLDERS = 2_500
# A function with many callers has many answers, so each call that is found raises the bounds.
STEPS_PER_CALLER = 200
RESULTS_PER_CALLER = 2


class OverLimit(Exception):
    """Its text names the limit."""

    is_placed = False
