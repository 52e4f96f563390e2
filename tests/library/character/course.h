// A level and its characters, written in centimetres with +Z up. The world that holds them may be in other
// units, turned any way and far from its origin, which must make no difference.
#pragma once

#include "math/transform.h"
#include "tests/library/api/fixture.h"

#define TICK (1.0 / 60)
#define DEGREE (3.14159265358979323846 / 180)

enum {
    RADIUS = 40,
    HALF_HEIGHT = 90,
    SPEED = 600,
    SKIN = 1 // the most that is promised
};

typedef struct course {
    ovl_world *world;
    ovl_transform frame; // of the level, in the world
    ovl_component hero;
    ovl_walk_def walk;                   // for the hero's next ticks
    size_t counts[8][OVL_EVENT_HIT + 1]; // of the hero's events, by the other's user data and their kind
    ovl_character_info info;             // of the hero, as are the next two
    ovl_vec3 feet;                       // were it standing
    double last_move;
} course;

// A test is run in each guise.
#define COURSE_TEST(name)                                                       \
    {#name " (plain)", name, open_plain_course, close_course, NULL},            \
    {                                                                           \
#name " (in metres, turned)", name, open_odd_course, close_course, NULL \
    }

int open_plain_course(void **state);
int open_odd_course(void **state);
int close_course(void **state);

// Empties it, for a test with several cases.
void restart(course *self);

#define assert_within(actual, expected, margin) assert_true(fabs((actual) - (expected)) <= (margin))

// A blocker, unless the caller changes that.
ovl_component_def part_def(const course *self, ovl_vec3 at, ovl_quat rotation);
ovl_component add_block(course *self, ovl_vec3 at, ovl_vec3 half, ovl_quat rotation, uint64_t name);
void add_floor(course *self);
ovl_component add_geometry(course *self, const ovl_geometry_def *def);

// A mesh: an outline of x and z, drawn out along y.
ovl_component add_strip(course *self, const double (*outline)[2], size_t count);
#define ADD_STRIP(self, ...) \
    add_strip(self, (const double[][2]){__VA_ARGS__}, COUNT_OF(((const double[][2]){__VA_ARGS__})))

ovl_component add_person(course *self, ovl_vec3 feet);
void add_hero(course *self, double x, double y, double z);

void queue_part(course *self, ovl_component part, ovl_vec3 at, ovl_quat rotation);

// `def` is in the level's units and axes.
ovl_walk_def walk_in_world(const course *self, ovl_walk_def def);
ovl_vec3 heading(double degrees, double speed);
ovl_vec3 feet_of(const course *self, ovl_component person);

// Queues the hero's walk and steps, so many times.
void go(course *self, int ticks, ovl_vec3 velocity);

static inline void stand(course *self, int ticks)
{
    go(self, ticks, ovl_vec(0, 0, 0));
}

static inline bool is_grounded(const course *self)
{
    return self->info.ground.generation != 0;
}

static inline ovl_quat yawed(double degrees)
{
    return ovl_quat_from_angles(0, degrees, 0);
}
