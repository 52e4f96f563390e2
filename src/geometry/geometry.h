// What a geometry holds.
#pragma once

#include <overlap/geometry.h>

struct ovl_geometry {
    ovl_geometry_info info;
};
