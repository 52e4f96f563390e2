#include "bench/workloads/workload.h"

ovl_vec3 random_point(workload *self, int32_t side, int32_t height)
{
    ovl_vec3 point;
    point.x = random_below(self, side);
    point.y = random_below(self, side);
    point.z = random_below(self, height);
    return point;
}

ovl_component_def random_scenery(workload *self, ovl_profile profile, int32_t side, int32_t thickness,
                                 int32_t length)
{
    ovl_component_def def = ovl_default_component_def();
    ovl_apply_profile(&def.filter, profile);
    def.filter.channel = OVL_CHANNEL_WORLD_STATIC;
    def.filter.responses[OVL_CHANNEL_WORLD_STATIC] = OVL_IGNORE;
    def.transform.position = random_point(self, side, 200);
    int32_t pitch = random_between(self, -15, 15);
    def.transform.rotation = ovl_quat_from_angles(pitch, random_below(self, 360), 0);
    int32_t half_x = random_between(self, thickness / 2, thickness);
    def.shape = ovl_box(half_x, random_between(self, length / 2, length), 150);
    return def;
}

// In integers, because cbrt may round differently from one C library to the next.
int32_t side_for(int32_t count, int dimensions, int32_t spacing)
{
    int64_t room = (int64_t)count * spacing * spacing * (dimensions == 3 ? spacing : 1);
    int64_t side = 0;
    for (int64_t bit = 1 << 19; bit > 0; bit /= 2) {
        int64_t wider = side + bit;
        if (wider * wider * (dimensions == 3 ? wider : 1) <= room)
            side = wider;
    }
    return side > spacing ? (int32_t)side : spacing;
}

ovl_status spawn(ovl_world *world, ovl_component_def def, ovl_component *component, ovl_actor *actor)
{
    ovl_actor_def actor_def = ovl_default_actor_def();
    actor_def.playing = false;
    actor_def.self_overlap = false;
    actor_def.user_data = def.user_data;
    TRY(ovl_create_actor(world, &actor_def, &def.actor));
    TRY(ovl_create_component(world, &def, component));
    if (actor)
        *actor = def.actor;
    return ovl_play(world, def.actor, OVL_PLAY_QUEUED);
}

ovl_status spawn_mesh(workload *self, ovl_world *world, const ovl_engine_shape *shape, ovl_component_def def)
{
    ovl_geometry_def mesh = ovl_default_geometry_def();
    mesh.kind = OVL_GEOMETRY_MESH;
    mesh.number_type = OVL_FLOAT;
    mesh.points = shape->points;
    mesh.point_count = shape->point_count;
    mesh.triangles = shape->triangles;
    mesh.triangle_count = shape->triangle_count;
    ovl_geometry *geometry;
    TRY(ovl_create_geometry(&mesh, &geometry, &self->refusal));
    def.geometry = geometry;
    ovl_status status = spawn(world, def, NULL, NULL);
    ovl_release_geometry(geometry);
    return status;
}

ovl_status step_world(workload *self, ovl_world *world)
{
    TRY(ovl_step(world));
    ovl_events events = ovl_step_events(world);
    if (self->sink && !self->sink->on_events(self->sink->context, &events, self->why))
        self->sink = NULL;
    return OVL_OK;
}

void report_ray(workload *self, const char *label, ovl_vec3 start, ovl_vec3 goal, const query_answer *hit)
{
    if (!self->sink || !self->sink->on_query)
        return;
    query ray = {.frame = self->frame,
                 .label = label,
                 .transform = ovl_identity(),
                 .goal = goal,
                 .answers = hit,
                 .answer_count = hit != NULL};
    ray.transform.position = start;
    if (!self->sink->on_query(self->sink->context, &ray, self->why))
        self->sink = NULL;
}

static double number_at(const void *numbers, ovl_number_type type, size_t index)
{
    return type == OVL_FLOAT ? ((const float *)numbers)[index] : ((const double *)numbers)[index];
}

ovl_status submit_moves(const workload *self, ovl_world *world, const ovl_bulk_move_def *moves)
{
    if (!self->immediate)
        return moves->count > 0 ? ovl_queue_moves(world, moves, NULL) : OVL_OK;

    ovl_number_type type = moves->number_type;
    const void *at = moves->positions;
    const void *turn = moves->rotations;
    ovl_move_def move = ovl_default_move_def();
    move.parts = turn ? OVL_POSITION | OVL_ROTATION : OVL_POSITION;
    move.sweep = moves->sweep;
    for (size_t i = 0; i < moves->count; i++) {
        move.transform.position = ovl_vec(number_at(at, type, 3 * i), number_at(at, type, 3 * i + 1),
                                          number_at(at, type, 3 * i + 2));
        if (turn)
            move.transform.rotation =
                (ovl_quat){number_at(turn, type, 4 * i), number_at(turn, type, 4 * i + 1),
                           number_at(turn, type, 4 * i + 2), number_at(turn, type, 4 * i + 3)};
        TRY(ovl_move(world, moves->components[i], &move, NULL));
    }
    return OVL_OK;
}

static double number_or_zero(const double *numbers, size_t index)
{
    return numbers ? numbers[index] : 0;
}

ovl_status submit_walks(const workload *self, ovl_world *world, const ovl_bulk_walk_def *walks)
{
    if (!self->immediate)
        return ovl_queue_walks(world, walks, NULL);

    ovl_walk_def walk = ovl_default_walk_def();
    walk.seconds = walks->seconds;
    for (size_t i = 0; i < walks->count; i++) {
        walk.velocity = ((const ovl_vec3 *)walks->velocities)[i];
        walk.jump = number_or_zero(walks->jumps, i);
        walk.rise = number_or_zero(walks->rises, i);
        walk.half_height = number_or_zero(walks->half_heights, i);
        TRY(ovl_walk(world, walks->components[i], &walk));
    }
    return OVL_OK;
}

ovl_status read_positions(const ovl_world *world, const ovl_component *components, int32_t count,
                          ovl_vec3 *positions)
{
    for (int32_t i = 0; i < count; i++) {
        ovl_transform pose;
        TRY(ovl_get_transform(world, components[i], OVL_POSE, &pose));
        positions[i] = pose.position;
    }
    return OVL_OK;
}
