// The bounding volume hierarchy (BVH) over the triangles of a mesh or height field.
#pragma once

#include "base/memory.h"
#include "math/vector.h"

#include <overlap/geometry.h>

// A child with this bit is a leaf. Its other bits are twice a triangle's index, plus 1 if the leaf also
// holds the next triangle. Meshes mostly come in quads, so that nearly halves the tree.
#define OVL_MESH_LEAF 0x80000000U

static inline uint32_t ovl_first_triangle(uint32_t leaf)
{
    return (leaf ^ OVL_MESH_LEAF) >> 1;
}

// No path from the root passes more nodes than this.
#define OVL_MESH_DEPTH 56

// The most children of a node.
#define OVL_MESH_FAN 8

// Two cache lines. The children's planes are at `origin + step * byte`, rounded outward.
typedef struct ovl_mesh_node {
    _Alignas(OVL_CACHE_LINE) float origin[3];
    float step[3];

    // In a large mesh the indices and the points each miss the cache, so a search waits for both at once. It
    // guesses that a leaf's points are near `first_point + point_offsets[lane]`, and near `point_span` past
    // that.
    uint32_t first_point, point_span;
    uint32_t children[OVL_MESH_FAN]; // 0, which is the root's index, for none
    uint8_t planes[6][OVL_MESH_FAN]; // low x, high x, low y and so on, for each child
    uint16_t point_offsets[OVL_MESH_FAN];
} ovl_mesh_node;

// Nodes hold `(point - anchor) / unit`, which is within 1 of zero, so floats serve any mesh anywhere.
typedef struct ovl_bvh {
    const ovl_mesh_node *nodes;
    ovl_vec3 anchor;
    double unit;
    float free_path; // about how far a line goes between triangles, over the three sides of a unit cube
    bool is_large;   // too large to stay in the cache
    bool uses_avx2;
} ovl_bvh;

// Builds the BVH of a geometry's triangles, and sets its bounds. Fails only for want of memory.
ovl_status ovl_build_bvh(ovl_memory *memory, ovl_geometry *geometry);

// A search of a scaled mesh, in its own frame. It finds every triangle that a block meets within `*limit`
// of its travel, or if `by_distance`, that is within `*limit` of it. Near ones come first.
typedef struct ovl_bvh_search {
    const ovl_geometry *mesh;
    ovl_vec3 scale;
    ovl_extent block;
    ovl_vec3 travel;
    bool by_distance;
    const double *limit; // which `visit` may lower, or make negative to stop
    void *context;
    void (*visit)(void *context, uint32_t triangle);
    bool (*admit)(void *context, ovl_extent bounds); // unless null, whether to look inside a node or leaf
} ovl_bvh_search;

void ovl_search_bvh(const ovl_bvh_search *search);

// A search by distance that wants them all, in any order. In place of `visit`, this gets some at a time.
typedef void ovl_triangle_sink(void *context, const uint32_t *triangles, size_t count);
void ovl_gather_from_bvh(const ovl_bvh_search *search, ovl_triangle_sink *sink);

// A search for a ray, whose block is hardly more than a point. It leaves out most triangles that the ray only
// passes near. Which those are, and the order of the rest, depend on the processor.
void ovl_trace_bvh(const ovl_bvh_search *search);

// What those call for a BVH that `uses_avx2`.
void ovl_search_bvh_avx2(const ovl_bvh_search *search);
void ovl_gather_from_bvh_avx2(const ovl_bvh_search *search, ovl_triangle_sink *sink);
bool ovl_trace_bvh_avx2(const ovl_bvh_search *search); // false if it needs the general search
