"""Reads a YAML file into the schema's types, with errors that give file, line, key and fix.

Scalars are read from their text by the type that is expected, so `1e-3` is a number, `no` is a
word and `007` keeps its zeros. No YAML tag is ever constructed.
"""

import math
import re
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, TypeVar

import yaml
from msgspec import inspect

from grader.errors import GraderError, did_you_mean
from grader.exercise.schema import OTHER_WORDS, SHORTHANDS
from grader.tables import decode, quoted

MAX_BYTES = 1_000_000
MAX_DEPTH = 20
MAX_VALUES = 200_000
MAX_TEXT = 20_000

Target = TypeVar("Target")
Key = str | int
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")
_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_TAGS = {
    f"tag:yaml.org,2002:{name}"
    for name in ("map", "seq", "str", "int", "float", "bool", "null", "timestamp", "merge", "value")
}
# What is left of \beta, \tau or \neq when double quotes have taken their start for an escape.
_EATEN_LATEX = re.compile(r"[\x00-\x08\x0b-\x1f]|\$[^$]*(\t[a-z]|\n(u|e|eq|ot|abla)\b)")
_type_of: Callable[[Any], inspect.Type] = cache(inspect.type_info)


class UnworkableExercise(GraderError):
    """A fault that shows only once data are drawn. Whoever has the file can find its line from `keys`."""

    def __init__(self, exercise: str, keys: tuple[Key, ...], problem: str) -> None:
        super().__init__(exercise, keys, problem)
        self.exercise, self.keys, self.problem = exercise, keys, problem

    def __str__(self) -> str:
        return f"{self.exercise}: {self.problem}"


class Document:
    """A parsed file that knows on which line each key stands."""

    def __init__(self, content: bytes, name: str) -> None:
        self.name = name
        if len(content) > MAX_BYTES:
            raise GraderError(f"{name}: is over the limit of {MAX_BYTES:,} bytes. Put data in `data.file`.")
        # Text pasted from a web page is often indented with no-break spaces, which YAML takes for letters.
        text = re.sub(r"(?m)^[ \xa0-]+|:\xa0", lambda run: run[0].replace("\xa0", " "), decode(content, name))
        self._lines = text.splitlines()
        loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
        try:
            self._refuse_deep_nesting(text, loader)
            root = yaml.compose(text, loader)
        except yaml.MarkedYAMLError as error:
            raise self._syntax_error(error) from error
        except yaml.YAMLError as error:
            raise GraderError(f"{name}: not valid YAML: {' '.join(str(error).split())}") from error
        if root is None:
            raise GraderError(f"{name}, line 1: the file is empty. `grader new` writes an example.")
        self.root: yaml.Node = root
        self._values_left = MAX_VALUES

    def _syntax_error(self, error: yaml.MarkedYAMLError) -> GraderError:
        mark = error.problem_mark or error.context_mark
        line, start = (each.line + 1 if each else 1 for each in (mark, error.context_mark or mark))
        problem = " ".join(filter(None, (error.context, error.problem)))
        if start != line:
            problem += f" (from line {start})"
        written = "".join(self._lines[line - 1 : line])
        if "document" in problem:
            advice = "Remove the --- line, and keep one exercise in each file."
        elif "alias" in problem:
            advice = "Put text that starts with * in 'single quotes'."
        elif written.startswith("```"):
            advice = "Remove the lines of backticks around the text."
        elif "\t" in written:
            advice = "Use spaces, not tabs."
        else:
            advice = (
                "Check this line and the one above: line up the indents, close every bracket, put a space "
                "after each colon, and put text that holds a colon, %, a backslash or {{ }} in 'single "
                "quotes' or under a | line."
            )
        return GraderError(f"{self.name}, line {line}: not valid YAML: {problem}. {advice}")

    def _refuse_deep_nesting(self, text: str, loader: Any) -> None:
        # Composing recurses, so depth is measured on the flat stream of events first.
        depth = 0
        for event in yaml.parse(text, loader):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if depth > MAX_DEPTH and event.start_mark:
                line = event.start_mark.line + 1
                raise GraderError(f"{self.name}, line {line}: nested deeper than {MAX_DEPTH} levels.")

    @property
    def top_keys(self) -> list[str]:
        pairs = self.root.value if isinstance(self.root, yaml.MappingNode) else []
        return [key.value for key, _ in pairs if isinstance(key, yaml.ScalarNode)]

    def read(self, target: type[Target]) -> Target:
        result: Target = self._value(self.root, _type_of(target), (), "")
        return result

    def error(self, path: Sequence[Key], problem: str, lines_in: int = 0) -> GraderError:
        """An error at `path`, or as far along it as the file goes; `lines_in` counts into a block of text."""
        node = place = self.root
        for key in path:
            if isinstance(node, yaml.MappingNode):
                found = [pair for pair in node.value if pair[0].value == key]
            elif isinstance(node, yaml.SequenceNode) and isinstance(key, int):
                found = [(item, item) for item in node.value[key : key + 1]]
            else:
                found = []
            if not found:
                break
            place, node = found[0]
        in_block = isinstance(node, yaml.ScalarNode) and node.style == "|"
        return self._error(place, path, problem, lines_in * in_block)

    def _error(self, node: yaml.Node, path: Sequence[Key], problem: str, lines_in: int = 0) -> GraderError:
        key = "".join(f"[{step + 1}]" if isinstance(step, int) else f".{step}" for step in path).lstrip(".")
        line = node.start_mark.line + 1 + lines_in
        return GraderError(f"{self.name}, line {line}: {key + ': ' if key else ''}{problem}")

    def _count(self, node: yaml.Node, path: tuple[Key, ...]) -> None:
        self._values_left -= 1
        if self._values_left < 0:
            raise self._error(node, path[:1], f"the file has over {MAX_VALUES:,} values, aliases included.")

    def _value(self, node: yaml.Node, kind: inspect.Type, path: tuple[Key, ...], fix: str) -> Any:
        self._count(node, path)
        if node.tag not in _TAGS:
            raise self._error(node, path, f"the tag {node.tag} is not allowed. Remove it, or quote the text.")
        if isinstance(kind, inspect.Metadata):
            description = (kind.extra_json_schema or {}).get("description")
            return self._value(node, kind.type, path, f" {description}." if description else fix)
        try:
            match kind, node:
                case inspect.UnionType(), _:
                    return self._value(node, _alternative(kind, node), path, fix)
                case inspect.StructType(), yaml.MappingNode():
                    return self._struct(node, kind, path)
                case inspect.DictType(), yaml.MappingNode():
                    pairs = self._pairs(node, path).items()
                    return {
                        key: self._value(value, kind.value_type, (*path, key), fix)
                        for key, (_, value) in pairs
                    }
                case inspect.StructType(), yaml.ScalarNode() if node.value and kind.cls in SHORTHANDS:
                    key = yaml.ScalarNode(node.tag, SHORTHANDS[kind.cls])
                    return self._struct(yaml.MappingNode("", [(key, node)]), kind, path)
                case inspect.VarTupleType(), _:
                    return self._list(node, kind, path, fix)
                case inspect.TupleType(), yaml.SequenceNode() if len(node.value) == 2:
                    low, high = (self._value(end, kind.item_types[0], path, fix) for end in node.value)
                    if low > high:
                        raise ValueError(f"the lower end comes first: write [{high:g}, {low:g}]")
                    return low, high
                case inspect.StrType(), yaml.ScalarNode() if self._is_cut_short(node):
                    raise ValueError("a # starts a comment, so put this text in 'single quotes'")
                case _:
                    return _scalar(node, kind)
        except ValueError as error:
            raise self._error(node, path, f"{str(error).rstrip('.')}.{fix}".replace("?.", "?")) from None

    def _is_cut_short(self, node: yaml.ScalarNode) -> bool:
        """Whether unquoted text runs into something like `#1`, which is unlikely to be a comment."""
        line = "".join(self._lines[node.end_mark.line : node.end_mark.line + 1])
        return not node.style and bool(re.match(r" #\d", line[node.end_mark.column :]))

    def _list(self, node: yaml.Node, kind: inspect.VarTupleType, path: tuple[Key, ...], fix: str) -> Any:
        # One item may stand without its brackets.
        items = node.value if isinstance(node, yaml.SequenceNode) else [node]
        if items == [node] and isinstance(kind.item_type, inspect.LiteralType) and "," in str(node.value):
            raise ValueError("put a list in [square brackets]")
        if len(items) < (kind.min_length or 0):
            raise ValueError("the list is empty")
        if kind.max_length and len(items) > kind.max_length:
            raise ValueError(f"the list is over the limit of {kind.max_length:,} items")
        return tuple(self._value(item, kind.item_type, (*path, at), fix) for at, item in enumerate(items))

    def _pairs(self, node: yaml.MappingNode, path: tuple[Key, ...]) -> dict[str, tuple[yaml.Node, yaml.Node]]:
        pairs: dict[str, tuple[yaml.Node, yaml.Node]] = {}
        merged: dict[str, tuple[yaml.Node, yaml.Node]] = {}
        for key, value in node.value:
            self._count(key, path)
            if not isinstance(key, yaml.ScalarNode):
                raise self._error(key, path, "text that starts with {{ needs 'quotes' around it.")
            if key.value in pairs:
                first = pairs[key.value][0].start_mark.line + 1
                raise self._error(key, (*path, key.value), f"is also on line {first}. Keep one of the two.")
            pairs[key.value] = key, value
        if "<<" in pairs:
            key, value = pairs.pop("<<")
            if len(path) > MAX_DEPTH:
                raise self._error(key, path[:1], f"merges are nested deeper than {MAX_DEPTH} levels.")
            for source in value.value if isinstance(value, yaml.SequenceNode) else [value]:
                self._count(source, path)
                if not isinstance(source, yaml.MappingNode):
                    raise self._error(key, (*path, "<<"), "merges keys with values, such as `<<: *first`.")
                merged = self._pairs(source, (*path, "<<")) | merged
        return merged | pairs

    def _struct(self, node: yaml.MappingNode, kind: inspect.StructType, path: tuple[Key, ...]) -> Any:
        fields = {field.name: field for field in kind.fields}
        values = {}
        for name, (key, value) in self._pairs(node, path).items():
            if name not in fields:
                advice = _advice_for_key(name, kind)
                if node.flow_style and value.value == "":
                    advice += " Inside { }, put a space after each colon, and quote text that has a comma."
                raise self._error(key, (*path, name), f"unknown key. {advice}")
            if not value.tag.endswith(":null"):
                values[name] = self._value(value, fields[name].type, (*path, name), "")
        for name, field in fields.items():
            if field.required and name not in values:
                assert isinstance(field.type, inspect.Metadata) and field.type.extra_json_schema
                description = field.type.extra_json_schema["description"]
                raise self.error((*path, name), f"is missing. Add `{name}:`. {description}.")
        return kind.cls(**values)


def _advice_for_key(name: str, kind: inspect.StructType) -> str:
    names = [field.name for field in kind.fields]
    if OTHER_WORDS.get(name.casefold()) in names:
        return did_you_mean(OTHER_WORDS[name.casefold()], names)
    for field in kind.fields:
        inner: Any = field.type
        while isinstance(inner, inspect.Metadata | inspect.VarTupleType):
            inner = inner.type if isinstance(inner, inspect.Metadata) else inner.item_type
        if isinstance(inner, inspect.StructType) and any(each.name == name for each in inner.fields):
            return f"It belongs under `{field.name}:`, so indent it there."
    return did_you_mean(name, names)


def _alternative(union: inspect.UnionType, node: yaml.Node) -> inspect.Type:
    """The member of a union that has the node's shape."""
    pair = next((kind for kind in union.types if isinstance(kind, inspect.TupleType)), None)
    if pair and isinstance(node, yaml.ScalarNode) and isinstance(union.types[0], type(pair.item_types[0])):
        return pair.item_types[0]
    for kind in union.types:
        if isinstance(kind, inspect.BoolType):
            fits = isinstance(node.value, str) and node.value.lower() in _BOOLEANS
        elif isinstance(kind, inspect.TupleType | inspect.VarTupleType):
            fits = isinstance(node, yaml.SequenceNode)
        elif isinstance(kind, inspect.StructType):
            fits = isinstance(node, yaml.MappingNode)
        else:
            fits = isinstance(node, yaml.ScalarNode) and not isinstance(kind, inspect.NoneType)
        if fits:
            return kind
    return union.types[0]


def _scalar(node: yaml.Node, kind: inspect.Type) -> Any:
    if isinstance(kind, inspect.TupleType):
        raise ValueError("expected two numbers, [low, high]")
    if isinstance(kind, inspect.StructType | inspect.DictType):
        raise ValueError("expected keys with values")
    if not isinstance(node, yaml.ScalarNode):
        raise ValueError("expected one value here; text that starts with [ or { needs 'quotes'")
    text: str = node.value
    match kind:
        case inspect.IntType() | inspect.FloatType():
            return _number(text, kind)
        case inspect.BoolType() if text.lower() in _BOOLEANS:
            return _BOOLEANS[text.lower()]
        case inspect.LiteralType(values=values):
            if (word := text.lower().replace("_", "-")) not in values:
                raise ValueError(f"{quoted(text)} is not known. {did_you_mean(text, map(str, values))}")
            return word
        case inspect.StrType(min_length=shortest, max_length=longest, pattern=pattern):
            if len(text.strip()) < (shortest or 0):
                raise ValueError("is empty")
            if len(text) > (longest or len(text)) or (pattern and not re.fullmatch(pattern, text)):
                raise ValueError(f"{quoted(text)} is too long or has characters that are not allowed")
            if len(text) > MAX_TEXT:
                raise ValueError(f"is over the limit of {MAX_TEXT:,} characters")
            if node.style == '"' and _EATEN_LATEX.search(text):
                raise ValueError("inside \"double quotes\" a backslash is an escape; use 'single quotes'")
            return text
    raise ValueError(f"expected true or false, not {quoted(text)}")


def _number(text: str, kind: inspect.IntType | inspect.FloatType) -> float:
    text = re.sub("[−–]", "-", text).strip()
    number = float(text) if _NUMBER.fullmatch(text) else math.nan
    if not math.isfinite(number):
        raise ValueError(f"expected a number, not {quoted(text)}")
    if isinstance(kind, inspect.IntType) and not number.is_integer():
        raise ValueError(f"expected a whole number, not {text}")
    for limit, words, broken in (
        (kind.gt, "above", number.__le__),
        (kind.ge, "at least", number.__lt__),
        (kind.lt, "below", number.__ge__),
        (kind.le, "at most", number.__gt__),
    ):
        if limit is not None and broken(limit):
            raise ValueError(f"must be {words} {limit:g}, not {text}")
    return int(number) if isinstance(kind, inspect.IntType) else number
