// A character's straight moves, and what they report.
#include "character/walker.h"

#include "base/heap.h"
#include "query/caster.h"

bool ovl_try_going(ovl_walker *self, ovl_vec3 move, const ovl_passage *passage, ovl_proximity *met,
                   double *time)
{
    self->has_tried_to_move = true;
    bool is_stopped = ovl_cast_upright(&self->around, &self->shape, move, passage, met, time);
    self->shape.base = ovl_advance(self->shape.base, move, *time);
    return is_stopped;
}

bool ovl_go(ovl_walker *self, ovl_vec3 move, const ovl_passage *passage, ovl_proximity *met, double *time)
{
    ovl_vec3 from = self->shape.base;
    bool is_stopped = ovl_try_going(self, move, passage, met, time);
    if (self->around.room->triggers.count > 0)
        ovl_touch_since(self, from);
    return is_stopped;
}

static ovl_vec3 centre_at(const ovl_walker *self, ovl_vec3 base)
{
    return ovl_point_in_world(self->around.frame, ovl_add(base, ovl_upward(self->shape.length / 2)));
}

static ovl_hit *find_hit(const ovl_hits *hits, size_t first, uint32_t component)
{
    for (size_t i = first; i < hits->count; i++)
        if (hits->items[i].component.index == component)
            return &hits->items[i];
    return NULL;
}

void ovl_touch_since(ovl_walker *self, ovl_vec3 from)
{
    const ovl_surroundings *around = &self->around;
    const ovl_scene *scene = around->view.scene;
    if (around->room->triggers.count == 0 || ovl_same_vector(from, self->shape.base))
        return;
    ovl_volume capsule = {OVL_SHAPE_CAPSULE,
                          centre_at(self, from),
                          around->frame->rotation,
                          {self->radius, self->radius, self->radius + self->shape.length / 2},
                          NULL};
    ovl_path path = {&capsule, ovl_out_of_frame(around->frame, ovl_sub(self->shape.base, from)), .limit = 1};
    ovl_hits *touches = self->touches;
    size_t first = touches->count;
    for (size_t i = 0; i < around->room->triggers.count; i++) {
        uint32_t trigger = around->room->triggers.items[i];
        if (!self->ignores_events_flags && !scene->pairings.items[trigger].tracked)
            continue;
        ovl_volume body = ovl_volume_in(&around->view, trigger);
        ovl_meeting touch;
        if (ovl_meet(&path, &body, &touch) && !find_hit(touches, self->first_touch, trigger))
            OVL_PUSH(scene->memory, *touches, ovl_make_hit(scene, trigger, &touch.contact));
    }
    size_t count = touches->count - first;
    if (count > 1)
        ovl_heap_sort(
            &(ovl_heap){touches->items + first, count, count, sizeof(ovl_hit), ovl_hit_comes_before, scene});
    for (size_t i = first; i < touches->count; i++)
        touches->items[i].contact.time = self->time;
}

void ovl_report_hit(ovl_walker *self, const ovl_proximity *met, bool penetrating)
{
    const ovl_scene *scene = self->around.view.scene;
    const ovl_frame3 *frame = self->around.frame;
    ovl_hits *hits = &self->around.room->hits;
    ovl_hit *earlier = find_hit(hits, 0, met->component);
    if (earlier && !penetrating)
        return;
    ovl_contact contact = {.time = self->time,
                           .location = centre_at(self, self->shape.base),
                           .normal = ovl_out_of_frame(frame, met->normal),
                           .point = ovl_point_in_world(frame, met->point),
                           .penetrating = penetrating,
                           .triangle = met->triangle};
    if (earlier)
        earlier->contact = contact;
    else
        OVL_PUSH(scene->memory, *hits, ovl_make_hit(scene, met->component, &contact));
}

const ovl_nearby *ovl_nearby_of(ovl_walker *self)
{
    if (!self->is_measured || !ovl_same_vector(self->measured_at, self->shape.base))
        ovl_find_nearby(&self->around, &self->shape, OVL_SKIN / 4 * self->radius, &self->nearby);
    self->is_measured = true;
    self->measured_at = self->shape.base;
    return &self->nearby;
}
