// The controller finds its way by casting its capsule, so the checks use everything but that: distances,
// overlap tests and rays.
#include "tests/examples/walk.h"

#include "bench/workloads/catalogue.h"
#include "bench/workloads/hashing.h"
#include "formats/detect/file_input.h"
#include "support/memory.h"

#include <math.h>

enum {
    MOVES_A_VISIT = 250, // to one part of the level
    MOST_TRIES_TO_LAND = 10000
};

typedef struct stroll {
    ovl_world *world;
    character walker;
    ovl_shape capsule;
    double radius;
    ovl_query_filter blockers;
    double low[3], high[3];
    uint64_t random;
} stroll;

static bool drop_events(void *context, const ovl_events *events, problem *why)
{
    (void)context;
    (void)events;
    (void)why;
    return true;
}

ovl_world *load_level(const char *spec, problem *why)
{
    input_options options = default_input_options();
    options.frames = is_workload(spec) ? 1 : 0;
    input *source =
        is_workload(spec) ? open_workload(spec, &options, why) : open_file_input(spec, &options, why);
    ovl_world *world;
    if (!source || ovl_create_world(NULL, &world) != OVL_OK)
        return NULL;
    input_state state;
    do
        state = source->prepare(source, why);
    while (state == INPUT_READY &&
           source->apply(source, world, &(event_sink){.on_events = drop_events}, why));
    source->close(source);
    if (state == INPUT_DONE)
        return world;
    ovl_destroy_world(world);
    return NULL;
}

static ovl_shape capsule_of(double radius)
{
    return ovl_capsule(radius, 1.75 * radius);
}

character add_character(ovl_world *world, double radius, ovl_vec3 position)
{
    ovl_component_def def = ovl_default_component_def();
    def.shape = capsule_of(radius);
    def.transform.position = position;
    def.filter.channel = OVL_CHANNEL_COUNT - 1; // which a level is unlikely to single out
    memset(def.filter.responses, OVL_BLOCK, sizeof def.filter.responses);
    character added = {.step_height = 1.125 * radius, .least_ground_z = 0.7, .gravity = 0.05 * radius};
    ovl_create_component(world, &def, &added.component);
    return added;
}

ovl_vec3 position_of(const ovl_world *world, const character *walker)
{
    ovl_transform pose = ovl_identity();
    ovl_get_transform(world, walker->component, OVL_POSE, &pose);
    return pose.position;
}

static double between(stroll *walk, double low, double high)
{
    return low + (high - low) * (double)(splitmix(walk->random += SPLITMIX_GAMMA) >> 11) * 0x1p-53;
}

static ovl_vec3 moved(ovl_vec3 point, ovl_vec3 way, double times)
{
    return ovl_vec(point.x + way.x * times, point.y + way.y * times, point.z + way.z * times);
}

static double level_dot(ovl_vec3 a, ovl_vec3 b)
{
    return a.x * b.x + a.y * b.y;
}

// The least gap to anything within reach. If there is nothing, its distance is infinite.
static ovl_gap least_gap(const stroll *walk, ovl_shape shape, ovl_vec3 at, double within)
{
    ovl_near_def def = ovl_default_near_def();
    def.asking = ovl_shape_at(shape, at);
    def.within = within;
    def.filter = &walk->blockers;
    size_t count = 0;
    ovl_find_near(walk->world, &def, NULL, 0, &count);
    ovl_near_hit *hits = allocate(count, sizeof *hits);
    ovl_find_near(walk->world, &def, hits, count, &count);
    ovl_gap least = {.distance = INFINITY};
    for (size_t i = 0; i < count; i++)
        least = hits[i].gap.distance < least.distance ? hits[i].gap : least;
    free(hits);
    return least;
}

// The level's bounds, near enough, from how far it is from six distant points.
static void measure_level(stroll *walk)
{
    double far = 1e6 * walk->radius;
    for (int i = 0; i < 6; i++) {
        double at[3] = {0, 0, 0};
        at[i / 2] = i % 2 ? far : -far;
        double depth = least_gap(walk, ovl_sphere(0), ovl_vec(at[0], at[1], at[2]), 2 * far).distance;
        *(i % 2 ? &walk->high[i / 2] : &walk->low[i / 2]) = i % 2 ? far - depth : depth - far;
    }
}

static bool ray_meets(const stroll *walk, ovl_vec3 from, ovl_vec3 to, ovl_hit *hit)
{
    size_t count = 0;
    ovl_cast_ray(walk->world, from, to, &walk->blockers, hit, 1, &count);
    return count > 0;
}

static bool is_clear(const stroll *walk, ovl_shape shape, ovl_vec3 at)
{
    ovl_placed_shape placed = ovl_shape_at(shape, at);
    size_t count = 1;
    ovl_overlap_placed(walk->world, &placed, &walk->blockers, NULL, 0, &count);
    return count == 0;
}

// Puts the character a little above a random floor, at any storey.
static bool start_visit(stroll *walk, problem *why)
{
    for (int i = 0; i < MOST_TRIES_TO_LAND; i++) {
        ovl_vec3 at;
        at.x = between(walk, walk->low[0], walk->high[0]);
        at.y = between(walk, walk->low[1], walk->high[1]);
        at.z = between(walk, walk->low[2], walk->high[2] + 2 * walk->radius);
        ovl_hit floor;
        if (!ray_meets(walk, at, ovl_vec(at.x, at.y, walk->low[2] - walk->radius), &floor) ||
            floor.contact.penetrating)
            continue;
        at.z = floor.contact.location.z + 3 * walk->radius;
        if (is_clear(walk, walk->capsule, at)) {
            walk->walker.grounded = false;
            walk->walker.rise = 0;
            return ovl_move_to(walk->world, walk->walker.component, at) == OVL_OK;
        }
    }
    return fail(why, "the level has no room for a character of radius %g", walk->radius);
}

// Whether the capsule could go this way, over level ground, meeting nothing but bumps too small to matter.
// A slightly fatter one is tried at places close enough together to cover the way.
static bool is_open(const stroll *walk, ovl_vec3 from, ovl_vec3 motion)
{
    double radius = walk->radius, foot = from.z - walk->capsule.size.z;
    ovl_shape fatter = ovl_capsule(1.01 * radius, walk->capsule.size.z + 0.01 * radius);
    for (int i = 0; i <= 8; i++) {
        ovl_vec3 at = moved(from, motion, i / 8.0);
        ovl_hit floor;
        if (!ray_meets(walk, at, ovl_vec(at.x, at.y, foot - 0.01 * radius), &floor))
            return false;
        at.z += 0.011 * radius;
        if (!is_clear(walk, fatter, at))
            return false;
    }
    return true;
}

// The motion that nothing should stop, on open ground or along one wall. It is zero if there is no telling.
static ovl_vec3 sure_motion(const stroll *walk, ovl_vec3 from, ovl_vec3 motion, walk_totals *totals)
{
    if (is_open(walk, from, motion)) {
        totals->in_the_open++;
        return motion;
    }
    ovl_gap wall = least_gap(walk, walk->capsule, moved(from, ovl_vec(0, 0, 1), 0.02 * walk->radius),
                             1e-6 * walk->radius);
    ovl_vec3 along = moved(motion, wall.normal, -level_dot(motion, wall.normal));
    if (isinf(wall.distance) || fabs(wall.normal.z) > 1e-6 || level_dot(motion, wall.normal) >= 0 ||
        level_dot(along, along) < 0.25 * level_dot(motion, motion) ||
        !is_open(walk, moved(from, wall.normal, 0.02 * walk->radius), along))
        return ovl_vec(0, 0, 0);
    totals->along_walls++;
    return ovl_vec(0.75 * along.x, 0.75 * along.y, 0); // a bump on the wall may turn it a little
}

static bool check_move(stroll *walk, character_mover *move, ovl_vec3 motion, walk_totals *totals,
                       problem *why)
{
    character *walker = &walk->walker;
    bool walks = walker->grounded && walker->rise == 0;
    ovl_vec3 from = position_of(walk->world, walker);
    ovl_vec3 sure = walks ? sure_motion(walk, from, motion, totals) : ovl_vec(0, 0, 0);
    ovl_status status = move(walk->world, walker, motion.x, motion.y);
    ovl_vec3 to = position_of(walk->world, walker);
    totals->on_ground += walks;
    totals->climbs += walks && to.z > from.z + 0.01 * walk->radius;
    totals->falls += walks && !walker->grounded;

    ovl_hit crossed;
    const char *fault = NULL;
    if (status != OVL_OK)
        fault = ovl_status_message(status);
    else if (ray_meets(walk, from, to, &crossed))
        fault = "passed through a surface";
    else if (!isinf(least_gap(walk, walk->capsule, to, -0.001 * walk->radius).distance))
        fault = "ended inside a surface";
    else if (level_dot(moved(to, from, -1), sure) < 0.99 * level_dot(sure, sure))
        fault = "stuck on a flat surface";
    return !fault || fail(why, "%s: from [%.17g,%.17g,%.17g] by [%.17g,%.17g,0] to [%.17g,%.17g,%.17g]",
                          fault, from.x, from.y, from.z, motion.x, motion.y, to.x, to.y, to.z);
}

bool walk_at_random(ovl_world *world, character_mover *move, double radius, int64_t moves, uint64_t seed,
                    walk_totals *totals, problem *why)
{
    stroll walk = {.world = world, .capsule = capsule_of(radius), .radius = radius, .random = seed};
    walk.walker = add_character(world, radius, ovl_vec(0, 0, 0));
    walk.blockers = ovl_default_query_filter();
    walk.blockers.blockers_of = walk.walker.component;
    measure_level(&walk);
    *totals = (walk_totals){0};

    double heading = 0;
    for (int64_t i = 0; i < moves; i++) {
        bool lost = position_of(world, &walk.walker).z < walk.low[2];
        if ((i % MOVES_A_VISIT == 0 || lost) && !start_visit(&walk, why))
            return false;
        // Levels are built along the axes and diagonals, so those headings are the ones that find seams.
        if (between(&walk, 0, 1) < 0.05)
            heading = between(&walk, 0, 1) < 0.5 ? between(&walk, 0, 2 * M_PI)
                                                 : floor(between(&walk, 0, 8)) * M_PI / 4;
        if (walk.walker.grounded && between(&walk, 0, 1) < 0.005)
            walk.walker.rise = 0.5 * radius;
        double length = between(&walk, 0.01, 1) * radius;
        if (!check_move(&walk, move, ovl_vec(length * cos(heading), length * sin(heading), 0), totals, why))
            return fail(why, "move %lld %s", (long long)i, why->text);
        ovl_clear_pending_events(world);
    }
    return true;
}
