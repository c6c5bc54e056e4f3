"""The body of a request. It is built without an SDK, for the cache's key and for --show-prompt."""

from typing import Any

from mcpscan.explain.options import Options
from mcpscan.explain.prompt import Prompt
from mcpscan.explain.providers import Route
from mcpscan.explain.schema import reply_schema

Body = dict[str, Any]


def request_body(route: Route, prompt: Prompt, options: Options, *, streamed: bool = False) -> Body:
    """An explanation comes whole and follows the schema. A streamed answer is free text."""
    provider = route.provider
    body: Body = {"model": route.model, provider.token_parameter: options.reply_tokens(route)}
    body.update(provider.parameters or {})
    if provider.takes_temperature and options.temperature is not None:
        body["temperature"] = options.temperature
    messages = [{"role": role, "content": content} for role, content in prompt.messages]
    schema = reply_schema(bounded=provider.takes_bounds)
    if provider.sdk == "anthropic":
        body.update(system=prompt.system, messages=messages)
        if streamed:
            return {**body, "stream": True}
        return {**body, "output_config": {"format": {"type": "json_schema", "schema": schema}}}
    body["messages"] = [{"role": "system", "content": prompt.system}, *messages]
    if streamed:
        return {**body, "stream": True, "stream_options": {"include_usage": True}}
    described = {"name": "explanation", "strict": True, "schema": schema}
    return {**body, "response_format": {"type": "json_schema", "json_schema": described}}
