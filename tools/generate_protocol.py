"""Writes the types and constants that the browser's scripts share with Python.

Run `python -m tools.generate_protocol` after changing a protocol.py under nanameyomi/ui, or a
constant that is listed here. With `--check` it writes nothing, and fails if a file is stale.
The files are committed, so that users need neither this program nor Node.
"""

import argparse
import json
import shutil
import subprocess
import sys
from importlib import import_module
from typing import Any

from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core.core_schema import TupleSchema
from typing_extensions import TypeAliasType, is_typeddict

from nanameyomi.analysis.selection import BY_MARKS
from nanameyomi.paths import SITE, UI
from nanameyomi.ui.common.address import COLUMN_PREFIX, LIKE_PARAMETER
from nanameyomi.ui.common.stretches import HIGHLIGHT_NAMES
from nanameyomi.ui.common.translation import LANGUAGE_KEY
from nanameyomi.ui.segment.protocol import MAX_TYPED_WEIGHT
from nanameyomi.ui.server.protocol import ACTIONS_PATH, PLOTLY_PATH, VISITOR_HEADER
from segmentation.summaries import DEFAULT_SHARE, STEP_SHARES

CONSTANTS = {
    "ACTIONS_PATH": ACTIONS_PATH,
    "BY_MARKS": BY_MARKS,
    "COLUMN_PREFIX": COLUMN_PREFIX,
    "DEFAULT_SHARE": DEFAULT_SHARE,
    "HIGHLIGHT_NAMES": HIGHLIGHT_NAMES,
    "LANGUAGE_KEY": LANGUAGE_KEY,
    "LIKE_PARAMETER": LIKE_PARAMETER,
    "MAX_TYPED_WEIGHT": MAX_TYPED_WEIGHT,
    "PLOTLY_PATH": PLOTLY_PATH,
    "STEP_SHARES": STEP_SHARES,
    "VISITOR_HEADER": VISITOR_HEADER,
}

# A TypedDict cannot say "and any key with this prefix", so Python has these as plain mappings.
_EXACT_TYPES = {
    "ScopeQuery": f"ScopeParameters & {{[column: `{COLUMN_PREFIX}${{string}}`]: string}}",
    "PlaceQuery": "ScopeQuery & PlaceParameters",
}
_BANNER = "// Written by `python -m tools.generate_protocol` from the Python source. Do not edit.\n"


class _SchemaForTypeScript(GenerateJsonSchema):
    """Writes JSON Schema in the dialect that json-schema-to-typescript reads."""

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False  # or each field would get a named type

    def tuple_schema(self, schema: TupleSchema) -> JsonSchemaValue:
        written = super().tuple_schema(schema)
        if "prefixItems" in written:
            written["items"] = written.pop("prefixItems")
        return written


def message_types() -> list[Any]:
    """Collect every TypedDict and named alias that a protocol.py defines."""
    names = [f"nanameyomi.ui.{path.parent.name}.protocol" for path in UI.glob("*/protocol.py")]
    return [
        value
        for name in sorted(names)
        for value in vars(import_module(name)).values()
        if (is_typeddict(value) or isinstance(value, TypeAliasType)) and value.__module__ == name
    ]


def declarations() -> str:
    """Translate the message types into TypeScript, by way of JSON Schema."""
    _, schema = TypeAdapter.json_schemas(
        [(kind.__name__, "validation", TypeAdapter(kind)) for kind in message_types()],
        schema_generator=_SchemaForTypeScript,
    )
    definitions = schema["$defs"] | {name: {"tsType": ts} for name, ts in _EXACT_TYPES.items()}
    index = {name: {"$ref": f"#/$defs/{name}"} for name in sorted(definitions)}
    root = {"title": "Protocol", "type": "object", "properties": index, "$defs": definitions}
    command = [shutil.which("npx") or "npx", "--no", "--", "json2ts"]
    return _BANNER + subprocess.check_output(
        [*command, "--no-additionalProperties", "--bannerComment="],
        input=json.dumps(root),
        cwd=SITE,
        encoding="utf-8",
    )


def constants() -> str:
    """Write the shared constants as a JavaScript module."""
    lines = (f"export const {name} = {json.dumps(value)};\n" for name, value in CONSTANTS.items())
    return _BANNER + "".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="fail if a file is stale")
    only_checks = parser.parse_args().check
    for name, content in {"protocol.d.ts": declarations(), "constants.js": constants()}.items():
        path = UI / "generated" / name
        if not only_checks:
            path.write_text(content, encoding="utf-8", newline="\n")
        elif path.read_text(encoding="utf-8") != content:
            sys.exit(f"{path} is stale. Run `python -m tools.generate_protocol`.")


if __name__ == "__main__":
    main()
