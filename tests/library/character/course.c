#include "tests/library/character/course.h"

#include <stdlib.h>

static double unit_of(const course *self)
{
    return self->frame.scale.x;
}

void restart(course *self)
{
    ovl_destroy_world(self->world);
    *self = (course){.frame = self->frame, .walk = ovl_default_walk_def()};
    self->walk.seconds = TICK;
    assert_ok(ovl_create_world(NULL, &self->world));
    assert_ok(ovl_set_centimetres_per_unit(self->world, 1 / unit_of(self)));
}

static int open_course(void **state, ovl_transform frame)
{
    course *self = *state = calloc(1, sizeof *self);
    self->frame = frame;
    restart(self);
    return 0;
}

int open_plain_course(void **state)
{
    return open_course(state, ovl_identity());
}

int open_odd_course(void **state)
{
    return open_course(
        state, (ovl_transform){{812, -77, 430}, ovl_quat_from_angles(20, 133, 90), {0.01, 0.01, 0.01}});
}

int close_course(void **state)
{
    course *self = *state;
    ovl_destroy_world(self->world);
    free(self);
    return 0;
}

static ovl_transform in_world(const course *self, ovl_vec3 at, ovl_quat rotation)
{
    ovl_transform placed = ovl_place(&self->frame, &(ovl_transform){at, rotation, {1, 1, 1}});
    placed.scale = ovl_vec(1, 1, 1);
    return placed;
}

ovl_component_def part_def(const course *self, ovl_vec3 at, ovl_quat rotation)
{
    ovl_component_def def = ovl_default_component_def();
    assert_ok(ovl_apply_profile(&def.filter, OVL_PROFILE_BLOCK_ALL));
    def.transform = in_world(self, at, rotation);
    def.transform.scale = self->frame.scale;
    return def;
}

ovl_component add_block(course *self, ovl_vec3 at, ovl_vec3 half, ovl_quat rotation, uint64_t name)
{
    ovl_component_def def = part_def(self, at, rotation);
    def.shape = ovl_box(half.x, half.y, half.z);
    def.user_data = name;
    return add(self->world, &def);
}

void add_floor(course *self)
{
    add_block(self, ovl_vec(0, 0, -50), ovl_vec(1e4, 1e4, 50), yawed(0), 0);
}

ovl_component add_geometry(course *self, const ovl_geometry_def *def)
{
    ovl_component_def part = part_def(self, ovl_vec(0, 0, 0), yawed(0));
    ovl_geometry *geometry;
    assert_ok(ovl_create_geometry(def, &geometry, NULL));
    part.geometry = geometry;
    ovl_component added = add(self->world, &part);
    ovl_release_geometry(part.geometry);
    return added;
}

ovl_component add_strip(course *self, const double (*outline)[2], size_t count)
{
    ovl_vec3 points[128];
    uint32_t triangles[64][6];
    assert_in_range(count, 2, COUNT_OF(triangles));
    for (uint32_t i = 0; i < 2 * count; i++)
        points[i] = ovl_vec(outline[i / 2][0], i % 2 ? 3000 : -3000, outline[i / 2][1]);
    for (uint32_t i = 0; i < 2 * count; i += 2)
        memcpy(triangles[i / 2], (uint32_t[]){i, i + 2, i + 3, i, i + 3, i + 1}, sizeof *triangles);
    ovl_geometry_def def = ovl_default_geometry_def();
    def.kind = OVL_GEOMETRY_MESH;
    def.number_type = OVL_DOUBLE;
    def.points = points;
    def.point_count = 2 * count;
    def.triangles = *triangles;
    def.triangle_count = 2 * (count - 1);
    return add_geometry(self, &def);
}

ovl_component add_person(course *self, ovl_vec3 feet)
{
    ovl_component_def def = ovl_default_component_def();
    assert_ok(ovl_apply_profile(&def.filter, OVL_PROFILE_PAWN));
    def.transform = in_world(self, ovl_add(feet, ovl_vec(0, 0, HALF_HEIGHT)), yawed(0));
    def.shape = ovl_capsule(RADIUS * unit_of(self), HALF_HEIGHT * unit_of(self));
    ovl_component person = add(self->world, &def);
    assert_ok(ovl_set_character(self->world, person, NULL));
    return person;
}

void add_hero(course *self, double x, double y, double z)
{
    self->feet = ovl_vec(x, y, z);
    self->hero = add_person(self, self->feet);
}

void queue_part(course *self, ovl_component part, ovl_vec3 at, ovl_quat rotation)
{
    ovl_move_def move = ovl_default_move_def();
    move.parts = OVL_POSITION | OVL_ROTATION;
    move.transform = in_world(self, at, rotation);
    assert_ok(ovl_queue_move(self->world, part, &move));
}

ovl_walk_def walk_in_world(const course *self, ovl_walk_def def)
{
    def.velocity = ovl_rotate(self->frame.rotation, ovl_scale(def.velocity, unit_of(self)));
    def.jump *= unit_of(self);
    def.rise *= unit_of(self);
    def.half_height *= unit_of(self);
    return def;
}

ovl_vec3 heading(double degrees, double speed)
{
    return ovl_vec(speed * cos(degrees * DEGREE), speed * sin(degrees * DEGREE), 0);
}

ovl_vec3 feet_of(const course *self, ovl_component person)
{
    ovl_vec3 offset = ovl_sub(position_of(self->world, person), self->frame.position);
    ovl_vec3 centre = ovl_scale(ovl_rotate(ovl_conjugate(self->frame.rotation), offset), 1 / unit_of(self));
    return ovl_sub(centre, ovl_vec(0, 0, HALF_HEIGHT));
}

static void count_events(course *self)
{
    ovl_events events = ovl_step_events(self->world);
    for (size_t i = 0; i < events.count; i++) {
        const ovl_event *event = &events.items[i];
        if (event->kind <= OVL_EVENT_HIT && event->self.component.index == self->hero.index)
            self->counts[event->other.user_data][event->kind]++;
    }
}

void go(course *self, int ticks, ovl_vec3 velocity)
{
    self->walk.velocity = velocity;
    const ovl_walk_def def = walk_in_world(self, self->walk);
    for (int tick = 0; tick < ticks; tick++) {
        assert_ok(ovl_queue_walk(self->world, self->hero, &def));
        assert_ok(ovl_step(self->world));
        assert_ok(ovl_get_character(self->world, self->hero, &self->info));
        count_events(self);
        ovl_vec3 feet = feet_of(self, self->hero);
        self->last_move = ovl_length(ovl_sub(feet, self->feet));
        self->feet = feet;
    }
}
