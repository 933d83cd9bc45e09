"""Reads the statements of one function."""

import ast

from arena.plugins.sharing import contents, reasons
from arena.plugins.sharing.attributes import any_attribute, attribute
from arena.plugins.sharing.calls import call
from arena.plugins.sharing.expressions import ExpressionReader
from arena.plugins.sharing.imports import imported
from arena.plugins.sharing.things import NOTHING, PLAIN, Arguments, Made, Value, one


class FunctionReader(ExpressionReader):
    def read(self) -> None:
        flow, function = self.flow, self.function
        flow.line = function.node.lineno
        for name in function.scope.params:
            self.assign_name(name, flow.read(function, "parameter", name))
        if function.scope.yields:
            flow.add(one(Made(function, list)), function, "result")
        if isinstance(function.node, ast.Lambda):
            flow.add(self.evaluate(function.node.body), function, "result")
        elif isinstance(function.node, ast.AsyncFunctionDef):
            flow.report(reasons.resource("async def"))
        else:
            self._block(function.node.body)

    def _block(self, body: list[ast.stmt]) -> None:
        for node in body:
            self.flow.line = node.lineno
            self._statement(node)

    def _statement(self, node: ast.stmt) -> None:
        flow, evaluate = self.flow, self.evaluate
        match node:
            case ast.Expr(inner):
                evaluate(inner)
            case ast.Assign(targets, inner):
                value = evaluate(inner)
                for target in targets:
                    self.assign(target, value)
            case ast.AnnAssign(target, _, inner):
                if inner:
                    self.assign(target, evaluate(inner))
            case ast.AugAssign(target, _, inner):
                self.assign(target, contents.update(flow, evaluate(target), evaluate(inner), node))
            case ast.Return(inner):
                flow.add(evaluate(inner), self.function, "result")
            case ast.If(test, body, orelse):
                evaluate(test)
                before = dict(self.variables)
                self._block(body)
                after_body, self.variables = self.variables, before
                self._block(orelse)
                self._merge(after_body)
            case ast.For() | ast.While() | ast.Try() | ast.With() | ast.Match():
                self._compound(node)
            case ast.Delete(targets):
                for target in targets:
                    self.assign(target, NOTHING)
            case ast.Raise(error, cause):
                flow.add(evaluate(error) | evaluate(cause), "raised")
            case ast.Assert(test, message):
                evaluate(test)
                evaluate(message)
            case ast.FunctionDef(name, decorator_list=decorators):
                value = self.define(node)
                for decorator in reversed(decorators):
                    value = call(flow, evaluate(decorator), Arguments(decorator, (value,)))
                self.assign_name(name, value)
            case ast.Import() | ast.ImportFrom():
                for name, value in imported(flow, node, self.function.path).items():
                    self.assign_name(name, value)
            case ast.Pass() | ast.Break() | ast.Continue() | ast.Global() | ast.Nonlocal():
                pass
            case ast.ClassDef(name):
                flow.report(reasons.unknown(f'the class "{name}", defined inside a function'))
            case _:
                flow.report(reasons.unknown(f"the syntax {type(node).__name__}"))

    def _merge(self, other: dict[str, Value]) -> None:
        for name, value in other.items():
            self.variables[name] = self.variables.get(name, NOTHING) | value

    def _compound(self, node: ast.For | ast.While | ast.Try | ast.With | ast.Match) -> None:
        """A statement that can jump: each part may start after any assignment in any part."""
        flow, evaluate = self.flow, self.evaluate
        subject = evaluate(getattr(node, "iter", None) or getattr(node, "subject", None))
        before = dict(self.variables)
        if ("assigned", node) not in flow.memo:
            flow.memo["assigned", node] = _names_in(node) & self.function.scope.locals

        def rejoin() -> None:
            self.variables = dict(before)
            names = flow.memo["assigned", node]
            self._merge({name: flow.read(self.function, node, name) for name in names})

        self.blocks.append(node)
        match node:
            case ast.For():
                rejoin()
                self.assign(node.target, contents.elements(flow, subject))
            case ast.While():
                rejoin()
                evaluate(node.test)
            case ast.With():
                for item in node.items:
                    entered = evaluate(item.context_expr)
                    for thing in entered:
                        entered |= contents.operate(flow, thing)
                    entered |= contents.items(flow, entered)  # What a contextmanager yields.
                    if item.optional_vars:
                        self.assign(item.optional_vars, entered)
        self._block(getattr(node, "body", []))
        if isinstance(node, ast.Try):
            self._block(node.orelse)
            for handler in node.handlers:
                rejoin()
                evaluate(handler.type)
                if handler.name:
                    self.assign_name(handler.name, flow.read("raised") | PLAIN)
                self._block(handler.body)
        for case in getattr(node, "cases", []):
            rejoin()
            self._pattern(case.pattern, subject)
            evaluate(case.guard)
            self._block(case.body)
        rejoin()
        self._block(getattr(node, "finalbody" if isinstance(node, ast.Try) else "orelse", []))
        rejoin()
        self.blocks.pop()

    def _pattern(self, node: ast.pattern, subject: Value) -> None:
        flow, inner = self.flow, subject
        match node:
            case ast.MatchValue(value):
                self.evaluate(value)
            case ast.MatchSequence() | ast.MatchMapping():
                inner = contents.items(flow, subject)
            case ast.MatchClass(_, by_position, names):
                inner = subject | contents.items(flow, subject)
                inner |= any_attribute(flow, subject, "", node) if by_position else NOTHING
                for name in names:
                    inner |= attribute(flow, subject, name, node)
        if captured := getattr(node, "name", None) or getattr(node, "rest", None):
            whole = isinstance(node, ast.MatchAs)
            self.assign_name(captured, subject if whole else one(flow.make(node, object, inner)))
        for child in ast.iter_child_nodes(node):
            if isinstance(child, ast.pattern):
                self._pattern(child, inner)


def _names_in(statement: ast.stmt) -> set[str]:
    """At least the names that the statement binds."""
    names = set()
    for node in ast.walk(statement):
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            names.add(node.id)
        for field in ("name", "asname", "rest"):
            if isinstance(name := getattr(node, field, None), str):
                names.add(name.partition(".")[0])
    return names
