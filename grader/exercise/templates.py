"""The Jinja environments, and the instructor's replacements for built-in templates."""

import re
from collections.abc import Callable, Iterator, Mapping, MutableMapping
from contextlib import contextmanager
from functools import cached_property, lru_cache
from importlib.resources import files
from pathlib import Path
from typing import Any, Self

import jinja2
from jinja2 import meta, nodes
from jinja2.runtime import Context
from jinja2.sandbox import ImmutableSandboxedEnvironment

from grader.errors import GraderError, did_you_mean
from grader.exercise import allowance, markup
from grader.exercise.variables import Named, plain
from grader.tables import decode, read_bytes

BUILT_IN = Path(str(files("grader.templates")))
SUFFIXES = (".j2", ".css", ".yaml", ".typ")
MAX_REPEATS = 10_000
MOST_COMPILED = 2000
# Most wording has no tag, and Jinja takes a millisecond to compile even that.
_TAG = re.compile(r"\{[{%#]")
_SAFE_ATTRIBUTES: dict[tuple[type, str], bool] = {}


class Markdown(str):
    """Text that is already Markdown, and so is not escaped when a template inserts it."""


class _Environment(jinja2.Environment):
    def make_globals(self, d: MutableMapping[str, Any] | None) -> dict[str, Any]:
        # Jinja's own ChainMap is slow to copy, which it does for every page and every include.
        return {**self.globals, **(d or {})}


class _Sandbox(_Environment, ImmutableSandboxedEnvironment):
    intercepted_binops = frozenset(["*", "**"])

    def is_safe_attribute(self, obj: Any, attr: str, value: Any) -> bool:
        # Jinja's answer depends on the type and the name alone, and costs more than the rest of a page.
        if (key := (type(obj), attr)) not in _SAFE_ATTRIBUTES:
            _SAFE_ATTRIBUTES[key] = super().is_safe_attribute(obj, attr, value)
        return _SAFE_ATTRIBUTES[key]

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        if operator == "**":
            try:
                return float(left) ** right
            except OverflowError:
                raise OverflowError("a power is over 1e308") from None
        for repeated, times in ((left, right), (right, left)):
            if isinstance(repeated, str | list | tuple) and len(repeated) * times > MAX_REPEATS:
                raise OverflowError(f"repeating gives over {MAX_REPEATS:,} items")
        return left * right


class _Wording(_Sandbox):
    """Use it within `allowance.afresh()`."""

    intercepted_binops = _Sandbox.intercepted_binops | {"%"}

    def _parse(self, source: str, name: str | None, filename: str | None) -> nodes.Template:
        tree = super()._parse(source, name, filename)
        allowance.Counted().visit(tree)
        tree.set_environment(self)
        return tree

    def call(self, context: Context, function: Any, /, *args: Any, **kwargs: Any) -> Any:
        allowance.before_call(function, args, kwargs)
        return super().call(context, function, *args, **kwargs)

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        allowance.before(operator, left, [right])
        return left % right if operator == "%" else super().call_binop(context, operator, left, right)


def _as_markdown(value: object) -> object:
    if callable(value) and not isinstance(value, jinja2.Undefined):
        raise GraderError("a function needs its values in brackets, such as x.amount(3)")
    if isinstance(value, float):
        return f"{value:.12g}" if 0 < abs(value) < 1e-6 else plain(value)
    if isinstance(value, Markdown | jinja2.Undefined) or not isinstance(value, str | Named):
        return value
    return markup.escape(str(value))


@lru_cache(maxsize=8)
def _compiled_with(
    overrides: frozenset[tuple[str, str]],
) -> dict[str, tuple[jinja2.Template, frozenset[str]]]:
    """Wording is compiled to check it and again to use it, unless the two share their work."""
    return {}


class Templates:
    """The templates of one assignment. `overrides` maps a built-in template's name to new text."""

    def __init__(self, overrides: Mapping[str, str] | None = None) -> None:
        self.overrides = dict(overrides or {})
        self._compiled = _compiled_with(frozenset(self.overrides.items()))

    @classmethod
    def from_folder(cls, folder: Path) -> Self:
        if not folder.is_dir():
            raise GraderError(f"{folder}: no such folder of templates.")
        built_in = _template_files(BUILT_IN)
        overrides = {}
        for name, path in _template_files(folder).items():
            # New built-in questions and partial templates of one's own are welcome; a misspelling is not.
            if name not in built_in and not name.startswith("parts/") and not path.name.startswith("_"):
                raise GraderError(f"{path}: replaces no built-in template. {did_you_mean(name, built_in)}")
            overrides[name] = decode(read_bytes(path), str(path))
        return cls(overrides)

    def source(self, name: str) -> str | None:
        if name in self.overrides:
            return self.overrides[name]
        path = BUILT_IN / name
        is_built_in = ".." not in name and path.is_relative_to(BUILT_IN) and path.suffix in SUFFIXES
        return path.read_text(encoding="utf-8") if is_built_in and path.is_file() else None

    def names(self, folder: str) -> list[str]:
        """The templates in one folder, without suffixes."""
        found = [f"{folder}/{path.name}" for path in (BUILT_IN / folder).iterdir()] + list(self.overrides)
        return sorted({Path(name).name.split(".")[0] for name in found if name.startswith(f"{folder}/")})

    def environment(self, **options: Any) -> jinja2.Environment:
        """For pages. Our own templates need no sandbox, and are faster without one."""
        return self._environment(_Sandbox if self.overrides else _Environment, **options)

    def _environment(self, kind: type[_Environment], **options: Any) -> jinja2.Environment:
        return kind(
            loader=jinja2.FunctionLoader(self.source),
            undefined=jinja2.StrictUndefined,
            auto_reload=False,
            # Folding constants takes a good part of compiling, and our templates have next to none.
            optimized=False,
            **options,
        )

    @cached_property
    def _wording(self) -> jinja2.Environment:
        environment = self._environment(_Wording, finalize=_as_markdown)
        # Wording must come out the same each time that it is written.
        del environment.filters["random"], environment.globals["lipsum"]
        environment.filters = allowance.counting(environment.filters)
        return environment

    def names_used(self, source: str) -> frozenset[str]:
        return self._compile(source)[1] if _TAG.search(source) else frozenset()

    def word(self, source: str, context: Mapping[str, object]) -> Markdown:
        """Fill in a piece of wording. Inserted text stays text."""
        if not _TAG.search(source):
            return Markdown(source.strip())
        with allowance.afresh():
            return Markdown(self._compile(source)[0].render(context).strip())

    def _compile(self, source: str) -> tuple[jinja2.Template, frozenset[str]]:
        if not (compiled := self._compiled.get(source)):
            tree = self._wording.parse(source)
            names = frozenset(meta.find_undeclared_variables(tree))
            for included in meta.find_referenced_templates(tree):
                if included is None or (text := self.source(included)) is None:
                    raise GraderError(f"there is no template {included or 'by a computed name'} to include")
                names |= self.names_used(text)
            if len(self._compiled) >= MOST_COMPILED:
                self._compiled.clear()
            compiled = self._compiled[source] = self._wording.from_string(tree), names
        return compiled


def _template_files(folder: Path) -> dict[str, Path]:
    paths = (path for path in sorted(folder.rglob("*")) if path.suffix in SUFFIXES and path.is_file())
    return {path.relative_to(folder).as_posix(): path for path in paths if not path.name.startswith(".")}


def render(environment: jinja2.Environment, name: str, context: Mapping[str, Any]) -> str:
    with blaming(lambda problem, _: GraderError(f"In the template {name}, or one that it uses: {problem}")):
        return environment.get_template(name).render(context)


@contextmanager
def blaming(describe: Callable[[str, int], GraderError]) -> Iterator[None]:
    """Turn a fault in someone's template into `describe(problem, line within the template)`."""
    try:
        yield
    except jinja2.TemplateSyntaxError as error:
        where = f"{error.name}: " if error.name not in (None, "<introspection>") else ""
        advice = "In LaTeX, put a space between braces that would read as {{, {% or {#."
        raise describe(f"{where}{(error.message or '').rstrip('.')}. {advice}", error.lineno) from error
    except (
        jinja2.TemplateError,
        GraderError,
        ArithmeticError,
        AttributeError,
        LookupError,
        MemoryError,
        TypeError,
        ValueError,
        RecursionError,
    ) as error:
        raise describe(f"{str(error).rstrip('.')}.", 1) from error
