// Reads what a scene's `geometry` operation is made from.
#pragma once

#include "formats/scene/fields.h"

#define GEOMETRY_SOURCE_KEYS (KEY(HULL) | KEY(VERTICES) | KEY(HEIGHTS) | KEY(FILE))

// Even if it fails, `source` must be freed.
void read_geometry(fields *from, geometry_source *source);
