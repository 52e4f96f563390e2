// The executable, as a user's shell sees it.
#include "tests/support/shell.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define SCENE \
    "{\"op\":\"component\",\"id\":\"a\",\"sphere\":1}\n{\"op\":\"component\",\"id\":\"b\",\"sphere\":1}\n"
#define TABLE "frame,id,x,y\n0,b,0,0\n0,a,1,0\n"
#define TRACE                                                            \
    "{\"frame\":0,\"event\":\"begin\",\"self\":\"b\",\"other\":\"a\"}\n" \
    "{\"frame\":0,\"event\":\"actor_begin\",\"self\":\"b\",\"other\":\"a\"}\n"

static void help_and_version_go_to_standard_output(void **state)
{
    (void)state;
    static const char *const cases[][2] = {{"--help", "Commands:\n  run "},
                                           {"run --help", "Examples:"},
                                           {"help run", "--no-trace"},
                                           {"--version", "overlap 0."}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char command[64];
        snprintf(command, sizeof command, "overlap %s", cases[i][0]);
        assert_int_equal(shell(command), 0);
        assert_contains(file_text("stdout"), cases[i][1]);
    }
}

static void mistakes_in_usage_are_explained(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"overlap", "Usage:"},
        {"overlap rnu", "did you mean \"run\"?"},
        {"overlap run", "run needs an input"},
        {"overlap run a b", "\"b\" is one too many"},
        {"overlap run a --thraeds=2", "unknown option --thraeds; did you mean \"--threads\"?"},
        {"overlap run a --quiet -xq", "unknown option -x"},
        {"overlap run a --s 1", "--s is short for more than one option"},
        {"overlap run a --quiet=1", "--quiet takes no value"},
        {"overlap run a -o", "-o needs a value"},
        {"overlap run a --threads 0", "--threads wants a whole number from 1 to 256"},
        {"overlap run a --frames 1.5", "--frames wants a whole number"},
        {"overlap run a --radius nan", "--radius wants a number"},
        {"overlap run a --seed -1", "--seed wants a whole number"},
        {"overlap run a --simd mmx", "--simd wants auto, scalar"},
        {"overlap run a --moves fast", "as-written, immediate or queued"},
        {"overlap run a --no-trace -o b", "not both"},
        {"overlap run crwod:10", "did you mean \"crowd\"?"},
        {"overlap run missing.csv", "cannot read missing.csv: No such file"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_failure(cases[i][0], cases[i][1]);
}

#define SPHERE(id) "{\"op\":\"component\",\"id\":\"" id "\",\"sphere\":1}\n"
#define STEP "{\"op\":\"step\"}\n"

static void a_run_goes_on_past_the_link_limit_and_says_where(void **state)
{
    (void)state;
    write_file("pile.jsonl", SCENE STEP SPHERE("c") STEP "{\"op\":\"destroy\",\"actor\":\"a\"}\n" STEP);
    assert_int_equal(shell("overlap run pile.jsonl --max-links 1 -o pile.trace --record pile.ovl"), 2);
    assert_contains(file_text("stderr"), "pile.jsonl: frame 1: begins are held back at the limit of 1 links");
    assert_contains(file_text("pile.trace"),
                    "{\"frame\":2,\"event\":\"begin\",\"self\":\"c\",\"other\":\"b\"}");

    assert_int_equal(shell("overlap run pile.ovl -o again.trace"), 0);
    assert_contains(file_text("stderr"), "warning: frame 1: the recorded world passed its link limit");
    assert_int_equal(shell("cmp pile.trace again.trace && overlap convert pile.ovl -o again.jsonl"), 0);
    assert_contains(file_text("stderr"), "cannot set the link limit");

    write_file("pile.csv", TABLE "1,a,0,0\n1,b,0,0\n1,c,0,0\n2,b,0,0\n2,c,0,0\n");
    assert_int_equal(shell("overlap run pile.csv --radius 1 --max-links 1"), 2);
    assert_contains(file_text("stderr"), "pile.csv: frame 1: begins are held back");
    assert_contains(file_text("stdout"), "{\"frame\":2,\"event\":\"begin\"");
}

static void a_scene_with_no_step_loses_no_event(void **state)
{
    (void)state;
    write_file("still.jsonl", SCENE);
    assert_int_equal(
        shell("(cat still.jsonl; yes '{\"op\":\"move\",\"component\":\"a\",\"position\":[9,0,0]}\n"
              "{\"op\":\"move\",\"component\":\"a\",\"position\":[0,0,0]}' | head -n 300000) | overlap run - "
              "--no-trace"),
        0);
    assert_contains(file_text("stderr"), "600,002 events");
}

static void a_workload_that_is_too_large_names_the_limit(void **state)
{
    (void)state;
    expect_failure("overlap run arena:3000000 --no-trace", "OVL_MAX_TRIANGLES");
}

static void inputs_are_recognised_however_they_come(void **state)
{
    (void)state;
    static const char *const commands[] = {"overlap run A.JSONL",
                                           "overlap run - <A.JSONL",
                                           "cat A.JSONL | overlap run - -o -",
                                           "overlap run --radius 1 B.CSV",
                                           "cat B.CSV | overlap run - --radius 1",
                                           "cp B.CSV crowd; overlap run crowd --radius 1"};
    write_file("A.JSONL", "\xef\xbb\xbf\r\n" SCENE);
    write_file("B.CSV", TABLE);
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        assert_int_equal(shell(commands[i]), 0);
        assert_string_equal(file_text("stdout"), TRACE);
        assert_contains(file_text("stderr"), "2 events (1 begin, 0 ends, 0 hits)");
    }
    assert_int_equal(shell("overlap run -q A.JSONL"), 0);
    assert_string_equal(file_text("stderr"), "");
}

static void a_workloads_summary_has_its_checksum(void **state)
{
    (void)state;
    assert_int_equal(shell("overlap run sleepy:10000 --no-trace --threads 1 --simd scalar"), 0);
    assert_string_equal(file_text("stdout"), "");
    assert_contains(file_text("stderr"), "1 thread, scalar kernel");
    assert_contains(file_text("stderr"), "begins 851 ends 684 checksum 17f55e678de14291");

    char *digest = copy_text(must_have(strstr(file_text("stderr"), "digest")));
    assert_int_equal(shell("overlap run sleepy:10000 --threads 5 -o trace"), 0);
    assert_contains(file_text("stderr"), digest);
    free(digest);
}

static void a_stream_gets_the_events_before_an_error(void **state)
{
    (void)state;
    write_file("bad.jsonl", SCENE "oops\n");
    expect_failure("overlap run bad.jsonl", "overlap: bad.jsonl:3: expected one JSON object");
    assert_string_equal(file_text("stdout"), TRACE);
}

static void a_failed_run_keeps_the_earlier_file(void **state)
{
    (void)state;
    write_file("bad.jsonl", SCENE "oops\n");
    write_file("out", "earlier");
    expect_failure("overlap run bad.jsonl -o out", "bad.jsonl:3");
    expect_failure("ulimit -f 8; overlap run crowd:2000 -o out", "cannot write out: File too large");
    expect_failure("overlap run out -o out", "out is also the input");
    assert_string_equal(file_text("out"), "earlier");
    assert_int_equal(count_files(), 4);
}

static void a_full_device_is_an_error(void **state)
{
    (void)state;
    expect_failure("overlap run crowd:100 -o /dev/full", "No space left");
    expect_failure("overlap run crowd:2000 >/dev/full", "cannot write to standard output: No space left");
    expect_failure("overlap --help >/dev/full", "No space left");
}

// Starts "overlap run - -o OUTPUT" between two pipes.
static pid_t start_live_run(char *output, int *to_child, int *from_child)
{
    int in[2], out[2];
    assert_int_equal(pipe2(in, O_CLOEXEC), 0);
    assert_int_equal(pipe2(out, O_CLOEXEC), 0);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, in[0], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, out[1], STDOUT_FILENO);
    signal(SIGINT, SIG_DFL); // a test run in the background inherits it ignored
    pid_t child;
    assert_int_equal(posix_spawn(&child, OVERLAP_CLI, &actions, NULL,
                                 (char *[]){"overlap", "run", "-", "-q", "-o", output, NULL}, environ),
                     0);
    posix_spawn_file_actions_destroy(&actions);
    close(in[0]);
    close(out[1]);
    *to_child = in[1];
    *from_child = out[0];
    return child;
}

static void a_live_scene_is_answered_frame_by_frame(void **state)
{
    (void)state;
    static const char frame[] = SCENE "{\"op\":\"step\"}\n";
    int to_child, from_child, status;
    char answer[sizeof TRACE] = "";
    pid_t child = start_live_run("-", &to_child, &from_child);
    assert_int_equal(write(to_child, frame, strlen(frame)), strlen(frame));
    assert_int_equal(poll(&(struct pollfd){from_child, POLLIN, 0}, 1, 300000), 1);
    assert_int_equal(read(from_child, answer, strlen(TRACE)), strlen(TRACE));
    assert_string_equal(answer, TRACE);
    close(to_child);
    close(from_child);
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

static void an_interrupted_run_keeps_the_earlier_file(void **state)
{
    (void)state;
    int to_child, from_child, status;
    write_file("out", "earlier");
    pid_t child = start_live_run("out", &to_child, &from_child);
    while (count_files() < 2 && waitpid(child, &status, WNOHANG) == 0)
        usleep(1000);
    kill(child, SIGINT);
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGINT);
    assert_string_equal(file_text("out"), "earlier");
    assert_int_equal(count_files(), 1);
    close(to_child);
    close(from_child);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(help_and_version_go_to_standard_output, enter_scratch, leave_scratch),
        cmocka_unit_test_setup_teardown(mistakes_in_usage_are_explained, enter_scratch, leave_scratch),
        cmocka_unit_test_setup_teardown(a_run_goes_on_past_the_link_limit_and_says_where, enter_scratch,
                                        leave_scratch),
        cmocka_unit_test_setup_teardown(a_scene_with_no_step_loses_no_event, enter_scratch, leave_scratch),
        cmocka_unit_test_setup_teardown(a_workload_that_is_too_large_names_the_limit, enter_scratch,
                                        leave_scratch),
        cmocka_unit_test_setup_teardown(inputs_are_recognised_however_they_come, enter_scratch,
                                        leave_scratch),
        cmocka_unit_test_setup_teardown(a_workloads_summary_has_its_checksum, enter_scratch, leave_scratch),
        cmocka_unit_test_setup_teardown(a_stream_gets_the_events_before_an_error, enter_scratch,
                                        leave_scratch),
        cmocka_unit_test_setup_teardown(a_failed_run_keeps_the_earlier_file, enter_scratch, leave_scratch),
        cmocka_unit_test_setup_teardown(a_full_device_is_an_error, enter_scratch, leave_scratch),
        cmocka_unit_test_setup_teardown(a_live_scene_is_answered_frame_by_frame, enter_scratch,
                                        leave_scratch),
        cmocka_unit_test_setup_teardown(an_interrupted_run_keeps_the_earlier_file, enter_scratch,
                                        leave_scratch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
