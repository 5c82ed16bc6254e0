"""Works out from the source which keys of the two catalogues the program can ask for.

A key is followed back from where it is looked up: through conditions, f-strings, variables, loops
over constants, and the parameters of functions that pass it on. What is only known at run time
is left in the key as `{expression}`.
"""

import ast
import re
from functools import cache
from importlib import import_module
from itertools import product

from nanameyomi.paths import SITE, UI

_PATHS = [
    SITE / "app.py",
    *SITE.glob("pages/*.py"),
    *SITE.glob("nanameyomi/**/*.py"),
    *SITE.glob("segmentation/**/*.py"),
]
_FUNCTIONS = ast.FunctionDef, ast.Lambda
_COMPREHENSIONS = ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp


def keys_in_python(callee, within=""):
    """The first arguments of some calls. Regular expressions match their function and path."""
    return {
        key
        for call in _calls()
        if call.args
        and re.fullmatch(callee, ast.unparse(call.func))
        and re.match(within, call.path.relative_to(SITE).as_posix())
        for key in _values(call.args[0], ())
    }


def arguments_of(callee, place):
    """The names that calls of these functions, or `partial`s of them, give in some place."""
    found = set()
    for call in _calls():
        function, *arguments = (
            call.args if ast.unparse(call.func) == "partial" else [call.func, *call.args]
        )
        if re.fullmatch(callee, ast.unparse(function)) and len(arguments) > place:
            found |= {value for value in _values(arguments[place], ()) if value.isidentifier()}
    return found


def keys_in_templates(paths, function):
    text = "".join(path.read_text(encoding="utf-8") for path in paths)
    calls = re.findall(rf"""(?<![\w.]){function}\((?:["']([\w-]+)["']|(\w+))""", text)
    return {key or f"{{{variable}}}" for key, variable in calls}


def words_in_component(name, components):
    """What its HTML and scripts take from `words`, apart from the other components' scripts."""
    files, text = [path for path in UI.glob(f"*/{name}.*") if path.suffix != ".py"], ""
    for file in files:
        text += (source := file.read_text(encoding="utf-8"))
        imported = {(file.parent / path).resolve() for path in re.findall(r'from "(.+)";', source)}
        files += {path for path in imported if path.stem not in components} - {*files}
    return {
        *re.findall(r'data-(?:word|label)="(\w+)"', text),
        *re.findall(r"\bwords\??\.(?!length\b)(\w+)\b(?!\()", text),
        *(key.replace("${", "{") for key in re.findall(r"\bwords\[`(.+?)`\]", text)),
        *(f"{{{key}}}" for key in re.findall(r"\bwords\[(?!item\.dataset)([^`\]]+)\]", text)),
    }


@cache
def _nodes():
    """Of all the source. Each is given its `parent` and its `path`."""
    nodes = []
    for path in _PATHS:
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            node.path = path
            for child in ast.iter_child_nodes(node):
                child.parent = node
            nodes.append(node)
    return nodes


@cache
def _calls():
    return [node for node in _nodes() if isinstance(node, ast.Call)]


def _values(node, followed):
    """The strings that an expression can be. `followed` keeps it from going round in circles."""
    if node in followed:
        return set()
    followed = (*followed, node)
    match node:
        case ast.Constant(value):
            return set() if value is None else {str(value)}
        case ast.IfExp(_, one, other):
            return _values(one, followed) | _values(other, followed)
        case ast.FormattedValue(value):
            return _values(value, followed)
        case ast.JoinedStr(parts):
            return {*map("".join, product(*(_values(part, followed) for part in parts)))}
        case ast.Attribute(attr="key"):
            return set()  # a message's key, which was found where the message was made
        case ast.Name(name) if (values := _variable(node, name, followed)) is not None:
            return values
    return {f"{{{ast.unparse(node)}}}"}


def _variable(node, name, followed):
    """From the nearest loop, assignments or parameter of this name. None if it cannot be told."""
    while node := getattr(node, "parent", None):
        for loop in node.generators if isinstance(node, _COMPREHENSIONS) else [node]:
            if isinstance(loop, ast.For | ast.comprehension) and _binds(loop.target, name):
                return _loop_values(loop, name, followed)
        if isinstance(node, _FUNCTIONS) and name in (arg.arg for arg in node.args.args):
            return (
                _arguments(node, name, followed)
                if name == "key" and hasattr(node, "name")
                else None
            )
        if isinstance(node, ast.FunctionDef | ast.Module) and (given := _assigned(node, name)):
            return None if None in given else _union(given, followed)
    return None


def _assigned(scope, name):
    """The expressions that are assigned to a name. None stands for a part of one."""
    steps = (step for step in ast.walk(scope) if isinstance(step, ast.Assign))
    return [
        value
        for step in steps
        if _binds(step.targets[0], name)
        for value in _unpacked(step.targets[0], step.value, name)
    ]


def _unpacked(target, value, name):
    if isinstance(target, ast.Name):
        return [value]
    if isinstance(value, ast.IfExp):
        return _unpacked(target, value.body, name) + _unpacked(target, value.orelse, name)
    if isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple):
        pairs = zip(target.elts, value.elts, strict=False)
        return [part for place, part in pairs if _binds(place, name)]
    return [None] if isinstance(target, ast.Tuple) else []


def _binds(target, name):
    return any(isinstance(node, ast.Name) and node.id == name for node in ast.walk(target))


def _union(nodes, followed):
    return {value for node in nodes for value in _values(node, followed)}


def _loop_values(loop, name, followed):
    if items := _items(loop.iter):
        values = [value for item in items for value in _unpacked(loop.target, item, name)]
        return None if None in values else _union(values, followed)
    module = import_module(".".join(loop.path.relative_to(SITE).with_suffix("").parts))
    try:
        values = eval(ast.unparse(loop.iter), {**vars(module)})
    except NameError:  # it is no constant
        return None
    names = [ast.unparse(target) for target in getattr(loop.target, "elts", [])]
    return {str(value[names.index(name)] if names else value) for value in values}


def _items(node):
    """The expressions that a loop runs over, if the function that it is in writes them out."""
    match node:
        case ast.Tuple(items) | ast.List(items) | ast.Dict(items):
            is_written_out = all(item and not isinstance(item, ast.Starred) for item in items)
            return items if is_written_out else None
        case ast.Call(ast.Attribute(table, "items")):
            return [ast.Tuple([key, None]) for key in _items(table) or []]
        case ast.Name(name):
            scope = node
            while not isinstance(scope, ast.FunctionDef | ast.Module):
                scope = scope.parent
            given = _assigned(scope, name)
            return _items(given[0]) if len(given) == 1 else None
    return None


def _arguments(function, name, followed):
    """What any call of a function, or of its class or their subclasses, gives for a parameter."""
    names = [arg.arg for arg in function.args.args if arg.arg not in ("self", "cls")]
    callees = _family(function.parent.name) if function.name == "__init__" else {function.name}
    is_local = isinstance(function.parent, ast.FunctionDef) or re.match("_[^_]", function.name)
    given = []
    for call in _calls():
        if callees & _callees(call) and (call.path == function.path or not is_local):
            given += call.args[names.index(name) :][:1]
            given += [keyword.value for keyword in call.keywords if keyword.arg == name]
    return _union(given, followed)


def _family(class_name):
    """A class, and the subclasses that take over its `__init__`."""
    heirs = (
        node.name
        for node in _nodes()
        if isinstance(node, ast.ClassDef)
        and class_name in map(ast.unparse, node.bases)
        and not any(getattr(member, "name", "") == "__init__" for member in node.body)
    )
    return {class_name}.union(*map(_family, heirs))


def _callees(call):
    name = getattr(call.func, "attr", None) or getattr(call.func, "id", None)
    if name != "__init__":
        return {name}
    while not isinstance(call, ast.ClassDef):
        call = call.parent
    return {ast.unparse(base) for base in call.bases}
