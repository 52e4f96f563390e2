// Builds a mesh's BVH from the top down, splitting by surface area over bins.
// Wald, "On fast Construction of SAH-based Bounding Volume Hierarchies", 2007.
#include "base/quad.h"
#include "mesh/geometry.h"

enum {
    BINS = 16,
    // A run this short is sorted and cut into fours, which fills the lowest nodes, and they are most of all.
    SHORT_RUN = 16,
    // Below this depth runs are just halved, which takes at most 26 more levels.
    DEEPEST_BINNING = OVL_MESH_DEPTH - 28,
    // A mesh with fewer triangles stays in the cache.
    FEWEST_HINTED = 1 << 15
};

// A leaf keeps its reference in the fourth lanes, in two halves that floats hold exactly.
typedef struct bounds {
    ovl_quad low, high;
} bounds;

// Consecutive leaves.
typedef struct run {
    bounds *leaves;
    uint32_t count;
    bounds outer, centres; // centres are doubled
} run;

typedef struct builder {
    ovl_mesh_node *nodes;
    uint32_t node_count;
} builder;

static bounds nothing(void)
{
    return (bounds){ovl_splat(4), ovl_splat(-4)};
}

static bounds join(bounds a, bounds b)
{
    return (bounds){ovl_quad_min(a.low, b.low), ovl_quad_max(a.high, b.high)};
}

static float area(bounds box)
{
    ovl_quad size = box.high - box.low;
    return size[0] * size[1] + size[1] * size[2] + size[2] * size[0];
}

static float centre_of(const bounds *leaf, int axis)
{
    return leaf->low[axis] + leaf->high[axis];
}

static run make_run(bounds *leaves, uint32_t count)
{
    run made = {leaves, count, nothing(), nothing()};
    for (uint32_t i = 0; i < count; i++) {
        ovl_quad centre = leaves[i].low + leaves[i].high;
        made.outer = join(made.outer, leaves[i]);
        made.centres = join(made.centres, (bounds){centre, centre});
    }
    return made;
}

static uint32_t split_short(const run *whole, int axis)
{
    bounds *leaves = whole->leaves;
    for (uint32_t i = 1; i < whole->count; i++) {
        bounds leaf = leaves[i];
        uint32_t at = i;
        for (; at > 0 && centre_of(&leaves[at - 1], axis) > centre_of(&leaf, axis); at--) {
            leaves[at] = leaves[at - 1];
        }
        leaves[at] = leaf;
    }
    return whole->count > 4 ? (whole->count + 4) / 8 * 4 : whole->count / 2;
}

// The first bin of the cheapest upper side. The first and last bins are not empty.
static int cheapest_cut(const bounds boxes[BINS], const uint32_t counts[BINS], uint32_t total)
{
    float upper_areas[BINS];
    bounds side = nothing();
    for (int i = BINS - 1; i > 0; i--) {
        side = join(side, boxes[i]);
        upper_areas[i] = area(side);
    }
    int best = BINS / 2;
    float least = area(join(side, boxes[0])) * (float)total;
    uint32_t below = 0;
    side = nothing();
    for (int i = 1; i < BINS; i++) {
        side = join(side, boxes[i - 1]);
        below += counts[i - 1];
        float cost = area(side) * (float)below + upper_areas[i] * (float)(total - below);
        if (cost < least) {
            least = cost;
            best = i;
        }
    }
    return best;
}

static uint32_t split_by_area(const run *whole, int axis)
{
    bounds *leaves = whole->leaves;
    float first = whole->centres.low[axis];
    float per_length = (BINS - 0.01F) / (whole->centres.high[axis] - first);
    bounds boxes[BINS];
    uint32_t counts[BINS] = {0};
    for (int i = 0; i < BINS; i++) {
        boxes[i] = nothing();
    }
    for (uint32_t i = 0; i < whole->count; i++) {
        int bin = (int)((centre_of(&leaves[i], axis) - first) * per_length);
        boxes[bin] = join(boxes[bin], leaves[i]);
        counts[bin]++;
    }
    int cut = cheapest_cut(boxes, counts, whole->count);

    // Swapping every leaf costs less than the branch that would choose which.
    uint32_t below = 0;
    for (uint32_t i = 0; i < whole->count; i++) {
        int bin = (int)((centre_of(&leaves[i], axis) - first) * per_length);
        bounds leaf = leaves[i];
        leaves[i] = leaves[below];
        leaves[below] = leaf;
        below += bin < cut;
    }
    return below;
}

// Reorders a run of two or more, and returns the length of its first part.
static uint32_t split(const run *whole, int depth)
{
    ovl_quad spread = whole->centres.high - whole->centres.low;
    int axis = spread[1] > spread[0];
    axis = spread[2] > spread[axis] ? 2 : axis;
    if (whole->count <= SHORT_RUN) {
        return split_short(whole, axis);
    }
    return depth < DEEPEST_BINNING && spread[axis] > 1e-30F ? split_by_area(whole, axis) : whole->count / 2;
}

// Which run to split next, or -1. A run of up to four fits one node, so it waits for the longer ones.
static int next_to_split(const run *runs, int count)
{
    int best = -1;
    float largest = -1;
    for (int i = 0; i < count; i++) {
        if (runs[i].count > 4 && area(runs[i].outer) > largest) {
            largest = area(runs[i].outer);
            best = i;
        }
    }
    for (int i = 0; i < count && best < 0; i++) {
        best = runs[i].count > 1 && runs[i].count + (uint32_t)count <= 5 ? i : -1;
    }
    return best;
}

static void set_planes(ovl_mesh_node *node, bounds outer, const run *runs, int count)
{
    // The slack covers the rounding here and in decoding, and 254 steps leave it room.
    const float slack = 0x1p-10F;
    ovl_quad step = ovl_quad_max((outer.high - outer.low) / ovl_splat(254), ovl_splat(1e-18F));
    for (int axis = 0; axis < 3; axis++) {
        node->origin[axis] = outer.low[axis];
        node->step[axis] = step[axis];
        float per_step = 1 / step[axis];
        for (int i = 0; i < count; i++) {
            float low = (runs[i].outer.low[axis] - outer.low[axis]) * per_step;
            float high = (runs[i].outer.high[axis] - outer.low[axis]) * per_step;
            node->planes[2 * axis][i] = (uint8_t)(int)(low - slack);
            node->planes[2 * axis + 1][i] = (uint8_t)(int)(high + slack + 1);
        }
    }
}

static uint32_t add_node(builder *self, const run *whole, int depth)
{
    OVL_ASSERT(depth < OVL_MESH_DEPTH);
    run runs[4] = {*whole};
    int count = 1;
    for (int next; count < 4 && (next = next_to_split(runs, count)) >= 0; count++) {
        uint32_t cut = split(&runs[next], depth);
        runs[count] = make_run(runs[next].leaves + cut, runs[next].count - cut);
        runs[next] = make_run(runs[next].leaves, cut);
    }

    uint32_t index = self->node_count++;
    ovl_mesh_node node = {0};
    set_planes(&node, whole->outer, runs, count);
    for (int i = 0; i < count; i++) {
        const bounds *leaf = runs[i].leaves;
        node.children[i] = runs[i].count == 1 ? (uint32_t)leaf->high[3] << 16 | (uint32_t)leaf->low[3]
                                              : add_node(self, &runs[i], depth + 1);
    }
    self->nodes[index] = node;
    return index;
}

static void set_frame(ovl_geometry *geometry)
{
    ovl_vec3 corners[3];
    ovl_corners_of(geometry, 0, corners);
    ovl_vec3 low = corners[0];
    ovl_vec3 high = corners[0];
    for (uint32_t triangle = 0; triangle < geometry->info.face_count; triangle++) {
        ovl_corners_of(geometry, triangle, corners);
        low = ovl_lower(ovl_lower(low, corners[0]), ovl_lower(corners[1], corners[2]));
        high = ovl_upper(ovl_upper(high, corners[0]), ovl_upper(corners[1], corners[2]));
    }
    geometry->info.low = low;
    geometry->info.high = high;

    // Not the centre, which one stray point would take far from all the detail.
    geometry->bvh.anchor = ovl_lower(ovl_upper((ovl_vec3){0, 0, 0}, low), high);
    geometry->bvh.unit = ovl_max(ovl_largest(ovl_sub(high, low)), 1e-100);
}

static bounds bounds_of(const ovl_geometry *geometry, uint32_t triangle, double per_unit)
{
    ovl_vec3 corners[3];
    ovl_corners_of(geometry, triangle, corners);
    bounds box = nothing();
    for (int i = 0; i < 3; i++) {
        ovl_vec3 point = ovl_scale(ovl_sub(corners[i], geometry->bvh.anchor), per_unit);
        ovl_quad narrow = ovl_narrow(point.x, point.y, point.z);
        box = join(box, (bounds){narrow, narrow});
    }
    return box;
}

// Returns how many.
static uint32_t make_leaves(const ovl_geometry *geometry, bounds *leaves)
{
    double per_unit = 1 / geometry->bvh.unit;
    uint32_t count = 0;
    bool has_room = false;
    for (uint32_t triangle = 0; triangle < geometry->info.face_count; triangle++) {
        bounds box = bounds_of(geometry, triangle, per_unit);
        uint32_t reference = OVL_MESH_LEAF | triangle << 1;
        bool pairs = has_room && area(join(box, leaves[count - 1])) <= area(box) + area(leaves[count - 1]);
        if (pairs) {
            box = join(box, leaves[--count]);
            reference--; // the triangle before, and this one
        }
        box.low[3] = (float)(reference & 0xffff);
        box.high[3] = (float)(reference >> 16);
        leaves[count++] = box;
        has_room = !pairs;
    }
    return count;
}

static ovl_point_hints hints_for(const ovl_geometry *mesh, const ovl_mesh_node *node)
{
    ovl_point_hints hints = {0};
    for (int i = 0; i < 4; i++) {
        uint32_t leaf = node->children[i];
        if (!(leaf & OVL_MESH_LEAF)) {
            continue;
        }
        const uint32_t *indices = mesh->indices + (size_t)ovl_first_triangle(leaf) * 3;
        uint32_t *ends = hints.ends[i];
        ends[0] = UINT32_MAX;
        for (int j = 0; j < (leaf & 1 ? 6 : 3); j++) {
            ends[0] = indices[j] < ends[0] ? indices[j] : ends[0];
            ends[1] = indices[j] > ends[1] ? indices[j] : ends[1];
        }
    }
    return hints;
}

// Copies the nodes to a block of the right size.
static void keep_nodes(ovl_memory *memory, ovl_geometry *geometry, const builder *self)
{
    bool hinted = geometry->indices && geometry->info.face_count >= FEWEST_HINTED;
    size_t room = self->node_count + OVL_MESH_LOOKAHEAD;
    geometry->built_size = room * (sizeof(ovl_mesh_node) + (hinted ? sizeof(ovl_point_hints) : 0));
    ovl_mesh_node *nodes = geometry->built = ovl_allocate(memory, geometry->built_size);
    if (!nodes) {
        return;
    }
    geometry->bvh.nodes = memcpy(nodes, self->nodes, self->node_count * sizeof *nodes);
    ovl_point_hints *hints = hinted ? (ovl_point_hints *)(nodes + room) : NULL;
    for (uint32_t i = 0; hints && i < self->node_count; i++) {
        hints[i] = hints_for(geometry, &nodes[i]);
    }
    geometry->bvh.hints = hints;
}

ovl_status ovl_build_bvh(ovl_memory *memory, ovl_geometry *geometry)
{
    set_frame(geometry);
    size_t leaves_size = geometry->info.face_count * sizeof(bounds);
    bounds *leaves = ovl_allocate(memory, leaves_size);
    if (!leaves) {
        return OVL_ERROR_OUT_OF_MEMORY;
    }
    run all = make_run(leaves, make_leaves(geometry, leaves));

    // Every node has two or more children, so there are fewer nodes than leaves.
    size_t room = all.count * sizeof(ovl_mesh_node);
    builder self = {ovl_allocate(memory, room), 0};
    if (self.nodes) {
        add_node(&self, &all, 0);
    }
    ovl_release(memory, leaves, leaves_size);
    if (self.nodes) {
        keep_nodes(memory, geometry, &self);
    }
    ovl_release(memory, self.nodes, room);
    return geometry->built ? OVL_OK : OVL_ERROR_OUT_OF_MEMORY;
}
