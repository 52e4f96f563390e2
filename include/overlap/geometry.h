/// Hulls, meshes and height fields, and the distance between any two shapes.
///
/// A geometry is made once, never changes and belongs to no world. Any number of components, worlds and
/// threads may use one at the same time. Scale applies to each axis with its sign.
#ifndef OVERLAP_GEOMETRY_H
#define OVERLAP_GEOMETRY_H

#include <overlap/movement.h>
#include <overlap/world.h>

/// The most points that a hull is made from.
#define OVL_MAX_HULL_POINTS 1000000
/// The most of them that may be its corners.
#define OVL_MAX_HULL_CORNERS 16384
/// The most points, and the most triangles, in a mesh or height field.
#define OVL_MAX_TRIANGLES 50000000

/// The kinds of geometry.
typedef enum ovl_geometry_kind {
    OVL_GEOMETRY_HULL = 0,    ///< the solid convex hull of one or more points, of which none is moved
    OVL_GEOMETRY_MESH,        ///< any triangles, each flat and two-sided, so a closed mesh is hollow
    OVL_GEOMETRY_HEIGHT_FIELD ///< a mesh over a grid, with two triangles to a cell
} ovl_geometry_kind;

/// The type of the indices in a caller's array.
typedef enum ovl_index_type {
    OVL_UINT32 = 0,
    OVL_UINT16
} ovl_index_type;

/// How to make a geometry. The arrays are copied, and those that its kind does not use are not read.
/// Strides are in bytes; 0 means packed.
///
/// A height field's point `j * columns + i` is at `(i * cell_x, j * cell_y, height)`. Its cells go row by
/// row, each as the triangles `(i,j) (i+1,j) (i+1,j+1)` and `(i,j) (i+1,j+1) (i,j+1)`.
/// A height that is NaN is a hole: the triangles with that corner are not there, and the others keep their
/// numbers. At least one must be left.
typedef struct ovl_geometry_def {
    uint32_t size;
    ovl_geometry_kind kind;
    ovl_number_type number_type; ///< of `points` and `heights`
    ovl_index_type index_type;   ///< of `triangles`

    const void *points; ///< x, y, z, for a hull or mesh
    size_t point_count, point_stride;

    const void *triangles; ///< three indices into `points`, from 0, for a mesh
    size_t triangle_count, triangle_stride;

    const void *heights;  ///< row by row, for a height field
    size_t columns, rows; ///< at least 2 of each
    size_t height_stride, row_stride;
    double cell_x, cell_y; ///< above 0; 1 by default

    ovl_allocator allocator; ///< must last as long as the geometry, whose last holder calls `release`
} ovl_geometry_def;

/// A hull, from doubles, with no points yet.
static inline ovl_geometry_def ovl_default_geometry_def(void)
{
    ovl_geometry_def def;
    memset(&def, 0, sizeof def);
    def.size = sizeof def;
    def.cell_x = 1;
    def.cell_y = 1;
    return def;
}

/// Why a call was refused that has no world, or only a const one, to leave its reason in.
typedef struct ovl_refusal {
    char message[160];
} ovl_refusal;

/// Makes a geometry, which the caller then holds. `refusal` may be null.
OVL_API ovl_status ovl_create_geometry(const ovl_geometry_def *def, ovl_geometry **geometry,
                                       ovl_refusal *refusal);

/// Takes one more hold on a geometry, from any thread. Null is harmless.
OVL_API void ovl_retain_geometry(const ovl_geometry *geometry);

/// Gives up one hold, from any thread, and frees the geometry if it was the last. Components and
/// snapshots have holds of their own. Null is harmless.
OVL_API void ovl_release_geometry(const ovl_geometry *geometry);

/// What a geometry is. With its points, and a mesh's faces, this is enough to make it again.
typedef struct ovl_geometry_info {
    uint32_t size;
    ovl_geometry_kind kind;
    ovl_number_type number_type; ///< OVL_FLOAT if floats hold all of its points, or heights, exactly
    uint32_t point_count;        ///< as given, so a hull's inner points count
    uint32_t face_count; ///< a hull's polygons, or the triangles of the other kinds, those of holes included
    uint32_t columns, rows; ///< a height field's, or 0
    double cell_x, cell_y;  ///< likewise
    ovl_vec3 low, high;     ///< the bounds of its faces
    uint64_t hash;          ///< of its kind and the values that define it; the same on every machine
    uint64_t bytes;         ///< held from the allocator
} ovl_geometry_info;

/// Fills the first `size` bytes of `info`, with zeros if `geometry` is null. Callers want
/// ovl_get_geometry_info.
OVL_API void ovl_read_geometry_info(const ovl_geometry *geometry, ovl_geometry_info *info, size_t size);

/// Describes a geometry.
static inline ovl_geometry_info ovl_get_geometry_info(const ovl_geometry *geometry)
{
    ovl_geometry_info info;
    ovl_read_geometry_info(geometry, &info, sizeof info);
    return info;
}

/// A point, exactly as it was given, but with 0 for -0. A hole has a NaN height. An index past the last gives
/// the origin.
OVL_API ovl_vec3 ovl_get_geometry_point(const ovl_geometry *geometry, uint32_t index);

/// Returns how many corners a face has, or 0 in a hole and past the last face, and stores the first
/// `capacity` of them as indices of points. A triangle is as it was given. A hull's faces run anticlockwise,
/// seen from outside: a flat hull has two, and a line or a point has one, with two corners or one.
OVL_API size_t ovl_get_geometry_face(const ovl_geometry *geometry, uint32_t index, uint32_t *corners,
                                     size_t capacity);

/// A primitive or a geometry, somewhere in space.
typedef struct ovl_placed_shape {
    ovl_shape shape;              ///< not read if there is a geometry
    const ovl_geometry *geometry; ///< or null
    ovl_transform transform;
} ovl_placed_shape;

/// A primitive, unturned, at a position.
static inline ovl_placed_shape ovl_shape_at(ovl_shape shape, ovl_vec3 position)
{
    ovl_placed_shape placed = {shape, NULL, ovl_identity()};
    placed.transform.position = position;
    return placed;
}

/// How far one shape is from another. With a mesh, it is the least over the triangles.
typedef struct ovl_gap {
    double distance;       ///< or, if they intersect, minus the length of the shortest way out
    ovl_vec3 normal;       ///< unit; moving the asking shape along it widens the gap
    ovl_vec3 point;        ///< on the other shape: the nearest point, or one in both if they intersect
    uint32_t triangle;     ///< of the other shape, or OVL_NO_TRIANGLE
    uint32_t own_triangle; ///< of the asking shape, likewise
} ovl_gap;

/// The distance or penetration depth from `asking` to `other`.
OVL_API ovl_status ovl_measure_gap(const ovl_placed_shape *asking, const ovl_placed_shape *other,
                                   ovl_gap *gap);

#endif
