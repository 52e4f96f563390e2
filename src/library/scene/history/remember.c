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
    const ovl_indices none = {0};
    const ovl_indices *before =
        history->frames.count > 0 ? &ovl_frame_at(history, history->next_tick - 1)->restless.slots : &none;
    const size_t woken_count = history->woken.slots.count;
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

// Most bodies are their own shapes' size, which spares reading their nodes.
static bool needs_node(unsigned flags, ovl_vec3 size)
{
    unsigned kind = flags & OVL_SHAPE_BITS;
    bool may_be_squat = (kind == OVL_SHAPE_CAPSULE) & (ovl_bits_of(size.x) == ovl_bits_of(size.z));
    return ((flags & OVL_SCALED) != 0) | (kind == OVL_SHAPE_GEOMETRY) | may_be_squat;
}

static void copy_bodies(void *context, size_t begin, size_t end)
{
    const remembering *self = context;
    const ovl_scene *scene = self->scene;
    ovl_history *history = &self->scene->history;
    ovl_sheet *sheet = &self->frame->restless;
    for (size_t at = begin; at < end; at++) {
        uint32_t slot = sheet->slots.items[at];
        ovl_state state = scene->states.items[slot];
        const ovl_body *body = &scene->bodies.items[slot];
        unsigned phase = history->marks.items[slot].phase;
        bool is_solid = state.flags & OVL_SOLID;
        ovl_sheet_row *row = &sheet->rows.items[at];
        ovl_prefetch_ahead(body, 32 * sizeof *body);
        ovl_prefetch_ahead(&scene->rotations.items[slot], 32 * sizeof(ovl_quat));
        row->position = body->position;
        row->size = body->size;
        row->rotation = ovl_body_rotation(scene, slot);
        row->generation = state.generation;
        row->kind = is_solid ? state.flags & OVL_SHAPE_BITS : OVL_SHAPE_NONE;
        row->jumped = phase == OVL_JUMPED;
        row->is_detailed = false;
        if (OVL_UNLIKELY(needs_node(state.flags, body->size))) {
            ovl_past_body whole = ovl_body_in_scene(scene, slot);
            row->size = whole.shape.size;
            row->is_detailed = whole.geometry || state.flags & OVL_SCALED;
            sheet->details.items[at] = (ovl_row_details){whole.transform.scale, whole.geometry, 0};
        }
        phase = !is_solid ? OVL_ABSENT : phase == OVL_JUMPED ? OVL_MOVED + 1 : phase + 1;
        ovl_set_mark(history, slot, phase,
                     phase == OVL_ABSENT || phase == OVL_RESTING ? history->next_tick : at);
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

// What has become solid needs no copy: it rests from `tick` on.
static void settle_arrivals(ovl_scene *scene, uint64_t tick)
{
    ovl_history *history = &scene->history;
    for (size_t i = 0; i < history->arrivals.count; i++) {
        uint32_t slot = history->arrivals.items[i];
        bool is_solid = ovl_has(scene, slot, OVL_SOLID);
        ovl_set_mark(history, slot, is_solid ? OVL_RESTING : OVL_ABSENT,
                     is_solid ? tick : history->marks.items[slot].number);
    }
    history->arrivals.count = 0;
    size_t slot = history->marks.count;
    if (!ovl_extend_pages(scene->memory, &history->mark_pages, scene->states.count) ||
        !OVL_RESIZE(scene->memory, history->marks, scene->states.count))
        return;
    for (; slot < scene->states.count; slot++) {
        bool is_solid = ovl_has(scene, (uint32_t)slot, OVL_SOLID);
        ovl_set_mark(history, slot, is_solid ? OVL_RESTING : OVL_ABSENT, is_solid ? tick : 0);
    }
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
    if (has_rested) {
        ovl_set_mark(history, component, arrival < count ? OVL_RESTING : OVL_ARRIVING,
                     arrival < count ? arrival : 0);
        if (arrival == count)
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
