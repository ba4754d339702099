"""What can be found wrong with a pack without a game: in loading it, and in its text."""

import ast
import re
import traceback
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal, NamedTuple

from freeciv_tms.advisor import AdviceWarning, Plugin, PluginError, load_plugin
from freeciv_tms.engine import Pack, Rule, RuleError

_RULE_AT = re.compile(r"rule \S+?\.(?P<rule>\S+) \((?P<file>.+?):(?P<line>\d+)\): ")
_PLACE = re.compile(r"(?P<file>.+?)(?::(?P<line>\d+))?: ")


class Finding(NamedTuple):
    """An error or a warning. Its line is 0 when it is about the whole file."""

    file: str
    line: int
    severity: Literal["error", "warning"]
    message: str

    @property
    def is_error(self) -> bool:
        return self.severity == "error"

    def __str__(self) -> str:
        return f"{self.file}{f':{self.line}' * bool(self.line)}: {self.severity}: {self.message}"


def about(rule: Rule, severity: Literal["error", "warning"], message: str) -> Finding:
    return Finding(rule.file, rule.line, severity, f"{rule.name}: {message}")


def from_error(error: Exception, spec: str) -> Finding:
    """The error as a finding, at the place that its message names."""
    text = str(error)
    if found := _RULE_AT.search(text):
        message = f"{found['rule']}: {text[found.end() :]}"
        return Finding(found["file"], int(found["line"]), "error", message)
    if isinstance(error, PluginError) and (found := _PLACE.match(text)):
        return Finding(found["file"], int(found["line"] or 0), "error", text[found.end() :])
    found = re.search(rf"{re.escape(spec)}:(\d+)", text)
    return Finding(spec, int(found[1]) if found else 0, "error", text)


@contextmanager
def noting_warnings(findings: list[Finding], spec: str) -> Iterator[None]:
    """Add to the findings what the advisor warns of, and the likely slips in rules."""
    with warnings.catch_warnings(record=True, action="always", category=AdviceWarning) as caught:
        yield
    for each in caught or ():
        if each.category is AdviceWarning:
            message = str(each.message).removeprefix(f"{Path(spec)}: ")
            findings.append(Finding(spec, 0, "warning", message))
        elif (text := str(each.message)).startswith("rule "):
            findings.append(Finding(each.filename, each.lineno, "warning", text.partition(".")[2]))


def examine(spec: str) -> tuple[Plugin | None, list[Finding]]:
    """The plug-in, if it loads, and what is amiss with it."""
    findings: list[Finding] = []
    try:
        with noting_warnings(findings, spec):
            plugin = load_plugin(spec)
    except PluginError as error:
        faulty_rule = isinstance(error.__cause__, RuleError) and Path(spec).is_file()
        return None, list(_every_faulty_rule(spec)) if faulty_rule else [from_error(error, spec)]
    pack = plugin.pack
    findings += [
        about(rule, "warning", "it has no docstring, so `why` has no sentence to show; add one")
        for rule in pack.rules
        if not rule.sentence
    ]
    if not pack.rules:
        findings.append(Finding(spec, 0, "warning", "it has no rules; put @pack.rule above each"))
    return plugin, findings + list(_lost_rules(spec, pack) if Path(spec).is_file() else ())


def _every_faulty_rule(path: str) -> Iterator[Finding]:
    """Loading stops at the first mistake, so run a statement at a time to find them all."""
    body = ast.parse(Path(path).read_bytes()).body
    futures = [s for s in body if isinstance(s, ast.ImportFrom) and s.module == "__future__"]
    namespace: dict[str, Any] = {"__name__": __name__, "__file__": path}
    for statement in body:
        try:
            exec(compile(ast.Module([*futures, statement], []), path, "exec"), namespace)
        except RuleError as error:
            found = from_error(error, path)
            yield found._replace(line=_deepest_line(error, path) or found.line or statement.lineno)
        except Exception as error:
            yield Finding(path, statement.lineno, "error", f"{type(error).__name__}: {error}")
            return


def _deepest_line(error: RuleError, path: str) -> int | None:
    """The line inside a rule's function at which it failed, if it failed in there."""
    frames = traceback.extract_tb(error.__cause__.__traceback__) if error.__cause__ else []
    return next((frame.lineno for frame in reversed(frames) if frame.filename == path), None)


def _lost_rules(path: str, pack: Pack) -> Iterator[Finding]:
    """Functions that look like rules but are not in the pack."""
    tree = ast.parse(Path(path).read_bytes())
    functions = [node for node in tree.body if isinstance(node, ast.FunctionDef)]
    used = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
    last = {function.name: function for function in functions}
    for function in functions:
        concludes = any(getattr(node, "attr", None) == "then" for node in ast.walk(function))
        if concludes and last[function.name] is not function:
            problem = f"the rule at line {last[function.name].lineno} replaces it; rename one"
        elif concludes and not function.decorator_list and function.name not in used:
            problem = f"it is not in the pack {pack.name!r}; put @pack.rule above it"
        else:
            continue
        yield Finding(path, function.lineno, "error", f"{function.name}: {problem}")
