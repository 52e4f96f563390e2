// The walking workloads, in Overlap and in Jolt's CharacterVirtual if it was built.
#include "samples.h"

#include "bench/measure/session.h"
#include "bench/workloads/catalogue.h"
#include "bench/workloads/yards.h"

enum {
    COUNT = 360,
    SIDE = 3 * YARD_SIDE,
    FRAMES = 200,
    RADIUS = 40,
    HALF_HEIGHT = 90,
    SKIN = 4, // more than either engine keeps
    STAIR_RISE = 18,
    STAIR_TREAD = 30
};

typedef struct outing {
    walk_tally walked;
    int stair_climbers; // went from the floor to the platform, more steeply than the ramp goes
    int overlaps;       // pairs that were well inside each other, over all frames
} outing;

static int count_overlaps(const ovl_vec3 *centres)
{
    int count = 0;
    for (const ovl_vec3 *one = centres; one < centres + COUNT; one++)
        for (const ovl_vec3 *other = centres; other < one; other++)
            count += fabs(one->z - other->z) < HALF_HEIGHT && fabs(one->x - other->x) < 2 * RADIUS &&
                     hypot(one->x - other->x, one->y - other->y) < 2 * RADIUS - SKIN;
    return count;
}

static void expect_on_the_level(ovl_vec3 centre)
{
    const double least = RADIUS - SKIN, most = SIDE - least;
    if (!(centre.x > least && centre.x < most && centre.y > least && centre.y < most &&
          centre.z > HALF_HEIGHT - SKIN && centre.z < YARD_WALL_HEIGHT + HALF_HEIGHT))
        fail_test("a character is at %g, %g, %g", centre.x, centre.y, centre.z);
}

// `low` is where it last was near the floor, or has a z of 0.
static bool has_just_climbed_stairs(ovl_vec3 *low, ovl_vec3 centre)
{
    double foot = centre.z - HALF_HEIGHT;
    if (foot < YARD_BUMP_HEIGHT + STAIR_RISE)
        *low = centre;
    if (low->z == 0 || foot < YARD_PLATFORM_HEIGHT - SKIN)
        return false;
    double run = hypot(centre.x - low->x, centre.y - low->y), rise = centre.z - low->z;
    low->z = 0;
    return rise / run > 0.75 * STAIR_RISE / STAIR_TREAD;
}

static outing walk_through(const peer *engine, const char *workload, uint32_t threads)
{
    problem why = {""};
    recipe how = {.open = open_workload,
                  .spec = format_text("%s:%d", workload, COUNT),
                  .options = default_input_options(),
                  .threads = threads,
                  .peer = engine,
                  .follows_walks = true};
    how.options.frames = FRAMES;
    assert_true(survey_flat_input(&how, &why));
    replay run;
    assert_true(start_replay(&run, &how, &why));
    outing seen = {0};
    ovl_vec3 lows[COUNT] = {0};
    for (double seconds; replay_frame(&run, NULL, &seconds, &why) == INPUT_READY;) {
        for (int id = 0; id < COUNT; id++) {
            expect_on_the_level(run.trails.centres[id]);
            seen.stair_climbers += has_just_climbed_stairs(&lows[id], run.trails.centres[id]);
        }
        seen.overlaps += count_overlaps(run.trails.centres);
    }
    assert_string_equal(why.text, "");
    seen.walked = run.trails.tally;
    finish_replay(&run);
    free(how.spec);
    return seen;
}

static void characters_get_about_and_only_the_crowd_blocks_itself(void **state)
{
    (void)state;
    outing alone = walk_through(NULL, "walk_alone", 1), crowd = walk_through(NULL, "walk_crowd", 1);
    // They are asked for about 6 in a frame.
    assert_true(crowd.walked.across > 4.0 * COUNT * FRAMES && crowd.walked.across < alone.walked.across);
    assert_true(alone.stair_climbers >= 3 && crowd.stair_climbers >= 3);
    assert_true(alone.overlaps > 1000);
    assert_int_equal(crowd.overlaps, 0);
}

static uint32_t load_jolt(void)
{
    problem why;
    uint32_t number = load_peer("jolt", &why);
    if (!number)
        skip();
    return number;
}

static void expect_near(double found, double expected, double share)
{
    if (!(fabs(found - expected) <= share * expected))
        fail_test("%g is not within %g of %g", found, share, expected);
}

static void jolt_walks_much_as_overlap_does(void **state)
{
    (void)state;
    const peer *jolt = peer_numbered(load_jolt());
    static const char *const workloads[] = {"walk_alone", "walk_crowd"};
    for (size_t i = 0; i < COUNT_OF(workloads); i++) {
        outing own = walk_through(NULL, workloads[i], 1), found = walk_through(jolt, workloads[i], 1);
        expect_near(found.walked.across, own.walked.across, 0.05);
        expect_near(found.walked.up_and_down, own.walked.up_and_down, 0.15);
        expect_near(found.stair_climbers, own.stair_climbers, 0.5);
        expect_near(found.overlaps, own.overlaps, 0.15);
    }
    outing threaded = walk_through(jolt, "walk_alone", 2), single = walk_through(jolt, "walk_alone", 1);
    assert_memory_equal(&threaded.walked, &single.walked, sizeof single.walked);
}

static const ovl_engine *sound_walker;

static uint32_t dawdle(void *engine, const ovl_engine_frame *frame, double *centres)
{
    ovl_engine_walking walking = *frame->walking;
    walking.seconds /= 2;
    ovl_engine_frame slowed = *frame;
    slowed.walking = &walking;
    return sound_walker->walk(engine, &slowed, centres);
}

static uint32_t sink_through_the_floor(void *engine, const ovl_engine_frame *frame, double *centres)
{
    uint32_t threads = sound_walker->walk(engine, frame, centres);
    for (size_t id = 0; id < frame->walking->count; id++)
        centres[3 * id + 2] -= 3.0 * (double)frame->frame;
    return threads;
}

static void walks_are_checked(void **state)
{
    (void)state;
    uint32_t jolt = load_jolt();
    sound_walker = peer_numbered(jolt)->module;
    assert_true(passes_the_check("walk_crowd:1000", 20, jolt, sound_walker, NULL));
    ovl_engine faulty = *sound_walker;
    faulty.walk = dawdle;
    assert_false(passes_the_check("walk_crowd:1000", 20, jolt, &faulty, NULL));
    faulty.walk = sink_through_the_floor;
    assert_false(passes_the_check("walk_crowd:1000", 20, jolt, &faulty, NULL));
}

static void a_module_that_cannot_walk_gets_no_row(void **state)
{
    (void)state;
    problem why;
    input_plan plan = default_input_plan("walk_alone:10");
    plan.engines = (axis){{ENGINE_OVERLAP, load_peer(EXAMPLE_MODULE, &why)}, 2};
    session run = start_session(open_workload, NULL);
    assert_true(plan_input(&run, &plan, &why));
    assert_int_equal(run.results.row_count, 1);
    assert_string_equal(run.results.rows->engine, "overlap");
    free_session(&run);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(characters_get_about_and_only_the_crowd_blocks_itself),
        cmocka_unit_test(jolt_walks_much_as_overlap_does),
        cmocka_unit_test(walks_are_checked),
        cmocka_unit_test(a_module_that_cannot_walk_gets_no_row),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
