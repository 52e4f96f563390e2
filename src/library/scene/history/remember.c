// Makes the frames of a history: one as each step ends, or all of them from a save.
#include "scene/history/recall.h"

typedef struct remembering {
    ovl_scene *scene;
    ovl_workers *workers;
    ovl_sheet_room *room;
    ovl_past_frame *frame;
} remembering;

// Puts the rows of the woken bodies into the room's sorter, by slot.
static bool sort_woken(const remembering *self)
{
    const ovl_indices *slots = &self->scene->history.woken.slots;
    ovl_sorter *sorter = &self->room->sorter;
    if (slots->count == 0)
        return true;
    if (!ovl_sorter_reset(self->scene->memory, self->workers, sorter, slots->count))
        return false;
    for (uint32_t row = 0; row < slots->count; row++)
        sorter->keyed.items[row] = ovl_keyed(slots->items[row], row);
    ovl_sort(self->workers, sorter, 0, slots->count, ovl_bit_width(self->scene->states.count));
    return true;
}

// Into the room, in order. Each was restless at the last tick or has woken since, or both.
static bool list_restless(const remembering *self)
{
    const ovl_history *history = &self->scene->history;
    self->room->slots.count = 0;
    if (history->frames.count == 0)
        return true;
    const ovl_past_frame *latest = ovl_frame_at(history, history->next_tick - 1);
    const ovl_indices *before = &latest->restless.slots;
    const size_t woken_count = history->woken.slots.count;
    if (woken_count == 0 && !latest->has_leavers)
        return OVL_APPEND(self->scene->memory, self->room->slots, before->items, before->count);
    if (!OVL_RESERVE(self->scene->memory, self->room->slots, before->count + woken_count))
        return false;
    const uint64_t *woken = self->room->sorter.keyed.items;
    uint32_t *slots = self->room->slots.items;
    size_t count = 0;
    for (size_t at = 0, next_woken = 0; next_woken <= woken_count; next_woken++) {
        uint32_t limit = next_woken < woken_count ? ovl_key_of(woken[next_woken]) : OVL_NONE;
        for (; at < before->count && before->items[at] <= limit; at++) {
            uint32_t slot = slots[count] = before->items[at];
            count += slot != limit && ovl_is_restless(history->marks.items[slot]);
        }
        if (limit != OVL_NONE)
            slots[count++] = limit;
    }
    self->room->slots.count = count;
    return true;
}

static void file_woken(const remembering *self)
{
    ovl_sheet *woken = &self->scene->history.woken;
    ovl_past_frame *frame = self->frame;
    for (size_t i = 0; i < woken->rows.count; i++) {
        uint32_t row = ovl_value_of(self->room->sorter.keyed.items[i]);
        ovl_past_body body = ovl_read_row(woken, row);
        uint64_t since = woken->details.items[row].since;
        ovl_add_row(&frame->memory, &frame->woken,
                    (ovl_component){woken->slots.items[row], woken->rows.items[row].generation}, &body,
                    since);
        frame->earliest_woken = since < frame->earliest_woken ? since : frame->earliest_woken;
    }
    ovl_empty_sheet(self->scene->memory, woken);
    ovl_index_sheet(&(ovl_indexing){
        .sheet = &frame->woken, .memory = &frame->memory, .workers = self->workers, .room = self->room});
}

OVL_NOINLINE static void copy_unusual(const remembering *self, size_t at)
{
    const ovl_scene *scene = self->scene;
    ovl_history *history = &self->scene->history;
    ovl_sheet *sheet = &self->frame->restless;
    uint32_t slot = sheet->slots.items[at];
    unsigned phase = history->marks.items[slot].phase;
    ovl_past_body body = ovl_body_in_scene(scene, slot);
    body.shape.kind = ovl_has(scene, slot, OVL_SOLID) ? body.shape.kind : OVL_SHAPE_NONE;
    body.jumped = phase == OVL_JUMPED;
    ovl_write_row(sheet, at, scene->states.items[slot].generation, &body, 0);
    phase = body.shape.kind == OVL_SHAPE_NONE ? OVL_ABSENT : body.jumped ? OVL_MOVED + 1 : phase + 1;
    bool leaves = phase == OVL_ABSENT || phase == OVL_RESTING;
    if (leaves)
        atomic_store_explicit(&self->frame->has_leavers, true, memory_order_relaxed);
    ovl_set_mark(history, slot, phase, leaves ? history->next_tick : at);
}

// Most bodies are solid, stay restless and are their own shapes' size, so their nodes need not be read.
static bool is_usual(unsigned flags, unsigned phase, const ovl_vec3 *size)
{
    unsigned kind = flags & OVL_SHAPE_BITS;
    return (flags & (OVL_SOLID | OVL_SCALED)) == OVL_SOLID && phase >= OVL_MOVED && phase < OVL_RESTING - 1 &&
           (kind < OVL_SHAPE_CAPSULE || (kind == OVL_SHAPE_CAPSULE && size->x < size->z));
}

static void copy_bodies(void *context, size_t begin, size_t end)
{
    static const ovl_quat unturned = {0, 0, 0, 1};
    const remembering *self = context;
    ovl_scene *scene = self->scene;
    const uint32_t *slots = self->frame->restless.slots.items;
    const ovl_state *states = scene->states.items;
    const ovl_body *bodies = scene->bodies.items;
    const ovl_quat *rotations = scene->rotations.items;
    ovl_mark *marks = scene->history.marks.items;
    ovl_sheet_row *rows = self->frame->restless.rows.items;
    for (size_t at = begin; ovl_is_watched(&scene->history.mark_pages) && at < end; at++)
        ovl_will_write(&scene->history.mark_pages, slots[at]);
    for (size_t at = begin; at < end; at++) {
        const size_t slot = slots[at], ahead = 32;
        const ovl_state state = states[slot];
        const unsigned phase = marks[slot].phase;
        ovl_prefetch_ahead(&bodies[slot], ahead * sizeof *bodies);
        ovl_prefetch_ahead(rotations, (slot + ahead) * sizeof *rotations); // which may be null
        if (OVL_UNLIKELY(!is_usual(state.flags, phase, &bodies[slot].size))) {
            copy_unusual(self, at);
            continue;
        }
        ovl_sheet_row *row = &rows[at];
        row->position = bodies[slot].position;
        row->size = bodies[slot].size;
        row->rotation = *(state.flags & OVL_TURNED ? &rotations[slot] : &unturned);
        row->generation = state.generation;
        row->kind = state.flags & OVL_SHAPE_BITS;
        row->jumped = row->is_detailed = false;
        marks[slot] = (ovl_mark){(phase + 1) & 0xFF, false, (uint32_t)at};
    }
}

static void index_restless(const remembering *self, uint64_t tick, bool copies)
{
    const ovl_history *history = &self->scene->history;
    ovl_past_frame *frame = self->frame;
    const ovl_sheet *before =
        tick > ovl_first_tick(history) ? &ovl_frame_at(history, tick - 1)->restless : NULL;
    ovl_index_sheet(&(ovl_indexing){&frame->restless,
                                    &frame->memory,
                                    self->workers,
                                    self->room,
                                    {before, &frame->woken},
                                    copies ? copy_bodies : NULL,
                                    (void *)self});
}

static void file_restless(const remembering *self)
{
    ovl_memory *memory = &self->frame->memory;
    ovl_sheet *sheet = &self->frame->restless;
    size_t count = self->room->slots.count;
    if (!OVL_APPEND(memory, sheet->slots, self->room->slots.items, count) ||
        !OVL_RESIZE(memory, sheet->rows, count) || !OVL_RESIZE(memory, sheet->details, count))
        return;
    index_restless(self, self->scene->history.next_tick - 1, true);
    for (size_t i = 0; i < sheet->runs.count; i++) {
        const ovl_run *run = &sheet->runs.items[i];
        for (size_t row = run->begin; run->is_detailed && row < run->end; row++)
            if (sheet->rows.items[row].is_detailed)
                ovl_hold_geometry(memory, sheet, sheet->details.items[row].geometry);
    }
}

// What has become solid needs no copy: it rests from `tick` on. An absence that began at 0 has no past.
static void settle_arrival(ovl_scene *scene, uint32_t slot, uint64_t absent_since, uint64_t tick)
{
    bool is_solid = ovl_has(scene, slot, OVL_SOLID);
    ovl_set_mark(&scene->history, slot, is_solid ? OVL_RESTING : OVL_ABSENT, is_solid ? tick : absent_since);
    scene->history.marks.items[slot].is_new = is_solid && absent_since == 0;
}

static void settle_arrivals(ovl_scene *scene, uint64_t tick)
{
    ovl_history *history = &scene->history;
    for (size_t i = 0; i < history->arrivals.count; i++) {
        uint32_t slot = history->arrivals.items[i];
        settle_arrival(scene, slot, history->marks.items[slot].number, tick);
    }
    history->arrivals.count = 0;
    uint32_t slot = (uint32_t)history->marks.count;
    if (ovl_extend_pages(scene->memory, &history->mark_pages, scene->states.count) &&
        OVL_RESIZE(scene->memory, history->marks, scene->states.count))
        for (; slot < scene->states.count; slot++)
            settle_arrival(scene, slot, 0, tick);
}

void ovl_remember(ovl_scene *scene, ovl_workers *workers, ovl_sheet_room *room)
{
    remembering self = {scene, workers, room, NULL};
    if (sort_woken(&self) && list_restless(&self))
        self.frame = ovl_add_frame(&scene->history, scene->memory, scene->settings.history);
    if (!self.frame)
        return;
    file_woken(&self);
    file_restless(&self);
    settle_arrivals(scene, scene->history.next_tick - 1);
    ovl_close_frame(self.frame, scene->memory);
}

void ovl_begin_loading_history(ovl_scene *scene, size_t frames)
{
    OVL_ASSERT(scene->history.next_tick == 0 && frames > 0);
    while (scene->history.frames.count < frames)
        if (!ovl_add_frame(&scene->history, scene->memory, frames))
            return;
    settle_arrivals(scene, 0);
}

void ovl_load_past(ovl_scene *scene, uint32_t component, const ovl_past_body *bodies)
{
    ovl_history *history = &scene->history;
    size_t count = history->frames.count, arrival = 0;
    while (arrival < count && bodies[arrival].shape.kind == OVL_SHAPE_NONE)
        arrival++;
    bool has_rested = ovl_has(scene, component, OVL_SOLID);
    for (size_t tick = arrival; tick < count; tick++)
        has_rested &= ovl_is_same_body(&bodies[tick], &bodies[count]) && !bodies[tick + 1].jumped;
    if (has_rested && arrival < count) {
        settle_arrival(scene, component, 0, arrival);
        return;
    }
    if (has_rested) {
        ovl_set_mark(history, component, OVL_ARRIVING, 0);
        OVL_PUSH(scene->memory, history->arrivals, component);
        return;
    }
    ovl_set_mark(history, component, bodies[count].jumped ? OVL_JUMPED : OVL_MOVED,
                 history->frames.items[0].frame->restless.rows.count);
    for (size_t tick = 0; tick < count; tick++) {
        ovl_past_frame *frame = history->frames.items[tick].frame;
        ovl_add_row(&frame->memory, &frame->restless, ovl_component_handle(scene, component), &bodies[tick],
                    0);
    }
}

void ovl_end_loading_history(ovl_scene *scene)
{
    ovl_workers alone = {.threads = 1, .memory = scene->memory};
    ovl_sheet_room room = {0};
    for (size_t tick = 0; tick < scene->history.frames.count; tick++) {
        remembering self = {scene, &alone, &room, scene->history.frames.items[tick].frame};
        index_restless(&self, tick, false);
        ovl_close_frame(self.frame, scene->memory);
    }
    ovl_free_sheet_room(scene->memory, &room);
}
