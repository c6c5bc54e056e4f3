"""Checks a saved inventory and seals it again. Findings and risks are left to a new audit."""

from dataclasses import replace
from typing import get_args

from mcpscan.identity.packages import seal_version
from mcpscan.identity.resources import seal_folder, seal_resources
from mcpscan.identity.seal import reseal, reseal_identity, seal_keys, seal_name
from mcpscan.model.diagnostics import Diagnostic
from mcpscan.model.errors import McpscanError
from mcpscan.model.inventory import (
    METADATA_KEYS,
    TAG_PREFIX,
    AgentDetails,
    Inventory,
    Metadata,
    Scope,
    ServerDetails,
    Tool,
    ToolType,
)
from mcpscan.model.records import METHOD_WEIGHTS, Evidence
from mcpscan.report.checking import Value
from mcpscan.report.inventory_saving import SCHEMA_VERSION
from mcpscan.report.loading import read_flaw, read_launch, read_process_counts

_PATH_KEYS = ("binary.path", "discovery.config_file")


def is_inventory(data: object) -> bool:
    return isinstance(data, dict) and "tools" in data and "edges" not in data


def inventory_from_dict(data: object) -> Inventory:
    top = Value(data)
    if (version := top["schema_version"].integer()) != SCHEMA_VERSION:
        raise McpscanError(
            f"the inventory has schema version {version}, and this mcpscan reads {SCHEMA_VERSION}"
        )
    return Inventory(
        tools=top["tools"].each(_tool),
        file_flaws=top.get("file_flaws", []).each(lambda flaw: read_flaw(flaw, _path)),
        diagnostics=top.get("diagnostics", []).each(_diagnostic),
        processes=top.get("processes").optional(read_process_counts),
    )


def _path(value: Value) -> str:
    return seal_folder(value.text())


def _name(value: Value) -> str:
    return seal_name(value.text())


def _tool(value: Value) -> Tool:
    path, project = _path(value["config_path"]), value.get("project").optional(_path)
    section = project if project and path.endswith(f"#{project}") else None
    tool = Tool(
        name=_name(value["name"]),
        type=value["type"].one_of(get_args(ToolType)),
        scope=value["scope"].one_of(get_args(Scope)),
        host=_name(value["host"]),
        path=path.removesuffix(f"#{section}") if section else path,
        section=section,
        line=value.get("line", 1).integer(),
        project=project,
        enabled=value.get("enabled").optional(Value.flag),
        agent=value.get("agent").optional(_agent),
        metadata=value.get("metadata").optional(_metadata) or {},
    )
    if tool.type != "mcp_server":
        return tool
    return replace(tool, server=_server(value["mcp_server"], tool))


def _server(value: Value, tool: Tool) -> ServerDetails:
    method = value.get("method", "config_files").one_of(METHOD_WEIGHTS)
    seen = Evidence(method, value.get("rule", "").text(), tool.path, tool.line)
    return ServerDetails(
        reseal_identity(value["identity"].text()),
        reseal(replace(read_launch(value, seen), enabled=tool.enabled)),
        seal_resources(value.get("allowed_resources").optional(Value.texts)),
    )


def _agent(value: Value) -> AgentDetails:
    variable = value.get("api_key_env_name").optional_text() or ""
    return AgentDetails(
        version=seal_version(value.get("version").optional_text()),
        permission_mode=value.get("permission_mode").optional(_name),
        instruction_files=value.get("instruction_files", []).each(_path),
        model=value.get("model").optional(_name),
        api_key_env_name=next(iter(seal_keys([variable])), None),
    )


def _metadata(value: Value) -> Metadata:
    """Keys that are neither ours nor tags are passed over, like fields of a later release."""
    metadata: dict[str, str | bool] = {}
    for key in value.names():
        if key in METADATA_KEYS or (key.startswith(TAG_PREFIX) and seal_name(key) == key):
            written = value[key].text_or_flag()
            seal = seal_folder if key in _PATH_KEYS else seal_name
            metadata[key] = seal(written) if isinstance(written, str) else written
    return metadata


def _diagnostic(value: Value) -> Diagnostic:
    line = value.get("line").optional(Value.integer)
    return Diagnostic(_name(value["code"]), _path(value["path"]), line, _name(value["message"]))
