"""The OpenAPI document rearranged for reading: routes by subject, flat lists of fields, and examples."""

import json
import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

Node = dict[str, Any]

_JSON = "application/json"
_METHODS = ("get", "post", "put", "patch", "delete")
_DEEPEST = 4
_OTHER = "specification"
# Where a body needs a field that its schema cannot call required, because another may stand in its place.
_EXAMPLE_EXTRAS = {"create_community": ["ruleset"], "apply_ruleset": ["source"]}


@dataclass(frozen=True)
class Field:
    name: str
    kind: str
    required: bool
    about: str


@dataclass(frozen=True)
class Route:
    id: str
    method: str
    path: str
    summary: str
    about: str
    parameters: list[Field]
    body: list[Field]
    status: str
    media: list[str]
    result: list[Field]
    errors: list[str]
    curl: str


@dataclass(frozen=True)
class Subject:
    name: str
    about: str
    routes: list[Route]


class Manual:
    def __init__(self, specification: Node, url: str) -> None:
        self._specification = specification
        self._url = url

    def subjects(self) -> list[Subject]:
        about = {tag["name"]: tag.get("description", "") for tag in self._specification["tags"]}
        found: dict[str, Subject] = {}
        for path, item in self._specification["paths"].items():
            for method in filter(item.__contains__, _METHODS):
                name = item[method].get("tags", [_OTHER])[0]
                subject = found.setdefault(name, Subject(name, about.get(name, ""), []))
                subject.routes.append(self._route(path, method, item))
        return sorted(found.values(), key=lambda subject: subject.name)

    def errors(self) -> dict[str, str]:
        """What each error status means."""
        meanings = {
            status: self._resolved(response)["description"]
            for item in self._specification["paths"].values()
            for method in filter(item.__contains__, _METHODS)
            for status, response in item[method]["responses"].items()
            if status.startswith(("4", "5"))
        }
        return dict(sorted(meanings.items()))

    def error_fields(self) -> list[Field]:
        return list(self._fields(self._specification["components"]["schemas"]["Error"]))

    def _route(self, path: str, method: str, item: Node) -> Route:
        operation = item[method]
        status = min(operation["responses"])
        content = self._resolved(operation["responses"][status]).get("content", {})
        body = operation.get("requestBody", {}).get("content", {}).get(_JSON, {}).get("schema")
        parameters = [*item.get("parameters", ()), *operation.get("parameters", ())]
        return Route(
            operation["operationId"],
            method.upper(),
            path,
            operation["summary"],
            operation.get("description", ""),
            [self._parameter(each) for each in parameters],
            list(self._fields(body or {})),
            status,
            list(content),
            list(self._fields(content.get(_JSON, {}).get("schema", {}))),
            [each for each in operation["responses"] if each.startswith(("4", "5"))],
            self._curl(path, method, operation, body),
        )

    def _resolved(self, node: Node) -> Node:
        if "$ref" in node:
            section, name = node["$ref"].split("/")[-2:]
            return self._resolved(self._specification["components"][section][name])
        for part in node.get("allOf") or node.get("anyOf", [])[:1]:
            node = self._resolved(part) | {k: v for k, v in node.items() if k not in ("allOf", "anyOf")}
        return node

    def _parameter(self, parameter: Node) -> Field:
        schema = self._resolved(parameter["schema"]) | {"description": parameter.get("description", "")}
        kind = f"{self._kind(schema)}, in the {parameter['in']}"
        return Field(parameter["name"], kind, parameter.get("required", False), _about(schema))

    def _fields(self, schema: Node, prefix: str = "") -> Iterator[Field]:
        schema = self._resolved(schema)
        if "items" in schema:
            yield from self._fields(schema["items"], f"{prefix.removesuffix('.')}[].")
        elif prefix.count(".") < _DEEPEST:
            for name, each in schema.get("properties", {}).items():
                each = self._resolved(each)
                yield Field(prefix + name, self._kind(each), name in schema.get("required", ()), _about(each))
                yield from self._fields(each, f"{prefix}{name}.")

    def _kind(self, schema: Node) -> str:
        kind: str = schema.get("type", "any")
        if "items" in schema:
            kind = f"list of {self._kind(self._resolved(schema['items']))}"
        return f"{kind} or null" if schema.get("nullable") and kind != "any" else kind

    def _curl(self, path: str, method: str, operation: Node, body: Node | None) -> str:
        """Words in capitals are for the reader to replace."""
        parts = [part.strip("{}").upper() if "{" in part else part for part in path.split("/")]
        verb = "" if method == "get" else f" -X {method.upper()}"
        lines = [f"curl{verb} {shlex.quote(self._url + '/'.join(parts))}"]
        if operation.get("security") != []:
            lines.append('-H "Authorization: Bearer $TOKEN"')
        if body:
            example = self._example(body, "", _EXAMPLE_EXTRAS.get(operation["operationId"], []))
            lines += [f"-H 'Content-Type: {_JSON}'", f"-d {shlex.quote(json.dumps(example))}"]
        return " \\\n  ".join(lines)

    def _example(self, schema: Node, name: str, extras: list[str]) -> object:
        schema = self._resolved(schema)
        if properties := schema.get("properties"):
            wanted = [*schema.get("required", ()), *extras] or list(properties)[:1]
            return {key: self._example(properties[key], key, []) for key in wanted}
        if "enum" in schema:
            return schema["enum"][0]
        if "items" in schema:
            return [self._example(schema["items"], name.removesuffix("s"), [])]
        by_type = {"integer": max(1, schema.get("minimum", 1)), "boolean": True, "object": {}}
        return by_type.get(schema.get("type", ""), name.upper())


def _about(schema: Node) -> str:
    notes = [schema.get("description", "")]
    if choices := [f"`{each}`" for each in schema.get("enum", ()) if each is not None]:
        notes.append(f"One of {', '.join(choices)}.")
    if "minimum" in schema and "maximum" in schema:
        notes.append(f"From {schema['minimum']:,} to {schema['maximum']:,}.")
    if schema.get("default") not in (None, "", {}, []):
        notes.append(f"Default: `{json.dumps(schema['default'])}`.")
    return " ".join(filter(None, notes))
