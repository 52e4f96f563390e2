#include "query/sweep.h"

#include "base/heap.h"
#include "query/caster.h"
#include "scene/links.h"

typedef struct sweeper {
    ovl_caster blockers;
    const ovl_sweep *sweep;
    ovl_hits *touches;
} sweeper;

static bool can_touch(const ovl_scene *scene, const ovl_sweep *sweep, uint32_t other)
{
    const ovl_pairing *pairings = scene->pairings.items;
    return !sweep->blockers_only &&
           (sweep->ignore_events_flags || (pairings[sweep->mover].tracked && pairings[other].tracked)) &&
           !ovl_are_linked(scene, sweep->mover, other);
}

static double meet(void *context, uint32_t other)
{
    sweeper *self = context;
    const ovl_sweep *sweep = self->sweep;
    const ovl_scene *scene = self->blockers.view.scene;
    ovl_path path = self->blockers.path;
    ovl_response response = ovl_response_between(scene, sweep->mover, other);
    uint32_t actor = ovl_actor_of(scene, other);
    if (response == OVL_IGNORE || actor == ovl_actor_of(scene, sweep->mover) ||
        ovl_is_among(scene, actor, sweep->ignore, sweep->ignore_count))
        return path.limit;
    if (response == OVL_BLOCK)
        return ovl_cast_for_nearest(&self->blockers, other);

    if (can_touch(scene, sweep, other)) {
        ovl_volume body = ovl_volume_in(&self->blockers.view, other);
        ovl_meeting touch;
        path.entering = false;
        if (ovl_meet(&path, &body, &touch))
            OVL_PUSH(scene->memory, *self->touches, ovl_make_hit(scene, other, &touch.contact));
    }
    return path.limit;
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
        if (ovl_time_rank(touches->items[i].contact.time) <= ovl_time_rank(time))
            touches->items[kept++] = touches->items[i];
    touches->count = kept;
}

// Rounding can leave an attached component a hair from where it was sent. Sending it there again is no move.
static bool is_there_already(const ovl_view *all, const ovl_sweep *sweep, ovl_vec3 position)
{
    uint32_t parent =
        ovl_has(all->scene, sweep->mover, OVL_HAS_NODE) ? ovl_parent_of(all->scene, sweep->mover) : OVL_NONE;
    if (parent == OVL_NONE)
        return false;
    ovl_transform frame = ovl_transform_in(all, parent, OVL_PUBLISHED);
    return ovl_same_vector(ovl_pose_if(all->scene, sweep->mover, &frame, OVL_POSITION, sweep->goal).position,
                           position);
}

static double meet_blocker(void *context, uint32_t other)
{
    sweeper *self = context;
    return ovl_sees(&self->blockers.view, other) ? meet(self, other) : self->blockers.path.limit;
}

static double meet_until_touch(void *context, uint32_t other)
{
    sweeper *self = context;
    size_t first = self->touches->count;
    if (!ovl_sees(&self->blockers.view, other))
        meet(self, other);
    if (self->blockers.nearest != OVL_NONE)
        drop_touches_after(self->touches, first, self->blockers.first.contact.time);
    return self->touches->count > first ? -1 : self->blockers.path.limit;
}

ovl_contacts ovl_cast_sweep(const ovl_view *all, ovl_sweep *sweep, ovl_hits *found)
{
    const ovl_scene *scene = all->scene;
    ovl_contacts contacts = {.array = found, .first = found->count};
    ovl_transform start = ovl_transform_in(all, sweep->mover, OVL_POSE);
    ovl_volume pose = ovl_volume_at(scene, sweep->mover, &start);
    ovl_vec3 travel = ovl_sub(sweep->goal, pose.position);
    double length = ovl_length(travel);
    if (!ovl_has(scene, sweep->mover, OVL_SOLID) || length == 0 ||
        is_there_already(all, sweep, pose.position))
        return contacts;

    sweeper self = {
        .blockers = {.view = ovl_view_of_blockers(all, sweep->mover, sweep->ignore, sweep->ignore_count),
                     .path = {.mover = &pose, .travel = travel, .limit = 1, .entering = true},
                     .nearest = OVL_NONE},
        .sweep = sweep,
        .touches = found};
    ovl_view met = self.blockers.view;
    if (sweep->any_touch) // only the blockers can say whether a touch counts, so they come first
        ovl_search_view(&met, &pose, travel, 0, meet_blocker, &self);
    met.channels |= sweep->blockers_only ? 0 : scene->pairings.items[sweep->mover].meets;
    ovl_search_view(&met, &pose, travel, 0, sweep->any_touch ? meet_until_touch : meet, &self);

    bool blocked = ovl_finish_cast(&self.blockers);
    ovl_contact *hit = &self.blockers.first.contact;
    if (blocked)
        drop_touches_after(found, contacts.first, hit->time);
    contacts.touch_count = found->count - contacts.first;
    if (contacts.touch_count > 1)
        ovl_heap_sort(&(ovl_heap){found->items + contacts.first, contacts.touch_count, contacts.touch_count,
                                  sizeof(ovl_hit), ovl_hit_comes_before, scene});
    if (blocked) {
        if (scene->settings.pull_back)
            hit->time = pull_back(hit->time, length, scene->settings.centimetres_per_unit);
        sweep->goal = ovl_add(pose.position, ovl_scale(travel, hit->time));
        OVL_PUSH(scene->memory, *found, ovl_make_hit(scene, self.blockers.nearest, hit));
        contacts.hit_count = found->count - contacts.first - contacts.touch_count;
    }
    return contacts;
}
