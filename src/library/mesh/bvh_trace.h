// Traces a ray through a mesh's BVH. A file includes this after it has defined what bvh_descent.h needs, and:
//
//     multiply_add    a * b + c, fused or not
//     next_corners    each four lanes moved along by one, as 1, 2, 0, 1
//     load_corners    the x, y and z of a triangle's corners 0, 1, 2, 0 in each four lanes
//
// Going to the nearest child first, each node would wait for the last, and then for a wrong guess at a
// branch. So the ray is taken a stride at a time. All the nodes that it enters within a stride are tested
// breadth first, with no branches, and then all their leaves. Children that it enters later are deferred.
#pragma once

#include "mesh/bvh_descent.h"

enum {
    MOST_DEFERRED = 32, // nodes; with more, the rest of the ray is one stride
    MOST_LEAVES = OVL_MESH_FAN * (MOST_DEFERRED + 1)
};

// A ray in floats. It passes through zero along `pace`, where a point of the mesh lies at
// `(point - anchor) * scale - place`.
typedef struct line {
    probe aimed;
    ovl_quad anchor, scale, place, pace;
    float edge_slack, moment_slack, least_slack;
    float stride; // as a time
} line;

// False if floats would not serve without scaling or clipping: the lengths are extreme, or the ray starts far
// off.
WIDE_INLINE bool make_line(const ovl_bvh_search *search, bool raw, line *made)
{
    const ovl_bvh *bvh = &search->mesh->bvh;
    ovl_vec3 place = ovl_sub(search->block.centre, ovl_mul(bvh->anchor, search->scale));
    double size = ovl_taxicab_length(search->scale) * bvh->unit;
    double length = size + ovl_taxicab_length(place);
    double width = ovl_taxicab_length(search->block.reach);
    if (!(size > 1e-9 && length < 1e9 && length < 64 * size && width < 0x1p-16 * size && bvh->unit > 1e-9 &&
          ovl_taxicab_length(search->travel) < 1e16)) {
        return false;
    }
    made->anchor = raw ? narrowed(bvh->anchor, 1) : ovl_splat(0);
    made->scale = narrowed(search->scale, 1);
    made->place = narrowed(place, 1);

    // A ray that hardly moves along an axis is taken to move a little, which keeps times finite.
    ovl_quad pace = narrowed(search->travel, 1), speed = ovl_quad_abs(pace),
             least = ovl_splat((float)(0x1p-40 * size));
    made->pace = ovl_select(speed > least, pace, least);
    ovl_quad sizes = made->scale * (float)bvh->unit;
    ovl_quad reach = ovl_splat((float)(width + 0x1p-38 * size)) +
                     (float)PADDING * ovl_quad_min(speed, ovl_quad_abs(sizes));
    aim(&made->aimed, sizes, made->place, reach, made->pace);

    float fastest = ovl_spread_largest(ovl_quad_max(speed, least))[0];
    made->moment_slack = 0x1p-19F * (float)length;
    made->edge_slack = 2 * fastest * ((float)width + made->moment_slack);
    made->least_slack = 16 * fastest * made->moment_slack * made->moment_slack + 1e-30F;
    made->stride = bvh->free_path * (float)size / fastest;
    return true;
}

// Adding zero turns -0, which is negative as an integer, into 0.
WIDE_INLINE wide_ints latest_time(const ovl_bvh_search *search)
{
    return (wide_ints)wide_splat((float)ovl_clamp(*search->limit, -1, 1) + 0.0F);
}

WIDE_INLINE wide lane_of(const ovl_quad *quad, int lane)
{
    return load_splat((const float *)quad + lane);
}

// The x, y and z of a triangle's corners, from the anchor, or if `raw` from the mesh's origin. A raw corner
// has whatever follows it in its fourth lane, and the indices follow the last.
WIDE_INLINE void fetch_corners(const ovl_geometry *mesh, uint32_t triangle, bool raw, ovl_quad corners[3])
{
    if (raw) {
        const uint32_t *indices = mesh->indices + (size_t)triangle * 3;
        const float *numbers = mesh->numbers;
        memcpy(&corners[0], numbers + (size_t)indices[0] * 3, sizeof *corners);
        memcpy(&corners[1], numbers + (size_t)indices[1] * 3, sizeof *corners);
        memcpy(&corners[2], numbers + (size_t)indices[2] * 3, sizeof *corners);
        return;
    }
    ovl_vec3 points[3];
    ovl_corners_of(mesh, triangle, points);
    for (size_t i = 0; i < 3; i++) {
        corners[i] = narrowed(ovl_sub(points[i], mesh->bvh.anchor), 1);
    }
}

WIDE_INLINE wide wide_abs(wide value)
{
    return (wide)((wide_ints)value & INT32_MAX);
}

// A bit for each of a leaf's triangles that the line may pass through. It surely misses one if it passes two
// edges on opposite sides. Rounding moves a corner by less than 2^-22 of the lengths of the mesh and the
// place. The slack is twice what that, the rounding of the products and the ray's width could do to a side.
WIDE_INLINE uint32_t cull_leaf(const ovl_geometry *mesh, const line *way, uint32_t leaf, bool raw)
{
    ovl_quad corners[2][3];
    fetch_corners(mesh, ovl_first_triangle(leaf), raw, corners[0]);
    fetch_corners(mesh, ovl_first_triangle(leaf) + (leaf & 1), raw, corners[1]);
    uint32_t left = 0, right = 0;
    for (size_t part = 0; part < PARTS; part++) {
        wide at[3], edges[3], moments[3];
        load_corners(corners + part, at);
        for (int i = 0; i < 3; i++) {
            at[i] = multiply_add(at[i] - lane_of(&way->anchor, i), lane_of(&way->scale, i),
                                 -lane_of(&way->place, i));
        }
        for (int i = 0; i < 3; i++) {
            int j = (i + 1) % 3, k = (i + 2) % 3;
            edges[i] = next_corners(at[i]) - at[i];
            moments[i] = multiply_add(at[k], lane_of(&way->pace, j), -(at[j] * lane_of(&way->pace, k)));
        }
        wide side =
            multiply_add(moments[0], edges[0], multiply_add(moments[1], edges[1], moments[2] * edges[2]));
        wide length = wide_abs(edges[0]) + wide_abs(edges[1]) + wide_abs(edges[2]);
        wide moment = later(later(wide_abs(moments[0]), wide_abs(moments[1])), wide_abs(moments[2]));
        wide slack =
            multiply_add(moment, load_splat(&way->moment_slack),
                         multiply_add(length, load_splat(&way->edge_slack), load_splat(&way->least_slack)));
        left |= lane_bits(side > slack) << part * LANES;
        right |= lane_bits(side < -slack) << part * LANES;
    }

    // Adding 7 to three bits carries if any is set.
    uint32_t missed = ((left & 0x77) + 0x77) & ((right & 0x77) + 0x77);
    return (~missed >> 3 & 1) | (~missed >> 7 & leaf & 1) << 1;
}

// The time at which the ray enters each child, or INT32_MAX if it does not.
WIDE_INLINE void time_children(const ovl_mesh_node *node, const probe *aimed, const wide_probe *spread,
                               keys *found)
{
    for (size_t part = 0; part < PARTS; part++) {
        size_t first = part * LANES;
        wide enters[3], leaves[3];
        for (int i = 0; i < 3; i++) {
            wide origin = load_splat(&node->origin[i]), step = load_splat(&node->step[i]) * spread->rate[i];
            enters[i] = multiply_add(widen_bytes(node->planes[aimed->near_planes[i]] + first), step,
                                     multiply_add(origin, spread->rate[i], spread->enter[i]));
            leaves[i] = multiply_add(widen_bytes(node->planes[aimed->far_planes[i]] + first), step,
                                     multiply_add(origin, spread->rate[i], spread->leave[i]));
        }
        wide key = later(later(enters[0], enters[1]), later(enters[2], wide_splat(0)));
        wide last = earlier(earlier(leaves[0], leaves[1]), leaves[2]);
        wide_ints missed = ((wide_ints)key > (wide_ints)last) | (load_ints(node->children + first) == 0);
        found->parts[part] = (wide_ints)key | (missed & INT32_MAX);
    }
}

// What is yet to be tested. Each list has room for eight to be written past its end.
typedef struct agenda {
    uint32_t queue[MOST_LEAVES + OVL_MESH_FAN * OVL_MESH_DEPTH]; // of nodes
    uint32_t leaves[MOST_LEAVES], leaf_times[MOST_LEAVES];       // each as node * OVL_MESH_FAN + lane
    uint32_t deferred[MOST_DEFERRED + 1];
    keys deferred_times[MOST_DEFERRED + 1];
} agenda;

// These are apart from the lists so that they stay in registers.
typedef struct progress {
    size_t head, tail, leaf_count, deferred_count;
    wide_ints horizon; // the stride has the times before this
    wide_ints latest;  // that is still of interest
} progress;

// Puts each child that the ray enters on its list. Only a stride that ends before the ray does `defers` any.
WIDE_INLINE void file_children(agenda *lists, progress *at, const ovl_mesh_node *nodes, uint32_t index,
                               keys times, bool defers)
{
    const uint32_t *children = nodes[index].children;
    uint32_t near = 0, are_leaves = 0;
    keys left, places;
    for (size_t part = 0; part < PARTS; part++) {
        wide_ints is_near = at->horizon > times.parts[part];
        near |= lane_bits(is_near) << part * LANES;
        are_leaves |= lane_bits(load_ints(children + part * LANES) < 0) << part * LANES;
        places.parts[part] = load_ints(lane_numbers + part * LANES) + (int32_t)(index * OVL_MESH_FAN);
        left.parts[part] = times.parts[part] | (is_near & INT32_MAX);
    }
    OVL_ASSERT(at->tail + OVL_MESH_FAN <= sizeof lists->queue / sizeof *lists->queue);
    OVL_ASSERT(at->leaf_count + OVL_MESH_FAN <= MOST_LEAVES && at->deferred_count <= MOST_DEFERRED);
    uint32_t *next = lists->queue + at->tail;
    at->tail += pack_eight(children, near & ~are_leaves, next);

    // The first is often wanted at once, and this has it ready sooner.
    *next = children[ovl_trailing_zeros((near & ~are_leaves) | 1U << LANE_MASK)];
    pack_eight(&times, near & are_leaves, lists->leaf_times + at->leaf_count);
    at->leaf_count += pack_eight(&places, near & are_leaves, lists->leaves + at->leaf_count);
    if (defers) {
        lists->deferred[at->deferred_count] = index;
        lists->deferred_times[at->deferred_count] = left;
        at->deferred_count += has_any(&left, at->latest);
    }
}

WIDE_INLINE void set_horizon(progress *at, wide time)
{
    at->horizon = lower_ints((wide_ints)time, at->latest) + 1;
}

WIDE_INLINE wide_ints lower_keys(wide_ints lowest, const keys *times)
{
    for (size_t part = 0; part < PARTS; part++) {
        lowest = lower_ints(lowest, times->parts[part]);
    }
    return lowest;
}

// Until the queue is empty or there are many leaves. A long queue is taken depth first, which bounds it.
WIDE_INLINE void test_nodes(const ovl_bvh *bvh, const line *way, agenda *lists, progress *at, bool defers)
{
    const wide_probe spread = widen_probe(&way->aimed);
    const ovl_mesh_node *nodes = bvh->nodes;
    while (at->head < at->tail && at->leaf_count < LEAVES_AT_ONCE) {
        uint32_t index =
            OVL_LIKELY(at->tail < WIDEST_QUEUE) ? lists->queue[at->head++] : lists->queue[--at->tail];
        keys times;
        time_children(&nodes[index], &way->aimed, &spread, &times);
        if (defers && OVL_UNLIKELY(at->deferred_count == MOST_DEFERRED)) {
            at->horizon = at->latest + 1;
        } else if (defers && at->head == at->tail && at->leaf_count == 0) {
            // There is nothing else to do, so the stride moves on to this node's first child.
            set_horizon(at, (wide)spread_lowest(lower_keys(at->latest, &times)) + way->stride);
        }
        file_children(lists, at, nodes, index, times, defers);
    }
}

// Visits triangles, each of which has its leaf's time in its upper half, the earliest first.
WIDE_INLINE void visit_in_order(const ovl_bvh_search *search, uint64_t *found, size_t count, progress *at)
{
    while (count > 0) {
        uint64_t earliest = found[--count];
        for (size_t i = 0; i < count; i++) {
            uint64_t other = found[i];
            found[i] = other < earliest ? earliest : other;
            earliest = other < earliest ? other : earliest;
        }
        if ((int32_t)(earliest >> 32) > at->latest[0]) {
            break;
        }
        search->visit(search->context, (uint32_t)earliest);
        at->latest = latest_time(search);
    }
}

WIDE_INLINE void test_leaves(const ovl_bvh_search *search, const line *way, const agenda *lists, progress *at,
                             bool raw)
{
    const ovl_bvh *bvh = &search->mesh->bvh;
    for (size_t i = 0; bvh->is_large && search->mesh->indices && i < at->leaf_count; i++) {
        prefetch_leaf(search->mesh, &bvh->nodes[lists->leaves[i] / OVL_MESH_FAN],
                      lists->leaves[i] % OVL_MESH_FAN);
    }
    uint64_t found[2 * MOST_LEAVES];
    size_t count = 0;
    for (size_t i = 0; i < at->leaf_count; i++) {
        uint32_t leaf = bvh->nodes[lists->leaves[i] / OVL_MESH_FAN].children[lists->leaves[i] % OVL_MESH_FAN];
        uint32_t wanted = cull_leaf(search->mesh, way, leaf, raw);
        uint64_t first = (uint64_t)lists->leaf_times[i] << 32 | ovl_first_triangle(leaf);
        found[count] = first;
        count += wanted & 1;
        found[count] = first + 1;
        count += wanted >> 1;
    }
    at->leaf_count = 0;
    visit_in_order(search, found, count, at);
}

// Starts a stride at the earliest deferred child, which skips empty space. False if none is early enough.
WIDE_INLINE bool begin_stride(const ovl_mesh_node *nodes, const line *way, agenda *lists, progress *at)
{
    size_t count = at->deferred_count;
    wide_ints earliest = at->latest + 1;
    for (size_t i = 0; i < count; i++) {
        earliest = lower_keys(earliest, &lists->deferred_times[i]);
    }
    earliest = spread_lowest(earliest);
    if (earliest[0] > at->latest[0]) {
        return false;
    }
    set_horizon(at, (wide)earliest + way->stride);
    at->head = at->tail = at->deferred_count = 0;
    for (size_t i = 0; i < count; i++) {
        file_children(lists, at, nodes, lists->deferred[i], lists->deferred_times[i], true);
    }
    return true;
}

WIDE_INLINE void follow_line(const ovl_bvh_search *search, const line *way, bool raw)
{
    const ovl_bvh *bvh = &search->mesh->bvh;
    agenda lists;
    lists.queue[0] = 0;
    progress at = {.tail = 1, .latest = latest_time(search)};
    set_horizon(&at, wide_splat(way->stride));
    for (;;) {
        if (at.horizon[0] > at.latest[0]) {
            test_nodes(bvh, way, &lists, &at, false);
        } else {
            test_nodes(bvh, way, &lists, &at, true);
        }
        test_leaves(search, way, &lists, &at, raw);
        if (at.head < at.tail) {
            at.horizon = lower_ints(at.horizon, at.latest + 1);
        } else if (at.deferred_count == 0 || !begin_stride(bvh->nodes, way, &lists, &at)) {
            return;
        }
    }
}

// False, having visited nothing, if the ray needs the general search.
WIDE_INLINE bool trace(const ovl_bvh_search *search)
{
    OVL_ASSERT(!search->by_distance && !search->admit);
    bool raw = search->mesh->indices && search->mesh->info.number_type == OVL_FLOAT;
    line way;
    if (*search->limit < 0 || !make_line(search, raw, &way)) {
        return false;
    }
    if (raw) {
        follow_line(search, &way, true);
    } else {
        follow_line(search, &way, false);
    }
    return true;
}
