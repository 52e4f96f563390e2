// Recordings through the command line.
#include "tests/library/serial/reseal.h"
#include "tests/library/serial/sample.h"
#include "tests/support/shell.h"

#include <glob.h>
#include <stdio.h>

#define SCENES OVERLAP_SOURCE_DIR "/tests/conformance/"

// A recording's trace has no probes, and numbers its queries.
#define PLAIN " | sed -E '/\"event\":\"probe\"/d; s/(\"event\":\"(cast|near)\",\"self\":\")[^\"]*/\\1/'"

__attribute__((format(printf, 1, 2))) static void expect_success(const char *format, ...)
{
    char command[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(command, sizeof command, format, arguments);
    va_end(arguments);
    if (shell(command) != 0)
        fail_test("%s\n%.2000s", command, file_text("stderr"));
}

static void write_tape(const char *path, const tape *contents)
{
    FILE *file = must_have(fopen(path, "wb"));
    assert_int_equal(fwrite(contents->bytes, 1, contents->size, file), contents->size);
    assert_int_equal(fclose(file), 0);
}

// The frames of these inputs only go up, so the trace from a frame on is the lines that have it or a later
// one.
static void check_input(const char *input)
{
    expect_success(
        "overlap run %s -q --record all.ovl -o live && overlap run all.ovl -q --threads 3 -o replayed && "
        "cat live" PLAIN " >expected && cat replayed" PLAIN " | cmp - expected >&2",
        input);
    expect_success(
        "first=$(sed -n \"$((($(wc -l <live) + 1) / 2))p\" live | tr -c '0-9-' ' ' | awk '{print $1}'); "
        "overlap run %s -q --no-trace --record rest.ovl --from ${first:=0} && "
        "overlap run rest.ovl -q -o rest && awk -F '[:,]' \"\\$2 >= $first\" expected >later && "
        "cat rest" PLAIN " | cmp - later >&2",
        input);
    expect_success(
        "overlap convert all.ovl -o scene.jsonl 2>warnings && overlap run scene.jsonl -q -o converted && "
        "{ [ -s warnings ] || overlap compare replayed converted >&2; }");
}

static void every_conformance_scene_replays_from_its_recording(void **state)
{
    (void)state;
    glob_t scenes;
    size_t exact = 0;
    assert_int_equal(glob(SCENES "*.scene.jsonl", 0, NULL, &scenes), 0);
    for (size_t i = 0; i < scenes.gl_pathc; i++) {
        char *quoted = format_text("'%s'", scenes.gl_pathv[i]);
        check_input(quoted);
        exact += !*file_text("warnings");
        free(quoted);
    }
    assert_true(exact >= scenes.gl_pathc * 9 / 10);
    globfree(&scenes);
}

static void workloads_and_tables_replay_too(void **state)
{
    (void)state;
    static const char *const inputs[] = {
        "crowd:300 --frames 9",       "crowd:300 --frames 9 --moves immediate",
        "churn:300 --frames 9",       "characters:40 --frames 9",
        "projectiles:200 --frames 9", "walk.csv --radius 1",
    };
    write_file("walk.csv",
               "frame,id,x,y\n-20,a,0,0\n-20,b,1,0\n10,a,0,0\n10,b,5,0\n30,a,5,0\n30,b,5,0\n40,a,5,0\n");
    for (size_t i = 0; i < COUNT_OF(inputs); i++)
        check_input(inputs[i]);
    // These workloads' own traces leave out the queries that place characters, and the frames that are played
    // again.
    expect_success(
        "overlap run arena:40 --frames 9 --record r.ovl -o live && overlap run r.ovl -o replayed && "
        "overlap compare live replayed --events begin,end,hit >&2");
    // A replay gives pending events before the queries that follow them, and this workload gives them with
    // its step.
    expect_success("overlap run server_tick:400 --frames 40 --record r.ovl" PLAIN " | sort >live && "
                   "overlap run r.ovl -o replayed && cat replayed" PLAIN " | sort | cmp - live >&2 && "
                   "overlap convert r.ovl -o scene.jsonl && overlap run scene.jsonl -o converted && "
                   "overlap compare replayed converted >&2");
    expect_success("overlap run rollback_level:200 --frames 12 --no-trace --record r.ovl && overlap view "
                   "r.ovl -o r.html");
}

static void every_command_takes_a_recording(void **state)
{
    (void)state;
    expect_success("overlap run crowd:200 --frames 20 -q --record c.ovl -o live.jsonl");
    expect_success(
        "overlap bench c.ovl --threads 1,2 --repetitions 1 --json b.json && grep -q c.ovl/overlap b.json");
    expect_success("overlap tune c.ovl --threads 1 --repetitions 1");
    expect_success("overlap view c.ovl -o c.html");
    assert_contains(file_text("stderr"), "20 frames");
    expect_success("gzip <c.ovl | overlap run - -q | cmp - live.jsonl");
    expect_success("overlap run c.ovl -q --record - --from 10 --no-trace | overlap run - --no-trace");
    assert_contains(file_text("stderr"), "10 frames");
    assert_int_equal(shell("sed 5d live.jsonl | overlap compare - live.jsonl --scene c.ovl"), 1);
    assert_contains(file_text("stdout"), "box");
}

static void a_cut_recording_does_its_job_and_then_says_so(void **state)
{
    (void)state;
    expect_success("overlap run crowd:200 --frames 20 -q --record c.ovl --no-trace && "
                   "overlap run crowd:200 --frames 19 -q -o expected && head -c -100 c.ovl >cut.ovl");
    static const char *const commands[] = {"run cut.ovl -o out", "view cut.ovl -o out",
                                           "convert cut.ovl -o out",
                                           "bench cut.ovl --repetitions 1 --threads 1 --json out"};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        char *command = format_text("rm -f out; overlap %s", commands[i]);
        expect_failure(command, "cut.ovl: the recording cannot be played past frame 18: it is cut short");
        expect_success(i == 0 ? "cmp out expected" : "test -s out");
        free(command);
    }
    expect_success("rm out");
    expect_failure("head -c 40 c.ovl >cut.ovl; overlap run cut.ovl",
                   "no frame that can be played: it is cut short");
    expect_failure(": >empty.ovl; overlap run empty.ovl", "cut short");
}

static void a_cut_gzipped_recording_does_the_same(void **state)
{
    (void)state;
    expect_success("overlap run crowd:200 --frames 20 -q --record c.ovl -o whole && gzip <c.ovl >c.gz");
    expect_failure("head -c -300 c.gz >cut.gz; overlap run cut.gz -o out", "cannot be played past frame 1");
    expect_success("test -s out && { gunzip <cut.gz | overlap run - -o plain; cmp out plain; }");
    expect_failure("head -c -4 c.gz | overlap run - -o out", "its gzipped data is cut short");
    expect_success("cmp out whole");
}

static void only_a_whole_run_replaces_an_earlier_recording(void **state)
{
    (void)state;
    write_file("bad.jsonl", "{\"op\":\"step\"}\n{\"op\":\"destroy\",\"component\":\"nobody\"}\n");
    expect_success(
        "rm -f *.ovl; overlap run crowd:20 --frames 3 -q --no-trace --record r.ovl && cp r.ovl earlier");
    expect_failure("overlap run bad.jsonl --record r.ovl", "bad.jsonl:2");
    expect_failure("(ulimit -f 8; overlap run crowd:2000 --frames 3 --no-trace --record r.ovl)",
                   "cannot write r.ovl");
    expect_success("cmp r.ovl earlier && ! ls -A | grep overlap-");
    expect_failure("overlap run bad.jsonl --record new.ovl", "bad.jsonl:2");
    expect_success("overlap run new.ovl");
    assert_contains(file_text("stderr"), "1 frame,");
    expect_success("overlap run crowd:20 --frames 5 -q --no-trace --record r.ovl && overlap run r.ovl");
    assert_contains(file_text("stderr"), "5 frames");
}

static void mistakes_are_named(void **state)
{
    (void)state;
    tape save = {0}, recording = {0};
    assert_true(write_samples(&save, &recording));
    write_tape("world.save", &save);
    write_tape("sample.ovl", &recording);
    recording.bytes[recording.size - 49] ^= 1; // in the digest of the last step
    reseal(recording.bytes, recording.size);
    write_tape("departs.ovl", &recording);
    expect_failure("overlap run departs.ovl",
                   "departs.ovl: the replay departs from the recorded run in frame 102");
    expect_failure("overlap run world.save", "it is a save, not a recording");
    expect_failure("overlap run sample.ovl --moves queued", "overlap convert");
    expect_failure("overlap run sample.ovl --record sample.ovl", "is also the input");
    expect_failure("overlap run sample.ovl --record out -o out", "same file");
    expect_failure("overlap run sample.ovl --record -", "standard output");
    expect_failure("overlap run sample.ovl --from 3", "--record");
    expect_failure("overlap run sample.ovl --record late.ovl --from 999", "after the last frame, 102");
    expect_failure("overlap convert sample.ovl --from 999", "after the last frame, 102");
    expect_failure("overlap convert crowd:10", "not a recording");
    assert_int_not_equal(access("late.ovl", F_OK), 0);
    free(save.bytes);
    free(recording.bytes);
}

static void a_failed_write_is_reported_after_the_run(void **state)
{
    (void)state;
    expect_failure("overlap run crowd:200 --frames 5 --record /dev/full -o out", "cannot write /dev/full");
    expect_success("overlap run crowd:200 --frames 5 | cmp - out");
    expect_failure("overlap run crowd:200 --record missing/c.ovl", "cannot write missing/c.ovl");
}

static void things_without_names_get_distinct_ids(void **state)
{
    (void)state;
    tape recording = {0};
    ovl_world *world;
    ovl_recording_def recorder = {sizeof recorder, false, write_to_tape, NULL, &recording};
    ovl_component_def def = ovl_default_component_def();
    def.shape = ovl_sphere(1);
    def.user_data = 7;
    assert_true(
        ovl_create_world(NULL, &world) == OVL_OK && ovl_create_component(world, &def, NULL) == OVL_OK &&
        ovl_start_recording(world, &recorder) == OVL_OK && ovl_create_component(world, &def, NULL) == OVL_OK);
    ovl_destroy_world(world);
    write_tape("twins.ovl", &recording);
    expect_success(
        "overlap run twins.ovl -o trace && overlap convert twins.ovl | overlap run - | cmp - trace");
    assert_string_equal(file_text("trace"),
                        "{\"frame\":0,\"event\":\"begin\",\"self\":\"7#c1\",\"other\":\"7\"}\n"
                        "{\"frame\":0,\"event\":\"actor_begin\",\"self\":\"7#c1\",\"other\":\"7\"}\n");
    free(recording.bytes);
}

// Each narrowing leaves out something that the query would otherwise find.
static void a_conversion_keeps_a_querys_view_and_room(void **state)
{
    (void)state;
    tape recording = {0};
    ovl_world *world;
    ovl_component things[5];
    ovl_recording_def recorder = {sizeof recorder, true, write_to_tape, NULL, &recording};
    assert_true(ovl_create_world(NULL, &world) == OVL_OK && ovl_start_recording(world, &recorder) == OVL_OK);
    for (size_t i = 0; i < COUNT_OF(things); i++) {
        ovl_component_def def = ovl_default_component_def();
        def.shape = ovl_sphere(1);
        def.transform.position.x = 10 * (double)(def.user_data = i);
        memset(def.filter.responses,
               i == 1   ? OVL_IGNORE
               : i == 2 ? OVL_OVERLAP
                        : OVL_BLOCK,
               OVL_CHANNEL_COUNT);
        assert_int_equal(ovl_create_component(world, &def, &things[i]), OVL_OK);
    }
    ovl_query_filter views[] = {ovl_default_query_filter(), ovl_default_query_filter(),
                                ovl_default_query_filter()};
    views[0].blockers_of = things[0];
    views[1].least_response = OVL_OVERLAP;
    for (size_t i = 0, count; i < COUNT_OF(views); i++) {
        ovl_near_def search = ovl_default_near_def();
        search.within = 100;
        search.filter = &views[i];
        assert_int_equal(
            ovl_cast_ray(world, ovl_vec(5, 0, 0), ovl_vec(50, 0, 0), &views[i], (ovl_hit[2]){0}, 2, &count),
            OVL_OK);
        assert_int_equal(ovl_find_near(world, &search, (ovl_near_hit[2]){0}, 1 + i % 2, &count), OVL_OK);
    }
    ovl_destroy_world(world);
    write_tape("views.ovl", &recording);
    expect_success(
        "overlap run views.ovl -q -o trace && overlap convert views.ovl | overlap run - -q | cmp - trace");
    assert_string_equal(file_text("stderr"), "");
    expect_success("sed -E 's/.*\"other\":\"(.)\".*/\\1/' trace | tr -d '\\n'");
    assert_string_equal(file_text("stdout"), "3432302120");
    free(recording.bytes);
}

#define CHARACTERS "'" OVERLAP_SOURCE_DIR "/tests/fuzz/seeds/scene/characters.jsonl'"

static void characters_convert_exactly_or_with_a_warning(void **state)
{
    (void)state;
    check_input(CHARACTERS);
    assert_string_equal(file_text("warnings"), "");
    expect_success("cmp replayed converted && overlap convert all.ovl --from 1 | overlap run - -q");
    assert_contains(file_text("stderr"), "frame 1: a scene cannot start a character in flight");
}

// The recording starts with a walk queued, and with a character that is no longer a capsule.
static void a_conversion_starts_with_characters_and_keeps_bulk_walks(void **state)
{
    (void)state;
    tape recording = {0};
    ovl_world *world;
    ovl_component things[4];
    ovl_recording_def recorder = {sizeof recorder, false, write_to_tape, NULL, &recording};
    ovl_character_def settings = {sizeof settings, OVL_UNCHANGED, 30, 300, 250};
    ovl_shape capsule = ovl_capsule(30, 90), ball = ovl_sphere(30);
    assert_int_equal(ovl_create_world(NULL, &world), OVL_OK);
    for (size_t i = 0; i < COUNT_OF(things); i++) {
        ovl_component_def def = ovl_default_component_def();
        def.shape = i == 0 ? ovl_box(900, 900, 10) : capsule;
        def.transform.position = ovl_vec(100 * (double)(def.user_data = i), 0, i == 0 ? -200 : 0);
        ovl_apply_profile(&def.filter, OVL_PROFILE_PAWN);
        assert_int_equal(ovl_create_component(world, &def, &things[i]), OVL_OK);
        assert_true(i == 0 || ovl_set_character(world, things[i], &settings) == OVL_OK);
    }
    ovl_walk_def walk = {sizeof walk, 2, {90, 1, 0}, 0, 50, 70};
    const float rows[3][4] = {{200.1F, 0, 0, 100}, {-200, 3, 0, 0}, {-300, 0, 0, 0}};
    ovl_bulk_walk_def bulk = {sizeof bulk, OVL_FLOAT,    3,    1.5, &things[1], 0, rows, sizeof *rows,
                              &rows[0][3], sizeof *rows, NULL, 0,   NULL,       0};
    assert_true(ovl_queue_walk(world, things[1], &walk) == OVL_OK &&
                ovl_set_component(world, things[3], &ball, NULL) == OVL_OK &&
                ovl_start_recording(world, &recorder) == OVL_OK && ovl_step(world) == OVL_OK &&
                ovl_set_component(world, things[3], &capsule, NULL) == OVL_OK &&
                ovl_queue_walks(world, &bulk, NULL) == OVL_OK && ovl_step(world) == OVL_OK);
    ovl_destroy_world(world);
    write_tape("walks.ovl", &recording);
    expect_success(
        "overlap run walks.ovl -q -o trace && overlap convert walks.ovl | overlap run - -q | cmp - trace");
    assert_string_equal(file_text("stderr"), "");
    assert_contains(file_text("trace"), "{\"frame\":0,\"event\":\"hit\",\"self\":\"1\"");
    assert_contains(file_text("trace"), "{\"frame\":1,\"event\":\"hit\",\"self\":\"3\"");
    free(recording.bytes);
}

static void a_conversion_warns_of_what_it_cannot_say(void **state)
{
    (void)state;
    tape save = {0}, recording = {0};
    assert_true(write_samples(&save, &recording));
    write_tape("sample.ovl", &recording);
    expect_success("overlap convert sample.ovl -o sample.jsonl");
    static const char *const losses[] = {"frame 0: a scene cannot start with",
                                         "a hook or handler",
                                         "frame 7: a scene cannot restore",
                                         "its own touches",
                                         "whether it is kinematic",
                                         "cannot rename"};
    for (size_t i = 0; i < COUNT_OF(losses); i++)
        assert_contains(file_text("stderr"), losses[i]);
    expect_success("overlap run sample.jsonl");

    expect_success(
        "overlap run characters:40 --frames 30 -q --no-trace --record c.ovl && "
        "overlap convert c.ovl --from 10 | overlap run - -q -o converted && "
        "overlap run c.ovl -q | awk -F '[:,]' '$2 >= 10' | overlap compare - converted --by frame >&2");
    free(save.bytes);
    free(recording.bytes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_conformance_scene_replays_from_its_recording),
        cmocka_unit_test(workloads_and_tables_replay_too),
        cmocka_unit_test(every_command_takes_a_recording),
        cmocka_unit_test(a_cut_recording_does_its_job_and_then_says_so),
        cmocka_unit_test(a_cut_gzipped_recording_does_the_same),
        cmocka_unit_test(only_a_whole_run_replaces_an_earlier_recording),
        cmocka_unit_test(mistakes_are_named),
        cmocka_unit_test(a_failed_write_is_reported_after_the_run),
        cmocka_unit_test(things_without_names_get_distinct_ids),
        cmocka_unit_test(a_conversion_keeps_a_querys_view_and_room),
        cmocka_unit_test(characters_convert_exactly_or_with_a_warning),
        cmocka_unit_test(a_conversion_starts_with_characters_and_keeps_bulk_walks),
        cmocka_unit_test(a_conversion_warns_of_what_it_cannot_say),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
