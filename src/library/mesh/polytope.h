// The corners, edges and faces of a convex shape, which may be flat, a segment or a point.
#pragma once

#include "base/memory.h"
#include "math/vector.h"

typedef struct ovl_face {
    ovl_vec3 normal;       // unit, outward
    uint32_t first, count; // its corners, in `rings`
} ovl_face;

typedef struct ovl_edge {
    uint16_t ends[2];
    uint16_t faces[2]; // not read if there are no faces
    uint16_t wings[2]; // a further corner of each face; for a segment, the ends
} ovl_edge;

typedef struct ovl_polytope {
    uint32_t corner_count, edge_count, face_count;
    const ovl_vec3 *corners;
    const ovl_edge *edges;
    const ovl_face *faces; // two if it is flat, and none for a segment or point
    const uint16_t *rings;
} ovl_polytope;

// From -1 to 1 on each axis.
extern const ovl_polytope ovl_cube;

// In proportion to dividing by the scale, and still right when one part of it is zero.
static inline ovl_vec3 ovl_scaled_normal(ovl_vec3 normal, ovl_vec3 scale)
{
    ovl_vec3 cofactors = {copysign(scale.y * scale.z, scale.x), copysign(scale.z * scale.x, scale.y),
                          copysign(scale.x * scale.y, scale.z)};
    return ovl_direction(ovl_mul(normal, cofactors));
}

typedef struct ovl_hull {
    ovl_polytope polytope;
    const uint32_t *sources; // the point that each corner came from
    ovl_vec3 mean;           // of the corners
    bool is_box;             // unturned, and centred on the origin
} ovl_hull;

// Builds the hull of a geometry's points, and sets its bounds. Fails for want of memory, or with
// OVL_ERROR_LIMIT for too many corners.
ovl_status ovl_build_hull(ovl_memory *memory, ovl_geometry *geometry);
