"""Limits the work that one piece of wording can cause, by counting all that it handles.

A count gives the same answer on every machine, as a clock would not.
"""

import inspect
import re
from collections.abc import Callable, ItemsView, Iterator, KeysView, Mapping, Sequence, Sized, ValuesView
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Any

from jinja2 import nodes, pass_context
from jinja2.utils import Namespace
from jinja2.visitor import NodeTransformer

MOST_CHARACTERS, CHARACTERS_IN_A_VALUE = 1_000_000, 10
FILTER = "counted"

# Filters and methods that make much from little, and so are counted before they run.
_PADDING = {"batch", "center", "expandtabs", "indent", "ljust", "rjust", "slice", "to_bytes", "zfill"}
_GROWING = _PADDING | {"join", "replace", "round", "sum", "tojson", "translate", "urlize", "wordwrap"}
_FORMATS = {"%", "format", "format_map"}
_WIDE_FIELD = re.compile(r"%(\([^)]*\))?[-+ #.\d]*?(\d{4}|\*)|\{[^{}:]*:[^{}]*?(\d{4}|\{)")
_VALUES = (nodes.BinExpr, nodes.Call, nodes.Const, nodes.Getattr, nodes.Getitem, nodes.Name)

_left: ContextVar[int] = ContextVar("left")


@contextmanager
def afresh() -> Iterator[None]:
    token = _left.set(MOST_CHARACTERS)
    try:
        yield
    finally:
        _left.reset(token)


def _spend(characters: int) -> None:
    _left.set(left := _left.get() - characters)
    if left < 0:
        raise OverflowError(
            f"filling this in takes over {MOST_CHARACTERS // CHARACTERS_IN_A_VALUE:,} steps, or "
            f"{MOST_CHARACTERS:,} characters. Look for a long loop, or a value that grows very large"
        )


def _count(value: Any) -> Any:
    if isinstance(value, Iterator) and not isinstance(value, Sized):
        value = list(value)
    size = len(value) if isinstance(value, str | bytes) else 0
    _spend(CHARACTERS_IN_A_VALUE + (value.bit_length() if isinstance(value, int) else size))
    if isinstance(value, Namespace):
        _count(value._Namespace__attrs)
    elif isinstance(value, list | tuple | range | dict | set | ItemsView | KeysView | ValuesView):
        for each in value.items() if isinstance(value, dict) else value:
            _count(each)
    return value


def before(name: str, subject: object, given: Sequence[object]) -> None:
    """Count what a filter, method or operator could make of its subject."""
    if name in _FORMATS and isinstance(subject, str | bytes):
        if _WIDE_FIELD.search(str(subject)):
            raise OverflowError("a width or precision in a format must be written out, and under 1,000")
        _spend(len(subject) * len(str(given)))
    elif name in _GROWING:
        sizes = [abs(each) if isinstance(each, int) else len(str(each)) for each in given]
        _spend(len(str(subject)) * max(sizes, default=0))


def before_call(function: Any, args: Sequence[object], kwargs: Mapping[str, object]) -> None:
    if inspect.isbuiltin(method := inspect.unwrap(function)):
        before(method.__name__, method.__self__, [*args, *kwargs.values()])


def counting(filters: Mapping[str, Callable[..., Any]]) -> dict[str, Callable[..., Any]]:
    """These filters, each counted, and the one that `Counted` inserts."""

    def guarded(name: str, function: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(function)
        def run(*args: Any, **kwargs: Any) -> Any:
            subject, *given = args[hasattr(function, "jinja_pass_arg") :]
            before(name, subject, [*given, *kwargs.values()])
            return _count(function(*args, **kwargs))

        return run

    # Jinja would run it while compiling, did it not take the context.
    own = {FILTER: pass_context(lambda _, value: _count(value))}
    return {name: guarded(name, function) for name, function in filters.items()} | own


class Counted(NodeTransformer):
    """Rewrites a template so that its values and its text are counted as they are used."""

    def visit(self, node: nodes.Node, *args: Any, **kwargs: Any) -> Any:
        if isinstance(node, nodes.Include | nodes.Import | nodes.FromImport | nodes.Extends):
            return node
        self.generic_visit(node)
        if isinstance(node, nodes.CallBlock):
            node.call = node.call.node  # type: ignore[assignment]
        if isinstance(node, nodes.Output):
            text = "".join(each.data for each in node.nodes if isinstance(each, nodes.TemplateData))
            return [nodes.ExprStmt(_counted(nodes.Const(text), node), lineno=node.lineno), node]
        is_value = isinstance(node, _VALUES) and getattr(node, "ctx", "load") == "load"
        return _counted(node, node) if is_value else node


def _counted(value: nodes.Node, place: nodes.Node) -> nodes.Node:
    return nodes.Filter(value, FILTER, [], [], None, None, lineno=place.lineno)
