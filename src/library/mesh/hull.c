// From points to a hull's corners, edges and faces.
//
// The points are copied to a grid as fine as the largest of them, where arithmetic can be exact. The grid
// decides only which are corners and how they join: the corners keep their given values.
#include "mesh/geometry.h"
#include "mesh/quickhull.h"

// One corner of a face, and the face beyond the edge that starts there.
typedef struct ring_item {
    uint32_t point, beyond;
} ring_item;

typedef struct builder {
    ovl_memory *memory;
    ovl_geometry *geometry;
    OVL_ARRAY(ovl_vec3) grid;
    ovl_vec3 fineness; // of each axis of the grid, in proportion
    ovl_facets facets;
    ovl_indices face_of; // for each facet
    ovl_indices members; // the facets, face by face
    OVL_ARRAY(ovl_face) faces;
    OVL_ARRAY(ring_item) rings;
    OVL_ARRAY(ring_item) onward; // for each point on a face's border, the next, and the face beyond
    ovl_indices corner_of;       // for each point
    ovl_indices sources;
} builder;

// The power of two that takes the numbers from `low` to `high` to the grid.
static int grid_shift(double low, double high)
{
    int exponent;
    (void)frexp(ovl_max(ovl_max(-low, high), 0x1p-300), &exponent);
    return OVL_GRID_BITS - 1 - exponent;
}

static void fill_grid(builder *self)
{
    ovl_geometry_info *info = &self->geometry->info;
    info->low = info->high = ovl_point_of(self->geometry, 0);
    for (uint32_t i = 1; i < info->point_count; i++) {
        info->low = ovl_lower(info->low, ovl_point_of(self->geometry, i));
        info->high = ovl_upper(info->high, ovl_point_of(self->geometry, i));
    }
    self->fineness = (ovl_vec3){ldexp(1, grid_shift(info->low.x, info->high.x)),
                                ldexp(1, grid_shift(info->low.y, info->high.y)),
                                ldexp(1, grid_shift(info->low.z, info->high.z))};
    for (uint32_t i = 0; i < info->point_count; i++) {
        ovl_vec3 point = ovl_mul(ovl_point_of(self->geometry, i), self->fineness);
        self->grid.items[self->grid.count++] = (ovl_vec3){round(point.x), round(point.y), round(point.z)};
    }
}

static bool sorts_before(ovl_vec3 a, ovl_vec3 b)
{
    if (a.x != b.x) {
        return a.x < b.x;
    }
    return a.y != b.y ? a.y < b.y : a.z < b.z;
}

// Picks points that span as many dimensions as they all do, and returns that number.
static int find_seeds(const builder *self, uint32_t seeds[4])
{
    const ovl_vec3 *grid = self->grid.items;
    uint32_t count = (uint32_t)self->grid.count;
    for (uint32_t i = 0; i < count; i++) {
        seeds[0] = sorts_before(grid[i], grid[seeds[0]]) ? i : seeds[0];
        seeds[1] = sorts_before(grid[seeds[1]], grid[i]) ? i : seeds[1];
    }
    if (seeds[0] == seeds[1]) {
        return 0;
    }
    for (int dimension = 2; dimension <= 3; dimension++) {
        double furthest = 0;
        for (uint32_t i = 0; i < count; i++) {
            double measure =
                dimension == 2 ? ovl_taxicab_length(ovl_grid_normal(grid[seeds[0]], grid[seeds[1]], grid[i]))
                               : fabs(ovl_grid_height(grid, seeds, i));
            if (measure > furthest) {
                furthest = measure;
                seeds[dimension] = i;
            }
        }
        if (furthest == 0) {
            return dimension - 1;
        }
    }
    return 3;
}

// Flat points are given an apex, and their hull is then the base of that pyramid.
static uint32_t add_apex(builder *self, const uint32_t seeds[3])
{
    ovl_vec3 *grid = self->grid.items;
    ovl_vec3 normal = ovl_grid_normal(grid[seeds[0]], grid[seeds[1]], grid[seeds[2]]);
    ovl_vec3 apex = grid[seeds[0]];
    *(normal.x != 0 ? &apex.x : normal.y != 0 ? &apex.y : &apex.z) += ldexp(1, OVL_GRID_BITS - 1);
    grid[self->grid.count] = apex;
    return (uint32_t)self->grid.count++;
}

// Gathers the facets that are exactly in one plane with `first`.
static void gather_face(builder *self, uint32_t first)
{
    const ovl_facet *facets = self->facets.items;
    ovl_indices *members = &self->members;
    size_t start = members->count;
    self->face_of.items[first] = (uint32_t)self->faces.count;
    members->items[members->count++] = first;
    for (size_t i = start; i < members->count; i++) {
        for (int edge = 0; edge < 3; edge++) {
            uint32_t beyond = facets[members->items[i]].neighbours[edge];
            bool joins = self->face_of.items[beyond] == OVL_NONE;
            for (int j = 0; j < 3 && joins; j++) {
                joins =
                    ovl_grid_height(self->grid.items, facets[first].points, facets[beyond].points[j]) == 0;
            }
            if (joins) {
                self->face_of.items[beyond] = (uint32_t)self->faces.count;
                members->items[members->count++] = beyond;
            }
        }
    }
    const uint32_t *points = facets[first].points;
    const ovl_vec3 *grid = self->grid.items;
    ovl_vec3 normal = ovl_grid_normal(grid[points[0]], grid[points[1]], grid[points[2]]);
    self->faces.items[self->faces.count++] = (ovl_face){ovl_direction(ovl_mul(normal, self->fineness)),
                                                        (uint32_t)start, (uint32_t)(members->count - start)};
}

// Turns a face's run of facets into its ring of corners.
static void trace_border(builder *self, uint32_t index)
{
    ovl_face *face = &self->faces.items[index];
    ring_item *onward = self->onward.items;
    uint32_t start = 0;
    for (uint32_t i = face->first; i < face->first + face->count; i++) {
        const ovl_facet *facet = &self->facets.items[self->members.items[i]];
        for (int edge = 0; edge < 3; edge++) {
            uint32_t beyond = self->face_of.items[facet->neighbours[edge]];
            if (beyond != index) {
                start = facet->points[edge];
                onward[start] = (ring_item){facet->points[(edge + 1) % 3], beyond};
            }
        }
    }

    // Where the same face lies beyond two edges in a row, the point between them is no corner.
    face->first = (uint32_t)self->rings.count;
    uint32_t point = start;
    do {
        uint32_t next = onward[point].point;
        if (onward[next].beyond != onward[point].beyond) {
            self->rings.items[self->rings.count++] = (ring_item){next, onward[next].beyond};
        }
        point = next;
    } while (point != start);
    face->count = (uint32_t)self->rings.count - face->first;
}

// Keeps only the face that lacks the apex, and adds its reverse.
static void keep_base(builder *self, uint32_t apex)
{
    ring_item *rings = self->rings.items;
    ovl_face base = {{0, 0, 0}, 0, 0};
    for (size_t i = 0; base.count == 0; i++) {
        base = self->faces.items[i];
        for (uint32_t j = 0; j < base.count; j++) {
            base.count = rings[base.first + j].point == apex ? 0 : base.count;
        }
    }
    for (uint32_t i = 0; i < base.count; i++) {
        rings[i] = (ring_item){rings[base.first + i].point, 1};
    }
    for (uint32_t i = 0; i < base.count; i++) {
        rings[2 * base.count - 1 - i] = (ring_item){rings[i].point, 0};
    }
    self->rings.count = 2 * (size_t)base.count;
    self->faces.items[0] = (ovl_face){base.normal, 0, base.count};
    self->faces.items[1] = (ovl_face){ovl_negate(base.normal), base.count, base.count};
    self->faces.count = 2;
}

static ovl_status find_faces(builder *self, uint32_t seeds[4], bool flat)
{
    ovl_memory *memory = self->memory;
    if (flat) {
        seeds[3] = add_apex(self, seeds);
    }
    // A hull has two facets for each corner. The rest allows for points that later prove not to be corners.
    ovl_status status = ovl_quickhull(memory, self->grid.items, (uint32_t)self->grid.count, seeds,
                                      4 * OVL_MAX_HULL_CORNERS, &self->facets);
    if (status != OVL_OK) {
        return status;
    }
    size_t count = self->facets.count;
    if (!OVL_RESIZE(memory, self->face_of, count) || !OVL_RESERVE(memory, self->members, count) ||
        !OVL_RESERVE(memory, self->faces, count) || !OVL_RESERVE(memory, self->rings, 3 * count) ||
        !OVL_RESIZE(memory, self->onward, self->grid.count)) {
        return OVL_ERROR_OUT_OF_MEMORY;
    }
    memset(self->face_of.items, 0xff, count * sizeof(uint32_t));
    for (uint32_t i = 0; i < count; i++) {
        if (self->facets.items[i].points[0] != OVL_NONE && self->face_of.items[i] == OVL_NONE) {
            gather_face(self, i);
        }
    }
    for (uint32_t i = 0; i < self->faces.count; i++) {
        trace_border(self, i);
    }
    if (flat) {
        keep_base(self, seeds[3]);
    }
    return OVL_OK;
}

static void add_corner(builder *self, uint32_t point)
{
    if (self->corner_of.items[point] == OVL_NONE) {
        self->corner_of.items[point] = (uint32_t)self->sources.count;
        OVL_PUSH(self->memory, self->sources, point);
    }
}

// The corner that comes `steps` after the one at `place` in a face's ring.
static uint16_t corner_after(const uint16_t *rings, const ovl_face *face, uint32_t place, uint32_t steps)
{
    return rings[face->first + (place + steps) % face->count];
}

static void fill_edges(const builder *self, const uint16_t *rings, ovl_edge *edges)
{
    const ovl_face *faces = self->faces.items;
    for (uint32_t own = 0; own < self->faces.count; own++) {
        for (uint32_t i = 0; i < faces[own].count; i++) {
            // Each edge is made once, by the face that has the shorter ring to search beyond it.
            uint32_t other = self->rings.items[faces[own].first + i].beyond;
            if (faces[own].count != faces[other].count ? faces[own].count < faces[other].count
                                                       : own > other) {
                continue;
            }
            uint16_t from = corner_after(rings, &faces[own], i, 0);
            uint32_t twin = 0;
            while (rings[faces[other].first + twin] != from) {
                twin++;
            }
            *edges++ = (ovl_edge){
                {from, corner_after(rings, &faces[own], i, 1)},
                {(uint16_t)own, (uint16_t)other},
                {corner_after(rings, &faces[own], i, 2), corner_after(rings, &faces[other], twin, 1)}};
        }
    }
}

static bool is_box(const ovl_polytope *polytope, ovl_vec3 half)
{
    bool fits = polytope->corner_count == 1U << ((half.x > 0) + (half.y > 0) + (half.z > 0));
    for (uint32_t i = 0; i < polytope->corner_count && fits; i++) {
        fits = ovl_is_zero(ovl_sub(ovl_abs(polytope->corners[i]), half));
    }
    return fits;
}

// Lays the hull out in one block, widest types first.
static ovl_status assemble(builder *self)
{
    ovl_geometry *geometry = self->geometry;
    uint32_t corner_count = (uint32_t)self->sources.count;
    uint32_t face_count = (uint32_t)self->faces.count;
    uint32_t edge_count = face_count > 0 ? (uint32_t)self->rings.count / 2 : corner_count - 1;
    geometry->built_size = corner_count * (sizeof(ovl_vec3) + sizeof(uint32_t)) +
                           face_count * sizeof(ovl_face) + edge_count * sizeof(ovl_edge) +
                           self->rings.count * sizeof(uint16_t);
    geometry->built = ovl_allocate(self->memory, geometry->built_size);
    if (!geometry->built) {
        return OVL_ERROR_OUT_OF_MEMORY;
    }
    ovl_vec3 *corners = geometry->built;
    ovl_face *faces = (ovl_face *)(corners + corner_count);
    uint32_t *sources = (uint32_t *)(faces + face_count);
    ovl_edge *edges = (ovl_edge *)(sources + corner_count);
    uint16_t *rings = (uint16_t *)(edges + edge_count);

    ovl_vec3 sum = {0, 0, 0};
    for (uint32_t i = 0; i < corner_count; i++) {
        sources[i] = self->sources.items[i];
        corners[i] = ovl_point_of(geometry, sources[i]);
        sum = ovl_add(sum, corners[i]);
    }
    for (uint32_t i = 0; i < face_count; i++) {
        faces[i] = self->faces.items[i];
    }
    for (size_t i = 0; i < self->rings.count; i++) {
        rings[i] = (uint16_t)self->corner_of.items[self->rings.items[i].point];
    }
    if (corner_count == 2) {
        edges[0] = (ovl_edge){{0, 1}, {0, 0}, {0, 1}};
    }
    fill_edges(self, rings, edges);

    ovl_polytope polytope = {corner_count, edge_count, face_count, corners, edges, faces, rings};
    geometry->hull = (ovl_hull){polytope, sources, ovl_scale(sum, 1.0 / corner_count),
                                is_box(&polytope, geometry->info.high)};
    geometry->info.face_count = face_count > 0 ? face_count : 1;
    return OVL_OK;
}

static ovl_status build(builder *self)
{
    size_t count = self->geometry->info.point_count;
    if (!OVL_RESERVE(self->memory, self->grid, count + 1) ||
        !OVL_RESIZE(self->memory, self->corner_of, count)) {
        return OVL_ERROR_OUT_OF_MEMORY;
    }
    memset(self->corner_of.items, 0xff, count * sizeof(uint32_t));
    fill_grid(self);

    uint32_t seeds[4] = {0, 0, 0, 0};
    int dimension = find_seeds(self, seeds);
    ovl_status status = dimension < 2 ? OVL_OK : find_faces(self, seeds, dimension == 2);
    if (status != OVL_OK) {
        return status;
    }
    add_corner(self, seeds[0]);
    add_corner(self, seeds[1]);
    for (size_t i = 0; i < self->rings.count; i++) {
        add_corner(self, self->rings.items[i].point);
    }
    if (ovl_failed(self->memory)) {
        return OVL_ERROR_OUT_OF_MEMORY;
    }
    return self->sources.count <= OVL_MAX_HULL_CORNERS ? assemble(self) : OVL_ERROR_LIMIT;
}

ovl_status ovl_build_hull(ovl_memory *memory, ovl_geometry *geometry)
{
    builder self = {.memory = memory, .geometry = geometry};
    ovl_status status = build(&self);
    ovl_array *scratch[] = {
        &self.grid.raw,  &self.facets.raw, &self.face_of.raw,   &self.members.raw, &self.faces.raw,
        &self.rings.raw, &self.onward.raw, &self.corner_of.raw, &self.sources.raw, NULL};
    for (size_t i = 0; scratch[i]; i++) {
        ovl_array_free(memory, scratch[i]);
    }
    return status;
}
