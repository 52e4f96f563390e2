#include "world/sweep.h"

#include "base/heap.h"

// A move that heads into a surface by less than this slides along it.
static const double sliding = 1e-6;

typedef struct caster {
    const ovl_world *world;
    const ovl_sweep *sweep;
    ovl_volume volume;
    ovl_vec3 travel;
    double length;
    ovl_hits *touches;
    bool blocked;
    ovl_hit hit;
} caster;

bool ovl_hit_comes_before(const void *scene, const void *a, const void *b)
{
    const ovl_hit *first = a, *second = b;
    if (first->contact.time != second->contact.time)
        return first->contact.time < second->contact.time;
    return ovl_created_before(scene, first->component.index, second->component.index);
}

bool ovl_cast_at(const ovl_world *world, const ovl_volume *mover, ovl_vec3 travel, uint32_t target,
                 ovl_hit *hit)
{
    ovl_volume body = ovl_volume_of(&world->scene, target);
    if (!ovl_cast(mover, travel, &body, &hit->contact))
        return false;
    hit->component = ovl_component_handle(&world->scene, target);
    hit->user_data = ovl_user_data_of(&world->scene, target);
    return true;
}

static bool can_touch(const caster *self, uint32_t other)
{
    const ovl_pairing *pairings = self->world->scene.pairings.items;
    uint32_t mover = self->sweep->mover;
    return (self->sweep->ignore_events_flags || (pairings[mover].tracked && pairings[other].tracked)) &&
           !ovl_are_linked(&self->world->scene, mover, other);
}

static double meet(void *context, uint32_t other)
{
    caster *self = context;
    const ovl_scene *scene = &self->world->scene;
    const ovl_pairing *own = &scene->pairings.items[self->sweep->mover],
                      *theirs = &scene->pairings.items[other];
    ovl_response response = ovl_response_between(scene, self->sweep->mover, other);
    ovl_hit met;
    if (own->actor == theirs->actor || response == OVL_IGNORE ||
        (response == OVL_OVERLAP && !can_touch(self, other)) ||
        ovl_is_among(scene, theirs->actor, self->sweep->ignore, self->sweep->ignore_count) ||
        !ovl_cast_at(self->world, &self->volume, self->travel, other, &met))
        return 1;

    if (response == OVL_OVERLAP) {
        OVL_PUSH(scene->memory, *self->touches, met);
    } else if (ovl_dot(self->travel, met.contact.normal) / self->length < -sliding &&
               (!self->blocked || ovl_hit_comes_before(scene, &met, &self->hit))) {
        self->blocked = true;
        self->hit = met;
    }
    return self->blocked ? self->hit.contact.time : 1;
}

static double pull_back(double time, double length, double centimetres_per_unit)
{
    double distance = ovl_clamp(0.1 * length, 0.1 / centimetres_per_unit, 1 / centimetres_per_unit);
    return ovl_max(time - distance / length - 0.001, 0);
}

static void drop_touches_after(ovl_hits *touches, size_t first, double time)
{
    size_t kept = first;
    for (size_t i = first; i < touches->count; i++)
        if (touches->items[i].contact.time <= time)
            touches->items[kept++] = touches->items[i];
    touches->count = kept;
}

ovl_contacts ovl_cast_sweep(const ovl_world *world, ovl_sweep *sweep, ovl_hits *found)
{
    const ovl_scene *scene = &world->scene;
    ovl_contacts contacts = {found, found->count, 0, 0};
    ovl_volume pose = ovl_volume_at_pose(scene, sweep->mover);
    ovl_vec3 travel = ovl_sub(sweep->goal, pose.position);
    caster self = {world, sweep, pose, travel, ovl_length(travel), .touches = found};
    if (!ovl_has(scene, sweep->mover, OVL_SOLID) || self.length == 0)
        return contacts;

    if (sweep->candidates) {
        for (uint32_t i = 0; i < sweep->candidates->count; i++)
            meet(&self, sweep->candidates->components[i]);
    } else {
        ovl_search search = ovl_search_for_sweep(scene, sweep->mover, sweep->goal);
        ovl_broadphase_search(world->tracker.broadphase, &search, meet, &self);
    }
    if (self.blocked)
        drop_touches_after(found, contacts.first, self.hit.contact.time);
    contacts.touch_count = found->count - contacts.first;
    if (contacts.touch_count > 1)
        ovl_heap_sort(&(ovl_heap){found->items + contacts.first, contacts.touch_count, contacts.touch_count,
                                  sizeof(ovl_hit), ovl_hit_comes_before, scene});
    if (self.blocked) {
        if (world->pull_back)
            self.hit.contact.time =
                pull_back(self.hit.contact.time, self.length, world->centimetres_per_unit);
        sweep->goal = ovl_add(pose.position, ovl_scale(travel, self.hit.contact.time));
        OVL_PUSH(scene->memory, *found, self.hit);
        contacts.hit_count = found->count - contacts.first - contacts.touch_count;
    }
    return contacts;
}
