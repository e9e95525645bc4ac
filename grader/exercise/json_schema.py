"""A JSON Schema of exercise and problem-set files, from which editors offer completion."""

from typing import Any

from msgspec import inspect

from grader.exercise.loading import built_in_names
from grader.exercise.questions import list_questions
from grader.exercise.schema import SHORTHANDS, ExerciseFile, Part, ProblemSetFile, SetEntry

Schema = dict[str, Any]
_LIMITS = {
    "ge": "minimum",
    "gt": "exclusiveMinimum",
    "le": "maximum",
    "lt": "exclusiveMaximum",
    "pattern": "pattern",
}


def json_schema() -> Schema:
    definitions: Schema = {
        "ask": _offering({each.ask: each.name for each in list_questions()}),
        "exercise": _offering(dict.fromkeys(built_in_names(), "")),
    }
    problem_set, exercise = (
        _schema(inspect.type_info(kind), definitions) for kind in (ProblemSetFile, ExerciseFile)
    )
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "An exercise or a problem set for grader",
        "type": "object",
        "if": {"required": ["exercises"]},
        "then": problem_set,
        "else": exercise,
        "definitions": definitions,
    }


def _offering(names: dict[str, str]) -> Schema:
    """Suggests the built-in names, and allows others, since instructors can add their own."""
    offered = [{"const": name} | ({"description": text} if text else {}) for name, text in names.items()]
    return {"anyOf": [*offered, {"type": "string", "minLength": 1}]}


def _reference(name: str) -> Schema:
    return {"$ref": f"#/definitions/{name}"}


def _limits(kind: inspect.Type, **more: str) -> Schema:
    stated = {keyword: getattr(kind, name, None) for name, keyword in (_LIMITS | more).items()}
    return {keyword: limit for keyword, limit in stated.items() if limit is not None}


def _schema(kind: inspect.Type, definitions: Schema) -> Schema:
    match kind:
        case inspect.Metadata():
            # Draft 7 ignores whatever stands beside a reference.
            inner = _schema(kind.type, definitions)
            return (kind.extra_json_schema or {}) | ({"allOf": [inner]} if "$ref" in inner else inner)
        case inspect.UnionType():
            return {"anyOf": [_schema(member, definitions) for member in _members(kind)]}
        case inspect.StructType():
            if kind.cls.__name__ not in definitions:
                definitions[kind.cls.__name__] = _mapping(kind, definitions)
            return _reference(kind.cls.__name__)
        case inspect.VarTupleType():
            item = _schema(kind.item_type, definitions)
            limits = _limits(kind, min_length="minItems", max_length="maxItems")
            return {"anyOf": [{"type": "array", "items": item} | limits, item]}
        case inspect.TupleType():
            return {
                "type": "array",
                "items": _schema(kind.item_types[0], definitions),
                "minItems": 2,
                "maxItems": 2,
            }
        case inspect.DictType():
            return {"type": "object", "additionalProperties": _schema(kind.value_type, definitions)}
        case inspect.LiteralType():
            return {"enum": list(kind.values)}
        case inspect.StrType():
            # The reader takes `title: 2024` and `text: true` for text.
            return {"type": ["string", "number", "boolean"]} | _limits(kind, min_length="minLength")
        case inspect.BoolType():
            return {"enum": [True, False, "yes", "no"]}
        case inspect.IntType() | inspect.FloatType():
            return {"type": "integer" if isinstance(kind, inspect.IntType) else "number"} | _limits(kind)
    raise TypeError(f"no JSON Schema for {kind}")


def _members(union: inspect.UnionType) -> list[inspect.Type]:
    """One number in place of a pair has the limits of its ends. A mapping brings its own shorthand."""
    members = [kind for kind in union.types if not isinstance(kind, inspect.NoneType)]
    last = members[-1]
    if isinstance(last, inspect.TupleType):
        return [last.item_types[0], last]
    return [last] if isinstance(last, inspect.StructType) else members


def _mapping(kind: inspect.StructType, definitions: Schema) -> Schema:
    properties = {}
    for field in kind.fields:
        schema = _schema(field.type, definitions)
        description = schema.pop("description")
        if (kind.cls, field.name) in ((Part, "ask"), (SetEntry, "exercise")):
            schema = _reference(field.name)
        # A key with nothing after it counts as left out.
        ways = schema.get("anyOf") or schema.get("allOf") or [schema]
        properties[field.name] = {
            "description": description,
            "anyOf": ways + [{"type": "null"}] * (not field.required),
        }
    mapping = {
        "type": "object",
        "properties": properties,
        "required": [field.name for field in kind.fields if field.required],
        "additionalProperties": False,
    }
    alone = (SHORTHANDS | {SetEntry: "exercise"}).get(kind.cls)
    return {"anyOf": [mapping, properties[alone]["anyOf"][0]]} if alone else mapping
