"""Reads the expressions of one function, and keeps track of its variables."""

import ast
import builtins

from arena.plugins.sharing import contents, reasons
from arena.plugins.sharing.attributes import attribute, global_value
from arena.plugins.sharing.calls import call, closure_of
from arena.plugins.sharing.contents import elements, items
from arena.plugins.sharing.flow import Flow, default_nodes
from arena.plugins.sharing.peeking import (
    is_array,
)
from arena.plugins.sharing.setting import set_attribute
from arena.plugins.sharing.syntax import Definition, constant_key
from arena.plugins.sharing.things import (
    NOTHING,
    PLAIN,
    Arguments,
    Function,
    Made,
    Value,
    one,
    union,
)


class ExpressionReader:
    def __init__(self, flow: Flow, function: Function) -> None:
        self.flow, self.function = flow, function
        self.variables: dict[str, Value] = {}
        """What each local may be here. After `hand = list(hand)`, it is only the copy."""
        self.blocks: list[ast.AST] = []
        """The loops and the like around this point, each of which notes what is assigned in it."""

    def evaluate(self, node: ast.expr | None) -> Value:
        if node is None:
            return NOTHING
        outer, self.flow.line = self.flow.line, node.lineno
        value = contents.notice(self.flow, self._evaluate(node))
        self.flow.line = outer
        return value

    def _evaluate(self, node: ast.expr) -> Value:
        flow, evaluate = self.flow, self.evaluate
        match node:
            case ast.Name(name):
                return self.variable(name)
            case ast.Constant(value):
                return NOTHING if value is None else PLAIN
            case ast.Attribute(owner, name):
                return attribute(flow, evaluate(owner), name, node)
            case ast.Call():
                return self._call(node)
            case ast.Subscript(owner, index):
                return self.subscript(evaluate(owner), index)
            case ast.BinOp(left, _, right):
                return contents.combine(flow, evaluate(left), evaluate(right), node)
            case ast.Compare(left, _, others):
                sides = union(map(evaluate, [left, *others]))
                arrays = [t for t in sides if isinstance(t, Made) and t.cls is object]
                return (
                    PLAIN
                    | frozenset(arrays)
                    | union(contents.operate(flow, t, sides) for t in sides)
                )
            case ast.UnaryOp(operator, operand):
                result = contents.combine(flow, evaluate(operand), NOTHING, node)
                return PLAIN if isinstance(operator, ast.Not) else result
            case ast.BoolOp(_, options):
                return union(map(evaluate, options))
            case ast.IfExp(test, body, orelse):
                evaluate(test)
                return evaluate(body) | evaluate(orelse)
            case ast.Tuple(parts) if not any(isinstance(each, ast.Starred) for each in parts):
                made = Made(node, tuple)
                for at, part in enumerate(parts):
                    flow.store(made, "item", at, evaluate(part))
                return one(made)
            case ast.Tuple(parts) | ast.List(parts) | ast.Set(parts):
                cls = tuple if isinstance(node, ast.Tuple) else list
                return one(flow.make(node, cls, union(map(evaluate, parts))))
            case ast.Starred(inner):
                return elements(flow, evaluate(inner))
            case ast.Dict():
                return self._dict(node)
            case ast.ListComp() | ast.SetComp() | ast.GeneratorExp() | ast.DictComp():
                return self._comprehension(node)
            case ast.Lambda():
                return self.define(node)
            case ast.NamedExpr(ast.Name(name), inner):
                # It may be skipped, as in `a and (b := c)`, so the old value stays possible.
                result = evaluate(inner)
                self.assign_name(name, result | self.variables.get(name, NOTHING))
                return result
            case ast.Yield(inner) | ast.YieldFrom(inner):
                given = evaluate(inner)
                yielded = given if isinstance(node, ast.Yield) else elements(flow, given)
                return items(flow, one(flow.make(self.function, list, yielded)))
            case ast.JoinedStr() | ast.FormattedValue() | ast.Slice():
                for child in ast.iter_child_nodes(node):
                    evaluate(child if isinstance(child, ast.expr) else None)
                return PLAIN
        return one(reasons.unknown(f"the syntax {type(node).__name__}"))

    def variable(self, name: str) -> Value:
        flow, function = self.flow, self.function
        if name in self.variables or name in function.scope.locals:
            return self.variables.get(name, NOTHING) | flow.read(function, "nonlocal", name)
        found = NOTHING
        while function.outer and name not in function.scope.globals:
            function = function.outer
            # It may also be the variable of a comprehension there, which is not among the locals.
            found |= flow.read(function, "variable", name)
            if name in function.scope.locals:
                return found
        if function.live and name in function.live.__code__.co_freevars:
            held = closure_of(function.live)[name]
            return found | flow.live.value(held, f'the enclosed variable "{name}"')
        if name in function.namespace:
            return found | global_value(flow, function.namespace, name)
        return found | flow.live.value(vars(builtins).get(name), name)

    def assign_name(self, name: str, value: Value) -> None:
        flow, scope = self.flow, self.function.scope
        if name in scope.globals:
            flow.report(reasons.rebinds(f'the global "{name}"'))
        elif name in scope.nonlocals:
            owner = self.function.outer
            while owner and name not in owner.scope.locals:
                owner = owner.outer
            if owner is None:
                flow.report(reasons.rebinds(f'the enclosed variable "{name}"'))
            flow.add(value, owner, "nonlocal", name)
            flow.add(value, owner, "variable", name)
        else:
            self.variables[name] = value
            flow.add(value, self.function, "variable", name)
            for block in self.blocks:
                flow.add(value, self.function, block, name)

    def assign(self, target: ast.expr, value: Value) -> None:
        """Also deletes, which is as much a change."""
        flow = self.flow
        match target:
            case ast.Name(name):
                self.assign_name(name, value)
            case ast.Attribute(owner, name):
                set_attribute(flow, self.evaluate(owner), name, value, target)
            case ast.Subscript(owner, index):
                holder = self.evaluate(owner)
                contents.add_keys(flow, holder, self.evaluate(index))
                if _slices(index):
                    # An array takes only the numbers, and a list the elements.
                    lists = frozenset(t for t in holder if getattr(t, "cls", None) is not object)
                    contents.change(flow, lists, elements(flow, value))
                    contents.change(
                        flow, holder - lists, items(flow, contents.copy(flow, value, target))
                    )
                else:
                    contents.change(flow, holder, value, constant_key(index))
            case ast.Tuple(parts) | ast.List(parts):
                starred = any(isinstance(each, ast.Starred) for each in parts)
                for at, part in enumerate(parts):
                    self.assign(part, elements(flow, value, None if starred else at))
            case ast.Starred(inner):
                self.assign(inner, one(flow.make(target, list, value)))

    def subscript(self, holder: Value, index: ast.expr) -> Value:
        flow, keys = self.flow, self.evaluate(index)
        for thing in holder:
            contents.operate(flow, thing, keys)
        if _slices(index):
            return contents.cut(flow, holder, index)
        found = contents.look_up(flow, holder, constant_key(index))
        if isinstance(index, ast.Tuple):
            # An array takes one index for each dimension.
            rows = frozenset(t for t in holder if is_array(getattr(t, "cls", object)))
            found = contents.look_up(flow, holder - rows, None)
            for _ in index.elts:
                rows = items(flow, rows)
            found |= rows
        return found

    def define(self, node: Definition) -> Value:
        """A function that is made in play."""
        outer = self.function
        if (outer, node) not in self.flow.memo:
            self.flow.memo[outer, node] = Function(node, outer.path, outer.namespace, outer)
        function = self.flow.memo[outer, node]
        for name, default in default_nodes(function).items():
            self.flow.add(self.evaluate(default), function, "default", name)
        return one(function)

    def _call(self, node: ast.Call) -> Value:
        flow = self.flow
        if isinstance(node.func, ast.Attribute):
            callee = attribute(
                flow, self.evaluate(node.func.value), node.func.attr, node.func, True
            )
        else:
            callee = self.evaluate(node.func)
        args: list[Value] = []
        keywords, rest, unpacked = {}, NOTHING, False
        for arg in node.args:
            if unpacked := unpacked or isinstance(arg, ast.Starred):
                rest |= self.evaluate(arg)
            else:
                args.append(self.evaluate(arg))
        for keyword in node.keywords:
            if keyword.arg:
                keywords[keyword.arg] = self.evaluate(keyword.value)
            else:
                rest |= items(flow, self.evaluate(keyword.value))
        return call(flow, callee, Arguments(node, tuple(args), keywords, rest))

    def _dict(self, node: ast.Dict) -> Value:
        flow, made = self.flow, one(Made(node, dict))
        for key, part in zip(node.keys, node.values):
            value = self.evaluate(part)
            contents.add_keys(flow, made, self.evaluate(key) if key else elements(flow, value))
            contents.change(flow, made, value if key else items(flow, value), constant_key(key))
        return made

    def _comprehension(
        self, node: ast.ListComp | ast.SetComp | ast.GeneratorExp | ast.DictComp
    ) -> Value:
        flow, before = self.flow, dict(self.variables)
        own = set()
        for loop in node.generators:
            source = elements(flow, self.evaluate(loop.iter))
            own |= {each.id for each in ast.walk(loop.target) if isinstance(each, ast.Name)}
            self.assign(loop.target, source)
            for test in loop.ifs:
                self.evaluate(test)
        if isinstance(node, ast.DictComp):
            made = flow.make(node, dict, self.evaluate(node.value))
            flow.add(self.evaluate(node.key), made, "keys")
        else:
            made = flow.make(node, list, self.evaluate(node.elt))
        kept = {name: value for name, value in self.variables.items() if name not in own}
        self.variables = before | kept
        return one(made)


def _slices(index: ast.expr) -> bool:
    """Whether the subscript has a `:`, a `...` or a new axis."""
    return any(
        isinstance(part, ast.Slice)
        or (isinstance(part, ast.Constant) and part.value is ...)
        or (part is not index and ast.unparse(part).endswith(("None", "newaxis")))
        for part in (index.elts if isinstance(index, ast.Tuple) else [index])
    )
