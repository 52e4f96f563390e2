// Barber, Dobkin and Huhdanpaa, "The Quickhull Algorithm for Convex Hulls", 1996.
//
// Which side of a facet a point lies on is decided exactly, after Shewchuk, "Adaptive Precision
// Floating-Point Arithmetic and Fast Robust Geometric Predicates", 1997. So the hull is always convex,
// and repeated, flat or collinear points need no tolerance.
#include "mesh/quickhull.h"

#include "math/exact.h"

#define ROUGH_FACETS 512

static double cross_term(double a, double b, double c, double d)
{
    ovl_exact left = ovl_exact_product(a, b);
    ovl_exact right = ovl_exact_product(c, d);
    return (left.value - right.value) + (left.error - right.error);
}

ovl_vec3 ovl_grid_normal(ovl_vec3 a, ovl_vec3 b, ovl_vec3 c)
{
    ovl_vec3 u = ovl_sub(b, a);
    ovl_vec3 v = ovl_sub(c, a);
    return (ovl_vec3){cross_term(u.y, v.z, u.z, v.y), cross_term(u.z, v.x, u.x, v.z),
                      cross_term(u.x, v.y, u.y, v.x)};
}

// An exact sum, as terms whose bits do not overlap, smallest first.
typedef struct expansion {
    double terms[24];
    int count;
} expansion;

static void add_term(expansion *sum, double term)
{
    int kept = 0;
    for (int i = 0; i < sum->count; i++) {
        ovl_exact step = ovl_exact_sum(term, sum->terms[i]);
        term = step.value;
        if (step.error != 0) {
            sum->terms[kept++] = step.error;
        }
    }
    if (term != 0) {
        sum->terms[kept++] = term;
    }
    sum->count = kept;
}

static void add_product(expansion *sum, double a, double b, double c)
{
    ovl_exact ab = ovl_exact_product(a, b);
    const ovl_exact parts[2] = {ovl_exact_product(ab.error, c), ovl_exact_product(ab.value, c)};
    for (int i = 0; i < 2; i++) {
        add_term(sum, parts[i].error);
        add_term(sum, parts[i].value);
    }
}

double ovl_grid_height(const ovl_vec3 *points, const uint32_t plane[3], uint32_t point)
{
    ovl_vec3 u = ovl_sub(points[plane[1]], points[plane[0]]);
    ovl_vec3 v = ovl_sub(points[plane[2]], points[plane[0]]);
    ovl_vec3 w = ovl_sub(points[point], points[plane[0]]);
    ovl_vec3 plus = {u.y * v.z, u.z * v.x, u.x * v.y};
    ovl_vec3 minus = {u.z * v.y, u.x * v.z, u.y * v.x};
    double height = ovl_dot(ovl_sub(plus, minus), w);
    if (fabs(height) >= 0x1p-50 * ovl_dot(ovl_add(ovl_abs(plus), ovl_abs(minus)), ovl_abs(w))) {
        return height;
    }
    expansion sum = {.count = 0};
    add_product(&sum, u.y, v.z, w.x);
    add_product(&sum, u.z, v.x, w.y);
    add_product(&sum, u.x, v.y, w.z);
    add_product(&sum, -u.z, v.y, w.x);
    add_product(&sum, -u.x, v.z, w.y);
    add_product(&sum, -u.y, v.x, w.z);
    return sum.count > 0 ? sum.terms[sum.count - 1] : 0;
}

// An edge of the hole that a new point makes, and the facet that stays beyond it.
typedef struct rim_edge {
    uint32_t from, to, beyond;
} rim_edge;

typedef struct builder {
    ovl_memory *memory;
    const ovl_vec3 *points;
    ovl_facets *facets;
    uint32_t free_slot;
    ovl_indices next;    // for each point, the next in its list
    ovl_indices opening; // for each point of the rim, the new facet whose first edge starts there
    ovl_indices pending; // facets that may have points outside
    ovl_indices visible, fresh;
    OVL_ARRAY(rim_edge) rim;
} builder;

// Returns OVL_NONE if memory ran out.
static uint32_t add_facet(builder *self, ovl_facet facet)
{
    uint32_t slot = self->free_slot;
    if (slot != OVL_NONE) {
        self->free_slot = self->facets->items[slot].outside;
    } else if (OVL_RESERVE_MORE(self->memory, *self->facets, 1)) {
        slot = (uint32_t)self->facets->count++;
    } else {
        return OVL_NONE;
    }
    self->facets->items[slot] = facet;
    OVL_PUSH(self->memory, self->fresh, slot);
    OVL_PUSH(self->memory, self->pending, slot);
    return slot;
}

// Lists a point with the first new facet that it is above. If there is none, it is inside for good.
static void assign(builder *self, uint32_t point)
{
    for (size_t i = 0; i < self->fresh.count; i++) {
        ovl_facet *facet = &self->facets->items[self->fresh.items[i]];
        double height = ovl_grid_height(self->points, facet->points, point);
        if (height > 0) {
            uint32_t *link = height > facet->height ? &facet->outside : &self->next.items[facet->outside];
            self->next.items[point] = *link;
            *link = point;
            facet->height = ovl_max(facet->height, height);
            return;
        }
    }
}

// Finds the facets that `eye` is above, marking them with a negative height, and the rim round them.
static void find_visible(builder *self, uint32_t first, uint32_t eye)
{
    ovl_facet *facets = self->facets->items;
    self->visible.count = self->rim.count = 0;
    facets[first].height = -1;
    OVL_PUSH(self->memory, self->visible, first);
    for (size_t i = 0; i < self->visible.count; i++) {
        const ovl_facet *facet = &facets[self->visible.items[i]];
        for (int edge = 0; edge < 3; edge++) {
            uint32_t beyond = facet->neighbours[edge];
            if (facets[beyond].height < 0) {
                continue;
            }
            if (ovl_grid_height(self->points, facets[beyond].points, eye) > 0) {
                facets[beyond].height = -1;
                OVL_PUSH(self->memory, self->visible, beyond);
            } else {
                OVL_PUSH(self->memory, self->rim,
                         (rim_edge){facet->points[edge], facet->points[(edge + 1) % 3], beyond});
            }
        }
    }
}

// Frees the visible facets, and returns all their points as one list.
static uint32_t remove_visible(builder *self)
{
    uint32_t loose = OVL_NONE;
    for (size_t i = 0; i < self->visible.count; i++) {
        ovl_facet *facet = &self->facets->items[self->visible.items[i]];
        for (uint32_t point = facet->outside, next; point != OVL_NONE; point = next) {
            next = self->next.items[point];
            ovl_prefetch(&self->points[point]);
            self->next.items[point] = loose;
            loose = point;
        }
        facet->points[0] = OVL_NONE;
        facet->outside = self->free_slot;
        self->free_slot = self->visible.items[i];
    }
    return loose;
}

// Joins each edge of the rim to `eye`. False if memory ran out.
static bool close_hole(builder *self, uint32_t eye)
{
    self->fresh.count = 0;
    for (size_t i = 0; i < self->rim.count; i++) {
        rim_edge edge = self->rim.items[i];
        uint32_t slot = add_facet(self, (ovl_facet){{edge.from, edge.to, eye}, {edge.beyond}, OVL_NONE, 0});
        if (ovl_failed(self->memory)) {
            return false;
        }
        self->opening.items[edge.from] = slot;
        ovl_facet *beyond = &self->facets->items[edge.beyond];
        beyond->neighbours[beyond->points[0] == edge.to ? 0 : beyond->points[1] == edge.to ? 1 : 2] = slot;
    }
    for (size_t i = 0; i < self->fresh.count; i++) {
        ovl_facet *facet = &self->facets->items[self->fresh.items[i]];
        facet->neighbours[1] = self->opening.items[facet->points[1]];
        self->facets->items[facet->neighbours[1]].neighbours[2] = self->fresh.items[i];
    }
    return true;
}

static void add_highest_point(builder *self, uint32_t facet)
{
    uint32_t eye = self->facets->items[facet].outside;
    find_visible(self, facet, eye);
    uint32_t loose = remove_visible(self);
    if (ovl_failed(self->memory) || !close_hole(self, eye)) {
        return;
    }
    for (uint32_t point = loose, next; point != OVL_NONE; point = next) {
        next = self->next.items[point];
        if (point != eye) {
            assign(self, point);
        }
    }
}

static void add_tetrahedron(builder *self, const uint32_t seeds[4])
{
    bool flipped = ovl_grid_height(self->points, seeds, seeds[3]) > 0;
    uint32_t a = seeds[0], b = seeds[flipped ? 2 : 1], c = seeds[flipped ? 1 : 2], d = seeds[3];
    add_facet(self, (ovl_facet){{a, b, c}, {1, 2, 3}, OVL_NONE, 0});
    add_facet(self, (ovl_facet){{b, a, d}, {0, 3, 2}, OVL_NONE, 0});
    add_facet(self, (ovl_facet){{c, b, d}, {0, 1, 3}, OVL_NONE, 0});
    add_facet(self, (ovl_facet){{a, c, d}, {0, 2, 1}, OVL_NONE, 0});
}

ovl_status ovl_quickhull(ovl_memory *memory, const ovl_vec3 *points, uint32_t count, const uint32_t seeds[4],
                         size_t most, ovl_facets *facets)
{
    builder self = {.memory = memory, .points = points, .facets = facets, .free_slot = OVL_NONE};
    if (OVL_RESIZE(memory, self.next, count) && OVL_RESIZE(memory, self.opening, count)) {
        add_tetrahedron(&self, seeds);
        for (uint32_t point = 0; point < count; point++) {
            assign(&self, point);
        }
    }

    // The oldest facets go first until the hull has its rough form, which rules out most inner points. After
    // that the newest do, since their points are in the cache.
    for (size_t oldest = 0; oldest < self.pending.count && facets->count <= most && !ovl_failed(memory);) {
        uint32_t facet = self.pending.items[oldest < ROUGH_FACETS ? oldest++ : --self.pending.count];
        if (facets->items[facet].points[0] != OVL_NONE && facets->items[facet].outside != OVL_NONE) {
            add_highest_point(&self, facet);
        }
    }

    ovl_array *scratch[] = {&self.next.raw,
                            &self.opening.raw,
                            &self.pending.raw,
                            &self.visible.raw,
                            &self.fresh.raw,
                            &self.rim.raw,
                            NULL};
    for (size_t i = 0; scratch[i]; i++) {
        ovl_array_free(memory, scratch[i]);
    }
    if (ovl_failed(memory)) {
        return OVL_ERROR_OUT_OF_MEMORY;
    }
    return facets->count <= most ? OVL_OK : OVL_ERROR_LIMIT;
}
