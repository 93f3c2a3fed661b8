"""Print Python's scene types as TypeScript, so that `tsc` checks the player against them."""

import json
import types
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints, is_typeddict

from perce.hosts import widgets
from perce.hosts.site.recordings import Recorded
from perce.session.messages import Message
from perce.views import types as scenes

SIMPLE = {int: "number", float: "number", str: "string", bool: "boolean", Any: "any"}


def written(kind: Any) -> str:
    origin, parts = get_origin(kind), get_args(kind)
    if kind == scenes.Numbers:
        return "Numbers"
    if is_typeddict(kind):
        return str(kind.__name__)
    if origin is Literal:
        return " | ".join(map(json.dumps, parts))
    if origin in (Union, types.UnionType):
        return " | ".join(map(written, parts))
    if origin is list:
        return f"({written(parts[0])})[]"
    if origin is tuple:
        return f"[{', '.join(map(written, parts))}]"
    if origin is dict:
        return f"Record<string, {written(parts[1])}>"
    return "null" if kind is types.NoneType else SIMPLE[kind]


for shape in filter(
    is_typeddict, [*vars(scenes).values(), *vars(widgets).values(), Message, Recorded]
):
    print(f"interface {shape.__name__} {{")
    for name, kind in get_type_hints(shape).items():
        print(f"  {name}{'?' * (name in shape.__optional_keys__)}: {written(kind)};")
    print("}")
