#include "scene/history/recall.h"

#include "scene/transforms.h"

// A slot's earlier components have left their rows behind.
static ovl_past_body read_own_row(const ovl_scene *scene, const ovl_sheet *sheet, size_t row)
{
    const ovl_sheet_row *held = &sheet->rows.items[row];
    bool is_own = held->generation == scene->states.items[sheet->slots.items[row]].generation;
    return is_own && held->kind != OVL_SHAPE_NONE ? ovl_read_row(sheet, row) : ovl_no_body();
}

// A component at a remembered tick. `since` gets the first tick of its rest or absence, if that is known.
static ovl_past_body look_up(const ovl_scene *scene, uint32_t component, uint64_t tick, uint64_t *since)
{
    const ovl_history *history = &scene->history;
    ovl_mark mark = ovl_mark_of(history, component);
    if (!ovl_is_restless(mark) && mark.number <= tick) {
        *since = mark.number;
        return mark.phase == OVL_RESTING ? ovl_body_in_scene(scene, component) : ovl_no_body();
    }
    if (mark.is_new) {
        *since = 0;
        return ovl_no_body();
    }
    const ovl_sheet *sheet = &ovl_frame_at(history, tick)->restless;
    uint32_t row = ovl_find_row(sheet, component, mark.number);
    if (row != OVL_NONE) {
        *since = tick;
        return read_own_row(scene, sheet, row);
    }
    for (uint64_t later = tick + 1; later < history->next_tick && row == OVL_NONE; later++) {
        const ovl_past_frame *frame = ovl_frame_at(history, later);
        sheet = &frame->woken;
        row = frame->earliest_woken <= tick ? ovl_find_row(sheet, component, 0) : OVL_NONE;
    }
    if (row == OVL_NONE && ovl_is_restless(mark) && ovl_is_row_of(&history->woken, mark.number, component)) {
        sheet = &history->woken;
        row = (uint32_t)mark.number;
    }
    if (row == OVL_NONE || sheet->details.items[row].since > tick)
        return ovl_no_body();
    *since = sheet->details.items[row].since;
    return read_own_row(scene, sheet, row);
}

ovl_past_body ovl_recall(const ovl_scene *scene, uint32_t component, uint64_t tick)
{
    if (tick < scene->history.next_tick)
        return look_up(scene, component, tick, &(uint64_t){0});
    ovl_past_body now =
        ovl_has(scene, component, OVL_SOLID) ? ovl_body_in_scene(scene, component) : ovl_no_body();
    ovl_mark mark = ovl_mark_of(&scene->history, component);
    now.jumped = mark.phase == OVL_JUMPED;
    return now;
}

ovl_past_body ovl_recall_stretch(const ovl_scene *scene, uint32_t component, uint64_t *tick)
{
    const ovl_history *history = &scene->history;
    uint64_t since = UINT64_MAX, first = ovl_first_tick(history);
    ovl_past_body body = look_up(scene, component, *tick, &since);
    if (since != UINT64_MAX) {
        *tick = since > first ? since : first;
        return body;
    }
    // A body that ceases to be solid leaves a row that says so.
    while (*tick > first && ovl_find_row(&ovl_frame_at(history, *tick)->restless, component, 0) == OVL_NONE)
        --*tick;
    return body;
}

// Each of these leaves alone what has not changed, so it makes no difference whether a body was resting.
static ovl_vec3 blend_vectors(ovl_vec3 from, ovl_vec3 to, double share)
{
    return ovl_same_vector(from, to) ? from : ovl_advance(from, ovl_sub(to, from), share);
}

static ovl_quat blend_rotations(ovl_quat from, ovl_quat to, double share)
{
    if (ovl_same_rotation(from, to))
        return from;
    double kept = 1 - share;
    share = from.x * to.x + from.y * to.y + from.z * to.z + from.w * to.w < 0 ? -share : share;
    return ovl_normalise((ovl_quat){kept * from.x + share * to.x, kept * from.y + share * to.y,
                                    kept * from.z + share * to.z, kept * from.w + share * to.w});
}

ovl_past_body ovl_recall_between(const ovl_scene *scene, uint32_t component, ovl_past_time time)
{
    ovl_past_body body = ovl_recall(scene, component, time.tick);
    if (time.share == 0 || body.shape.kind == OVL_SHAPE_NONE)
        return body;
    ovl_past_body next = ovl_recall(scene, component, time.tick + 1);
    const ovl_transform from = body.transform, *to = &next.transform;
    if (next.shape.kind != OVL_SHAPE_NONE && !next.jumped)
        body.transform = (ovl_transform){blend_vectors(from.position, to->position, time.share),
                                         blend_rotations(from.rotation, to->rotation, time.share),
                                         blend_vectors(from.scale, to->scale, time.share)};
    return body;
}

ovl_volume ovl_recall_volume(const ovl_scene *scene, uint32_t component, ovl_past_time time)
{
    if (ovl_is_unchanged_since(scene, component, time.tick))
        return ovl_volume_of(scene, component);
    ovl_past_body body = ovl_recall_between(scene, component, time);
    OVL_ASSERT(body.shape.kind != OVL_SHAPE_NONE);
    ovl_volume volume = ovl_make_volume(&body.shape, &body.transform);
    volume.geometry = body.geometry;
    return volume;
}

bool ovl_is_same_body(const ovl_past_body *a, const ovl_past_body *b)
{
    return ovl_same_bits(&a->transform, &b->transform) && a->shape.kind == b->shape.kind &&
           !ovl_vectors_differ(a->shape.size, b->shape.size) && a->geometry == b->geometry;
}
