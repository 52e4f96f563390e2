// The history's part of the walk in state_walk.h. It passes what a query could tell, and nothing of how that
// is stored: for each component, the frames at which it differed from the frame after, newest first.
#pragma once

#include "scene/history/recall.h"
#include "serial/pass.h"
#include "serial/state_checks.h"

// About how many bytes each takes in a world, for the load limit.
enum {
    PAST_FRAME_MEMORY = 1024,
    PAST_BODY_MEMORY = 320
};

// A save keeps the sign of a zero and tells equal geometries apart, and the hash must do neither.
OVL_SPECIALISED bool has_changed(const ovl_past_body *a, const ovl_past_body *b)
{
    if (!OVL_HASHES)
        return !ovl_is_same_body(a, b);
    const ovl_transform *from = &a->transform, *to = &b->transform;
    bool stays =
        (ovl_same_vector(from->position, to->position) && ovl_same_rotation(from->rotation, to->rotation) &&
         ovl_same_vector(from->scale, to->scale)) ||
        ovl_same_bits(from, to);
    return !stays || a->shape.kind != b->shape.kind || !ovl_same_vector(a->shape.size, b->shape.size) ||
           (a->geometry && a->geometry->info.hash != b->geometry->info.hash);
}

// `jumped` is whether it did so after this frame.
OVL_SPECIALISED void pass_past_body(ovl_pass *self, ovl_past_body *body, bool *jumped)
{
    ovl_pass_shape(self, &body->shape, &body->geometry);
    if (body->shape.kind == OVL_SHAPE_NONE)
        return;
    OVL_PASS_FLAGS(self, jumped);
    ovl_pass_transform(self, &body->transform, OVL_ALL_PARTS);
    (void)OVL_LOADS_IF(self,
                       ovl_accept_component_shape(NULL, &body->shape, body->geometry) == OVL_OK &&
                           ovl_is_possible_transform(&body->transform),
                       "a remembered body is impossible");
}

// Returns whether it had changed at all, and so has been passed. `skipped` is for its slot.
OVL_SPECIALISED bool write_past(ovl_pass *self, uint32_t slot, uint32_t skipped)
{
    const ovl_history *history = &self->scene->history;
    ovl_past_body later = ovl_recall(self->scene, slot, history->next_tick);
    bool has_begun = false;
    for (uint64_t tick = history->next_tick; tick-- > ovl_first_tick(history);) {
        uint32_t age = (uint32_t)(history->next_tick - tick);
        ovl_past_body body = ovl_recall_stretch(self->scene, slot, &tick);
        bool jumped = later.jumped && body.shape.kind != OVL_SHAPE_NONE;
        if (jumped || has_changed(&body, &later)) {
            if (!has_begun)
                ovl_pass_u32(self, &(uint32_t){skipped + 1});
            has_begun = true;
            ovl_pass_u32(self, &age);
            pass_past_body(self, &body, &jumped);
        }
        later = body;
    }
    if (has_begun)
        ovl_pass_u32(self, &(uint32_t){0});
    return has_begun;
}

OVL_SPECIALISED void read_past(ovl_pass *self, uint32_t slot)
{
    size_t count = self->scene->history.frames.count;
    ovl_past_body *bodies = ovl_list_room(self->coder, count + 1, sizeof *bodies);
    if (!bodies)
        return;
    bodies[count] = ovl_recall(self->scene, slot, count);
    uint32_t changed = 0;
    ovl_pass_u32(self, &changed);
    for (size_t age = 1; age <= count && ovl_goes_on(self); age++) {
        ovl_past_body *body = &bodies[count - age];
        *body = age == changed ? ovl_no_body() : body[1];
        if (age == changed) {
            pass_past_body(self, body, &body[1].jumped);
            ovl_pass_u32(self, &changed);
        }
    }
    if (!OVL_LOADS_IF(self, changed == 0, "a remembered frame is out of order"))
        return;
    ovl_load_past(self->scene, slot, bodies);
    if (ovl_is_restless(ovl_mark_of(&self->scene->history, slot)))
        ovl_claim_memory(self->coder, count * PAST_BODY_MEMORY);
    ovl_forget_lists(self->coder);
}

OVL_SPECIALISED void read_history(ovl_pass *self, size_t frames)
{
    ovl_begin_loading_history(self->scene, frames);
    for (uint64_t next = 0; ovl_goes_on(self);) {
        uint32_t advance = 0;
        ovl_pass_u32(self, &advance);
        next += advance;
        if (advance == 0 ||
            !OVL_LOADS_IF(self, next <= OVL_MOST_SLOTS && ovl_is_living_slot(self->scene, (uint32_t)next - 1),
                          "a remembered component does not exist"))
            break;
        read_past(self, (uint32_t)next - 1);
    }
    if (ovl_loads(self))
        ovl_end_loading_history(self->scene);
}

// For a world that remembers.
OVL_SPECIALISED void pass_history(ovl_pass *self)
{
    ovl_scene *scene = self->scene;
    uint32_t most = scene->settings.history, frames = (uint32_t)scene->history.frames.count;
    ovl_pass_u32(self, &most);
    ovl_pass_u32(self, &frames);
    if (OVL_LOADS_IF(self,
                     most > 0 && most <= OVL_MAX_HISTORY && frames <= most &&
                         scene->settings.frame >= INT64_MIN + frames,
                     "the history's length is out of range")) {
        scene->settings.history = most;
        if (frames > 0 && ovl_claim_memory(self->coder, (uint64_t)frames * PAST_FRAME_MEMORY))
            read_history(self, frames);
    }
    if (ovl_is_loading(self) || frames == 0)
        return;
    for (uint32_t slot = 0, next = 0; slot < scene->states.count && ovl_goes_on(self); slot++)
        if (ovl_has(scene, slot, OVL_ALIVE) &&
            !ovl_is_unchanged_since(scene, slot, ovl_first_tick(&scene->history)) &&
            write_past(self, slot, slot - next))
            next = slot + 1;
    ovl_pass_u32(self, &(uint32_t){0});
}
