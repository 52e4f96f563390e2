// Searches a mesh's BVH, four boxes at a time.
//
// The floats only cull. The block is padded by far more than they can round, so what is found never
// depends on them.
#include "base/quad.h"
#include "mesh/geometry.h"

// As a fraction of the coordinates involved; a float's rounding is a sixteenth of it.
#define PADDING 0x1p-20

// Along each axis, the block reaches a plane that a node holds as p at `p * rate + enter`, and is past it at
// `p * rate + leave`. In a cast these are times, and in a search by distance they are lengths.
typedef struct probe {
    ovl_quad rate, enter, leave;
    unsigned near_planes[3], far_planes[3]; // rows of a node's planes
    double start, per_unit;                 // a limit becomes `(limit - start) * per_unit`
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

// Starting and ending at the mesh's bounds keeps a long cast as precise as a short one.
static bool clip_to_bounds(const ovl_bvh_search *search, stretch *times)
{
    ovl_extent bounds = ovl_own_extent(search->mesh, search->scale);
    ovl_vec3 apart = ovl_sub(search->block.centre, bounds.centre);
    ovl_vec3 reach = ovl_add(bounds.reach, search->block.reach);
    return clip_axis(times, apart.x, search->travel.x, reach.x) &&
           clip_axis(times, apart.y, search->travel.y, reach.y) &&
           clip_axis(times, apart.z, search->travel.z, reach.z);
}

// `size` is the length that a node's 1 stands for, and `pace` is the length that the probe's 1 does. All
// are at most 1, so that floats hold them.
static void aim(probe *made, ovl_quad size, ovl_quad place, ovl_quad reach, ovl_quad pace)
{
    ovl_quad per_pace = ovl_splat(1) / pace;
    ovl_quad padded =
        (reach + ovl_splat((float)PADDING) * (ovl_quad_abs(place) + reach)) * ovl_quad_abs(per_pace);
    made->rate = size * per_pace;
    made->enter = -place * per_pace - padded;
    made->leave = -place * per_pace + padded;
    uint32_t backward = ovl_mask_bits(made->rate < ovl_splat(0));
    for (unsigned axis = 0; axis < 3; axis++) {
        made->near_planes[axis] = 2 * axis + (backward >> axis & 1);
        made->far_planes[axis] = made->near_planes[axis] ^ 1;
    }
}

static ovl_quad narrowed(ovl_vec3 v, double factor)
{
    return ovl_narrow(v.x * factor, v.y * factor, v.z * factor);
}

// False if the block plainly never comes within the mesh's bounds.
static bool make_probe(const ovl_bvh_search *search, probe *made)
{
    const ovl_geometry *mesh = search->mesh;
    ovl_vec3 size = ovl_scale(search->scale, mesh->bvh.unit);
    ovl_vec3 place = ovl_sub(search->block.centre, ovl_mul(mesh->bvh.anchor, search->scale));
    ovl_vec3 half = search->block.reach;
    if (search->by_distance) {
        double factor =
            1 / (ovl_taxicab_length(size) + ovl_taxicab_length(place) + ovl_largest(half) + 1e-200);
        aim(made, narrowed(size, factor), narrowed(place, factor), narrowed(half, factor), ovl_splat(1));
        made->start = 0;
        made->per_unit = (1 + PADDING) * factor;
        return true;
    }

    ovl_vec3 travel = search->travel;
    double length = ovl_taxicab_length(size) + ovl_largest(half);
    stretch times = {0, ovl_min(*search->limit, 1)};
    if (ovl_taxicab_length(place) + ovl_taxicab_length(travel) > 4 * length &&
        !clip_to_bounds(search, &times)) {
        return false;
    }
    double span = ovl_max(times.high - times.low, 1e-100);
    place = ovl_advance(place, travel, times.low);
    travel = ovl_scale(travel, span);
    double factor = 1 / (length + ovl_taxicab_length(place) + ovl_taxicab_length(travel) + 1e-200);
    ovl_quad pace = narrowed(travel, factor);

    // A block that hardly moves along an axis is taken to move a little, which keeps times finite.
    ovl_quad least = ovl_splat(0x1p-40F);
    ovl_quad speed = ovl_quad_abs(pace);
    aim(made, narrowed(size, factor), narrowed(place, factor),
        narrowed(half, factor) + least + ovl_splat((float)PADDING) * speed,
        ovl_select(speed > least, pace, least));
    made->start = times.low;
    made->per_unit = 1 / span;
    return true;
}

// The largest key that is still of interest; negative if none is.
static float largest_key(const ovl_bvh_search *search, const probe *aimed)
{
    if (*search->limit < aimed->start) {
        return -1;
    }
    double key = (ovl_min(*search->limit, 1e100) - aimed->start) * aimed->per_unit;
    if (!search->by_distance) {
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

    // Each load takes a fourth float that is not used.
    ovl_quad origin, step;
    memcpy(&origin, (const char *)node + offsetof(ovl_mesh_node, origin), sizeof origin);
    memcpy(&step, (const char *)node + offsetof(ovl_mesh_node, origin) + 2 * sizeof(float), sizeof step);
    step = (ovl_quad){step[1], step[2], step[3], step[0]} * aimed->rate;
    origin *= aimed->rate;
    ovl_quad enters = origin + aimed->enter;
    ovl_quad leaves = origin + aimed->leave;
    for (int i = 0; i < 3; i++) {
        ovl_quad enter =
            ovl_widen(node->planes[aimed->near_planes[i]]) * ovl_splat(step[i]) + ovl_splat(enters[i]);
        ovl_quad leave =
            ovl_widen(node->planes[aimed->far_planes[i]]) * ovl_splat(step[i]) + ovl_splat(leaves[i]);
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

static ovl_extent child_bounds(const ovl_bvh_search *search, const ovl_mesh_node *node, unsigned child)
{
    double centre[3], half[3];
    for (size_t i = 0; i < 3; i++) {
        double step = node->step[i] / 2.0;
        centre[i] = node->origin[i] + step * (node->planes[2 * i + 1][child] + node->planes[2 * i][child]);
        half[i] = step * (node->planes[2 * i + 1][child] - node->planes[2 * i][child]);
        half[i] += PADDING * (fabs(centre[i]) + half[i]);
    }
    const ovl_bvh *bvh = &search->mesh->bvh;
    ovl_vec3 middle = ovl_advance(bvh->anchor, (ovl_vec3){centre[0], centre[1], centre[2]}, bvh->unit);
    ovl_vec3 reach = ovl_scale((ovl_vec3){half[0], half[1], half[2]}, bvh->unit);
    return (ovl_extent){ovl_mul(middle, search->scale), ovl_mul(reach, ovl_abs(search->scale))};
}

static void prefetch_ahead(const ovl_bvh *bvh, uint32_t index)
{
    for (uint32_t i = 1; i <= OVL_MESH_LOOKAHEAD; i++) {
        ovl_prefetch(&bvh->nodes[index + i]);
    }
    for (uint32_t i = 0; bvh->hints && i <= OVL_MESH_LOOKAHEAD; i += 2) {
        ovl_prefetch(&bvh->hints[index + i]);
    }
}

// Returns the child.
OVL_SPECIALISED uint32_t prefetch_child(const ovl_geometry *mesh, uint32_t index, unsigned lane)
{
    const ovl_bvh *bvh = &mesh->bvh;
    uint32_t child = bvh->nodes[index].children[lane];
    if (!(child & OVL_MESH_LEAF)) {
        ovl_prefetch(&bvh->nodes[child]);
    } else if (bvh->hints) {
        ovl_prefetch(&mesh->indices[(size_t)ovl_first_triangle(child) * 3]);

        // The point after the lowest and the one before the highest are often the other two.
        const uint32_t *ends = bvh->hints[index].ends[lane];
        size_t size = 3 * ovl_number_size(mesh->info.number_type);
        const char *lowest = (const char *)mesh->numbers + ends[0] * size;
        const char *highest = (const char *)mesh->numbers + ends[1] * size;
        ovl_prefetch(lowest);
        ovl_prefetch(lowest + 2 * size - 1);
        ovl_prefetch(highest - size);
        ovl_prefetch(highest + size - 1);
    }
    return child;
}

static void visit_leaf(const ovl_bvh_search *search, uint32_t leaf)
{
    uint32_t triangle = ovl_first_triangle(leaf);
    search->visit(search->context, triangle);
    if (leaf & 1 && *search->limit >= 0) {
        search->visit(search->context, triangle + 1);
    }
}

// Pushes the children in `met`, the nearest last. Returns the new top.
OVL_SPECIALISED entry *push_children(const ovl_geometry *mesh, uint32_t index, uint32_t met, ovl_quad keys,
                                     entry *top)
{
    for (const entry *first = top; met; met &= met - 1) {
        unsigned lane = ovl_trailing_zeros(met);
        entry added = {prefetch_child(mesh, index, lane), keys[lane]};
        entry *at = top++;
        for (; at > first && at[-1].key < added.key; at--) {
            *at = at[-1];
        }
        *at = added;
    }
    return top;
}

static uint32_t keep_admitted(const ovl_bvh_search *search, const ovl_mesh_node *node, uint32_t met)
{
    for (unsigned lane = 0; lane < 4; lane++) {
        if (met >> lane & 1 && !search->admit(search->context, child_bounds(search, node, lane))) {
            met ^= 1U << lane;
        }
    }
    return met;
}

OVL_SPECIALISED void descend(const ovl_bvh_search *search, const probe *aimed, bool by_distance)
{
    const ovl_mesh_node *nodes = search->mesh->bvh.nodes;
    float largest = largest_key(search, aimed);
    entry stack[3 * OVL_MESH_DEPTH + 1];
    entry *top = stack;
    for (uint32_t child = 0;;) {
        if (child & OVL_MESH_LEAF) {
            visit_leaf(search, child);
            largest = largest_key(search, aimed);
        } else {
            const ovl_mesh_node *node = &nodes[child];
            prefetch_ahead(&search->mesh->bvh, child);
            ovl_quad keys;
            uint32_t met = test_node(node, aimed, by_distance, largest, &keys);
            met = OVL_UNLIKELY(search->admit) ? keep_admitted(search, node, met) : met;
            if (met && !(met & (met - 1))) {
                child = prefetch_child(search->mesh, child, ovl_trailing_zeros(met));
                continue;
            }
            top = push_children(search->mesh, child, met, keys, top);
        }
        do {
            if (top == stack) {
                return;
            }
        } while ((--top)->key > largest);
        child = top->child;
    }
}

void ovl_search_bvh(const ovl_bvh_search *search)
{
    probe aimed;
    if (*search->limit < 0 || !make_probe(search, &aimed)) {
        return;
    }
    if (search->by_distance) {
        descend(search, &aimed, true);
    } else {
        descend(search, &aimed, false);
    }
}

enum {
    WIDEST_QUEUE = 128,
    LEAVES_AT_ONCE = 32,
    MOST_CELLS = 9
};

static void pass_leaves(const ovl_bvh_search *search, const uint32_t *leaves, size_t count,
                        ovl_triangle_sink *sink)
{
    uint32_t triangles[2 * (LEAVES_AT_ONCE + 4)], *end = triangles;
    for (size_t i = 0; i < count; i++) {
        end[0] = ovl_first_triangle(leaves[i]);
        end[1] = end[0] + 1;
        end += 1 + (leaves[i] & 1);
    }
    sink(search->context, triangles, (size_t)(end - triangles));
}

// The cells of a height field, along one axis, that are within `reach` of `centre`.
static stretch find_cells(double centre, double reach, double cell, uint32_t count)
{
    reach += PADDING * reach + 0x1p-48 * fabs(centre);
    double middle = cell < 0 ? -centre : centre, width = fabs(cell), end = width * (count - 0.5);
    if (width < 1e-100)
        return (stretch){0, count - 1};
    return (stretch){(uint32_t)(ovl_clamp(middle - reach, 0, end) / width),
                     (uint32_t)(ovl_clamp(middle + reach, 0, end) / width)};
}

// A small block needs no search to find what is under it. False if it is not small.
static bool try_cells(const ovl_bvh_search *search, ovl_triangle_sink *sink)
{
    const ovl_geometry_info *info = &search->mesh->info;
    const ovl_vec3 centre = search->block.centre, reach = ovl_grow(search->block.reach, *search->limit);
    stretch columns = find_cells(centre.x, reach.x, info->cell_x * search->scale.x, info->columns - 1);
    stretch rows = find_cells(centre.y, reach.y, info->cell_y * search->scale.y, info->rows - 1);
    if ((columns.high - columns.low + 1) * (rows.high - rows.low + 1) > MOST_CELLS)
        return false;
    uint32_t triangles[2 * MOST_CELLS], count = 0;
    for (uint32_t row = (uint32_t)rows.low; row <= (uint32_t)rows.high; row++)
        for (uint32_t half = 2 * (uint32_t)columns.low; half < 2 * (uint32_t)columns.high + 2; half++)
            triangles[count++] = 2 * row * (info->columns - 1) + half;
    sink(search->context, triangles, count);
    return true;
}

// Nodes are taken breadth first and their children added with no branches, so that several are in flight at
// once. When the queue is long they are taken depth first, which bounds it.
void ovl_gather_from_bvh(const ovl_bvh_search *search, ovl_triangle_sink *sink)
{
    OVL_ASSERT(search->by_distance && !search->admit);
    if (search->mesh->info.kind == OVL_GEOMETRY_HEIGHT_FIELD && try_cells(search, sink))
        return;
    probe aimed;
    make_probe(search, &aimed);
    const float largest = largest_key(search, &aimed);
    const ovl_mesh_node *nodes = search->mesh->bvh.nodes;
    uint32_t queue[WIDEST_QUEUE + 3 * OVL_MESH_DEPTH + 8], leaves[LEAVES_AT_ONCE + 4];
    size_t head = 0, tail = 1, leaf_count = 0;
    for (queue[0] = 0; head < tail;) {
        const ovl_mesh_node *node = &nodes[tail < WIDEST_QUEUE ? queue[head++] : queue[--tail]];
        ovl_prefetch_bytes(node + 1, OVL_MESH_LOOKAHEAD * sizeof *node);
        ovl_quad keys;
        uint32_t met = test_node(node, &aimed, true, largest, &keys);
        uint32_t are_leaves = ovl_mask_bits(ovl_load_ints(node->children) < 0);
        for (unsigned lane = 0; lane < 4; lane++) {
            queue[tail] = leaves[leaf_count] = node->children[lane];
            tail += (met & ~are_leaves) >> lane & 1;
            leaf_count += (met & are_leaves) >> lane & 1;
        }
        if (leaf_count >= LEAVES_AT_ONCE) {
            pass_leaves(search, leaves, leaf_count, sink);
            leaf_count = 0;
        }
    }
    pass_leaves(search, leaves, leaf_count, sink);
}
