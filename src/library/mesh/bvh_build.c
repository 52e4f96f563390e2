// Builds a mesh's BVH from the top down, splitting by surface area over bins.
// Wald, "On fast Construction of SAH-based Bounding Volume Hierarchies", 2007.
#include "base/quad.h"
#include "mesh/geometry.h"

enum {
    BINS = 16,
    FAN = OVL_MESH_FAN,
    // A longer run is binned by a sample of about this many.
    MOST_BINNED = 1024,
    // Below this depth runs are just halved, which takes at most 26 more levels.
    DEEPEST_BINNING = OVL_MESH_DEPTH - 28,
    // A mesh with fewer triangles stays in the cache.
    FEWEST_LARGE = 1 << 15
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

// Leaves counted by where their centres lie, along each axis.
typedef struct binning {
    ovl_quad first, per_length;
    bounds boxes[BINS][3];
    ovl_quad counts[BINS];
    int bins;
} binning;

static void fill_bins(binning *self, const run *whole)
{
    ovl_quad spread = whole->centres.high - whole->centres.low;
    self->bins = whole->count > 8 * FAN ? BINS : BINS / 2;
    self->first = whole->centres.low;
    self->per_length = ovl_splat((float)self->bins - 0.01F) / ovl_quad_max(spread, ovl_splat(1e-30F));
    for (int i = 0; i < self->bins; i++) {
        self->boxes[i][0] = self->boxes[i][1] = self->boxes[i][2] = nothing();
        self->counts[i] = ovl_splat(0);
    }
    uint32_t stride = whole->count / MOST_BINNED | 1;
    for (uint32_t i = 0; i < whole->count; i += stride) {
        bounds leaf = whole->leaves[i];
        ovl_int_quad bins = ovl_truncate((leaf.low + leaf.high - self->first) * self->per_length);
        for (int axis = 0; axis < 3; axis++) {
            self->boxes[bins[axis]][axis] = join(self->boxes[bins[axis]][axis], leaf);
            self->counts[bins[axis]][axis] += (float)stride;
        }
    }
}

// Adds a bin to one side of a cut on each axis, and returns what those sides cost. Leaves are counted by the
// nodes that they need, which keeps the lowest nodes full, and they are most of all. A search
// enters only some of them, so the count is raised to the power of three quarters.
static inline ovl_quad add_bin(const binning *binned, int bin, bounds sides[3], ovl_quad *counts)
{
    ovl_quad sizes[4] = {{0}};
    for (int axis = 0; axis < 3; axis++) {
        sides[axis] = join(sides[axis], binned->boxes[bin][axis]);
        sizes[axis] = sides[axis].high - sides[axis].low;
    }
    ovl_transpose(sizes);
    *counts += binned->counts[bin];
    ovl_quad nodes = __builtin_convertvector((ovl_truncate(*counts) + (FAN - 1)) / FAN, ovl_quad);
    ovl_quad areas = sizes[0] * sizes[1] + sizes[1] * sizes[2] + sizes[2] * sizes[0];
    return ovl_select(*counts > 0, areas * ovl_quad_sqrt(nodes * ovl_quad_sqrt(nodes)), ovl_splat(1e30F));
}

// The first bin of the cheapest upper side, and its axis. Both stay as given if no cut parts the sample.
static void find_cheapest_cut(const binning *binned, int *cut, int *axis)
{
    ovl_quad upper_costs[BINS], counts = {0};
    bounds sides[3] = {nothing(), nothing(), nothing()};
    for (int i = binned->bins - 1; i > 0; i--) {
        upper_costs[i] = add_bin(binned, i, sides, &counts);
    }
    sides[0] = sides[1] = sides[2] = nothing();
    ovl_quad least = ovl_splat(1e29F), cuts = counts = ovl_splat(0);
    for (int i = 1; i < binned->bins; i++) {
        ovl_quad cost = add_bin(binned, i - 1, sides, &counts) + upper_costs[i];
        cuts = ovl_select(cost < least, ovl_splat((float)i), cuts);
        least = ovl_quad_min(cost, least);
    }
    for (int i = 0; i < 3; i++) {
        *axis = least[i] < least[*axis] ? i : *axis;
    }
    *cut = cuts[*axis] > 0 ? (int)cuts[*axis] : *cut;
}

// Reorders a run, and returns the length of its first part.
static uint32_t split(const run *whole, int depth)
{
    ovl_quad spread = whole->centres.high - whole->centres.low;
    int axis = spread[1] > spread[0];
    axis = spread[2] > spread[axis] ? 2 : axis;
    if (depth >= DEEPEST_BINNING || spread[axis] <= 1e-30F) {
        return whole->count / 2;
    }
    binning binned;
    fill_bins(&binned, whole);
    int cut = binned.bins / 2;
    find_cheapest_cut(&binned, &cut, &axis);

    // Swapping every leaf costs less than the branch that would choose which.
    bounds *leaves = whole->leaves;
    float first = binned.first[axis], per_length = binned.per_length[axis];
    uint32_t below = 0;
    for (uint32_t i = 0; i < whole->count; i++) {
        int bin = (int)((centre_of(&leaves[i], axis) - first) * per_length);
        bounds leaf = leaves[i];
        leaves[i] = leaves[below];
        leaves[below] = leaf;
        below += bin < cut;
    }
    OVL_ASSERT(below > 0 && below < whole->count);
    return below;
}

// The run with the largest area of those whose lengths are in a range, or -1.
static int largest_run(const run *runs, int count, uint32_t shortest, uint32_t longest)
{
    int best = -1;
    float largest = -1;
    for (int i = 0; i < count; i++) {
        if (runs[i].count >= shortest && runs[i].count <= longest && area(runs[i].outer) > largest) {
            largest = area(runs[i].outer);
            best = i;
        }
    }
    return best;
}

// Cuts the first run into a node's children, and returns how many. A run that fits one node is kept whole,
// unless there is room left for all its leaves.
static int make_children(run runs[FAN], int depth)
{
    int count = 1;
    for (int next; count < FAN && (next = largest_run(runs, count, FAN + 1, UINT32_MAX)) >= 0; count++) {
        uint32_t cut = split(&runs[next], depth);
        runs[count] = make_run(runs[next].leaves + cut, runs[next].count - cut);
        runs[next] = make_run(runs[next].leaves, cut);
    }
    for (int next; (next = largest_run(runs, count, 2, (uint32_t)(FAN + 1 - count))) >= 0;) {
        for (uint32_t i = 1; i < runs[next].count; i++) {
            runs[count++] = make_run(runs[next].leaves + i, 1);
        }
        runs[next] = make_run(runs[next].leaves, 1);
    }
    return count;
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

// Its children lie side by side, since a search that wants one often wants another.
static void fill_node(builder *self, uint32_t index, const run *whole, int depth)
{
    OVL_ASSERT(depth < OVL_MESH_DEPTH);
    run runs[FAN];
    runs[0] = *whole;
    int count = make_children(runs, depth);
    ovl_mesh_node node = {0};
    set_planes(&node, whole->outer, runs, count);
    for (int i = 0; i < count; i++) {
        const bounds *leaf = runs[i].leaves;
        node.children[i] =
            runs[i].count == 1 ? (uint32_t)leaf->high[3] << 16 | (uint32_t)leaf->low[3] : self->node_count++;
    }
    self->nodes[index] = node;
    for (int i = 0; i < count; i++) {
        if (runs[i].count > 1) {
            fill_node(self, node.children[i], &runs[i], depth + 1);
        }
    }
}

static void set_frame(ovl_geometry *geometry)
{
    ovl_vec3 low = ovl_grow((ovl_vec3){0, 0, 0}, 2 * OVL_MAX_COORDINATE);
    ovl_vec3 high = ovl_negate(low);
    for (uint32_t triangle = 0; triangle < geometry->info.face_count; triangle++) {
        if (ovl_is_hole(geometry, triangle)) {
            continue;
        }
        ovl_vec3 corners[3];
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
        if (ovl_is_hole(geometry, triangle)) {
            has_room = false;
            continue;
        }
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

static void guess_points(const ovl_geometry *mesh, ovl_mesh_node *node)
{
    uint32_t lowest[FAN] = {0};
    node->first_point = UINT32_MAX;
    for (int i = 0; i < FAN; i++) {
        uint32_t leaf = node->children[i], highest = 0;
        if (!(leaf & OVL_MESH_LEAF)) {
            continue;
        }
        const uint32_t *indices = mesh->indices + (size_t)ovl_first_triangle(leaf) * 3;
        lowest[i] = UINT32_MAX;
        for (int j = 0; j < (leaf & 1 ? 6 : 3); j++) {
            lowest[i] = indices[j] < lowest[i] ? indices[j] : lowest[i];
            highest = indices[j] > highest ? indices[j] : highest;
        }
        node->first_point = lowest[i] < node->first_point ? lowest[i] : node->first_point;
        node->point_span = highest - lowest[i];
    }
    for (int i = 0; i < FAN; i++) {
        node->point_offsets[i] = (uint16_t)(lowest[i] - node->first_point);
    }
}

// Copies the nodes to a block of the right size.
static void keep_nodes(ovl_memory *memory, ovl_geometry *geometry, const builder *self)
{
    geometry->bvh.is_large = geometry->info.face_count >= FEWEST_LARGE;
    geometry->bvh.uses_avx2 = ovl_cpu_has_avx2();
    geometry->built_size = self->node_count * sizeof(ovl_mesh_node);
    ovl_mesh_node *nodes = geometry->built = ovl_allocate(memory, geometry->built_size);
    if (!nodes) {
        return;
    }
    geometry->bvh.nodes = memcpy(nodes, self->nodes, self->node_count * sizeof *nodes);
    for (uint32_t i = 0; geometry->bvh.is_large && geometry->indices && i < self->node_count; i++) {
        guess_points(geometry, &nodes[i]);
    }
}

// The volume of the whole over the area of its leaves, as for the molecules of a gas.
static float free_path(const run *all)
{
    double areas = 1e-30;
    for (uint32_t i = 0; i < all->count; i++) {
        areas += area(all->leaves[i]);
    }
    ovl_quad size = all->outer.high - all->outer.low;
    return (float)ovl_clamp(size[0] * size[1] * size[2] / areas / 3, 0x1p-12, 1);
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
    geometry->bvh.free_path = free_path(&all);

    // A node with room to spare has only leaves and nodes of more leaves than would fit, so a tree has at
    // most two nodes for three leaves.
    size_t room = (2 * (size_t)all.count / 3 + 1) * sizeof(ovl_mesh_node);
    builder self = {ovl_allocate(memory, room), 1};
    if (self.nodes) {
        fill_node(&self, 0, &all, 0);
    }
    ovl_release(memory, leaves, leaves_size);
    if (self.nodes) {
        keep_nodes(memory, geometry, &self);
    }
    ovl_release(memory, self.nodes, room);
    return geometry->built ? OVL_OK : OVL_ERROR_OUT_OF_MEMORY;
}
