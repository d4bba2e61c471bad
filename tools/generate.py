"""Write `numbatensor/_generated` from the ops' declarations. `--check` fails if it is stale.

Each public form of an op is a function of its own, with a real signature. It checks the arguments
by their annotations and calls the implementation. One that is a single `return` is written out in
place of that call, so a declaration costs no more than a function written by hand.
"""

import ast
import builtins
import subprocess
import sys

from generator import PACKAGE
from generator.files import File
from generator.forms import DECLARATIONS, definition, forms_of, operators
from generator.signatures import indent

FILES = {
    "functions": "The functions of the package, many of which are methods too.",
    "methods": "The members of Tensor.",
    "fft": "The functions of `fft`.",
    "linalg": "The functions of `linalg`.",
    "special": "The functions of `special`.",
    "functional": "The functions of `nn.functional`.",
    "rnn": "The functions of `nn.utils.rnn`.",
}


def aliases_of(forms, form):
    return [each + "_" * (form == "in place") for each in forms.get("aliases", "").split()]


def generate():
    """The text of each file."""
    public = {name: set() for name in FILES}
    for declaration in DECLARATIONS:
        home = declaration.forms.get("namespace", "functions").split(".")[-1]
        for name, form, variants in forms_of(declaration):
            names = name, *aliases_of(declaration.forms, form)
            public[home if "function" in variants else "methods"].update(names)
    files = {name: File(names) for name, names in public.items()}
    methods, members = files["methods"], {"__hash__": "object.__hash__"}
    methods.public -= set(vars(builtins))
    methods.imports["_functions"] = "numbatensor._generated.", "functions"

    for declaration in DECLARATIONS:
        (target, _, forms), shared = declaration, []
        file = files[forms.get("namespace", "functions").split(".")[-1]]
        for name, form, variants in forms_of(declaration):
            aliases = aliases_of(forms, form)
            if variants == "attribute":
                getter = methods.refer(target.__module__, target.__name__)
                setter = f", lambda self, value: {getter}(self).__setitem__(..., value)"
                setter *= forms.get("assignable", False)
                if own := forms.get("setter"):
                    setter = f", {methods.refer(own.__module__, own.__name__)}"
                members[name] = f"property({getter}{setter})"
                continue
            if "function" in variants:
                definition(file, name, name, target, forms, form)
                functions = [each for each in aliases if "." not in each]
                file.code += [f"{each} = {name}" for each in functions]
                file.exported += [name, *functions]
                shared.append(f"_functions.{name}")
            else:
                local = f"Tensor.{name}{'_' * (name in vars(builtins))}"
                shared.append(definition(methods, name, local, target, forms, form))
            for each in (name, *aliases) if "method" in variants else ():
                members[each.removeprefix("Tensor.")] = shared[-1]
        if "operator" in forms:
            members |= operators(methods, target, forms, shared)

    members["__new__"] = f"staticmethod({members['__new__']})"
    listing = "\n".join(f"{name} = {value}" for name, value in sorted(members.items()))
    doc = '"""Type checkers and editors see this as the base class of Tensor."""\n\n'
    methods.code += [f"class Methods:\n{indent(doc + listing)}", "attach(Methods)"]
    methods.exported.append("Methods")
    return {name: file.text(FILES[name]) for name, file in files.items()}


def meaning(text):
    """What is left of a module when the order of its imports and its formatting are set aside."""
    imports, rest = set(), ast.parse(text).body
    for node in rest:
        if isinstance(node, ast.If):
            rest += node.body
        elif isinstance(node, ast.Import | ast.ImportFrom):
            module = getattr(node, "module", "")
            imports |= {(module, each.name, each.asname) for each in node.names}
    others = ast.If | ast.Import | ast.ImportFrom
    return imports, [ast.dump(node) for node in rest if not isinstance(node, others)]


if __name__ == "__main__":
    texts = {PACKAGE / f"_generated/{name}.py": text for name, text in generate().items()}
    stale = [path for path, text in texts.items() if meaning(path.read_text()) != meaning(text)]
    if "--check" in sys.argv:
        sys.exit(
            f"{[path.name for path in stale]} stale: run python tools/generate.py" if stale else 0
        )
    for path in stale:
        path.write_text(texts[path])
        for command in (["check", "--select=I", "--fix"], ["format"]):
            subprocess.run([sys.executable, "-m", "ruff", *command, "--quiet", path], check=True)
