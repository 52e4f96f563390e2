#include "bench/workloads/walkers.h"

enum {
    CAPSULE_RADIUS = 42,
    CAPSULE_HALF_HEIGHT = 96
};

void create_walkers(workload *self, walkers *group, int32_t count, int32_t side)
{
    group->count = count;
    group->side = side;
    group->components = allocate((size_t)count, sizeof *group->components);
    group->positions = allocate((size_t)count, sizeof *group->positions);
    group->rotations = allocate((size_t)count, sizeof *group->rotations);
    group->headings = allocate((size_t)count, sizeof *group->headings);
    for (int heading = 0; heading < WALKER_HEADINGS; heading++)
        group->facing[heading] = ovl_quat_from_angles(0, 360.0 * heading / WALKER_HEADINGS, 0);
    for (int32_t i = 0; i < count; i++) {
        group->positions[i] = random_point(self, side, 1);
        group->positions[i].z = CAPSULE_HALF_HEIGHT;
        group->headings[i] = (uint8_t)random_below(self, WALKER_HEADINGS);
        group->rotations[i] = group->facing[group->headings[i]];
    }
}

void free_walkers(walkers *group)
{
    free(group->components);
    free(group->positions);
    free(group->rotations);
    free(group->headings);
}

void advance_walkers(workload *self, walkers *group, double speed)
{
    for (int32_t i = 0; i < group->count; i++) {
        int32_t heading = group->headings[i] + WALKER_HEADINGS + random_between(self, -1, 1);
        ovl_vec3 next = ahead(group->positions[i], group->facing[heading % WALKER_HEADINGS], speed);
        double x = next.x - group->corner.x, y = next.y - group->corner.y;
        if (x < 0 || y < 0 || x > group->side || y > group->side)
            heading += WALKER_HEADINGS / 2;
        else
            group->positions[i] = next;
        group->headings[i] = (uint8_t)(heading % WALKER_HEADINGS);
        group->rotations[i] = group->facing[group->headings[i]];
    }
}

ovl_component_def walker_def(const walkers *group, int32_t index, int32_t id)
{
    ovl_component_def def = ovl_default_component_def();
    ovl_apply_profile(&def.filter, OVL_PROFILE_PAWN);
    def.user_data = (uint64_t)id;
    def.shape = ovl_capsule(CAPSULE_RADIUS, CAPSULE_HALF_HEIGHT);
    def.transform.position = group->positions[index];
    def.transform.rotation = group->rotations[index];
    return def;
}

ovl_status spawn_walker(walkers *group, ovl_world *world, int32_t index, int32_t id, ovl_actor *actor)
{
    return spawn(world, walker_def(group, index, id), &group->components[index], actor);
}

ovl_status submit_walkers(const workload *self, const walkers *group, ovl_world *world)
{
    ovl_bulk_move_def moves = ovl_default_bulk_move_def();
    moves.count = (size_t)group->count;
    moves.components = group->components;
    moves.positions = group->positions;
    moves.rotations = group->rotations;
    return submit_moves(self, world, &moves);
}
