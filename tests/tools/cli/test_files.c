// What the commands do to the files around them, and with gzip.
#include "tests/support/shell.h"

#include <string.h>

#define TABLE "frame,id,x,y,radius\n0,a,0,0,1\n0,b,1,0,1\n"
#define BEGIN "{\"frame\":0,\"event\":\"begin\",\"self\":\"a\",\"other\":\"b\"}\n"
#define TRIANGLE "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"
#define BENCH "overlap bench uniform:10 --frames 2 --repetitions 1 --threads 1 "

static void gzip_is_read_however_it_comes(void **state)
{
    (void)state;
    static const char *const commands[] = {
        "gzip -c t.csv >t.gz; overlap run t.gz",
        "gzip -c t.csv | overlap run -",
        "(gzip -c t.csv; head -c 500 /dev/zero) >t.csv.gz; overlap run t.csv.gz",
        "(head -n 2 t.csv | gzip; tail -n 1 t.csv | gzip) | overlap run -",
        "cp t.csv plain.csv.gz; overlap run plain.csv.gz",
        "(printf '\\037 a title\\n'; cat t.csv) | overlap run -"};
    write_file("t.csv", TABLE);
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        assert_int_equal(shell(commands[i]), 0);
        assert_contains(file_text("stdout"), BEGIN);
    }
    expect_failure("head -c -9 t.gz | overlap run -", "its gzipped data is cut short");
    expect_failure("(head -c -8 t.gz; echo 1234567) | overlap run -", "its gzipped data is damaged");
}

static void outputs_named_gz_are_gzipped(void **state)
{
    (void)state;
    assert_int_equal(shell("overlap run crowd:3000 -o t.jsonl --record r.ovl"), 0);
    for (int times = 0; times < 2; times++) {
        assert_int_equal(shell("overlap run crowd:3000 -o t.jsonl.gz --record r.ovl.GZ"), 0);
        assert_int_equal(shell("gzip -dc t.jsonl.gz | cmp - t.jsonl && gzip -dc <r.ovl.GZ | cmp - r.ovl"), 0);
    }
    expect_failure("ulimit -f 8; overlap run crowd:3000 -o t.jsonl.gz",
                   "cannot write t.jsonl.gz: File too large");
    assert_int_equal(shell("gzip -dc t.jsonl.gz | cmp - t.jsonl"), 0);
}

static void no_output_replaces_a_file_of_another_kind(void **state)
{
    (void)state;
    static const char *const writers[][2] = {{"overlap run scene.jsonl -o", "trace.jsonl"},
                                             {"overlap run scene.jsonl --no-trace --record", "r.ovl"},
                                             {"overlap convert source.ovl -o", "made.jsonl"},
                                             {BENCH "--json", "results.json"},
                                             {BENCH "--csv", "results.csv"},
                                             {BENCH "--markdown", "results.md"},
                                             {"overlap view scene.jsonl -o", "page.html"}};
    write_file("level.obj", TRIANGLE);
    write_file("scene.jsonl", "{\"op\":\"geometry\",\"id\":\"g\",\"file\":\"level.obj\"}\n"
                              "{\"op\":\"component\",\"id\":\"a\",\"geometry\":\"g\"}\n"
                              "{\"op\":\"component\",\"id\":\"b\",\"sphere\":1}\n");
    write_file("tracks.csv", TABLE);
    write_file("tracks.txt", "0 a 0 0\n");
    write_file("game.log", "[12:00] " BEGIN);
    assert_int_equal(shell("overlap run scene.jsonl --record source.ovl && ln -s level.obj link && "
                           "head -c 36 /dev/zero >buffer"),
                     0);
    for (size_t i = 0; i < 2 * COUNT_OF(writers); i++) {
        char *command = format_text("%s %s", writers[i / 2][0], writers[i / 2][1]);
        assert_int_equal(shell(command), 0);
        free(command);
    }
    assert_int_equal(shell("cksum *.* buffer >sums"), 0);

    static const char *const others[] = {"level.obj",  "link",       "buffer",
                                         "tracks.csv", "tracks.txt", "game.log"};
    for (size_t i = 0; i < COUNT_OF(writers); i++) {
        for (size_t k = 0; k < COUNT_OF(writers) + COUNT_OF(others); k++) {
            const char *victim = k < COUNT_OF(writers) ? writers[k][1] : others[k - COUNT_OF(writers)];
            char *command = format_text("%s %s", writers[i][0], victim);
            if (k != i)
                expect_failure(command, "choose another name for the output");
            free(command);
        }
    }
    expect_failure("cp results.json other; overlap report other -o results.json",
                   "results.json holds results, and not a page");
    expect_failure("overlap tune uniform:10 --json page.html", "page.html holds a page, and not results");
    assert_int_equal(shell("cksum *.* buffer | cmp - sums"), 0);
}

static void recordings_are_compared_by_their_traces(void **state)
{
    (void)state;
    assert_int_equal(shell("overlap run crowd:3000 -o a.jsonl --record a.ovl && gzip -k a.ovl"), 0);
    assert_int_equal(shell("overlap compare a.ovl a.ovl.gz && overlap compare a.jsonl - <a.ovl"), 0);
    assert_int_equal(shell("overlap run crowd:3000 --frames 60 -o b.jsonl --record b.ovl"), 0);
    assert_int_equal(shell("overlap compare a.ovl b.ovl"), 1);
    assert_contains(file_text("stdout"), "frame 60");
    expect_failure("head -c 90000 a.ovl >cut.ovl; overlap compare a.ovl cut.ovl", "cut.ovl: ");
    expect_failure("head -c 9 a.ovl >cut.ovl; overlap compare cut.ovl a.ovl", "cut.ovl: ");
}

static void numbers_of_any_length_keep_their_digits(void **state)
{
    (void)state;
    write_file("log",
               "[\"1] {\"guid\":18446744073709551557,\"note\":\"\\\" 18446744073709551557\",\"frame\":0,"
               "\"event\":\"begin\",\"self\":76561198000000001,\"other\":18446744073709551558}\n");
    write_file("trace", "{\"frame\":0,\"event\":\"begin\",\"self\":\"76561198000000001\","
                        "\"other\":\"18446744073709551558\"}\n");
    assert_int_equal(shell("overlap compare log trace --by state"), 0);
    write_file("s.jsonl",
               "{\"op\":\"world\",\"frame\":8999999999999999999,\"meta\":[-99999999999999999999]}\n"
               "{\"op\":\"component\",\"id\":\"a\"}\n{\"op\":\"probe\",\"component\":\"a\"}\n");
    assert_int_equal(shell("overlap run s.jsonl"), 0);
    assert_contains(file_text("stdout"), "{\"frame\":8999999999999999999,");
}

static void a_face_that_is_passed_over_is_named(void **state)
{
    (void)state;
    write_file("m.obj", TRIANGLE "f 1 2\nf 3\n");
    assert_int_equal(shell("overlap run m.obj"), 0);
    assert_contains(file_text("stderr"),
                    "warning: m.obj:5: a face with fewer than three corners is passed over (2 in");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(gzip_is_read_however_it_comes, enter_scratch, leave_scratch),
        cmocka_unit_test_setup_teardown(outputs_named_gz_are_gzipped, enter_scratch, leave_scratch),
        cmocka_unit_test_setup_teardown(no_output_replaces_a_file_of_another_kind, enter_scratch,
                                        leave_scratch),
        cmocka_unit_test_setup_teardown(recordings_are_compared_by_their_traces, enter_scratch,
                                        leave_scratch),
        cmocka_unit_test_setup_teardown(numbers_of_any_length_keep_their_digits, enter_scratch,
                                        leave_scratch),
        cmocka_unit_test_setup_teardown(a_face_that_is_passed_over_is_named, enter_scratch, leave_scratch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
