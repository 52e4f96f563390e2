// The example engine, two that give only changes, and each peer that was built, with each strategy, against
// Overlap.
#include "samples.h"

#include "bench/measure/session.h"
#include "bench/workloads/catalogue.h"
#include "bench/workloads/hashing.h"
#include "formats/detect/file_input.h"

static const peer *peers[5];
static size_t peer_count;

static event_tally replay_through(const recipe *how)
{
    survey found;
    problem why = {""};
    survey_input(how, &found, &why);
    assert_string_equal(why.text, "");
    return found.events;
}

static void expect_agreement(recipe how)
{
    problem why = {""};
    how.threads = 1;
    event_tally expected = replay_through(&how);
    assert_true(expected.begins > 0);
    survey_flat_input(&how, &why);
    assert_string_equal(why.text, "");
    for (size_t i = 0; i < peer_count; i++) {
        how.peer = peers[i];
        if (how.features & ~how.peer->module->features)
            continue;
        for (how.strategy = 0; how.strategy < count_strategies(how.peer->module); how.strategy++) {
            for (how.threads = 1; how.threads <= 3; how.threads += 2) {
                event_tally found = replay_through(&how);
                assert_memory_equal(&found, &expected, sizeof found);
            }
        }
    }
}

static void peers_agree_on_the_workloads(void **state)
{
    (void)state;
    static char *const specs[] = {"uniform:1000",    "crowd:1000",   "sleepy:2000",    "clusters:300",
                                  "mixed:1000",      "teleport:600", "irregular:1000", "still:500",
                                  "exodus:300",      "shuttle:2",    "demolition:300", "straggler:500",
                                  "characters:2000", "limbs:2000"};
    recipe how = {.open = open_workload, .options = default_input_options()};
    how.options.frames = 20;
    for (size_t i = 0; i < COUNT_OF(specs); i++) {
        how.spec = specs[i];
        expect_agreement(how);
    }
}

// Boxes come, go and change size, on a grid of tenths where many touch to within a double's rounding.
static void write_table_of_tenths(const char *path, double origin)
{
    FILE *out = fopen(path, "w");
    assert_non_null(out);
    fputs("frame,id,x,y,z,half_x,half_y,half_z\n", out);
    uint64_t state = 1;
    for (int frame = 100; frame < 190; frame += 3) {
        for (int id = 0; id < 120; id++) {
            uint64_t bits = splitmix(state += SPLITMIX_GAMMA);
            if (bits % 3 != 0)
                fprintf(out, "%d,%d,%.1f,%.1f,0,0.%d,0.%d,0\n", frame, id,
                        origin + (double)(bits >> 8 & 31) / 10, (double)(bits >> 16 & 31) / 10,
                        (int)(bits >> 24 & 3), (int)(bits >> 32 & 3));
        }
    }
    assert_int_equal(fclose(out), 0);
}

static void peers_are_exact_on_tables(void **state)
{
    (void)state;
    static const double origins[] = {-1.5, 1e4, 1e9};
    recipe how = {.open = open_file_input, .spec = "tenths.csv", .options = default_input_options()};
    for (size_t i = 0; i < 2 * COUNT_OF(origins); i++) {
        write_table_of_tenths(how.spec, origins[i / 2]);
        how.options.keep_absent = i % 2;
        expect_agreement(how);
    }
}

static bool casts_alike(const char *spec, uint32_t number, const ovl_engine *in_its_place)
{
    event_tally events;
    bool agrees = passes_the_check(spec, 4, number, in_its_place, &events);
    assert_true(events.answers > 100);
    return agrees;
}

static const ovl_engine *sound_caster;

static uint32_t cast_too_far(void *engine, const ovl_engine_ray *rays, size_t count, ovl_engine_hit *hits)
{
    uint32_t threads = sound_caster->cast_rays(engine, rays, count, hits);
    for (size_t i = 0; i < count; i += 10)
        hits[i].fraction += 0.001;
    return threads;
}

static void rays_are_checked(void **state)
{
    (void)state;
    problem why;
    uint32_t jolt = load_peer("jolt", &why);
    if (!jolt)
        skip();
    sound_caster = peer_numbered(jolt)->module;
    ovl_engine faulty = *sound_caster;
    faulty.cast_rays = cast_too_far;
    assert_true(casts_alike("rays:3000", jolt, sound_caster));
    assert_true(casts_alike("mesh_rays:20001", jolt, sound_caster));
    assert_true(casts_alike("room_rays:5000", jolt, sound_caster));
    assert_false(casts_alike("rays:3000", jolt, &faulty));
}

static void embree_casts_at_meshes_and_takes_nothing_else(void **state)
{
    (void)state;
    problem why;
    uint32_t embree = load_peer("embree", &why);
    if (!embree)
        skip();
    static const char *const taken[] = {"mesh_rays:20001", "room_rays:5000", "short_rays:5000"};
    for (size_t i = 0; i < COUNT_OF(taken); i++)
        assert_true(casts_alike(taken[i], embree, peer_numbered(embree)->module));

    static const char *const refused[] = {"rays:100", "limbs:100", "uniform:100"};
    for (size_t i = 0; i < COUNT_OF(refused); i++) {
        input_plan plan = default_input_plan(refused[i]);
        plan.engines = (axis){{ENGINE_OVERLAP, embree}, 2};
        plan.threads = (axis){{1}, 1};
        session run = start_session(open_workload, NULL);
        assert_true(plan_input(&run, &plan, &why));
        assert_int_equal(run.results.row_count, 1);
        free_session(&run);
    }
}

static void expect_events(peer_world *world, flat_frame frame, size_t begins, size_t ends)
{
    peer_events events;
    problem why;
    assert_true(step_peer_world(world, &frame, INFINITY, &events, &why));
    assert_int_equal(events.begins.count, begins);
    assert_int_equal(events.ends.count, ends);
}

static void sleepers_meet_newcomers_and_ids_can_be_reused(void **state)
{
    (void)state;
    const flat_box boxes[] = {
        {0, false, {0, 0, 0}, {1, 1, 1}}, {1, true, {2, 0, 0}, {1, 1, 1}}, {2, true, {1, 0, 0}, {1, 1, 1}}};
    for (size_t engine = 0; engine < peer_count; engine++) {
        problem why;
        peer_world *world =
            create_peer_world(peers[engine], &(ovl_engine_setup){.id_limit = 3, .threads = 1}, &why);
        assert_non_null(world);
        expect_events(world, (flat_frame){.added = boxes, .added_count = 1}, 0, 0);
        for (int i = 0; i < 4; i++)
            expect_events(world, (flat_frame){0}, 0, 0);
        expect_events(world, (flat_frame){.added = boxes + 1, .added_count = 2}, 2, 0);
        expect_events(world, (flat_frame){0}, 0, 0);
        expect_events(
            world, (flat_frame){.removed = &boxes->id, .removed_count = 1, .added = boxes, .added_count = 1},
            2, 2);
        destroy_peer_world(world);
    }
}

int main(void)
{
    const char *const items[] = {EXAMPLE_MODULE, LOOSE_CHANGES, CERTAIN_CHANGES, bundled_peers[0],
                                 bundled_peers[1]};
    for (size_t i = 0; i < COUNT_OF(items); i++) {
        problem why;
        uint32_t number = load_peer(items[i], &why);
        if (number)
            peers[peer_count++] = peer_numbered(number);
        else
            puts(why.text);
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(peers_agree_on_the_workloads),
        cmocka_unit_test(peers_are_exact_on_tables),
        cmocka_unit_test(rays_are_checked),
        cmocka_unit_test(embree_casts_at_meshes_and_takes_nothing_else),
        cmocka_unit_test(sleepers_meet_newcomers_and_ids_can_be_reused),
    };
    return peer_count > 0 ? cmocka_run_group_tests(tests, enter_scratch, leave_scratch) : 1;
}
