// Recordings of 0.2.0 that today's rules make depart still play to their end. write_recordings.c made two.
#include "tests/support/shell.h"

#include <overlap/overlap.h>
#include <stdio.h>

#define assert_ok(call) assert_int_equal(call, OVL_OK)
#define STORED OVERLAP_SOURCE_DIR "/tests/compatibility/files/"

static const struct {
    const char *path;
    int frame, steps, refused;
} stored[] = {
    {STORED "sweeps-1.ovl", 2, 12, 0},
    {STORED "rollback-1.ovl", 2, 24, 1},
    {STORED "recording-1.ovl", 4, 12, 0},
};

static size_t read_file(void *file, void *bytes, size_t size)
{
    return fread(bytes, 1, size, file);
}

static size_t count_in(const char *text, const char *part)
{
    size_t count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

static void a_host_gets_the_recorded_handles_and_the_departure(void **state)
{
    (void)state;
    for (size_t i = 0; i < 2; i++) {
        ovl_replay_def def = ovl_default_replay_def();
        def.read = read_file;
        def.context = must_have(fopen(stored[i].path, "rb"));
        ovl_replay *replay;
        ovl_world *world;
        assert_ok(ovl_create_replay(&def, &replay));
        assert_ok(ovl_create_world(NULL, &world));
        while (!ovl_replay_finished(replay)) {
            assert_ok(ovl_replay_call(replay, world));
            assert_ok(ovl_validate(world));
        }
        ovl_departure departure;
        ovl_read_departure(replay, &departure, sizeof departure);
        assert_true(departure.departed);
        assert_int_equal(departure.frame, stored[i].frame);
        assert_int_equal(departure.refused_calls, stored[i].refused);

        // The live run printed the handles of its last two sparks. A pawn now stops the one that came later.
        assert_int_equal(ovl_get_stats(world).components, 10);
        assert_true(ovl_component_exists(world, (ovl_component){9, 4}));
        assert_true(ovl_component_exists(world, (ovl_component){10, 4}));
        ovl_transform pawn;
        assert_ok(ovl_get_transform(world, (ovl_component){3, 1}, OVL_POSE, &pawn));
        assert_true(pawn.position.x >= 20);
        ovl_destroy_replay(replay);
        ovl_destroy_world(world);
        fclose(def.context);
    }
}

static void every_command_warns_once_and_succeeds(void **state)
{
    (void)state;
    static const char *const commands[] = {
        "overlap run old.ovl -o trace",
        "overlap view old.ovl -o page.html",
        "overlap convert old.ovl -o scene.jsonl && overlap run scene.jsonl -q --no-trace",
        "overlap bench old.ovl --threads 1,2 --repetitions 2",
        "overlap tune old.ovl --threads 1 --repetitions 1",
        "sed '$d' trace | overlap compare trace - --scene old.ovl >&2; [ $? = 1 ]",
    };
    for (size_t i = 0; i < COUNT_OF(stored); i++) {
        char *frame = format_text("departs from that run in frame %d;", stored[i].frame);
        char *refused = format_text("and %d call", stored[i].refused);
        for (size_t each = 0; each < COUNT_OF(commands); each++) {
            char *command = format_text("cat '%s' >old.ovl && %s", stored[i].path, commands[each]);
            if (shell(command) != 0 || count_in(file_text("stderr"), frame) != 1)
                fail_test("%s\n%s", command, file_text("stderr"));
            if (!strstr(command, "compare")) // which plays only as far as the difference
                assert_contains(file_text("stderr"), refused);
            free(command);
        }
        free(frame);
        free(refused);
    }
}

static void one_that_is_recorded_again_no_longer_departs(void **state)
{
    (void)state;
    for (size_t i = 0; i < 2; i++) {
        char *command = format_text("overlap run '%s' --record new.ovl -o first 2>warning && "
                                    "overlap run new.ovl | cmp - first",
                                    stored[i].path);
        char *steps = format_text("%d frames", stored[i].steps);
        assert_int_equal(shell(command), 0);
        assert_contains(file_text("stderr"), steps);
        assert_null(strstr(file_text("stderr"), "warning"));
        free(command);
        free(steps);
    }
}

static void a_query_reports_all_that_it_now_finds(void **state)
{
    (void)state;
    assert_int_equal(shell("overlap run '" STORED "rollback-1.ovl' -q | grep '\"cast\",\"self\":\"5\"'"), 0);
    assert_contains(file_text("stdout"), "\"other\":\"1\"");
    assert_contains(file_text("stdout"), "\"other\":\"3\"");
}

static void events_before_the_departure_are_those_of_that_release(void **state)
{
    (void)state;
    assert_int_equal(shell("sed '/^4 /,$d' '" STORED "save-and-recording-1.txt' >then && test -s then && "
                           "sed '/^4 /,$d' '" STORED "save-and-recording-1.with-turns.txt' | cmp - then"),
                     0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_host_gets_the_recorded_handles_and_the_departure),
        cmocka_unit_test(every_command_warns_once_and_succeeds),
        cmocka_unit_test(one_that_is_recorded_again_no_longer_departs),
        cmocka_unit_test(a_query_reports_all_that_it_now_finds),
        cmocka_unit_test(events_before_the_departure_are_those_of_that_release),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
