// `overlap profile`, and the ledger that `bench` and `tune` share with it.
#include "samples.h"

#include "bench/decide/diagnosis.h"
#include "tests/support/shell.h"

#include <jansson.h>

enum {
    FIRST_FRAME = 1000,
    FRAMES = 12,
    CREATING_FRAME = 1004,
    CASTING_FRAME = 1008,
    BURST = 20000
};

#define assert_ok(call) assert_int_equal(call, OVL_OK)

static bool write_to_file(void *file, const void *bytes, size_t size)
{
    return fwrite(bytes, 1, size, file) == size;
}

static ovl_component add_ball(ovl_world *world, double x, double y)
{
    ovl_component_def def = ovl_default_component_def();
    def.shape = ovl_sphere(1);
    def.transform.position = ovl_vec(x, y, 0);
    ovl_component made;
    assert_ok(ovl_create_component(world, &def, &made));
    return made;
}

// Two balls, and two bursts that are thousands of times their work, so that no machine's noise can decide a
// test.
static void record_bursts(const char *path)
{
    ovl_world_def def = ovl_default_world_def();
    def.frame = FIRST_FRAME;
    ovl_world *world;
    assert_ok(ovl_create_world(&def, &world));
    ovl_recording_def recording = ovl_default_recording_def();
    recording.write = write_to_file;
    recording.context = fopen(path, "wb");
    assert_ok(ovl_start_recording(world, &recording));
    ovl_component mover = add_ball(world, 0, 0);
    add_ball(world, 0, 50);
    ovl_cast_def ray = ovl_default_cast_def();
    ray.start = ovl_shape_at(ovl_sphere(0), ovl_vec(-10, 50, 0));
    ray.goal = ovl_vec(10, 50, 0);
    for (int frame = FIRST_FRAME; frame < FIRST_FRAME + FRAMES; frame++) {
        assert_ok(ovl_queue_move_to(world, mover, ovl_vec(frame % 2, 0, 0)));
        for (int i = 0; frame == CREATING_FRAME && i < BURST; i++)
            add_ball(world, 10 * (i % 100), 1000 + i / 10.0 - i % 100 / 10.0);
        for (int i = 0; frame == CASTING_FRAME && i < 5 * BURST; i++)
            assert_ok(ovl_cast_nearest(world, &ray, &(ovl_cast_hit){0}));
        assert_ok(ovl_step(world));
    }
    ovl_destroy_world(world);
    assert_int_equal(fclose(recording.context), 0);
}

static double number_in(const json_t *object, const char *key)
{
    assert_true(json_is_number(json_object_get(object, key)));
    return json_number_value(json_object_get(object, key));
}

static const char *text_in(const json_t *object, const char *key)
{
    assert_true(json_is_string(json_object_get(object, key)));
    return json_string_value(json_object_get(object, key));
}

// The first in a list whose `key` is `value`, which there must be.
static const json_t *find_in(const json_t *root, const char *list, const char *key, const char *value)
{
    const json_t *items = json_object_get(root, list);
    size_t i = 0;
    while (strcmp(text_in(json_array_get(items, i), key), value) != 0)
        i++;
    return json_array_get(items, i);
}

static void planted_bursts_are_named(void **state)
{
    (void)state;
    record_bursts("bursts.ovl");
    assert_int_equal(shell("overlap profile bursts.ovl --slowest 3 --threads 1 --json p.json"), 0);
    assert_contains(file_text("stdout"), "20000 calls of ovl_create_component (usually 0)");
    assert_contains(file_text("stdout"), "A burst of ovl_create_component makes frame 1004");
    json_t *root = json_load_file("p.json", 0, NULL);
    assert_int_equal(json_array_size(json_object_get(root, "slowest")), 3);
    assert_close(number_in(find_in(root, "slowest", "cause", "ovl_create_component"), "frame"),
                 CREATING_FRAME, 0);
    assert_close(number_in(find_in(root, "slowest", "cause", "ovl_cast_nearest"), "frame"), CASTING_FRAME, 0);
    assert_close(number_in(json_object_get(root, "first_frame"), "frame"), FIRST_FRAME, 0);
    assert_close(number_in(find_in(root, "zones", "name", "ovl_create_component"), "count"), BURST, 0);
    assert_close(number_in(find_in(root, "zones", "name", "ovl_step"), "count"), FRAMES - 1, 0);
    json_decref(root);

    assert_int_equal(shell("overlap bench bursts.ovl --repetitions 1 --json r.json"), 0);
    assert_contains(file_text("stdout"), "ovl_cast_nearest");
    results read = read_back("r.json");
    assert_true(read.rows->summary.worst_frame == CREATING_FRAME ||
                read.rows->summary.worst_frame == CASTING_FRAME);
    assert_true(read.rows->call_count >= 2);
    free_results(&read);
}

static void components_are_named_by_their_ids(void **state)
{
    (void)state;
    write_file("s.jsonl", "{\"op\":\"component\",\"id\":\"zone\",\"box\":[50,50,50]}\n"
                          "{\"op\":\"component\",\"id\":\"a\",\"sphere\":1,\"position\":[100,0,0]}\n"
                          "{\"op\":\"component\",\"id\":\"b\",\"sphere\":1,\"position\":[0,9,0]}\n"
                          "{\"op\":\"step\"}\n"
                          "{\"op\":\"move\",\"component\":\"a\",\"position\":[0,0,0]}\n"
                          "{\"op\":\"move\",\"component\":\"b\",\"position\":[0,100,0]}\n"
                          "{\"op\":\"step\"}\n");
    assert_int_equal(shell("overlap profile s.jsonl --json - >p.json"), 0);
    json_t *root = json_load_file("p.json", 0, NULL);
    assert_close(number_in(find_in(root, "components", "id", "zone"), "events"), 2, 0);
    assert_close(number_in(find_in(root, "components", "id", "b"), "events"), 1,
                 0); // the first frame is apart
    json_decref(root);
}

static void a_timeline_has_a_track_for_each_thread(void **state)
{
    (void)state;
    assert_int_equal(shell("overlap profile crowd:5000 --frames 3 --threads 2 --timeline t.json"), 0);
    json_t *root = json_load_file("t.json", 0, NULL);
    const json_t *events = json_object_get(root, "traceEvents");
    const json_t *frame = find_in(root, "traceEvents", "name", "frame 2");
    double start = number_in(frame, "ts"), end = start + number_in(frame, "dur");
    size_t tracks = 0, within = 0;
    for (size_t i = 0; i < json_array_size(events); i++) {
        const json_t *event = json_array_get(events, i);
        tracks += strcmp(text_in(event, "name"), "thread_name") == 0;
        if (strcmp(text_in(event, "ph"), "X") != 0 || number_in(json_object_get(event, "args"), "frame") != 2)
            continue;
        assert_true(number_in(event, "ts") >= start &&
                    number_in(event, "ts") + number_in(event, "dur") <= end + 0.002);
        within += strcmp(text_in(event, "cat"), "work") == 0;
    }
    assert_int_equal(tracks, 2);
    assert_true(within > 0);
    assert_true(json_array_size(events) < 5000); // fewer than the calls that made the world
    json_decref(root);
}

static void work_that_threads_can_share_is_never_serial(void **state)
{
    (void)state;
    assert_int_equal(shell("overlap bench rays:3000 --frames 3 --threads 1 --repetitions 1 --json r.json"),
                     0);
    results read = read_back("r.json");
    assert_string_equal(read.rows->calls->name, "ovl_cast_nearest_batch");
    assert_true(read.rows->calls->serial_ms < read.rows->calls->ms / 2);
    assert_true(read.rows->summary.figures.serial_fraction < 0.5);
    free_results(&read);
}

static void add_frame(ledger *account, double create_ms, uint32_t creations, double index_ms, double cast_ms)
{
    ledger_frame frame = {.number = (int64_t)account->frames.count};
    const charge charges[] = {
        {0}, {create_ms / 1000, 0, creations}, {index_ms / 1000, 0, 1}, {cast_ms / 1000, 0, 500}};
    for (size_t i = 0; i < COUNT_OF(charges); i++)
        array_push(&frame.charges, charges[i]);
    array_push(&account->frames, frame);
}

static void the_cause_is_what_a_usual_frame_lacks(void **state)
{
    (void)state;
    static const ovl_zone entries[] = {{UNNAMED, OVL_ZONE_CALL, 0},
                                       {"ovl_create_component", OVL_ZONE_CALL, 0},
                                       {"index", OVL_ZONE_PHASE, 0},
                                       {"ovl_cast_any", OVL_ZONE_CALL, 0}};
    ledger account = {0};
    for (size_t i = 0; i < COUNT_OF(entries); i++)
        array_push(&account.entries, entries[i]);
    add_frame(&account, 900, 90000, 100, 0);
    add_frame(&account, 1, 1000, 7, 10); // the creations leave the step more to do than they did themselves
    add_frame(&account, 0.01, 1, 5, 10);
    for (int i = 0; i < 5; i++)
        add_frame(&account, 0.01, 1, 1, 10);

    profile found = {.threads = 2};
    explain_frames(&found, &account, 3);
    give_advice(&found);
    assert_string_equal(found.slowest.items[0].cause, "ovl_create_component");
    assert_contains(found.slowest.items[0].explanation, "+6.00 ms in index");
    assert_string_equal(found.slowest.items[1].cause, "index");
    assert_string_equal(found.slowest.items[2].explanation, "much like a usual frame");
    assert_close(found.total.ms, 1.06 + 17 + 70, 1e-9);
    assert_int_equal(found.advice.count, 1);
    assert_contains(found.advice.items[0], "500 single casts a frame take 79% of the time");
    free_profile(&found);
    free_ledger(&account);
}

static void advice_follows_the_habits(void **state)
{
    (void)state;
    assert_int_equal(shell("overlap profile uniform:1000 --frames 4 --moves immediate"), 0);
    assert_contains(file_text("stdout"), "1000 immediate moves a frame");
    assert_int_equal(shell("overlap profile uniform:1000 --frames 4 --threads 2"), 0);
    assert_null(strstr(file_text("stdout"), "immediate"));

    profile found = {
        .threads = 2, .frames.count = 1, .costs.totals = {[COST_CANDIDATES] = 1000, [COST_IGNORED] = 600}};
    give_advice(&found);
    assert_int_equal(found.advice.count, 1);
    assert_contains(found.advice.items[0], "60% of the candidates are set aside only by lists of ignores");
    free_profile(&found);
}

static void mistakes_are_explained(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"overlap profile", "takes one input"},
        {"overlap profile missing.ovl", "missing.ovl"},
        {"overlap profile - </dev/null", "save it to a file first"},
        {"overlap profile crowd:9 --slowest -1", "--slowest wants"},
        {"overlap profile crowd:9 --json - --timeline -", "cannot both go to"},
        {"overlap profile one.jsonl --timeline one.jsonl", "one.jsonl"},
        {"overlap profile crowd:9 --timeline one.json", "holds results"},
        {"overlap report broken.json -o p.html", "broken.json: it is not a whole profile"},
    };
    write_file("one.jsonl", "{\"op\":\"component\",\"id\":\"a\",\"sphere\":1}\n");
    write_file("broken.json", "{\"format\": \"overlap-profile\", \"version\": 1}");
    assert_int_equal(shell("overlap profile one.jsonl --json one.json && overlap report one.json -o p.html"),
                     0);
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_failure(cases[i][0], cases[i][1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(planted_bursts_are_named),
        cmocka_unit_test(components_are_named_by_their_ids),
        cmocka_unit_test(a_timeline_has_a_track_for_each_thread),
        cmocka_unit_test(work_that_threads_can_share_is_never_serial),
        cmocka_unit_test(the_cause_is_what_a_usual_frame_lacks),
        cmocka_unit_test(advice_follows_the_habits),
        cmocka_unit_test(mistakes_are_explained),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
