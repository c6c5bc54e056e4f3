from http import HTTPStatus


class Refusal(Exception):
    """A request that cannot be met. The message names the cause and quotes no credential."""

    def __init__(self, status: HTTPStatus, problem: str, field: str | None = None) -> None:
        super().__init__(f"{field}: {problem}" if field else problem)
        self.status, self.problem, self.field = status, problem, field
