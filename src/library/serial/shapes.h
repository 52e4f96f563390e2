// Shapes in a file. A geometry's first use defines it and gives it a number, and later uses give the number.
#pragma once

#include "serial/coder.h"

// A primitive, or else a geometry.
void ovl_code_shape(ovl_coder *coder, ovl_shape *shape, const ovl_geometry **geometry);

// Lets go of geometry that nobody but a writer holds, so that a long recording of a streaming level does
// not keep all of it. Its number goes to the next new geometry. Each call looks at a few, from `*cursor` on.
void ovl_drop_unused_geometry(ovl_coder *coder, size_t *cursor);
