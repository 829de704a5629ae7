"""SymPy's expressions in the language of claims. This is imported only when one is met."""

import functools
from typing import Any

import sympy
from sympy.printing.str import StrPrinter

from ._native import InputError, is_expression

# The assumptions that can be kept: as a range, or as hypotheses where the domain has a range of its own.
RANGES = [
    (sympy.Symbol("x", positive=True), "(0,inf)", ["{0} > 0"]),
    (sympy.Symbol("x", nonnegative=True), "[0,inf)", ["{0} >= 0"]),
    (sympy.Symbol("x", negative=True), "(-inf,0)", ["{0} < 0"]),
    (sympy.Symbol("x", nonpositive=True), "(-inf,0]", ["{0} <= 0"]),
    (sympy.Symbol("x", real=True), "(-inf,inf)", []),
    (sympy.Symbol("x", positive=True, integer=True), "N", ["{0} >= 1", "floor({0}) == {0}"]),
]
NO_ASSUMPTIONS = sympy.Symbol("x").assumptions0
# Those that have SymPy's name and meaning here.
SAME_FUNCTIONS = "exp log sin cos tan asin acos atan sinh cosh tanh asinh atanh erf erfc log1p expm1".split()


class Printer(StrPrinter):
    def _print_Symbol(self, symbol: Any) -> str:
        if not symbol.name.isidentifier() or symbol.name in ("e", "pi"):
            raise InputError(f"`{symbol.name}` cannot name a variable; rename the symbol")
        return str(symbol.name)

    _print_Dummy = _print_Symbol

    def _print_Exp1(self, _: Any) -> str:
        return "exp(1)"

    def _print_Float(self, number: Any) -> str:
        is_double = sympy.Float(float(number)) == number
        return repr(float(number)) if is_double else str(number)

    def _print_Relational(self, relation: Any) -> str:
        if relation.rel_op == "!=":
            return self._unknown(relation)
        return f"{self._print(relation.lhs)} {relation.rel_op} {self._print(relation.rhs)}"

    def _print_LatticeOp(self, expr: Any) -> str:
        if not isinstance(expr, sympy.Max | sympy.Min):
            return self._unknown(expr)
        name = type(expr).__name__.lower()
        return str(functools.reduce(lambda left, right: f"{name}({left},{right})", map(self._print, expr.args)))

    def _print_Function(self, call: Any) -> str:
        name, arguments = type(call).__name__, call.args
        if name == "LambertW" and arguments[1:] in [(), (0,), (-1,)]:
            name, arguments = "lambertwm1" if arguments[1:] == (-1,) else "lambertw", arguments[:1]
        elif name == "Abs":
            name = "abs"
        elif name == "log" and len(arguments) == 2:
            return f"(log({self._print(arguments[0])})/log({self._print(arguments[1])}))"
        elif name not in SAME_FUNCTIONS and not isinstance(call, sympy.core.function.AppliedUndef):
            return self._unknown(call)
        return f"{name}({','.join(map(self._print, arguments))})"

    def _unknown(self, expr: Any) -> str:
        raise InputError(f"SymPy's {type(expr).__name__} has no counterpart in a claim")

    _print_And = _print_Or = _print_Not = _print_Implies = _print_Sum = _print_Integral = _print_Derivative = _unknown
    _print_ImaginaryUnit = _print_ComplexInfinity = _print_NaN = _print_Piecewise = _unknown
    _print_Max = _print_Min = _print_LatticeOp


def written(expr: Any) -> str:
    return str(Printer().doprint(expr)).replace("**", "^")


def is_divergence(symbol: Any) -> bool:
    """Such as `KL`. A word of the language in lower case, such as `n`, is hidden by a variable of that name."""
    return bool(symbol.name.isupper()) and is_expression(symbol.name)


def assumptions(exprs: list[Any], hidden: set[str], declared: set[str]) -> tuple[list[str], list[str]]:
    """What the symbols were made with: the ranges of those that are not `declared`, and hypotheses on the others."""
    symbols = sorted({symbol for expr in exprs for symbol in expr.free_symbols if symbol.name not in hidden}, key=str)
    names, ranges, hypotheses = [symbol.name for symbol in symbols], [], []
    for symbol in symbols:
        name = written(symbol)
        if names.count(name) > 1:
            raise InputError(f"two different symbols are named `{name}`")
        if symbol.assumptions0 == NO_ASSUMPTIONS:
            # As text, `xy` would be read as a product.
            if name not in declared and not is_expression(name):
                raise InputError(f"`{name}` needs a range; give one with domain=, or make the symbol real or positive")
            continue
        if name not in declared and is_divergence(symbol):
            continue
        found = [row for row in RANGES if row[0].assumptions0 == symbol.assumptions0]
        if not found:
            raise InputError(f"the assumptions on `{name}` are no range; make it without them, and use domain=")
        if name in declared:
            hypotheses += [template.format(name) for template in found[0][2]]
        else:
            ranges.append(f"{name} in {found[0][1]}")
    return ranges, hypotheses


def in_x(generator: Any, parameters: set[str]) -> Any:
    has_x = any(symbol.name == "x" for symbol in generator.free_symbols)
    if isinstance(generator, sympy.Lambda):
        if has_x or len(generator.variables) != 1:
            raise InputError("a generator has one variable, and no parameter named x")
        return generator(sympy.Symbol("x", positive=True))
    variables = {
        symbol for symbol in generator.free_symbols if symbol.name not in parameters and not is_divergence(symbol)
    }
    if has_x or len(variables) != 1:
        return generator
    return generator.xreplace({variables.pop(): sympy.Symbol("x", positive=True)})
