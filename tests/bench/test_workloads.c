#include "samples.h"

#include "bench/measure/measure.h"
#include "bench/workloads/catalogue.h"
#include "bench/workloads/cliffs.h"
#include "bench/workloads/hashing.h"

// Five physics engines and a brute-force search agree on these.
static void the_standard_six_give_their_checksums(void **state)
{
    (void)state;
    static const struct {
        char *spec;
        event_tally expected;
    } cases[] = {
        {"uniform:10000", {29174, 24919, 0, UINT64_C(0x143a04b94c805337), 0, 0}},
        {"crowd:10000", {17456, 6549, 0, UINT64_C(0x9b2f36c1626817a0), 0, 0}},
        {"sleepy:10000", {851, 684, 0, UINT64_C(0x17f55e678de14291), 0, 0}},
        {"clusters:10000", {593022, 504037, 0, UINT64_C(0x3eed782a9fb627d4), 0, 0}},
        {"mixed:10000", {12994, 9325, 0, UINT64_C(0x72e99c6bf74a8d8a), 0, 0}},
        {"teleport:10000", {294946, 290779, 0, UINT64_C(0xace37ebf72c52eda), 0, 0}},
        // Jolt and Bullet agree on these.
        {"irregular:10000", {29861, 26324, 0, UINT64_C(0x3cd64dab55f3ee4e), 0, 0}},
        {"straggler:10000", {17453, 6547, 0, UINT64_C(0xc49c86ef01a6d4b6), 0, 0}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        recipe how = {
            .open = open_workload, .spec = cases[i].spec, .options = default_input_options(), .threads = 1};
        survey found;
        problem why;
        assert_true(survey_input(&how, &found, &why));
        assert_int_equal(found.frames, WORKLOAD_DEFAULT_FRAMES);
        assert_memory_equal(&found.events, &cases[i].expected, sizeof found.events);
    }
}

typedef struct outcome {
    uint64_t ordered_hash, checksum, answers;
    uint64_t counts[OVL_EVENT_HIT + 1], swept, destroyed;
    uint64_t first_components, digest;
} outcome;

static bool record(void *context, const ovl_events *events, problem *why)
{
    (void)why;
    outcome *seen = context;
    for (size_t index = 0; index < events->count; index++) {
        const ovl_event *event = &events->items[index];
        const uint64_t fields[] = {events->frame, event->kind, event->flags, event->self.user_data,
                                   event->other.user_data};
        for (size_t i = 0; i < COUNT_OF(fields); i++)
            seen->ordered_hash = splitmix(seen->ordered_hash + SPLITMIX_GAMMA + fields[i]);
        if (event->kind <= OVL_EVENT_END)
            seen->checksum += event_hash(events->frame, event->kind == OVL_EVENT_BEGIN, event->self.user_data,
                                         event->other.user_data);
        seen->counts[event->kind]++;
        seen->swept += (event->flags & OVL_EVENT_SWEPT) != 0;
        seen->destroyed += event->kind == OVL_EVENT_END && (event->flags & OVL_EVENT_DESTROYED);
    }
    return true;
}

static bool record_query(void *context, const query *asked, problem *why)
{
    (void)why;
    outcome *seen = context;
    for (size_t i = 0; i < asked->answer_count; i++)
        seen->ordered_hash = splitmix(seen->ordered_hash + SPLITMIX_GAMMA + asked->answers[i].other);
    seen->answers += asked->answer_count;
    return true;
}

static outcome run(const char *name, int count, input_options options, uint32_t threads, ovl_simd simd)
{
    char *spec = format_text("%s:%d", name, count);
    problem why = {""};
    input *source = open_workload(spec, &options, &why);
    free(spec);
    assert_non_null(source);
    ovl_world_def def = ovl_default_world_def();
    def.threads = threads;
    def.simd = simd;
    def.parallel_grain = threads > 1 ? 16 : 0; // so that worlds this small are split
    ovl_world *world;
    assert_int_equal(ovl_create_world(&def, &world), OVL_OK);
    outcome seen = {0};
    const event_sink sink = {.on_events = record, .on_query = record_query, .context = &seen};
    while (source->prepare(source, &why) == INPUT_READY && source->apply(source, world, &sink, &why))
        if (source->steps == 1)
            seen.first_components = ovl_get_stats(world).components;
    assert_string_equal(why.text, "");
    assert_int_equal(ovl_validate(world), OVL_OK);
    seen.digest = source->digest;
    source->close(source);
    ovl_destroy_world(world);
    return seen;
}

static input_options short_options(move_mode moves)
{
    input_options options = default_input_options();
    options.frames = 12;
    options.moves = moves;
    return options;
}

static outcome run_plainly(const char *name, int count)
{
    return run(name, count, short_options(MOVES_AS_WRITTEN), 1, OVL_SIMD_SCALAR);
}

static void events_depend_on_neither_threads_nor_kernel(void **state)
{
    (void)state;
    static const uint32_t thread_counts[] = {1, 2, 5};
    for (size_t i = 0; workload_name(i); i++) {
        outcome expected = run_plainly(workload_name(i), 1500);
        assert_true(expected.counts[OVL_EVENT_BEGIN] + expected.counts[OVL_EVENT_HIT] + expected.answers > 0);
        for (ovl_simd simd = OVL_SIMD_SCALAR; ovl_simd_name(simd); simd++) {
            for (size_t k = 0; ovl_simd_available(simd) && k < COUNT_OF(thread_counts); k++) {
                outcome found =
                    run(workload_name(i), 1500, short_options(MOVES_AS_WRITTEN), thread_counts[k], simd);
                assert_memory_equal(&found, &expected, sizeof found);
            }
        }
    }
}

static bool is_cliff(const char *name)
{
    for (size_t i = 0; cliff_at(i); i++)
        if (strcmp(cliff_at(i)->name, name) == 0)
            return true;
    return false;
}

static void every_count_works_in_both_move_modes(void **state)
{
    (void)state;
    static const int counts[] = {1, 2, 3, 9, 64, 301};
    for (size_t i = 0; workload_name(i); i++) {
        for (size_t k = 0; k < COUNT_OF(counts); k++) {
            outcome queued = run(workload_name(i), counts[k], short_options(MOVES_QUEUED), 1, OVL_SIMD_AUTO);
            run(workload_name(i), counts[k], short_options(MOVES_IMMEDIATE), 1, OVL_SIMD_AUTO);
            // The first step of churn already takes pickups, and the others do not count components.
            static const char *const inexact[] = {"churn",      "arena",      "limbs",
                                                  "mesh_rays",  "room_rays",  "short_rays",
                                                  "walk_alone", "walk_crowd", "server_tick"};
            const char *name = workload_name(i);
            if (find_word(name, inexact, COUNT_OF(inexact)) < 0 && !is_cliff(name))
                assert_int_equal(queued.first_components, counts[k]);
        }
    }
}

static void each_does_what_it_is_named_for(void **state)
{
    (void)state;
    outcome shots = run_plainly("projectiles", 1000);
    assert_true(shots.swept > 100 && shots.counts[OVL_EVENT_HIT] > 100);
    outcome churn = run_plainly("churn", 1000);
    assert_true(churn.destroyed > 100);
    assert_int_equal(churn.destroyed, churn.counts[OVL_EVENT_BEGIN]);
    outcome people = run_plainly("characters", 1000);
    assert_true(people.counts[OVL_EVENT_END] > people.counts[OVL_EVENT_ACTOR_END]);
    outcome arena = run_plainly("arena", 1000);
    assert_true(arena.swept > 100 && arena.counts[OVL_EVENT_HIT] > 100 && arena.answers > 1000);
    assert_int_equal(run_plainly("still", 1000).counts[OVL_EVENT_END], 0);
    assert_int_equal(run_plainly("exodus", 1000).counts[OVL_EVENT_END], 6 * 999);
    assert_int_equal(run_plainly("shuttle", 1000).counts[OVL_EVENT_END], 6 * 999);
    assert_int_equal(run_plainly("demolition", 1000).destroyed, 6 * 999);
    assert_int_equal(run_plainly("dismantle", 1000).destroyed, 6 * 998);

    // One at a time, boxes also meet others that have yet to move.
    outcome immediate = run("teleport", 1000, short_options(MOVES_IMMEDIATE), 1, OVL_SIMD_AUTO);
    assert_true(immediate.counts[OVL_EVENT_BEGIN] > run_plainly("teleport", 1000).counts[OVL_EVENT_BEGIN]);
}

static outcome run_twin(const char *name, int count)
{
    char *twin = format_text("%s.plain", name);
    outcome seen = run_plainly(twin, count);
    free(twin);
    return seen;
}

// Where a twin has the same shapes in the same places, the awkward feature must not show in the events.
static void twins_do_the_same_useful_work(void **state)
{
    (void)state;
    static const char *const alike[] = {
        "pool_recycled", "muzzle",   "debris", "bullets", "hierarchy", "scene_root", "rollback_level",
        "far_1e9",       "resubmit", "worlds", "arenas",  "filters",   "spikes",     "memory_after_a_burst",
        "one_by_one"};
    for (size_t i = 0; i < COUNT_OF(alike); i++) {
        outcome awkward = run_plainly(alike[i], 1500), plain = run_twin(alike[i], 1500);
        if (awkward.checksum != plain.checksum || awkward.digest == plain.digest)
            fail_test("%s and its twin", alike[i]);
    }
    assert_int_equal(run_plainly("long_sweep", 1500).ordered_hash, run_twin("long_sweep", 1500).ordered_hash);
}

static void a_server_tick_has_everything(void **state)
{
    (void)state;
    outcome tick = run_plainly("server_tick", 8000);
    assert_int_equal(tick.first_components, 8000 - 400); // no grenade is in the air yet
    assert_true(tick.swept > 10 && tick.destroyed > 0 && tick.counts[OVL_EVENT_HIT] > 100 &&
                tick.answers > 10);
}

static void the_seed_changes_events_and_digest(void **state)
{
    (void)state;
    input_options options = short_options(MOVES_AS_WRITTEN);
    options.seed = 2;
    outcome first = run_plainly("uniform", 500);
    outcome second = run("uniform", 500, options, 1, OVL_SIMD_AUTO);
    assert_true(first.ordered_hash != second.ordered_hash && first.digest != second.digest);
}

static void bad_counts_are_refused(void **state)
{
    (void)state;
    static const char *const specs[] = {"crowd",    "crowd:",    "crowd:0",
                                        "crowd:-1", "crowd:1.5", "crowd:10000001"};
    input_options options = default_input_options();
    for (size_t i = 0; i < COUNT_OF(specs); i++) {
        problem why;
        assert_true(is_workload(specs[i]));
        assert_null(open_workload(specs[i], &options, &why));
        assert_contains(why.text, "from 1 to the limit of 10000000");
    }
    assert_false(is_workload("crowd.csv"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_standard_six_give_their_checksums),
        cmocka_unit_test(events_depend_on_neither_threads_nor_kernel),
        cmocka_unit_test(every_count_works_in_both_move_modes),
        cmocka_unit_test(each_does_what_it_is_named_for),
        cmocka_unit_test(twins_do_the_same_useful_work),
        cmocka_unit_test(a_server_tick_has_everything),
        cmocka_unit_test(the_seed_changes_events_and_digest),
        cmocka_unit_test(bad_counts_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
