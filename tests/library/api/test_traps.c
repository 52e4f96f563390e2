// A host may trap invalid operations, division by zero and overflow. cmocka reports a SIGFPE as a failure.
// The random worlds run with the same traps, and cover ordinary numbers; these are the extreme ones.
#include "crowd.h"
#include "tests/model/dice.h"
#include "tests/model/traps.h"

#include <float.h>

enum {
    WORLDS = 150,
    BODIES = 8,
    CALLS = 60,
    GEOMETRY_KINDS = 3
};

static int trap(void **state)
{
    set_traps(true);
    return open_world(state);
}

// The library must not have got by through turning them off.
static int stop_trapping(void **state)
{
    int status = close_world(state), left_on = fegetexcept();
    set_traps(true);
    bool kept = left_on == fegetexcept();
    set_traps(false);
    return kept ? status : -1;
}

#define TRAPPING_TEST(name) cmocka_unit_test_setup_teardown(name, trap, stop_trapping)

static void run_in_turn(void *context, ovl_task *task, void *job, uint32_t count)
{
    (void)context;
    for (uint32_t i = 0; i < count; i++)
        task(job, i);
}

// A world's own threads mask the traps, but a host's scheduler need not.
static void crowds_on_every_kernel_and_thread_count(void **state)
{
    static crowd people;
    for (ovl_simd simd = OVL_SIMD_SCALAR; ovl_simd_name(simd); simd++) {
        for (uint32_t threads = 1; threads <= 3 && ovl_simd_available(simd); threads++) {
            ovl_world_def def = ovl_default_world_def();
            def.simd = simd;
            def.threads = threads;
            def.parallel_grain = 16;
            def.scheduler.parallel_for = threads == 3 ? run_in_turn : NULL;
            gather_crowd(reopen_world(state, &def), &people);
            run_crowd(*state, &people, 4);
        }
    }
}

typedef struct session {
    ovl_world *world;
    dice dice;
    double bad;           // one number of each call may be this
    size_t numbers_until; // it is due
    bool spoiled;
    unsigned odd_percent; // of the other numbers
    ovl_geometry *geometries[GEOMETRY_KINDS];
    ovl_component bodies[BODIES];
} session;

static double length(session *s)
{
    static const double odd[] = {0,      0,     DBL_TRUE_MIN, DBL_MIN, 1e-200, 1e-160,
                                 1e-100, 1e-40, 1e-20,        1e-9,    1e9,    1e15};
    if (s->numbers_until-- == 0) {
        s->spoiled = true;
        return s->bad;
    }
    return chance(&s->dice, s->odd_percent) ? PICK(&s->dice, odd) : (double)(1 + roll(&s->dice, 8)) / 4;
}

static double number(session *s)
{
    double value = length(s);
    return chance(&s->dice, 50) ? value : -value;
}

static ovl_vec3 vector(session *s, double (*part)(session *))
{
    ovl_vec3 v;
    v.x = part(s);
    v.y = part(s);
    v.z = part(s);
    return v;
}

static ovl_transform transform(session *s)
{
    ovl_transform t = ovl_identity();
    t.position = vector(s, number);
    if (chance(&s->dice, 50)) {
        ovl_vec3 axis = vector(s, number);
        t.rotation = (ovl_quat){axis.x, axis.y, axis.z, number(s)};
    }
    if (chance(&s->dice, 40))
        t.scale = vector(s, number);
    return t;
}

static ovl_placed_shape placed_shape(session *s)
{
    ovl_placed_shape placed = {ovl_sphere(0), NULL, transform(s)};
    size_t kind = roll(&s->dice, 7);
    if (kind == 0) {
        placed.shape = (ovl_shape){OVL_SHAPE_BOX, vector(s, length)};
    } else if (kind == 1) {
        placed.shape = ovl_sphere(length(s));
    } else if (kind == 2) {
        double radius = length(s);
        placed.shape = ovl_capsule(radius, length(s));
    } else if (kind < 6) {
        placed.geometry = s->geometries[kind - 3];
    }
    return placed;
}

static ovl_status make_geometry(session *s)
{
    static const uint32_t triangles[] = {0, 1, 2, 1, 2, 3, 3, 4, 5, 0, 0, 5, 0, 2, 4};
    ovl_vec3 points[6];
    ovl_geometry_def def = ovl_default_geometry_def();
    def.kind = (ovl_geometry_kind)roll(&s->dice, GEOMETRY_KINDS);
    for (size_t i = 0; i < COUNT_OF(points); i++)
        points[i] = vector(s, number);
    def.heights = def.points = points;
    def.point_count = COUNT_OF(points);
    def.triangles = triangles;
    def.triangle_count = COUNT_OF(triangles) / 3;
    def.columns = 3;
    def.rows = COUNT_OF(points);
    if (def.kind == OVL_GEOMETRY_HEIGHT_FIELD)
        def.cell_x = length(s);
    ovl_geometry *made = NULL;
    ovl_status status = ovl_create_geometry(&def, &made, NULL);
    if (status == OVL_OK) {
        ovl_release_geometry(s->geometries[def.kind]);
        s->geometries[def.kind] = made;
        for (uint32_t i = 0; def.kind == OVL_GEOMETRY_HEIGHT_FIELD && i < def.rows * def.columns; i++)
            s->spoiled &= !isnan(ovl_get_geometry_point(made, i).z); // a hole is not a bad number
    }
    return status;
}

static ovl_status replace_body(session *s)
{
    ovl_placed_shape placed = placed_shape(s);
    ovl_component_def def = ovl_default_component_def();
    def.shape = placed.shape;
    def.geometry = placed.geometry;
    def.transform = placed.transform;
    if (chance(&s->dice, 50))
        assert_ok(ovl_apply_profile(&def.filter, OVL_PROFILE_BLOCK_ALL));
    ovl_component *body = &PICK(&s->dice, s->bodies), old = *body;
    ovl_status status = ovl_create_component(s->world, &def, body);
    if (status == OVL_OK)
        ovl_destroy_component(s->world, old);
    else
        *body = old;
    return status;
}

static ovl_status move(session *s)
{
    ovl_move_def def = ovl_default_move_def();
    def.parts = OVL_ALL_PARTS;
    def.transform = transform(s);
    def.sweep = chance(&s->dice, 70);
    def.offset = chance(&s->dice, 30);
    ovl_component body = PICK(&s->dice, s->bodies);
    return chance(&s->dice, 50) ? ovl_move(s->world, body, &def, NULL) : ovl_queue_move(s->world, body, &def);
}

static ovl_status move_in_bulk_and_step(session *s)
{
    double numbers[BODIES][7];
    float narrow[BODIES][7];
    for (size_t i = 0; i < BODIES; i++) {
        for (size_t part = 0; part < 7; part++) {
            double value = numbers[i][part] = number(s);
            narrow[i][part] = (float)(isgreater(fabs(value), FLT_MAX) ? INFINITY : value);
        }
    }
    bool floats = chance(&s->dice, 50);
    ovl_bulk_move_def def = ovl_default_bulk_move_def();
    def.number_type = floats ? OVL_FLOAT : OVL_DOUBLE;
    def.count = BODIES;
    def.components = s->bodies;
    def.positions = floats ? (void *)narrow : numbers;
    def.rotations = floats ? (void *)&narrow[0][3] : &numbers[0][3];
    def.position_stride = def.rotation_stride = floats ? sizeof narrow[0] : sizeof numbers[0];
    def.sweep = chance(&s->dice, 50);
    ovl_status status = ovl_queue_moves(s->world, &def, NULL);
    assert_ok(ovl_step(s->world));
    return status;
}

static ovl_status move_to(session *s)
{
    ovl_component body = PICK(&s->dice, s->bodies);
    ovl_vec3 goal = vector(s, number);
    return (chance(&s->dice, 50) ? ovl_move_to : ovl_queue_move_to)(s->world, body, goal);
}

static ovl_status cast(session *s)
{
    ovl_cast_def def = ovl_default_cast_def();
    def.start = placed_shape(s);
    def.goal = vector(s, number);
    def.entering = chance(&s->dice, 50);
    ovl_cast_hit hits[BODIES];
    size_t count;
    ovl_cast_nearest_batch(s->world, &def, 1, hits, NULL);
    return ovl_cast_all(s->world, &def, hits, BODIES, &count);
}

static ovl_status look_around(session *s)
{
    ovl_near_def def = ovl_default_near_def();
    def.asking = placed_shape(s);
    def.within = number(s);
    size_t count;
    ovl_overlap_placed(s->world, &def.asking, NULL, NULL, 0, &count);
    return ovl_find_near(s->world, &def, NULL, 0, &count);
}

static ovl_status measure(session *s)
{
    ovl_placed_shape asking = placed_shape(s), other = placed_shape(s);
    ovl_gap gap;
    return ovl_measure_gap(&asking, &other, &gap);
}

static ovl_status set_unit(session *s)
{
    return ovl_set_centimetres_per_unit(s->world, length(s));
}

static ovl_status roll_back(session *s)
{
    ovl_snapshot *snapshot = NULL;
    uint64_t hash = ovl_state_hash(s->world);
    assert_ok(ovl_create_snapshot(NULL, &snapshot));
    assert_ok(ovl_save(s->world, snapshot));
    ovl_status status = move_in_bulk_and_step(s);
    assert_ok(ovl_restore(s->world, snapshot));
    assert_int_equal(ovl_state_hash(s->world), hash);
    ovl_destroy_snapshot(snapshot);
    return status;
}

// Returns how many calls were accepted.
static size_t make_calls(ovl_world *world, uint64_t seed, double bad)
{
    static ovl_status (*const calls[])(session *) = {
        make_geometry, replace_body, move,     move,     move_in_bulk_and_step, move_to, cast, cast,
        look_around,   measure,      set_unit, roll_back};
    session s = {.world = world,
                 .dice = {.state = scramble(seed)},
                 .bad = bad,
                 .numbers_until = SIZE_MAX,
                 .odd_percent = seed % 3 == 0 ? 70 : 15};
    for (size_t i = 0; i < BODIES; i++) {
        s.bodies[i] = add_box(world, 'a', 0);
        make_geometry(&s);
    }
    size_t accepted = 0;
    for (int i = 0; i < CALLS; i++) {
        s.numbers_until = roll(&s.dice, 24);
        s.spoiled = false;
        bool succeeded = PICK(&s.dice, calls)(&s) == OVL_OK;
        assert_false(succeeded && s.spoiled && !isfinite(bad));
        accepted += succeeded;
    }
    for (size_t i = 0; i < GEOMETRY_KINDS; i++)
        ovl_release_geometry(s.geometries[i]);
    return accepted;
}

static void numbers_from_the_least_to_the_largest(void **state)
{
    size_t accepted = 0;
    for (uint64_t seed = 0; seed < WORLDS; seed++) {
        ovl_world_def def = ovl_default_world_def();
        def.simd = seed % 2 ? OVL_SIMD_AUTO : OVL_SIMD_SCALAR;
        accepted += make_calls(reopen_world(state, &def), seed, 0);
    }
    assert_true(accepted > (size_t)WORLDS * CALLS * 3 / 4);
}

static void numbers_that_are_refused(void **state)
{
    const double bad[] = {NAN, INFINITY, DBL_MAX};
    for (uint64_t seed = 0; seed < WORLDS; seed++)
        assert_true(make_calls(reopen_world(state, NULL), seed, bad[seed % 4 % 3]) < CALLS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TRAPPING_TEST(crowds_on_every_kernel_and_thread_count),
        TRAPPING_TEST(numbers_from_the_least_to_the_largest),
        TRAPPING_TEST(numbers_that_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
