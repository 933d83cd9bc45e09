"""A step in the pipeline of Numba that puts checked operations in place of those of a bot."""

# mypy: disable-error-code="misc, untyped-decorator"

import inspect
import operator
from collections.abc import Callable, Sequence
from types import CodeType, FunctionType, ModuleType
from typing import Any

from numba.core import analysis, ir, ir_utils

from arena.compiled.analysis import BotAnalysis, Refusal, owns
from arena.compiled.native import arithmetic, functions
from arena.compiled.native.objects import assignment_check
from arena.compiled.native.sequences import Constant
from arena.compiled.words import Unsupported, shape_of, words_of

_FUNCTIONS = {id(known): new for known, new in (arithmetic.FUNCTIONS | functions.FUNCTIONS).items()}
_REFUSED = {
    "build_map": "a dict is not compiled. Use a list",
    "build_set": "a set is not compiled. Use a list",
    "make_function": "a lambda or inner function that is passed on is not compiled. Use a loop",
}


def _names_in(statement: Any) -> list[str]:
    """The variables that a statement reads."""
    names = [variable.name for variable in statement.list_vars()]
    if isinstance(statement, ir.Assign):
        names.remove(statement.target.name)
    return names


class Rewriter:
    """Rewrites one function. `compile_helper` gives the compiled form of another of the bot's."""

    def __init__(
        self, code: Any, analysis: BotAnalysis, method: bool, compile_helper: Callable[..., Any]
    ) -> None:
        self.code, self.analysis, self.method = code, analysis, method
        self.compile_helper = compile_helper
        self.loc = code.loc

    def run(self) -> None:
        blocks = self.code.blocks
        for block in blocks.values():
            # Python plays the game again after any exception, and will build the message then.
            if isinstance(block.terminator, ir.Raise):
                block.body = [ir.StaticRaise(ValueError, None, block.terminator.loc)]
        self._require_assigned()
        self.definitions = ir_utils.build_definitions(blocks)
        self.used = {n for block in blocks.values() for s in block.body for n in _names_in(s)}
        for block in blocks.values():
            statements, block.body = block.body, []
            self.block = block
            for statement in statements:
                self.loc = statement.loc
                self._statement(statement)
        self.code._definitions = ir_utils.build_definitions(blocks)

    def _refusal(self, cause: str) -> Refusal:
        return Refusal(cause, self.loc.filename, self.loc.line)

    def _require_assigned(self) -> None:
        """Numba reads an unassigned variable as zero, where Python raises."""
        blocks = self.code.blocks
        uses = analysis.compute_use_defs(blocks)
        for name in sorted(set().union(*uses.usemap.values())):
            reached, waiting = set(), [min(blocks)]
            while waiting:
                label = waiting.pop()
                if name in uses.usemap[label]:
                    reads = (s for s in blocks[label].body if name in _names_in(s))
                    self.loc = next(reads).loc
                    cause = "may have no value yet. Give it one before the loop or if"
                    raise self._refusal(f"{name} {cause}")
                if label not in reached and name not in uses.defmap[label]:
                    reached.add(label)
                    waiting += blocks[label].terminator.get_targets()

    def _assign(self, value: Any) -> Any:
        target = self.block.scope.redefine("$checked", self.loc)
        self.block.append(ir.Assign(value, target, self.loc))
        return target

    def _call(self, function: Any, *arguments: Any) -> Any:
        callee = self._assign(ir.Global("checked", function, self.loc))
        return ir.Expr.call(callee, list(arguments), (), self.loc)

    def _run(self, function: Any, *arguments: Any) -> Any:
        return self._assign(self._call(function, *arguments))

    def _statement(self, statement: Any) -> None:
        if isinstance(statement, ir.SetAttr):
            self._run(assignment_check(statement.attr), statement.target, statement.value)
        elif isinstance(statement, ir.SetItem):
            self._run(functions.check_index, statement.target, statement.index)
            self._run(functions.check_write, statement.target, statement.index, statement.value)
        elif isinstance(statement, ir.Assign):
            value = statement.value
            if isinstance(value, ir.Const):
                value = self._literal(value)
            elif (found := self._static(value)) is not None:
                value = ir.Global(found[0], self._constant(*found), self.loc)
            elif isinstance(value, ir.Expr):
                value = self._expression(value, statement.target)
            statement = ir.Assign(value, statement.target, self.loc)
        self.block.append(statement)

    def _definition(self, value: Any) -> Any:
        for _ in range(len(self.definitions)):
            if not isinstance(value, ir.Var) or len(self.definitions[value.name]) != 1:
                break
            (value,) = self.definitions[value.name]
        return value

    def _static(self, value: Any) -> tuple[str, Any] | None:
        """The name and value of a global, or of a member of a module or class."""
        if isinstance(value, ir.Global | ir.FreeVar):
            return value.name, value.value
        if isinstance(value, ir.Expr) and value.op == "getattr":
            owner = self._static(self._definition(value.value))
            if owner and isinstance(owner[1], ModuleType | type):
                return f"{owner[0]}.{value.attr}", getattr(owner[1], value.attr, ir.UNDEFINED)
        return None

    def _literal(self, constant: Any) -> Any:
        def converted(value: Any) -> Any:
            if type(value) is tuple:
                return tuple(map(converted, value))
            if isinstance(value, frozenset):
                raise self._refusal(_REFUSED["build_set"])
            return value if isinstance(value, slice | CodeType) else self._constant("this", value)

        value = converted(constant.value)
        return constant if value == constant.value else ir.Global("constant", value, self.loc)

    def _constant(self, name: str, value: Any) -> Any:
        if id(value) in _FUNCTIONS:
            return _FUNCTIONS[id(value)]
        if value is ir.UNDEFINED:
            raise self._refusal(f"{name} is not defined")
        if isinstance(value, FunctionType) and owns(
            self.analysis.source, value.__code__.co_filename
        ):
            return self.compile_helper(value, False, self._refusal)
        if isinstance(value, ModuleType) or (isinstance(value, type) and self._has_members(value)):
            return None
        try:
            shape = shape_of(value)
        except Unsupported as error:
            what = (
                "is not among the functions that are"
                if callable(value)
                else f"is {error}, which is not"
            )
            raise self._refusal(f"{name} {what} compiled") from None
        if shape.depth or shape.item == "text":
            return Constant(shape, tuple(words_of(value, shape)))
        return value

    def _has_members(self, cls: type) -> bool:
        """Whether a class is named only to reach its members, which `_static` resolves."""
        named = {
            name
            for name, (value, *_) in self.definitions.items()
            if (found := self._static(value)) and found[1] is cls
        }
        return not any(
            call.func.name in named
            for values in self.definitions.values()
            for call in values
            if isinstance(call, ir.Expr) and call.op == "call"
        )

    def _member(self, value: Any) -> Any:
        """For `self.name`, what the bot's class holds under that name."""
        if self.method and isinstance(value, ir.Expr) and value.op == "getattr":
            owner = self._definition(value.value)
            if isinstance(owner, ir.Arg) and owner.index == 0:
                return inspect.getattr_static(self.analysis.cls, value.attr, None)
        return None

    def _expression(self, value: Any, target: Any) -> Any:
        if value.op == "make_function" and target.name not in self.used:
            return ir.Const(None, self.loc)
        if value.op in _REFUSED:
            raise self._refusal(_REFUSED[value.op])
        if value.op == "getattr":
            return self._attribute(value)
        if value.op == "getitem":
            self._run(functions.check_index, value.value, value.index)
        elif value.op == "call":
            return self._checked_call(value)
        elif value.op == "unary" and value.fn is not operator.not_:
            return ir.Expr.unary(value.fn, self._run(arithmetic.operand, value.value), self.loc)
        elif value.op in ("binop", "inplace_binop"):
            return self._binary(value)
        return value

    def _checked_call(self, call: Any) -> Any:
        if any(keyword == "key" for keyword, _ in call.kws):
            raise self._refusal("key= is not compiled. Use a loop")
        if call.vararg or call.varkwarg:
            raise self._refusal("* and ** in a call are not compiled. Write out the arguments")
        callee = self._definition(call.func)
        if isinstance(self._member(callee), FunctionType):
            arguments = [callee.value, *call.args]
            return ir.Expr.call(call.func, arguments, call.kws, self.loc)
        _, function = self._static(callee) or (None, None)
        if function is range or function is slice:
            for bound in call.args:
                self._run(functions.check_bound, bound)
        if function is float and self._is_one_of(call.args[:1], "inf", "-inf"):
            return ir.Const(float(self._definition(call.args[0]).value), self.loc)
        return call

    def _is_one_of(self, variables: Sequence[Any], *literals: object) -> bool:
        """Whether any of the variables is written as one of the literals."""
        values = map(self._definition, variables)
        return any(isinstance(value, ir.Const) and value.value in literals for value in values)

    def _attribute(self, value: Any) -> Any:
        member = self._member(value)
        if isinstance(member, property):
            return self._call(self.compile_helper(member.fget, True, self._refusal), value.value)
        if isinstance(member, FunctionType | staticmethod):
            method = isinstance(member, FunctionType)
            helper = self.compile_helper(getattr(member, "__func__", member), method, self._refusal)
            return ir.Global(value.attr, helper, self.loc)
        return value

    def _binary(self, value: Any) -> Any:
        if value.fn is operator.contains:
            return self._call(functions.contains, value.lhs, value.rhs)
        identity = value.fn in (operator.is_, operator.is_not)
        if identity and not self._is_one_of((value.lhs, value.rhs), None):
            raise self._refusal('"is" is compiled with None only. Use ==')
        if value.fn is operator.iadd:
            self._run(functions.check_extension, value.lhs, value.rhs)
        if value.fn not in arithmetic.OPERATORS:
            return value
        a, b = (self._run(arithmetic.operand, side) for side in (value.lhs, value.rhs))
        if check := arithmetic.OPERATORS[value.fn]:
            self._run(check, a, b)
        if value.fn in (operator.pow, operator.ipow):
            result = self._run(arithmetic.power, a, b)
        elif value.op == "binop":
            result = self._assign(ir.Expr.binop(value.fn, a, b, self.loc))
        else:
            changed = ir.Expr.inplace_binop(value.fn, value.immutable_fn, a, b, self.loc)
            result = self._assign(changed)
        self._run(arithmetic.check_size, result)
        return result
