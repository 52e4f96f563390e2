// The searches of a mesh's BVH, with a lane for each child. A file includes this after it has defined, for
// its own vectors:
//
//     wide, wide_ints, LANES     four or eight floats, as many integers, and their number
//     WIDE_FUNCTION              the attributes that its functions need
//     later, earlier             the larger and smaller floats; of two that are negative, either will do
//     lower_ints, spread_lowest  the smaller integers; the smallest of one vector, in every lane
//     pack_eight                 writes eight numbers, with those in a set first, and counts those
//     wide_splat, load_splat, widen_bytes, lane_bits
//
// Every width does the same arithmetic, so every processor visits the same triangles in the same order.
#pragma once

#include "mesh/bvh_probe.h"

#define WIDE_INLINE WIDE_FUNCTION OVL_SPECIALISED

enum {
    PARTS = OVL_MESH_FAN / LANES,
    LANE_MASK = OVL_MESH_FAN - 1,
    WIDEST_QUEUE = 128,
    LEAVES_AT_ONCE = 32
};

// A child's key is its time or its squared distance. The bits of such floats are in order as integers, and
// the lowest three are given up to the child's lane. One that is missed, or has been taken, has INT32_MAX.
typedef struct keys {
    wide_ints parts[PARTS];
} keys;

static const int32_t lane_numbers[OVL_MESH_FAN] = {0, 1, 2, 3, 4, 5, 6, 7};

// A probe's values, each in every lane.
typedef struct wide_probe {
    wide rate[3], enter[3], leave[3];
} wide_probe;

WIDE_INLINE wide_probe widen_probe(const probe *aimed)
{
    wide_probe made;
    for (int i = 0; i < 3; i++) {
        made.rate[i] = load_splat((const float *)&aimed->rate + i);
        made.enter[i] = load_splat((const float *)&aimed->enter + i);
        made.leave[i] = load_splat((const float *)&aimed->leave + i);
    }
    return made;
}

WIDE_INLINE wide_ints key_limit(const ovl_bvh_search *search, const probe *aimed, bool by_distance)
{
    return (wide_ints)wide_splat(largest_key(search, aimed, by_distance)) | LANE_MASK;
}

WIDE_INLINE wide_ints load_ints(const void *from)
{
    wide_ints ints;
    memcpy(&ints, from, sizeof ints);
    return ints;
}

// Finds the key of each child, and returns a bit for each whose key is at most `largest`.
WIDE_INLINE uint32_t test_node(const ovl_mesh_node *node, const probe *aimed, const wide_probe *spread,
                               bool by_distance, wide_ints largest, keys *found)
{
    uint32_t met = 0;
    for (size_t part = 0; part < PARTS; part++) {
        size_t first = part * LANES;
        wide key = wide_splat(0), last = (wide)largest;
        for (int i = 0; i < 3; i++) {
            wide origin = load_splat(&node->origin[i]) * spread->rate[i];
            wide step = load_splat(&node->step[i]) * spread->rate[i];
            wide enter =
                widen_bytes(node->planes[aimed->near_planes[i]] + first) * step + (origin + spread->enter[i]);
            wide leave =
                widen_bytes(node->planes[aimed->far_planes[i]] + first) * step + (origin + spread->leave[i]);
            if (by_distance) {
                wide gap = later(later(enter, -leave), wide_splat(0));
                key += gap * gap;
            } else {
                key = later(enter, key);
                last = earlier(leave, last);
            }
        }
        wide_ints missed = ((wide_ints)key > (wide_ints)last) | (load_ints(node->children + first) == 0);
        found->parts[part] =
            (((wide_ints)key & ~LANE_MASK) | load_ints(lane_numbers + first)) | (missed & INT32_MAX);
        met |= lane_bits(missed) << first;
    }
    return met ^ ((1U << OVL_MESH_FAN) - 1);
}

WIDE_INLINE bool has_any(const keys *left, wide_ints largest)
{
    wide_ints past = left->parts[0] > largest;
    for (size_t part = 1; part < PARTS; part++) {
        past &= left->parts[part] > largest;
    }
    return lane_bits(past) != (1U << LANES) - 1;
}

// Returns its lane.
WIDE_INLINE unsigned take_nearest(keys *left)
{
    wide_ints lowest = left->parts[0];
    for (size_t part = 1; part < PARTS; part++) {
        lowest = lower_ints(lowest, left->parts[part]);
    }
    lowest = spread_lowest(lowest);
    for (size_t part = 0; part < PARTS; part++) {
        left->parts[part] |= (left->parts[part] == lowest) & INT32_MAX;
    }
    return (unsigned)lowest[0] & LANE_MASK;
}

// Returns whether any is left.
WIDE_FUNCTION OVL_NOINLINE static bool keep_admitted(const ovl_bvh_search *search, const ovl_mesh_node *node,
                                                     uint32_t met, keys *left)
{
    bool any = false;
    for (; met; met &= met - 1) {
        unsigned lane = ovl_trailing_zeros(met);
        if (search->admit(search->context, child_bounds(search, node, lane))) {
            any = true;
        } else {
            left->parts[lane / LANES][lane % LANES] = INT32_MAX;
        }
    }
    return any;
}

WIDE_INLINE void prefetch_leaf(const ovl_geometry *mesh, const ovl_mesh_node *node, unsigned lane)
{
    ovl_prefetch(&mesh->indices[(size_t)ovl_first_triangle(node->children[lane]) * 3]);

    // The point after the lowest and the one before the highest are often the other two.
    size_t size = 3 * ovl_number_size(mesh->info.number_type);
    size_t lowest = ((size_t)node->first_point + node->point_offsets[lane]) * size;
    size_t highest = lowest + node->point_span * size;
    ovl_prefetch_ahead(mesh->numbers, lowest);
    ovl_prefetch_ahead(mesh->numbers, lowest + 2 * size - 1);
    ovl_prefetch_ahead(mesh->numbers, highest - size);
    ovl_prefetch_ahead(mesh->numbers, highest + size - 1);
}

WIDE_INLINE void prefetch_children(const ovl_geometry *mesh, const ovl_mesh_node *node, uint32_t met)
{
    for (; met; met &= met - 1) {
        unsigned lane = ovl_trailing_zeros(met);
        if (!(node->children[lane] & OVL_MESH_LEAF)) {
            ovl_prefetch_bytes(&mesh->bvh.nodes[node->children[lane]], sizeof *node);
        } else if (mesh->indices) {
            prefetch_leaf(mesh, node, lane);
        }
    }
}

// A node that has children left.
typedef struct entry {
    keys left;
    uint32_t node;
} entry;

WIDE_INLINE void descend(const ovl_bvh_search *search, bool by_distance)
{
    probe aimed;
    if (*search->limit < 0 || !make_probe(search, by_distance, &aimed)) {
        return;
    }
    const wide_probe spread = widen_probe(&aimed);
    const ovl_geometry *mesh = search->mesh;
    const ovl_mesh_node *nodes = mesh->bvh.nodes;
    wide_ints largest = key_limit(search, &aimed, by_distance);
    entry stack[OVL_MESH_DEPTH + 1], *top = stack;
    for (uint32_t child = 0;;) {
        entry at;
        bool any = false;
        if (child & OVL_MESH_LEAF) {
            search->visit(search->context, ovl_first_triangle(child));
            if (child & 1 && *search->limit >= 0) {
                search->visit(search->context, ovl_first_triangle(child) + 1);
            }
            largest = key_limit(search, &aimed, by_distance);
        } else {
            at.node = child;
            uint32_t met = test_node(&nodes[child], &aimed, &spread, by_distance, largest, &at.left);
            any = met != 0;
            if (OVL_UNLIKELY(search->admit)) {
                top->left = at.left;
                any = keep_admitted(search, &nodes[child], met, &top->left);
                at.left = top->left;
            } else if (mesh->bvh.is_large) {
                prefetch_children(mesh, &nodes[child], met);
            }
        }
        for (; !any; any = has_any(&at.left, largest)) {
            if (top == stack) {
                return;
            }
            top--;
            at.left = top->left;
            at.node = top->node;
        }
        child = nodes[at.node].children[take_nearest(&at.left)];
        top->left = at.left;
        top->node = at.node;
        top += has_any(&at.left, largest);
    }
}

WIDE_INLINE void search_nearest_first(const ovl_bvh_search *search)
{
    if (search->by_distance) {
        descend(search, true);
    } else {
        descend(search, false);
    }
}

static inline void pass_leaves(const ovl_bvh_search *search, const uint32_t *leaves, size_t count,
                               ovl_triangle_sink *sink)
{
    uint32_t triangles[2 * (LEAVES_AT_ONCE + OVL_MESH_FAN)], *end = triangles;
    for (size_t i = 0; i < count; i++) {
        end[0] = ovl_first_triangle(leaves[i]);
        end[1] = end[0] + 1;
        end += 1 + (leaves[i] & 1);
    }
    sink(search->context, triangles, (size_t)(end - triangles));
}

// Nodes are taken breadth first and their children added with no branches, so that several are in flight at
// once. When the queue is long they are taken depth first, which bounds it.
WIDE_INLINE void gather_in_any_order(const ovl_bvh_search *search, ovl_triangle_sink *sink)
{
    OVL_ASSERT(search->by_distance && !search->admit);
    probe aimed;
    make_probe(search, true, &aimed);
    const wide_probe spread = widen_probe(&aimed);
    const wide_ints largest = key_limit(search, &aimed, true);
    const ovl_mesh_node *nodes = search->mesh->bvh.nodes;
    uint32_t queue[WIDEST_QUEUE + OVL_MESH_FAN * (OVL_MESH_DEPTH + 2)], leaves[LEAVES_AT_ONCE + OVL_MESH_FAN];
    size_t head = 0, tail = 1, leaf_count = 0;
    for (queue[0] = 0; head < tail;) {
        // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.ArraySubscript): pack_eight has filled it
        const ovl_mesh_node *node = &nodes[tail < WIDEST_QUEUE ? queue[head++] : queue[--tail]];
        keys unused;
        uint32_t met = test_node(node, &aimed, &spread, true, largest, &unused), are_leaves = 0;
        for (size_t first = 0; first < OVL_MESH_FAN; first += LANES) {
            are_leaves |= lane_bits(load_ints(node->children + first) < 0) << first;
        }
        tail += pack_eight(node->children, met & ~are_leaves, queue + tail);
        leaf_count += pack_eight(node->children, met & are_leaves, leaves + leaf_count);
        if (leaf_count >= LEAVES_AT_ONCE) {
            pass_leaves(search, leaves, leaf_count, sink);
            leaf_count = 0;
        }
    }
    pass_leaves(search, leaves, leaf_count, sink);
}
