// Geometries and queries in scenes, beyond what the conformance scenes show.
#include "formats/detect/file_input.h"
#include "tests/formats/replay.h"
#include "tests/support/files.h"

#include <stdio.h>
#include <sys/stat.h>

#define BALL(id, x) "{\"op\":\"component\",\"id\":\"" id "\",\"sphere\":1,\"position\":[" x ",0,0]}\n"
#define GEOMETRY(keys) "{\"op\":\"geometry\",\"id\":\"g\"," keys "}\n"
#define TRIANGLE "\"vertices\":[[0,0,0],[1,0,0],[0,1,0]],"
#define FLOOR_OBJ "v -9 -9 0\nv 9 -9 0\nv 0 9 0\nf 1 2 3\n"

// The trace, or else the error.
static const char *outcome_of(const char *path)
{
    static problem why;
    input_options options = default_input_options();
    input *source = must_have(open_file_input(path, &options, &why));
    return replay(source, NULL, "trace", &why) ? file_text("trace") : why.text;
}

static const char *outcome(const char *scene)
{
    write_file("s.jsonl", scene);
    return outcome_of("s.jsonl");
}

static void mistakes_name_their_line_and_cause(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {GEOMETRY("\"meta\":0"), "s.jsonl:1: geometry needs \"hull\", \"vertices\", \"heights\" or \"file\""},
        {GEOMETRY("\"hull\":[]"), "\"hull\" must be a list of one or more points"},
        {GEOMETRY("\"hull\":[[0,0,0],[1,2]]"), "\"hull\"[1] must be a list of 3 numbers"},
        {GEOMETRY("\"hull\":[[0,0,1e16]]"), "s.jsonl:1: geometry \"g\": "},
        {GEOMETRY("\"hull\":[[0,0,0]],\"file\":\"a.obj\""), "give \"hull\" or \"file\", not both"},
        {GEOMETRY(TRIANGLE "\"meta\":0"), "\"vertices\" and \"triangles\" must be given together"},
        {GEOMETRY(TRIANGLE "\"triangles\":[[1,2,3]]"),
         "has the index 3, but the vertices are numbered from 0 to 2"},
        {GEOMETRY(TRIANGLE "\"triangles\":[[0,1,-1]]"), "has the index -1"},
        {GEOMETRY(TRIANGLE "\"triangles\":[0,1,2]"), "\"triangles\"[0] must be a list of 3 whole numbers"},
        {GEOMETRY("\"heights\":[[0,0],[0,0]]"), "\"heights\" and \"cell\" must be given together"},
        {GEOMETRY("\"heights\":[[0,0],[0]],\"cell\":[1,1]"), "\"heights\"[1] must be a list of 2 numbers"},
        {GEOMETRY("\"heights\":[[0,0],[0,0]],\"cell\":[0,1]"), "s.jsonl:1: geometry \"g\": "},
        {GEOMETRY("\"file\":\"lost.obj\""), "s.jsonl:1: cannot read lost.obj"},
        {GEOMETRY("\"hull\":[[0,0,0]]") GEOMETRY("\"hull\":[[0,0,0]]"),
         "s.jsonl:2: geometry \"g\" exists already"},
        {"{\"op\":\"component\",\"id\":\"a\",\"geometry\":\"g\"}", "s.jsonl:1: unknown geometry \"g\""},
        {"{\"op\":\"near\",\"id\":\"q\",\"geometry\":\"g\",\"sphere\":1}", "give \"sphere\" or \"geometry\""},
        {"{\"op\":\"near\",\"id\":\"q\",\"channels\":\"pawn\"}", "\"channels\" must be a list of strings"},
        {"{\"op\":\"near\",\"id\":\"q\",\"ignore\":[\"b\"]}", "s.jsonl:1: unknown actor \"b\""},
        {"{\"op\":\"cast\",\"id\":\"q\"}", "cast needs \"to\""},
        {"{\"op\":\"component\",\"id\":\"a\",\"ignores\":[\"b\"]}", "unknown actor \"b\""},
        {BALL("a", "0") "{\"op\":\"set\",\"actor\":\"a\",\"ignores\":[]}",
         "\"ignores\" cannot be set on an actor"},
        {"{\"op\":\"world\",\"centimetres_per_unit\":0}", "\"centimetres_per_unit\" must be above 0"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(outcome(cases[i][0]), cases[i][1]);
}

static uint64_t digest_of(const char *path)
{
    problem why;
    input_options options = default_input_options();
    input *source = must_have(open_file_input(path, &options, &why));
    while (source->prepare(source, &why) == INPUT_READY)
        continue;
    uint64_t digest = source->digest;
    source->close(source);
    return digest;
}

static void a_mesh_file_is_found_from_the_scenes_folder(void **state)
{
    (void)state;
    assert_int_equal(mkdir("maps", 0700), 0);
    write_file("maps/floor.obj", FLOOR_OBJ);
    write_file(
        "maps/s.jsonl",
        GEOMETRY("\"file\":\"floor.obj\"") "{\"op\":\"component\",\"id\":\"floor\",\"geometry\":\"g\"}\n"
                                           "{\"op\":\"near\",\"id\":\"a "
                                           "\\\"b\\\"\",\"position\":[0,0,2],\"within\":5}\n");
    assert_string_equal(outcome_of("maps/s.jsonl"),
                        "{\"frame\":0,\"event\":\"near\",\"self\":\"a "
                        "\\\"b\\\"\",\"other\":\"floor\",\"gap\":2,\"normal\":[0,0,1]}\n");
    assert_string_equal(outcome_of("maps/floor.obj"), "");

    uint64_t before = digest_of("maps/s.jsonl");
    write_file("maps/floor.obj", FLOOR_OBJ "f 3 2 1\n");
    assert_true(digest_of("maps/s.jsonl") != before);
    write_file("maps/floor.obj", FLOOR_OBJ "f 1 2 4\n");
    assert_contains(outcome_of("maps/s.jsonl"), "maps/s.jsonl:1: maps/floor.obj:5: there is no vertex 4");
    assert_string_equal(outcome_of("maps/floor.obj"),
                        "maps/floor.obj:5: there is no vertex 4: the file has 3");
}

static void a_query_gives_every_answer_however_many(void **state)
{
    (void)state;
    FILE *scene = must_have(fopen("s.jsonl", "w"));
    for (int i = 0; i < 300; i++)
        fprintf(scene, BALL("%d", "%d"), i, 3 * i + 3);
    fputs("{\"op\":\"cast\",\"id\":\"ray\",\"to\":[1000,0,0],\"all\":true}\n{\"op\":\"near\",\"id\":"
          "\"blast\",\"within\":1000}\n",
          scene);
    fclose(scene);
    const char *trace = outcome_of("s.jsonl");
    assert_contains(trace, "\"self\":\"ray\",\"other\":\"299\",\"time\":0.899,");
    assert_contains(trace, "\"self\":\"blast\",\"other\":\"299\",\"gap\":899,");
}

static void a_handler_can_set_a_geometry_and_ignores(void **state)
{
    (void)state;
    const char *trace = outcome(GEOMETRY("\"hull\":[[0,0,0],[20,0,0]]") BALL("a", "0") BALL("b", "5") BALL(
        "c",
        "20") "{\"op\":\"on\",\"event\":\"begin\",\"self\":\"a\",\"times\":1,\"do\":[{\"op\":\"set\","
              "\"component\":\"$self\","
              "\"geometry\":\"g\",\"ignores\":[\"$other\"]}]}\n"
              "{\"op\":\"move\",\"component\":\"b\",\"position\":[1,0,0]}\n"
              "{\"op\":\"set\",\"component\":\"a\",\"events\":true}\n{\"op\":\"probe\",\"component\":\"a\"}\n"
              "{\"op\":\"set\",\"component\":\"a\",\"sphere\":1}\n{\"op\":\"probe\",\"component\":\"a\"}\n");
    assert_contains(trace, "\"overlaps\":[\"c\"]");
    assert_contains(trace, "\"overlaps\":[]");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mistakes_name_their_line_and_cause),
        cmocka_unit_test(a_mesh_file_is_found_from_the_scenes_folder),
        cmocka_unit_test(a_query_gives_every_answer_however_many),
        cmocka_unit_test(a_handler_can_set_a_geometry_and_ignores),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
