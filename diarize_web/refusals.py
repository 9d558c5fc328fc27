"""Why a rule said no. Pages and the API show the message, with the same status."""


class Refusal(Exception):
    """`extra` is JSON data that the API adds to its reply."""

    status = 400
    code = "refused"

    def __init__(self, message: str, **extra: object) -> None:
        super().__init__(message)
        self.message = message
        self.extra = extra
        self.headers: dict[str, str] = {}


class Forbidden(Refusal):
    """The user may see this, but their role does not allow the action."""

    status = 403
    code = "forbidden"


class NotFound(Refusal):
    """It does not exist, or the user may not know that it does."""

    status = 404
    code = "not_found"


class Conflict(Refusal):
    """The action does not fit the present state."""

    status = 409
    code = "conflict"


class LengthRequired(Refusal):
    status = 411
    code = "length_required"


class TooLarge(Refusal):
    status = 413
    code = "too_large"


class Invalid(Refusal):
    status = 422
    code = "invalid"


class TooOften(Refusal):
    status = 429
    code = "too_often"

    def __init__(self, message: str, retry_seconds: int, **extra: object) -> None:
        super().__init__(message, **extra)
        self.headers["Retry-After"] = str(retry_seconds)


class Unavailable(Refusal):
    """A service that the server needs does not answer."""

    status = 503
    code = "unavailable"


class NoSpace(Refusal):
    """The server's disk is full."""

    status = 507
    code = "no_space"
