// Plain components are independent, and go in one streaming pass. Rigs go by subtree, from each due
// one that has no due ancestor, so ancestors come before descendants and lanes never meet.
#include "world/step.h"

enum {
    PLAIN_GRAIN = 512,
    SUBTREE_GRAIN = 32,
    LOOKAHEAD = 12
};

static inline bool is_due(ovl_state state)
{
    return state.queued || state.flags & (OVL_LAGGING | OVL_STARTED);
}

// Other lanes are writing `listed` meanwhile, so states are read a field at a time.
static bool is_head(const ovl_scene *scene, uint32_t component)
{
    for (uint32_t at = component; at != OVL_NONE; at = ovl_rig_of(scene, at)->parent) {
        const ovl_state *state = &scene->states.items[at];
        if (is_due((ovl_state){.flags = state->flags, .queued = state->queued}) != (at == component))
            return false;
    }
    return true;
}

static void place(ovl_scene *scene, ovl_round_lists *lists, uint32_t component)
{
    ovl_round round = ovl_join_round(&scene->broadphase, lists);
    if (ovl_has(scene, component, OVL_SOLID))
        ovl_round_place(&round, component, ovl_bounds_of(scene, component));
}

// Returns whether it is a due plain component. A rig is left to its head.
__attribute__((noinline)) static bool publish_unusual(ovl_scene *scene, ovl_lane *lane,
                                                      ovl_round_lists *lists, uint32_t component)
{
    ovl_state *state = &scene->states.items[component];
    state->listed = false;
    if (state->flags & OVL_RIGGED && is_head(scene, component))
        OVL_PUSH(scene->memory, lane->heads, component);
    if (state->flags & OVL_RIGGED || !is_due(*state))
        return false;
    if (state->queued)
        scene->bodies.items[component].position = scene->goals.items[component];
    state->queued = 0;
    ovl_set_flag(scene, component, OVL_STARTED, false);
    place(scene, lists, component);
    return true;
}

// The loop itself takes only the usual case, a solid plain component that has moved.
static void publish_plain_share(void *context, ovl_share share)
{
    ovl_world *world = context;
    ovl_scene *scene = &world->scene;
    ovl_lane *lane = &world->plan.lanes.items[share.lane];
    const ovl_round round = ovl_join_round(&scene->broadphase, &world->plan.round_lists.items[share.lane]);
    const ovl_vec3 origin = scene->broadphase.origin, *goals = scene->goals.items;
    ovl_state *states = scene->states.items;
    ovl_body *bodies = scene->bodies.items;
    lane->visited += share.end - share.begin;
    for (size_t i = share.begin; i < share.end; i++) {
        size_t component = world->plan.due.items[i];
        ovl_state *state = &states[component];
        unsigned flags = state->flags;
        if ((flags & (OVL_RIGGED | OVL_STARTED | OVL_SOLID)) == OVL_SOLID && state->queued) {
            ovl_body body = {goals[component], bodies[component].size};
            state->queued = 0;
            state->listed = false;
            bodies[component].position = body.position;
            ovl_round_place(&round, component, ovl_plain_bounds(origin, &body, flags));
            continue;
        }
        if (i + LOOKAHEAD < share.end)
            ovl_prefetch_rotation(scene, world->plan.due.items[i + LOOKAHEAD]); // and so its links
        if (!publish_unusual(scene, lane, round.lists, (uint32_t)component)) {
            world->plan.due.items[i] = OVL_NONE;
            lane->visited--;
        }
    }
}

static void write_queued(ovl_scene *scene, uint32_t component)
{
    const ovl_rig *rig = ovl_rig_of(scene, component);
    unsigned queued = scene->states.items[component].queued;
    ovl_transform given = {scene->goals.items[component], rig->queued_rotation, rig->queued_scale};
    ovl_write_parts(scene, component, &given, queued & OVL_ALL_PARTS,
                    queued >> OVL_RELATIVE_SHIFT & OVL_ALL_PARTS);
}

// `parent` is null for the head. Returns whether the component is due in its own right.
static bool publish_rig(ovl_scene *scene, uint32_t component, const ovl_rig *parent)
{
    ovl_state *state = &scene->states.items[component];
    ovl_rig *rig = ovl_rig_of(scene, component);
    ovl_prefetch_later_rig(scene, component);
    if (state->queued)
        write_queued(scene, component);
    rig->republished = state->queued || (parent && parent->republished);
    if (rig->republished) {
        rig->published = ovl_transform_of(scene, component, OVL_POSE);
        ovl_set_flag(scene, component, OVL_LAGGING, state->flags & OVL_KINEMATIC);
    }
    if (rig->republished || state->flags & OVL_LAGGING)
        ovl_catch_up(scene, component);

    bool due = is_due(*state);
    state->queued = 0;
    ovl_set_flag(scene, component, OVL_LAGGING | OVL_STARTED, false);
    rig->lead =
        !parent || (due && ovl_created_before(scene, component, parent->lead)) ? component : parent->lead;
    return due;
}

static void publish_subtree_share(void *context, ovl_share share)
{
    ovl_world *world = context;
    ovl_scene *scene = &world->scene;
    ovl_lane *lane = &world->plan.lanes.items[share.lane];
    for (size_t i = share.begin; i < share.end; i++) {
        uint32_t head = world->plan.heads.items[i];
        for (uint32_t at = head; at != OVL_NONE; at = ovl_next_in_subtree(scene, head, at)) {
            if (publish_rig(scene, at, at == head ? NULL : ovl_rig_of(scene, ovl_parent_of(scene, at))))
                OVL_PUSH(scene->memory, lane->due_rigs, at);
            place(scene, &world->plan.round_lists.items[share.lane], at);
            lane->visited++;
        }
    }
}

void ovl_publish_due(ovl_world *world)
{
    ovl_plan *plan = &world->plan;
    ovl_parallel_for(&world->workers, plan->due.count, PLAIN_GRAIN, publish_plain_share, world);
    plan->heads.count = 0;
    for (uint32_t lane = 0; lane < world->workers.lanes; lane++)
        OVL_APPEND(&world->memory, plan->heads, plan->lanes.items[lane].heads.items,
                   plan->lanes.items[lane].heads.count);
    ovl_parallel_for(&world->workers, plan->heads.count, SUBTREE_GRAIN, publish_subtree_share, world);
}
