// Geometries for tests, and slow answers about convex shapes that share only basic arithmetic with the
// library.
#pragma once

#include "samples.h"

ovl_geometry *make_hull(const ovl_vec3 *points, size_t count);
ovl_geometry *make_mesh(const ovl_vec3 *points, size_t point_count, const uint32_t *triangles, size_t count);

// Unturned and unscaled, at the origin.
ovl_volume volume_of(const ovl_geometry *geometry);

// Turned and placed as by roll_volume, and often scaled, mirrored or flattened.
ovl_volume roll_placement(dice *random, const ovl_geometry *geometry);

// A primitive, a hull of up to seven points or a mesh of one triangle. Flat and collinear ones are common.
// The caller releases its geometry.
ovl_volume roll_convex(dice *random);

// The distance between convex shapes as `mover` goes by `travel`, or minus the depth if they meet.
double slow_gap(const ovl_volume *mover, ovl_vec3 travel, const ovl_volume *target);

// How far apart they are along a unit direction from the target.
double slow_separation(const ovl_volume *mover, const ovl_volume *target, ovl_vec3 direction);

// How far their outlines overlap, seen along `travel`.
double slow_outline_overlap(const ovl_volume *mover, ovl_vec3 travel, const ovl_volume *target);
