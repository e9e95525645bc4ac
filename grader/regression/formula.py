"""A small, safe formula language. One text gives the key, the band and the worked solution."""

import ast
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, reduce
from typing import Any, Generic, Protocol, TypeVar

import numpy as np
import scipy  # scipy.special is slow to load, and this way waits until a tail area is needed

from grader.errors import GraderError, did_you_mean
from grader.regression.samples import Array, Samples

MAX_LENGTH = 300
# A difference this small beside its operands is the float residue of an exact zero.
CANCELLED = 2e-14

Value = TypeVar("Value")


@dataclass(frozen=True)
class Function:
    """Monotone in its first argument, apart from `abs`; `latex` has a `#` and a digit for each argument."""

    compute: Callable[..., Any]
    latex: str
    arguments: int = 1


FUNCTIONS = {
    "sqrt": Function(np.sqrt, r"\sqrt{#1}"),
    "abs": Function(np.abs, r"\left|#1\right|"),
    "sign": Function(np.sign, r"\mathrm{sign}(#1)"),
    "log": Function(np.log, r"\ln(#1)"),
    "exp": Function(np.exp, r"\exp(#1)"),
    # Tails are computed directly: one minus the distribution function is 0 long before the tail is.
    "t_above": Function(lambda t, df: scipy.special.stdtr(df, -t), r"P(T_{#2} > #1)", 2),
    "t_below": Function(lambda t, df: scipy.special.stdtr(df, t), r"P(T_{#2} < #1)", 2),
    "f_above": Function(lambda f, df: scipy.special.fdtrc(1, df, f), r"P(F_{1,\,#2} > #1)", 2),
    "z_above": Function(lambda z: scipy.special.ndtr(-z), r"P(Z > #1)"),
    "t_quantile": Function(lambda p, df: scipy.special.stdtrit(df, p), r"t_{#2}\left(#1\right)", 2),
    "z_quantile": Function(lambda p: scipy.special.ndtri(p), r"z\left(#1\right)"),
}
# These take an expression in the columns x and y.
SUMS = ("total", "mean")

OPERATORS: dict[type[ast.AST], str] = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.Pow: "^",
    ast.USub: "negate",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.And: "and",
    ast.Or: "or",
    ast.Not: "not",
}
LOGIC: dict[str, Callable[..., Any]] = {
    "<": np.less,
    "<=": np.less_equal,
    ">": np.greater,
    ">=": np.greater_equal,
    "==": np.equal,
    "!=": np.not_equal,
    "and": np.logical_and,
    "or": np.logical_or,
    "not": np.logical_not,
}


@dataclass(frozen=True)
class Call:
    operation: str
    operands: tuple["Node", ...]


Node = Call | str | float


class Arithmetic(Protocol, Generic[Value]):
    """A way to read a formula: as exact numbers, as what rounding can reach, or as LaTeX."""

    def constant(self, number: float) -> Value: ...

    def apply(self, operation: str, operands: Sequence[Value]) -> Value: ...


@dataclass(frozen=True, eq=False)
class Formula:
    text: str
    tree: Node
    inputs: tuple[str, ...]
    operations: frozenset[str]

    @property
    def is_condition(self) -> bool:
        return isinstance(self.tree, Call) and self.tree.operation in LOGIC

    def evaluate(self, arithmetic: Arithmetic[Value], lookup: Callable[[str], Value]) -> Value:
        def value_of(node: Node) -> Value:
            if isinstance(node, Call):
                return arithmetic.apply(node.operation, [value_of(operand) for operand in node.operands])
            return lookup(node) if isinstance(node, str) else arithmetic.constant(node)

        # An undefined step gives NaN, which no band or condition accepts.
        with np.errstate(all="ignore"):
            return value_of(self.tree)


@cache
def parse(text: str) -> Formula:
    """Read arithmetic, comparisons, `and`, `or`, `not` and the listed functions; run nothing."""
    if len(text) > MAX_LENGTH:
        raise GraderError(f"a formula can have at most {MAX_LENGTH} characters.")
    source = " ".join(text.replace("^", "**").replace("−", "-").replace("×", "*").split())
    try:
        tree = _node(ast.parse(source, mode="eval").body)
    except (SyntaxError, ValueError, OverflowError) as error:
        raise GraderError(f"cannot read the formula '{text}'; write it like 10 * b1 / sqrt(sxx).") from error
    nodes = _walk(tree)
    return Formula(
        text,
        tree,
        tuple(dict.fromkeys(node for node in nodes if isinstance(node, str))),
        frozenset(node.operation for node in nodes if isinstance(node, Call)),
    )


def _walk(node: Node) -> list[Node]:
    below = node.operands if isinstance(node, Call) else ()
    return [node, *(descendant for operand in below for descendant in _walk(operand))]


def _node(syntax: ast.expr) -> Node:
    def call(operator: ast.AST, *operands: ast.expr) -> Call:
        if type(operator) not in OPERATORS:
            raise ValueError
        return Call(OPERATORS[type(operator)], tuple(map(_node, operands)))

    match syntax:
        case ast.Constant(value=int() | float() as number) if math.isfinite(number):
            return float(number)
        case ast.Name(id=name):
            return name
        case ast.UnaryOp(op=ast.UAdd(), operand=operand):
            return _node(operand)
        case ast.UnaryOp(op=operator, operand=operand):
            return call(operator, operand)
        case ast.BinOp(left=left, op=operator, right=right):
            return call(operator, left, right)
        case ast.BoolOp(op=operator, values=values):
            return reduce(lambda a, b: Call(OPERATORS[type(operator)], (a, b)), map(_node, values))
        case ast.Compare(left=left, ops=operators, comparators=rest):
            links = map(call, operators, [left, *rest], rest)
            return reduce(lambda a, b: Call("and", (a, b)), links)
        case ast.Call(func=ast.Name(id=name), args=arguments, keywords=[]):
            if name not in FUNCTIONS and name not in SUMS:
                raise GraderError(f"unknown function '{name}'. {did_you_mean(name, [*FUNCTIONS, *SUMS])}")
            wanted = 1 if name in SUMS else FUNCTIONS[name].arguments
            if len(arguments) != wanted:
                raise GraderError(f"{name}() takes {wanted} value(s), not {len(arguments)}.")
            return Call(name, tuple(map(_node, arguments)))
    raise ValueError


@dataclass(frozen=True)
class Exact:
    """Full-precision arithmetic, on one value for each data set."""

    samples: Samples

    def constant(self, number: float) -> Array:
        return np.full_like(self.samples.n, number)

    def apply(self, operation: str, operands: Sequence[Array]) -> Array:
        match operation, operands:
            case "+", [left, right]:
                return _without_residue(left + right, left)
            case "-", [left, right]:
                return _without_residue(left - right, left)
            case "*", [left, right]:
                return left * right
            case "/", [left, right]:
                return left / right
            case "^", [left, right]:
                # NumPy's general power is many times slower than a product.
                return left * left if left.ndim > 1 and (right == 2).all() else left**right
            case "negate", [value]:
                return -value
            case "total", [values]:
                return self.samples.total(values)
            case "mean", [values]:
                return self.samples.mean(values)
        compute = LOGIC.get(operation) or FUNCTIONS[operation].compute
        return np.asarray(compute(*operands), dtype=float)


def _without_residue(result: Array, operand: Array) -> Array:
    # Deviations of single points stay as they are: timestamps differ by very little of their size.
    if result.ndim > 1:
        return result
    return np.where(np.abs(result) < CANCELLED * np.abs(operand), 0.0, result)
