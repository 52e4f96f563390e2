"""Writes the C source of the extension, whose declarations are read from the headers.

usage: write_extension.py OUTPUT.c
"""

import re
import sys
from pathlib import Path

from cffi import FFI

HERE = Path(__file__).resolve().parent
INCLUDE = HERE.parents[1] / "include"


def declarations(header: Path, seen: set[Path]) -> str:
    """A header and those that it includes, less the bodies and directives that cffi cannot read."""
    if header in seen:
        return ""
    seen.add(header)
    text = header.read_text(encoding="utf-8")
    included = [declarations(INCLUDE / name, seen) for name in re.findall(r"#include <(overlap/.*)>", text)]
    text = re.sub(r"^static inline (.*?)\n\{.*?^\}", r"\1;", text, flags=re.MULTILINE | re.DOTALL)
    text = re.sub(r"^#(?!define \w+ \d+$).*|^OVL_API ", "", text, flags=re.MULTILINE)
    return "".join(included) + text


headers = [INCLUDE / "overlap/overlap.h", *sorted(HERE.glob("*.h"))]
read: set[Path] = set()
ffi = FFI()
ffi.cdef("".join(declarations(header, read) for header in headers) + "#define OVL_NO_TRIANGLE ...")
ffi.set_source("overlap._extension", "".join(f'#include "{header}"\n' for header in headers))
ffi.emit_c_code(sys.argv[1])
