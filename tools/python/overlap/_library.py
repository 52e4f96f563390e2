"""The library's structs and statuses, as Python sees them."""

from typing import Any, TypeAlias

import numpy as np

from ._extension import ffi, lib

CData: TypeAlias = Any


class Error(Exception):
    """A refusal, in the library's words.

    `status` names its code, such as "OVL_ERROR_LIMIT". A refused call has had no effect, unless `carried_out`
    is true: then it did its work but for what a limit held back, and `result` is what it would have returned.
    """

    status: str = ""
    carried_out: bool = False
    result: Any = None


def refusal(status: int, message: CData = None) -> Error:
    """The exception for a status, with the particulars if the library gave any."""
    error = Error(text(message) or text(lib.ovl_status_message(status)))
    error.status = ffi.string(ffi.cast("ovl_status", status))
    return error


def check(status: int, message: CData = None) -> None:
    """Raises any status but OVL_OK."""
    if status != lib.OVL_OK:
        raise refusal(status, message)


def text(string: CData) -> str:
    """A copy of a C string."""
    return str(ffi.string(string).decode(errors="replace")) if string else ""


def pointer(array: np.ndarray[Any, Any], ctype: str = "void *") -> CData:
    """The address of a contiguous array, which the caller keeps alive."""
    return ffi.cast(ctype, ffi.from_buffer(array))


def fill(struct: CData, **fields: Any) -> None:
    """Sets the fields that are not None. An array gives its address, and a dict the fields of a struct."""
    for name, value in fields.items():
        if isinstance(value, dict):
            fill(getattr(struct, name), **value)
        elif isinstance(value, np.ndarray) and value.ndim and is_pointer(getattr(struct, name)):
            setattr(struct, name, pointer(value))
        elif value is not None:
            try:
                setattr(struct, name, value.item() if isinstance(value, np.generic) else value)
            except (TypeError, OverflowError) as error:
                raise ValueError(f"{name} cannot be {value!r}: {error}") from None


def is_pointer(field: object) -> bool:
    """Whether a field that has been read from a struct is a pointer."""
    return isinstance(field, ffi.CData) and ffi.typeof(field).kind == "pointer"


def define(kind: str, /, **fields: Any) -> CData:
    """An ovl_KIND with its defaults but for these fields. It keeps alive all that they point to."""
    struct = ffi.new(f"ovl_{kind} *", getattr(lib, f"ovl_default_{kind}")())
    fill(struct, **fields)
    return ffi.gc(struct, lambda _: fields)


def layout(ctype: CData) -> np.dtype[Any]:
    """The dtype with a C type's layout. A vector is a row of numbers, and a handle is one integer."""
    ctype = ffi.typeof(ctype) if isinstance(ctype, str) else ctype
    name, size = ctype.cname.removeprefix("struct "), ffi.sizeof(ctype)
    if name in ("ovl_vec3", "ovl_quat"):
        return np.dtype((np.float64, size // 8))
    if name in ("ovl_component", "ovl_actor"):
        return np.dtype(np.uint64)
    if ctype.kind == "struct":
        names, fields = zip(*ctype.fields, strict=True)
        formats, offsets = [layout(field.type) for field in fields], [field.offset for field in fields]
        return np.dtype({"names": names, "formats": formats, "offsets": offsets, "itemsize": size})
    return np.dtype("bool" if name == "_Bool" else name.removesuffix("_t"))
