// A search of the past. Resting bodies are found by the broadphase, and the others in the history's sheets.
//
// Between two frames, the later one's sheets cover the way. So each body is visited from the one place that
// has it at the *covering* tick, which is the first that is not before the time.
#include "query/view.h"

#include "scene/checks.h"

enum {
    MOST_PENDING = OVL_SHEET_FAN * OVL_SHEET_LEVELS
};

typedef struct searcher {
    const ovl_scene *scene;
    const ovl_search *search;
    ovl_past_time time;
    uint64_t covering;
    ovl_visitor *visit;
    void *context;
    double fraction; // of the travel that is still of interest

    bool is_wild;      // the search is out of range, and so meets everything
    double radius;     // of a ball round its box, with room for rounding
    double per_square; // of the travel
} searcher;

static bool was_solid(const searcher *self, uint32_t component)
{
    return ovl_recall(self->scene, component, self->time.tick).shape.kind != OVL_SHAPE_NONE;
}

static double visit_if_resting(void *context, uint32_t component)
{
    searcher *self = context;
    ovl_mark mark = ovl_mark_of(&self->scene->history, component);
    if (mark.phase == OVL_RESTING && mark.number <= self->covering &&
        (mark.number <= self->time.tick || was_solid(self, component)))
        self->fraction = ovl_min(self->fraction, self->visit(self->context, component));
    return self->fraction;
}

// Whether the search may meet a body that has the shape of a row, at a position.
static bool comes_near(const searcher *self, const ovl_sheet_row *row, ovl_vec3 position)
{
    const ovl_search *search = self->search;
    ovl_vec3 offset = ovl_sub(position, search->centre);
    double time = ovl_clamp(ovl_dot(offset, search->travel) * self->per_square, 0, self->fraction);
    ovl_vec3 apart = ovl_advance(offset, search->travel, -time);
    double own = row->kind == OVL_SHAPE_BOX ? ovl_length(row->size) : row->size.z;
    double reach = (own + self->radius) * (1 + 0x1p-20);
    return ovl_dot(apart, apart) <= reach * reach;
}

// For rows whose positions are in range. `start` is the same body's at the time's own tick.
static bool may_meet(const searcher *self, const ovl_sheet_row *start, const ovl_sheet_row *row)
{
    if (self->is_wild || start->is_detailed || row->is_detailed)
        return true;
    double share = row->jumped || row->kind == OVL_SHAPE_NONE ? 0 : self->time.share;
    return comes_near(self, start,
                      ovl_advance(start->position, ovl_sub(row->position, start->position), share));
}

static void visit_row(searcher *self, const ovl_sheet *sheet, size_t row)
{
    uint32_t slot = sheet->slots.items[row];
    ovl_component component = {slot, sheet->rows.items[row].generation};
    if (ovl_is_component(self->scene, component) && ovl_has(self->scene, slot, OVL_SOLID) &&
        was_solid(self, slot))
        self->fraction = ovl_min(self->fraction, self->visit(self->context, slot));
}

static void visit_woken(searcher *self, const ovl_sheet *sheet, size_t begin, size_t end)
{
    for (size_t at = begin; at < end && self->fraction >= 0; at++) {
        const ovl_sheet_row *row = &sheet->rows.items[at];
        if (sheet->details.items[at].since <= self->covering &&
            (!ovl_is_in_range(row->position) || may_meet(self, row, row)))
            visit_row(self, sheet, at);
    }
}

static void visit_restless(searcher *self, const ovl_sheet *sheet, size_t begin, size_t end)
{
    const ovl_sheet *earlier = &ovl_frame_at(&self->scene->history, self->time.tick)->restless;
    ovl_prefetch_bytes(&sheet->rows.items[begin], (end - begin) * sizeof(ovl_sheet_row));
    size_t guess = ovl_find_row(earlier, sheet->slots.items[begin], begin);
    if (earlier != sheet && guess != OVL_NONE)
        ovl_prefetch_bytes(&earlier->rows.items[guess],
                           ovl_smaller(end - begin, earlier->rows.count - guess) * sizeof(ovl_sheet_row));
    for (size_t at = begin; at < end && self->fraction >= 0; at++) {
        uint32_t found = ovl_find_row(earlier, sheet->slots.items[at], guess);
        guess = (size_t)found + 1;
        const ovl_sheet_row *row = &sheet->rows.items[at];
        const ovl_sheet_row *start = found == OVL_NONE ? NULL : &earlier->rows.items[found];
        if (!start || !ovl_is_in_range(start->position) || !ovl_is_in_range(row->position) ||
            may_meet(self, start, row))
            visit_row(self, sheet, at);
    }
}

// The search in a sheet's floats. Along each axis, its box reaches a plane at `(plane - leading) * rate`.
typedef struct ray {
    ovl_quad leading[3], trailing[3], rates[3];
    unsigned entry_sides[3];
} ray;

static void aim(ray *made, const searcher *self, ovl_vec3 origin)
{
    const ovl_search *search = self->search;
    ovl_quad start = {0}, travel = {0}, reach = ovl_splat(2 * (float)OVL_SHEET_EDGE);
    if (!self->is_wild) {
        ovl_vec3 offset = ovl_sub(search->centre, origin);
        double lengths =
            ovl_taxicab_length(offset) + ovl_taxicab_length(search->travel) + ovl_largest(search->reach);
        ovl_vec3 padded =
            ovl_grow(search->reach, 0x1p-20 * lengths + 0x1p-48 * ovl_taxicab_length(origin) + 1e-17);
        start = ovl_narrow(offset.x, offset.y, offset.z);
        travel = ovl_narrow(search->travel.x, search->travel.y, search->travel.z);
        reach = ovl_narrow(padded.x, padded.y, padded.z);
    }
    // A move too slight for the padding to notice stands in for none, so that nothing divides by zero.
    ovl_quad least = ovl_splat(1e-18F);
    ovl_quad rates = 1 / ovl_select(ovl_quad_abs(travel) > least, travel, least);
    ovl_quad ahead = ovl_select(rates < 0, -reach, reach);
    for (int axis = 0; axis < 3; axis++) {
        made->leading[axis] = ovl_splat(start[axis] + ahead[axis]);
        made->trailing[axis] = ovl_splat(start[axis] - ahead[axis]);
        made->rates[axis] = ovl_splat(rates[axis]);
        made->entry_sides[axis] = rates[axis] < 0;
    }
}

// Gives the time at which the ray enters each child, and returns a bit for each that it meets.
static uint32_t enter_children(const ray *way, const ovl_sheet_node *node, float limit,
                               float entries[OVL_SHEET_FAN])
{
    uint32_t met = 0;
    for (size_t half = 0; half < OVL_SHEET_FAN / 4; half++) {
        ovl_quad entry = ovl_splat(0), exit = ovl_splat(limit);
        for (int axis = 0; axis < 3; axis++) {
            unsigned side = way->entry_sides[axis];
            entry =
                ovl_quad_max(entry, (node->faces[side][axis][half] - way->leading[axis]) * way->rates[axis]);
            exit =
                ovl_quad_min(exit, (node->faces[!side][axis][half] - way->trailing[axis]) * way->rates[axis]);
        }
        met |= ovl_mask_bits(entry <= exit) << 4 * half;
        memcpy(entries + 4 * half, &entry, sizeof entry);
    }
    return met;
}

typedef struct pending {
    float entry;
    ovl_sheet_branch branch;
} pending;

typedef void row_visitor(searcher *self, const ovl_sheet *sheet, size_t begin, size_t end);

static void search_sheet(searcher *self, const ovl_sheet *sheet, row_visitor *visit)
{
    if (sheet->nodes.count == 0)
        return;
    ray way;
    aim(&way, self, sheet->origin);
    const unsigned when = self->time.share > 0 ? OVL_ON_THE_WAY : OVL_AT_FRAME;
    pending stack[MOST_PENDING], *top = stack;
    *top++ = (pending){0, {(sheet->nodes.count - 1) & 0x1FFFFFF, 0, 0}};
    while (top > stack) {
        pending next = *--top;
        if (next.entry > self->fraction)
            continue;
        if (next.branch.row_count > 0) {
            visit(self, sheet, next.branch.first, (size_t)next.branch.first + next.branch.row_count);
            continue;
        }
        OVL_ASSERT(top + OVL_SHEET_FAN <= stack + MOST_PENDING);
        const ovl_sheet_node *node = &sheet->nodes.items[next.branch.first];
        const pending *bottom = top;
        float entries[OVL_SHEET_FAN];
        for (uint32_t met = enter_children(&way, node, (float)self->fraction, entries); met; met &= met - 1) {
            unsigned child = ovl_trailing_zeros(met);
            ovl_sheet_branch branch = node->children[child];
            if (!(branch.when & when))
                continue;
            if (branch.row_count == 0)
                ovl_prefetch_bytes(&sheet->nodes.items[branch.first], sizeof *node + OVL_CACHE_LINE / 2);
            else
                ovl_prefetch(&sheet->slots.items[branch.first]);
            pending *place = top++;
            for (; place > bottom && place[-1].entry < entries[child]; place--)
                *place = place[-1];
            *place = (pending){entries[child], branch};
        }
    }
}

void ovl_search_past(const ovl_view *view, const ovl_search *search, ovl_visitor *visit, void *context)
{
    const ovl_history *history = &view->scene->history;
    searcher self = {.scene = view->scene,
                     .search = search,
                     .time = view->time,
                     .covering = view->time.tick + (view->time.share > 0),
                     .visit = visit,
                     .context = context,
                     .fraction = 1,
                     .is_wild = !ovl_is_in_range(search->centre) || !ovl_is_in_range(search->reach)};
    if (!self.is_wild) {
        self.radius = ovl_length(search->reach) + 0x1p-24 * ovl_taxicab_length(search->travel) +
                      0x1p-46 * ovl_taxicab_length(search->centre) + 1e-17;
        self.per_square = 1 / (ovl_dot(search->travel, search->travel) + 1e-100);
    }
    const ovl_sheet *restless = &ovl_frame_at(history, self.covering)->restless;
    if (restless->nodes.count > 0)
        ovl_prefetch_bytes(&restless->nodes.items[restless->nodes.count - 1], sizeof(ovl_sheet_node));
    ovl_broadphase_search(view->index, search, visit_if_resting, &self);
    search_sheet(&self, restless, visit_restless);
    for (uint64_t tick = self.covering + 1; tick < history->next_tick; tick++)
        if (ovl_frame_at(history, tick)->earliest_woken <= self.covering)
            search_sheet(&self, &ovl_frame_at(history, tick)->woken, visit_woken);
    visit_woken(&self, &history->woken, 0, history->woken.rows.count);
}
