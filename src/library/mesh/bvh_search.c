// Searches a mesh's BVH four children at a time, unless the processor can take eight.
#include "base/quad.h"
#include "mesh/bvh.h"

typedef ovl_quad wide;
typedef ovl_int_quad wide_ints;

#define LANES 4
#define WIDE_FUNCTION
#define wide_splat ovl_splat
#define widen_bytes ovl_widen
#define lane_bits ovl_mask_bits
#define later ovl_quad_max
#define earlier ovl_quad_min

static inline wide load_splat(const float *value)
{
    return ovl_splat(*value);
}

static inline wide multiply_add(wide a, wide b, wide c)
{
    return a * b + c;
}

static inline wide_ints lower_ints(wide_ints a, wide_ints b)
{
    return (wide_ints)ovl_select(a < b, (wide)a, (wide)b);
}

static inline wide_ints spread_lowest(wide_ints ints)
{
    ints = lower_ints(ints, (wide_ints){ints[1], ints[0], ints[3], ints[2]});
    return lower_ints(ints, (wide_ints){ints[2], ints[3], ints[0], ints[1]});
}

static inline wide next_corners(wide corners)
{
    return (wide){corners[1], corners[2], corners[0], corners[1]};
}

static inline void load_corners(ovl_quad (*triangles)[3], wide axes[3])
{
    ovl_quad rows[4] = {triangles[0][0], triangles[0][1], triangles[0][2], triangles[0][0]};
    ovl_transpose(rows);
    memcpy(axes, rows, 3 * sizeof *axes);
}

static inline size_t pack_eight(const void *eight, uint32_t set, uint32_t *packed)
{
    size_t count = 0;
    for (unsigned lane = 0; lane < OVL_MESH_FAN; lane++) {
        memcpy(&packed[count], (const uint32_t *)eight + lane, sizeof *packed);
        count += set >> lane & 1;
    }
    return count;
}

#include "mesh/bvh_trace.h"

OVL_NOINLINE static void search_by_fours(const ovl_bvh_search *search)
{
    search_nearest_first(search);
}

void ovl_search_bvh(const ovl_bvh_search *search)
{
#ifdef OVL_X86_64
    if (search->mesh->bvh.uses_avx2) {
        ovl_search_bvh_avx2(search);
        return;
    }
#endif
    search_by_fours(search);
}

enum {
    MOST_CELLS = 9
};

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
        for (uint32_t half = 2 * (uint32_t)columns.low; half < 2 * (uint32_t)columns.high + 2; half++) {
            triangles[count] = 2 * row * (info->columns - 1) + half;
            count += !ovl_is_hole(search->mesh, triangles[count]);
        }
    sink(search->context, triangles, count);
    return true;
}

void ovl_gather_from_bvh(const ovl_bvh_search *search, ovl_triangle_sink *sink)
{
    if (search->mesh->info.kind == OVL_GEOMETRY_HEIGHT_FIELD && try_cells(search, sink))
        return;
#ifdef OVL_X86_64
    if (search->mesh->bvh.uses_avx2) {
        ovl_gather_from_bvh_avx2(search, sink);
        return;
    }
#endif
    gather_in_any_order(search, sink);
}

OVL_NOINLINE static bool trace_by_fours(const ovl_bvh_search *search)
{
    return trace(search);
}

static bool try_trace(const ovl_bvh_search *search)
{
#ifdef OVL_X86_64
    if (search->mesh->bvh.uses_avx2) {
        return ovl_trace_bvh_avx2(search);
    }
#endif
    return trace_by_fours(search);
}

void ovl_trace_bvh(const ovl_bvh_search *search)
{
    if (!try_trace(search)) {
        ovl_search_bvh(search);
    }
}
