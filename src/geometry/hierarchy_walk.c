// Searches a mesh's hierarchy, four boxes at a time.
//
// The floats only cull. The block is padded by far more than they can round, so what is found never
// depends on them.
#include "base/quad.h"
#include "geometry/geometry.h"

// As a fraction of the coordinates involved; a float's rounding is a sixteenth of it.
#define PADDING 0x1p-20

// Along one axis, the block reaches a plane that a node holds as p at `p * rate + enter`, and is past it
// at `p * rate + leave`. In a cast these are times, and in a search by distance they are lengths.
typedef struct axis_probe {
    float rate, enter, leave;
    int near_side; // 0 if low planes are met first
} axis_probe;

typedef struct probe {
    axis_probe axes[3];
    double start, per_unit; // a limit becomes `(limit - start) * per_unit`
} probe;

typedef struct entry {
    uint32_t child;
    float key; // the time, or the squared distance
} entry;

typedef struct stretch {
    double low, high;
} stretch;

// Narrows `times` to when a point that starts at `place` is within `reach` of zero.
static bool clip_axis(stretch *times, double place, double travel, double reach)
{
    reach += PADDING * reach + 0x1p-48 * fabs(place);
    double ahead = travel < 0 ? place : -place;
    double speed = fabs(travel);
    if (ahead + reach < speed * times->low || ahead - reach > speed * times->high) {
        return false;
    }
    if (ahead - reach > speed * times->low) {
        times->low = (ahead - reach) / speed;
    }
    if (ahead + reach < speed * times->high) {
        times->high = (ahead + reach) / speed;
    }
    return true;
}

// `size` is the length that a node's 1 stands for, and `pace` is the length that the result's 1 does.
static axis_probe aim(double size, double place, double half, double pace)
{
    double padded = copysign(half + PADDING * (fabs(place) + half), pace);
    double per_pace = 1 / pace;
    return (axis_probe){(float)(size * per_pace), (float)((-place - padded) * per_pace),
                        (float)((-place + padded) * per_pace), (size < 0) != (pace < 0)};
}

static axis_probe aim_cast(double size, double place, double half, double travel)
{
    // A block that hardly moves along this axis is taken to move a little, which keeps times finite.
    double least = 0x1p-40 * (fabs(size) + fabs(place) + half) + 1e-200;
    return aim(size, place, half + least + PADDING * fabs(travel), fabs(travel) > least ? travel : least);
}

// False if the block never comes within the mesh's bounds.
static bool make_probe(const ovl_walk *walk, probe *made)
{
    const ovl_geometry *mesh = walk->mesh;
    ovl_vec3 size = ovl_scale(walk->scale, mesh->hierarchy.unit);
    ovl_vec3 place = ovl_sub(walk->block.centre, ovl_mul(mesh->hierarchy.anchor, walk->scale));
    ovl_vec3 half = walk->block.reach;
    if (walk->by_distance) {
        double pace = ovl_taxicab_length(size) + ovl_taxicab_length(place) + ovl_largest(half) + 1e-200;
        *made = (probe){{aim(size.x, place.x, half.x, pace), aim(size.y, place.y, half.y, pace),
                         aim(size.z, place.z, half.z, pace)},
                        0,
                        (1 + PADDING) / pace};
        return true;
    }

    // Starting at the bounds keeps a cast from afar as precise as one from near.
    ovl_extent bounds = ovl_own_extent(mesh, walk->scale);
    ovl_vec3 apart = ovl_sub(walk->block.centre, bounds.centre);
    ovl_vec3 reach = ovl_add(bounds.reach, half);
    ovl_vec3 travel = walk->travel;
    stretch times = {0, ovl_min(*walk->limit, 1)};
    if (!clip_axis(&times, apart.x, travel.x, reach.x) || !clip_axis(&times, apart.y, travel.y, reach.y) ||
        !clip_axis(&times, apart.z, travel.z, reach.z)) {
        return false;
    }
    double span = ovl_max(times.high - times.low, 1e-100);
    place = ovl_advance(place, travel, times.low);
    travel = ovl_scale(travel, span);
    *made = (probe){{aim_cast(size.x, place.x, half.x, travel.x), aim_cast(size.y, place.y, half.y, travel.y),
                     aim_cast(size.z, place.z, half.z, travel.z)},
                    times.low,
                    1 / span};
    return true;
}

// The largest key that is still of interest; negative if none is.
static float largest_key(const ovl_walk *walk, const probe *aimed)
{
    if (*walk->limit < aimed->start) {
        return -1;
    }
    double key = (ovl_min(*walk->limit, 1e100) - aimed->start) * aimed->per_unit;
    if (!walk->by_distance) {
        return (float)ovl_min(key, 1);
    }
    float distance = (float)ovl_min(key, 4);
    return distance * distance + 1e-30F;
}

// Finds the key of each child, and returns a bit for each whose key is at most `largest`.
OVL_SPECIALISED uint32_t test_node(const ovl_mesh_node *node, const probe *aimed, bool by_distance,
                                   float largest, ovl_quad *keys)
{
    ovl_quad key = ovl_splat(0);
    ovl_quad last = ovl_splat(largest);
    for (int i = 0; i < 3; i++) {
        const axis_probe *axis = &aimed->axes[i];
        ovl_quad rate = ovl_splat(node->step[i] * axis->rate);
        ovl_quad origin = ovl_splat(node->origin[i] * axis->rate);
        ovl_quad enter =
            ovl_widen(node->planes[axis->near_side][i]) * rate + (origin + ovl_splat(axis->enter));
        ovl_quad leave =
            ovl_widen(node->planes[!axis->near_side][i]) * rate + (origin + ovl_splat(axis->leave));
        if (by_distance) {
            ovl_quad gap = ovl_quad_max(ovl_quad_max(enter, -leave), ovl_splat(0));
            key += gap * gap;
        } else {
            key = ovl_quad_max(key, enter);
            last = ovl_quad_min(last, leave);
        }
    }
    *keys = key;
    return ovl_mask_bits((key <= last) & (ovl_load_ints(node->children) != 0));
}

static ovl_extent child_bounds(const ovl_walk *walk, const ovl_mesh_node *node, unsigned child)
{
    double centre[3], half[3];
    for (int i = 0; i < 3; i++) {
        double step = node->step[i] / 2.0;
        centre[i] = node->origin[i] + step * (node->planes[1][i][child] + node->planes[0][i][child]);
        half[i] = step * (node->planes[1][i][child] - node->planes[0][i][child]);
        half[i] += PADDING * (fabs(centre[i]) + half[i]);
    }
    const ovl_hierarchy *hierarchy = &walk->mesh->hierarchy;
    ovl_vec3 middle =
        ovl_advance(hierarchy->anchor, (ovl_vec3){centre[0], centre[1], centre[2]}, hierarchy->unit);
    ovl_vec3 reach = ovl_scale((ovl_vec3){half[0], half[1], half[2]}, hierarchy->unit);
    return (ovl_extent){ovl_mul(middle, walk->scale), ovl_mul(reach, ovl_abs(walk->scale))};
}

static void prefetch_child(const ovl_geometry *mesh, uint32_t child)
{
    if (!(child & OVL_MESH_LEAF)) {
        ovl_prefetch(&mesh->hierarchy.nodes[child]);
    } else if (mesh->indices) {
        ovl_prefetch(&mesh->indices[(size_t)((child ^ OVL_MESH_LEAF) >> 1) * 3]);
    }
}

static void visit_leaf(const ovl_walk *walk, uint32_t leaf)
{
    uint32_t triangle = (leaf ^ OVL_MESH_LEAF) >> 1;
    walk->visit(walk->context, triangle);
    if (leaf & 1 && *walk->limit >= 0) {
        walk->visit(walk->context, triangle + 1);
    }
}

OVL_SPECIALISED void descend(const ovl_walk *walk, const probe *aimed, bool by_distance)
{
    const ovl_mesh_node *nodes = walk->mesh->hierarchy.nodes;
    float largest = largest_key(walk, aimed);
    entry stack[3 * OVL_MESH_DEPTH + 1];
    entry *top = stack;
    for (uint32_t child = 0;; child = top->child) {
        if (child & OVL_MESH_LEAF) {
            visit_leaf(walk, child);
            largest = largest_key(walk, aimed);
        } else {
            const ovl_mesh_node *node = &nodes[child];
            const entry *first = top;
            ovl_quad keys;
            for (uint32_t met = test_node(node, aimed, by_distance, largest, &keys); met; met &= met - 1) {
                unsigned lane = ovl_trailing_zeros(met);
                if (walk->admit && !walk->admit(walk->context, child_bounds(walk, node, lane))) {
                    continue;
                }
                entry added = {node->children[lane], keys[lane]};
                prefetch_child(walk->mesh, added.child);
                entry *at = top++;
                for (; at > first && at[-1].key < added.key; at--) {
                    *at = at[-1];
                }
                *at = added;
            }
        }
        do {
            if (top == stack) {
                return;
            }
        } while ((--top)->key > largest);
    }
}

void ovl_walk_mesh(const ovl_walk *walk)
{
    probe aimed;
    if (*walk->limit < 0 || !make_probe(walk, &aimed)) {
        return;
    }
    if (walk->by_distance) {
        descend(walk, &aimed, true);
    } else {
        descend(walk, &aimed, false);
    }
}
