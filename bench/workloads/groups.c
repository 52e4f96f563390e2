#include "bench/workloads/groups.h"

component_group *add_group(workload *self, int32_t count, int32_t side, double speed, ovl_component_def def)
{
    cliff_state *state = self->state;
    component_group *group = allocate(1, sizeof *group);
    create_walkers(self, &group->walkers, count, side);
    group->def = def;
    group->speed = speed;
    group->moving = group->sent = speed > 0 ? count : 0;
    group->first_id = state->next_id;
    state->next_id += count;
    array_push(&state->groups, group);
    return group;
}

void shift_group(component_group *group, double x, double y)
{
    group->walkers.corner.x += x;
    group->walkers.corner.y += y;
    for (int32_t i = 0; i < group->walkers.count; i++) {
        group->walkers.positions[i].x += x;
        group->walkers.positions[i].y += y;
    }
}

static size_t ring_size(const workload *self)
{
    return (size_t)cliff_state_of(self)->frames_rolled_back + 1;
}

static size_t ring_slot(const workload *self, int64_t frame)
{
    return (size_t)frame % ring_size(self);
}

ovl_vec3 *sent_positions(const workload *self, const component_group *group, int64_t frame)
{
    return group->past_positions + ring_slot(self, frame) * (size_t)group->sent;
}

static ovl_quat *sent_rotations(const workload *self, const component_group *group, int64_t frame)
{
    return group->past_rotations + ring_slot(self, frame) * (size_t)group->sent;
}

static void remember_moves(const workload *self, component_group *group)
{
    size_t sent = (size_t)group->sent;
    if (!group->past_positions) {
        group->past_positions = allocate(ring_size(self) * sent, sizeof(ovl_vec3));
        group->past_rotations = allocate(group->turns ? ring_size(self) * sent : 0, sizeof(ovl_quat));
    }
    memcpy(sent_positions(self, group, self->frame), group->walkers.positions, sent * sizeof(ovl_vec3));
    if (group->turns)
        memcpy(sent_rotations(self, group, self->frame), group->walkers.rotations, sent * sizeof(ovl_quat));
}

void advance_groups(workload *self)
{
    const cliff_state *state = self->state;
    for (size_t i = 0; i < state->groups.count; i++) {
        component_group *group = state->groups.items[i];
        walkers moving = group->walkers;
        moving.count = group->moving;
        advance_walkers(self, &moving, group->speed);
        if (group->drift != 0)
            shift_group(group, group->drift, 0);
        remember_moves(self, group);
    }
}

void free_cliff_state(void *state)
{
    cliff_state *owned = state;
    for (size_t i = 0; i < owned->groups.count; i++) {
        component_group *group = owned->groups.items[i];
        free_walkers(&group->walkers);
        free(group->past_positions);
        free(group->past_rotations);
        free(group);
    }
    for (size_t i = 0; i <= MOST_FRAMES_ROLLED_BACK; i++)
        ovl_destroy_snapshot(owned->snapshots[i]);
    for (size_t i = 0; i < owned->worlds.count; i++)
        ovl_destroy_world(owned->worlds.items[i]);
    array_free(&owned->groups);
    array_free(&owned->worlds);
    free(owned);
}

ovl_status create_member(component_group *group, ovl_world *world, int32_t index, ovl_vec3 position)
{
    ovl_component_def def = group->def;
    def.user_data = (uint64_t)group->first_id + (uint64_t)index;
    def.transform.position = position;
    if (group->turns)
        def.transform.rotation = group->walkers.rotations[index];
    if (group->assorted) {
        uint64_t bits = splitmix(def.user_data);
        def.shape.size.x *= (double)(20 + bits % 101) / 120;
        def.shape.size.y *= (double)(20 + (bits >> 32) % 101) / 120;
    }
    return ovl_create_component(world, &def, &group->walkers.components[index]);
}

ovl_status create_lone(workload *self, ovl_world *world, ovl_component_def def)
{
    cliff_state *state = self->state;
    def.user_data = (uint64_t)state->next_id++;
    return ovl_create_component(world, &def, &state->lone);
}

ovl_status submit_move(const workload *self, ovl_world *world, ovl_component component, ovl_vec3 position)
{
    return self->immediate ? ovl_move_to(world, component, position)
                           : ovl_queue_move_to(world, component, position);
}

ovl_status play_group(const workload *self, ovl_world *world, component_group *group, int64_t frame)
{
    if (frame == 0) {
        for (int32_t i = 0; i < group->walkers.count; i++)
            TRY(create_member(group, world, i, group->walkers.positions[i]));
        return OVL_OK;
    }
    ovl_bulk_move_def moves = ovl_default_bulk_move_def();
    moves.count = (size_t)group->sent;
    moves.components = group->walkers.components;
    moves.positions = sent_positions(self, group, frame);
    moves.rotations = group->turns ? sent_rotations(self, group, frame) : NULL;
    moves.sweep = group->sweeps;
    return submit_moves(self, world, &moves);
}

ovl_status play_groups(workload *self, ovl_world *world, int64_t frame)
{
    const cliff_state *state = self->state;
    for (size_t i = 0; i < state->groups.count; i++)
        TRY(play_group(self, world, state->groups.items[i], frame));
    return OVL_OK;
}

// The events of the frames that are played again were sent the first time, so they are dropped here.
ovl_status roll_back(workload *self, ovl_world *world, ovl_status (*play)(workload *, ovl_world *, int64_t))
{
    cliff_state *state = self->state;
    if (self->frame == 0) {
        for (size_t i = 0; i < ring_size(self); i++)
            TRY(ovl_create_snapshot(NULL, &state->snapshots[i]));
        return play(self, world, 0);
    }
    int64_t frame = self->frame > state->frames_rolled_back ? self->frame - state->frames_rolled_back : 1;
    if (frame < self->frame)
        TRY(ovl_restore(world, state->snapshots[ring_slot(self, frame)]));
    for (;; frame++) {
        TRY(ovl_save(world, state->snapshots[ring_slot(self, frame)]));
        TRY(play(self, world, frame));
        if (frame == self->frame)
            return OVL_OK;
        TRY(ovl_step(world));
    }
}
