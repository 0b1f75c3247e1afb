"""One request to the server, and whose fault it is when that fails."""

import json
from concurrent.futures import Future, wait
from ipaddress import ip_address
from threading import Lock, Thread, local
from time import monotonic
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from ...errors import ModelUnavailable, ReplyError, import_extra
from .questions import Question, probe_question
from .settings import KEY_VARIABLE, Settings

_CONNECT_SECONDS = 10
# For a request that only asks whether the server is there.
_SIGN_OF_LIFE_SECONDS = 60
_MESSAGE_CHARS = 300
# The client adds others from OPENAI_* variables, which are meant for another server.
_HEADERS = ("host", "accept", "accept-encoding", "content-length", "content-type", "user-agent")  # fmt: skip
# No request would do better after these, or the server has asked to be left alone.
_FINAL = (401, 429, 503)
_ADVICE = {
    401: f"Check the key in {KEY_VARIABLE}.",
    403: f"Check the key in {KEY_VARIABLE}, and that it may use this model.",
    404: "Check the model's name, and the address, which usually ends in /v1.",
    429: "Wait, or lower `concurrency`.",
}


def request_body(settings: Settings, question: Question) -> dict[str, Any]:
    more = {"temperature": 0, **settings.request}
    schema = {"name": "labels", "strict": True, "schema": question.schema}
    return {
        **{name: value for name, value in more.items() if value is not None},
        "model": settings.model,
        "messages": [
            {"role": "system", "content": question.instructions},
            {"role": "user", "content": question.data},
        ],
        "response_format": {"type": "json_schema", "json_schema": schema},
    }


class _Fault(NamedTuple):
    """Plain data: the client's own errors hold the request, and so the key."""

    cause: str
    status: int | None = None


_LATE = _Fault("did not answer in time (see `timeout` and `concurrency`)")


class _Abandoned(BaseException):
    """Ends the retries of a request past its time. The client retries an Exception."""


class Server:
    def __init__(self, settings: Settings, key: str) -> None:
        self.settings, self._key = settings, key
        self._openai = openai = import_extra("openai", "llm")
        self._client = openai.OpenAI(
            base_url=settings.url,
            api_key="unused",  # see `_sign`
            max_retries=settings.retries,
            timeout=openai.Timeout(settings.timeout, connect=_CONNECT_SECONDS),
            http_client=openai.DefaultHttpxClient(
                # Text goes only where the user said, and stays here if that is here.
                follow_redirects=False,
                trust_env=not _is_loopback(str(urlsplit(settings.url).hostname)),
                event_hooks={"request": [self._check_time, self._sign]},
            ),
        )
        self._once = self._client.with_options(max_retries=0)
        self._probing = Lock()
        self._short_wait = min(settings.timeout, _SIGN_OF_LIFE_SECONDS)
        self._thread = local()

    def _check_time(self, request: Any) -> None:
        if monotonic() >= self._thread.deadline:
            raise _Abandoned

    def _sign(self, request: Any) -> None:
        """The key is added last, after all that the client logs."""
        for name in set(request.headers) - set(_HEADERS):
            del request.headers[name]
        if self._key:
            request.headers["authorization"] = f"Bearer {self._key}"

    def greet(self) -> None:
        """Any reply will do. With none, retries would only keep the user waiting."""
        reply = self._send(self._short_wait, self._once.get, "/models")
        if isinstance(reply, _Fault) and reply.status is None:
            raise self._unavailable(reply)

    def complete(self, question: Question) -> str:
        choice = self._choice(self._client, question, self.settings.timeout)
        if isinstance(choice, _Fault):
            raise self._blame(choice)
        ending, content = choice.get("finish_reason"), choice["message"].get("content")
        if ending == "length":
            raise ReplyError(
                "the language model's reply was cut off; give the server a longer "
                "context, lower `window`, or raise max_tokens in `request`"
            )
        if ending == "content_filter" or choice["message"].get("refusal"):
            raise ReplyError("the language model refused to label it")
        return content if isinstance(content, str) else ""

    def _blame(self, fault: _Fault) -> Exception:
        """It is the document's fault if the server does take a tiny request."""
        if fault.status in _FINAL:
            return self._unavailable(fault)
        seconds = self._short_wait if fault is _LATE else self.settings.timeout
        with self._probing:
            probed = self._choice(self._once, probe_question(), seconds)
        if isinstance(probed, _Fault):
            return self._unavailable(probed)
        return ReplyError(f"the language model's server {fault.cause}")

    def _choice(
        self, client: Any, question: Question, seconds: float
    ) -> dict[str, Any] | _Fault:
        body = request_body(self.settings, question)
        reply = self._send(seconds, client.post, "/chat/completions", body=body)
        if isinstance(reply, _Fault):
            return reply
        try:
            choice = json.loads(reply)["choices"][0]
            if isinstance(choice["message"], dict):
                return choice
        except (ValueError, LookupError, TypeError):
            pass
        return _Fault(f"sent no chat completion ({self._quoted(reply)})", 404)

    def _send(
        self, seconds: float, method: Any, path: str, **arguments: Any
    ) -> str | _Fault:
        """The client's own timeout starts anew with each retry, and each byte."""
        deadline, reply = monotonic() + seconds, Future[str | _Fault]()

        def send() -> None:
            self._thread.deadline = deadline
            try:
                reply.set_result(self._reply(method, path, **arguments))
            except _Abandoned:
                reply.set_result(_LATE)
            except Exception as error:
                reply.set_exception(error)

        Thread(target=send, daemon=True).start()
        return reply.result() if wait([reply], seconds).done else _LATE

    def _reply(self, method: Any, path: str, **arguments: Any) -> str | _Fault:
        try:
            return method(path, cast_to=str, **arguments)
        except self._openai.APIStatusError as error:
            status = error.status_code
            if status in (401, 403):  # such replies quote the key, whole or in part
                return _Fault(f"refused access ({status})", status)
            reply = error.response
            said = reply.headers.get("location", "") if status < 400 else reply.text
            return _Fault(f"answered {status} ({self._quoted(said)})", status)
        except self._openai.APITimeoutError:
            return _LATE
        except self._openai.APIConnectionError as error:
            return _Fault(f"can't be reached ({self._quoted(str(error.__cause__))})")

    def _quoted(self, said: str) -> str:
        if self._key:
            escaped = json.dumps(self._key)[1:-1]
            for form in self._key, escaped, escaped.replace("/", r"\/"):
                said = said.replace(form, "***")
        return " ".join(said[:_MESSAGE_CHARS].split())

    def _unavailable(self, fault: _Fault) -> ModelUnavailable:
        advice = _ADVICE.get(fault.status or 0, "")
        message = f"The language model's server at {self.settings.url} {fault.cause}."
        return ModelUnavailable(f"{message} {advice}".strip())


def _is_loopback(host: str) -> bool:
    try:
        address = ip_address(host)
    except ValueError:
        return host == "localhost"
    return address.is_loopback or address.is_unspecified
