// What scenes and tables do to a world, beyond what the conformance scenes show.
#include "formats/scene/scene.h"
#include "formats/trace/trace_reader.h"
#include "formats/trajectory/trajectory.h"
#include "tests/formats/replay.h"
#include "tests/support/files.h"

#include <stdio.h>

#define BOX_A "{\"op\":\"component\",\"id\":\"a\",\"box\":[1,1,1]}\n"
#define BOX_B "{\"op\":\"component\",\"id\":\"b\",\"box\":[1,1,1]}\n"
#define FAR_B "{\"op\":\"component\",\"id\":\"b\",\"box\":[1,1,1],\"position\":[9,0,0]}\n"
#define STEP "{\"op\":\"step\"}\n"

// The component events as "frame+self/other" or "frame-self/other", then any error.
static const char *outcome(const char *text, input_options options)
{
    static problem result;
    problem why, reading;
    line_reader *lines = open_lines_in_memory("s", text, strlen(text));
    input *source =
        text[0] == '{' ? open_scene(lines, &options, &why) : open_trajectory(lines, &options, &why);
    assert_non_null(source);
    bool done = replay(source, NULL, "trace", &why);

    trace_record record;
    trace_reader *reader = open_trace_lines(must_have(open_lines("trace", &reading)));
    result.text[0] = '\0';
    while (read_trace(reader, &record, &reading) == READ_OK)
        if (record.kind <= TRACE_END)
            fail(&result, "%s%lld%c%s/%s ", result.text, (long long)record.frame, "+-"[record.kind],
                 record.self, record.other);
    close_trace(reader);
    if (!done)
        fail(&result, "%s%s", result.text, why.text);
    return result.text;
}

static const char *as_written(const char *text)
{
    return outcome(text, default_input_options());
}

static void malformed_lines_name_their_cause(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"{\"op\":\"step\"", "the line ends in the middle of its JSON"},
        {"[1]", "expected one JSON object"},
        {"{\"op\":\"step\",\"op\":\"step\"}", "invalid JSON: duplicate object key"},
        {"{\"op\":\"actor\",\"id\":\"\xe9\"}", "the text is not UTF-8"},
        {"{\"op\":\"mvoe\"}", "unknown operation \"mvoe\"; did you mean \"move\"?"},
        {"{\"frame\":0,\"event\":\"begin\"}", "this is a line of a trace"},
        {"{\"format\":\"overlap-scene\",\"version\":1}", "only the first line may name the format"},
        {"{\"op\":\"move\",\"component\":\"a\",\"postion\":[0,0,0]}",
         "unknown key \"postion\" in move; did you"},
        {"{\"op\":\"move\"}", "move needs \"component\""},
        {"{\"op\":\"move\",\"component\":7}", "\"component\" must be a string"},
        {"{\"op\":\"move\",\"component\":\"a\",\"by\":[0,0]}", "\"by\" must be a list of 3 numbers"},
        {"{\"op\":\"move\",\"component\":\"a\",\"by\":[0,0,NaN]}", "invalid JSON"},
        {"{\"op\":\"move\",\"component\":\"a\",\"by\":[0,0,1e999]}", "invalid JSON: real number overflow"},
        {"{\"op\":\"move\",\"component\":\"a\",\"by\":[0,0,2e15]}",
         "\"by\" holds 2e+15, which is past the limit"},
        {"{\"op\":\"move\",\"component\":\"a\",\"by\":[0,0,0],\"position\":[0,0,0]}",
         "give \"position\" or \"by\""},
        {"{\"op\":\"move\",\"component\":\"a\",\"quaternion\":[0,0,0,0]}", "\"quaternion\" is zero"},
        {"{\"op\":\"move\",\"component\":\"a\",\"sweep\":1}", "\"sweep\" must be true or false"},
        {"{\"op\":\"move\",\"component\":\"a\",\"sweep\":true,\"relative\":true}",
         "a \"relative\" move cannot"},
        {"{\"op\":\"move\",\"component\":\"a\",\"ignore\":[\"c\"]}", "unknown actor \"c\""},
        {"{\"op\":\"move\",\"component\":\"$self\"}", "unknown component \"$self\""},
        {"{\"op\":\"set\",\"component\":\"a\",\"sphere\":-1}", "a shape's size cannot be negative"},
        {"{\"op\":\"set\",\"component\":\"a\",\"sphere\":1,\"box\":[1,1,1]}", "give \"box\" or \"sphere\""},
        {"{\"op\":\"set\",\"component\":\"a\",\"profile\":\"pawn\"}",
         "\"profile\" cannot be \"pawn\"; the choices are"},
        {"{\"op\":\"set\",\"component\":\"a\",\"responses\":{\"x\":\"no\"}}", "\"x\" cannot be \"no\""},
        {"{\"op\":\"set\",\"actor\":\"a\",\"events\":false}", "\"events\" cannot be set on an actor"},
        {"{\"op\":\"destroy\"}", "destroy needs \"component\" or \"actor\""},
        {"{\"op\":\"detach\",\"component\":\"a\",\"rule\":\"snap\"}", "\"rule\" cannot be \"snap\""},
        {"{\"op\":\"attach\",\"component\":\"a\",\"parent\":\"b\",\"socket\":\"x\"}",
         "unknown socket or bone \"x\""},
        {"{\"op\":\"pose\",\"component\":\"a\",\"bones\":{\"x\":{}}}", "unknown socket or bone \"x\""},
        {"{\"op\":\"component\",\"id\":\"c\",\"socket\":\"x\"}", "socket \"x\" needs a parent"},
        {"{\"op\":\"component\",\"id\":\"a\"}", "component \"a\" exists already"},
        {"{\"op\":\"actor\",\"id\":\"a\"}", "actor \"a\" exists already"},
        {"{\"op\":\"world\",\"frame\":0.5}", "\"frame\" must be a whole number"},
        {"{\"op\":\"on\",\"event\":\"end\",\"self\":\"a\",\"do\":[{\"op\":\"step\"}]}",
         "item 1 of \"do\": a handler may"},
        {"{\"op\":\"end_scope\",\"component\":\"a\"}", ""}, // the library words this one
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char *scene = format_text(BOX_A BOX_B "\n%s\n" STEP, cases[i][0]);
        char *expected = format_text("0+b/a s:4: %s", cases[i][1]);
        assert_contains(as_written(scene), expected);
        free(expected);
        free(scene);
    }
}

static void versions_are_checked(void **state)
{
    (void)state;
    assert_string_equal(as_written("{\"format\":\"overlap-scene\",\"version\":1,\"meta\":0}\n" BOX_A BOX_B),
                        "0+b/a ");
    assert_contains(as_written("{\"format\":\"overlap-scene\",\"version\":2,\"new\":0}"),
                    "s:1: overlap-scene version 2 is not supported");
}

static void a_handlers_error_names_both_lines(void **state)
{
    (void)state;
    assert_string_equal(as_written(BOX_A "{\"op\":\"on\",\"event\":\"begin\",\"self\":\"a\",\"do\":[{\"op\":"
                                         "\"destroy\",\"actor\":\"c\"}]}\n" BOX_B STEP),
                        "0+b/a s:2: unknown actor \"c\" (in this handler, run by line 3)");
}

static void a_handler_can_skip_its_first_notifications(void **state)
{
    (void)state;
#define MOVE_B(x) "{\"op\":\"move\",\"component\":\"b\",\"position\":[" x ",0,0]}\n" STEP
    assert_string_equal(as_written(BOX_A FAR_B
                                   "{\"op\":\"on\",\"event\":\"begin\",\"self\":\"a\",\"skip\":1,\"times\":1,"
                                   "\"do\":[{\"op\":\"destroy\",\"component\":\"a\"}]}\n" MOVE_B("0")
                                       MOVE_B("9") MOVE_B("0")),
                        "0+b/a 1-b/a 2+b/a 2-a/b ");
}

static void endless_handlers_meet_the_cascade_limit(void **state)
{
    (void)state;
    assert_contains(as_written(BOX_A "{\"op\":\"on\",\"event\":\"begin\",\"self\":\"a\",\"do\":[{\"op\":"
                                     "\"move\",\"component\":\"a\",\"by\":[9,0,0]}]}\n"
                                     "{\"op\":\"on\",\"event\":\"end\",\"self\":\"a\",\"do\":[{\"op\":"
                                     "\"move\",\"component\":\"a\",\"by\":[-9,0,0]}]}\n" BOX_B),
                    "cascade");
}

static void a_reused_name_is_a_new_thing(void **state)
{
    (void)state;
    assert_string_equal(as_written(BOX_A "{\"op\":\"on\",\"event\":\"begin\",\"self\":\"a\",\"do\":[{\"op\":"
                                         "\"destroy\",\"actor\":\"$other\"}]}\n"
                                         "{\"op\":\"destroy\",\"actor\":\"a\"}\n"
                                         "{\"op\":\"move\",\"component\":\"a\",\"by\":[1,0,0]}\n"
                                         "{\"op\":\"on\",\"event\":\"begin\",\"self\":\"a\",\"do\":[{\"op\":"
                                         "\"destroy\",\"actor\":\"$other\"}]}\n" BOX_A BOX_B),
                        "0+b/a ");
    assert_string_equal(as_written(BOX_A "{\"op\":\"destroy\",\"actor\":\"a\"}\n"
                                         "{\"op\":\"component\",\"id\":\"b\",\"parent\":\"a\"}"),
                        "s:3: \"a\" has been destroyed");
}

static void all_32_channels_are_the_scenes_own(void **state)
{
    (void)state;
    char scene[4096], *end = scene;
    for (int i = 0; i < 30; i++)
        end += sprintf(end, "{\"op\":\"component\",\"id\":\"%d\",\"channel\":\"own %d\"}\n", i, i);
    end = stpcpy(end, "{\"op\":\"component\",\"id\":\"a\",\"sphere\":1,\"channel\":\"α\",\"responses\":{"
                      "\"default\":\"ignore\",\"β\":\"overlap\"}}\n"
                      "{\"op\":\"component\",\"id\":\"b\",\"sphere\":1,\"channel\":\"β\"}\n"
                      "{\"op\":\"component\",\"id\":\"c\",\"sphere\":1,\"channel\":\"own 1\"}\n");
    assert_string_equal(as_written(scene), "0+b/a 0+c/b ");
    stpcpy(end, "{\"op\":\"set\",\"component\":\"a\",\"channel\":\"γ\"}");
    assert_contains(as_written(scene), "s:34: channel \"γ\" is past the limit of 32");
}

static void keys_beside_a_profile_win(void **state)
{
    (void)state;
    assert_string_equal(
        as_written(
            BOX_A
            "{\"op\":\"component\",\"id\":\"b\",\"sphere\":1,\"profile\":\"NoCollision\"}\n" STEP
            "{\"op\":\"set\",\"component\":\"b\",\"profile\":\"NoCollision\",\"collision\":true}\n" STEP
            "{\"op\":\"set\",\"component\":\"b\",\"profile\":\"Pawn\",\"channel\":\"x\"}\n"
            "{\"op\":\"set\",\"component\":\"a\",\"channel\":\"visibility\",\"profile\":\"Trigger\"}\n" STEP
            "{\"op\":\"set\",\"component\":\"b\",\"profile\":\"Trigger\"}\n" STEP
            "{\"op\":\"set\",\"component\":\"b\",\"profile\":\"Trigger\",\"responses\":{}}\n"),
        "1+b/a 2-a/b 4+b/a ");
}

static void options_change_how_a_scene_runs(void **state)
{
    (void)state;
    static const char scene[] =
        BOX_A FAR_B "{\"op\":\"move\",\"component\":\"b\",\"position\":[0,0,0]}\n"
                    "{\"op\":\"move\",\"component\":\"b\",\"position\":[9,0,0],\"queue\":true}\n" STEP
                    "{\"op\":\"world\",\"frame\":70}\n"
                    "{\"op\":\"move\",\"component\":\"b\",\"position\":[0,0,0],\"queue\":true}\n" STEP;
    assert_string_equal(as_written(scene), "0+b/a 0-b/a 70+b/a ");
    assert_string_equal(outcome(scene, (input_options){.batch_limit = 1}), "0+b/a 0-b/a 70+b/a ");
    assert_string_equal(outcome(scene, (input_options){.frames = 1}), "0+b/a 0-b/a ");
    assert_string_equal(outcome(scene, (input_options){.moves = MOVES_QUEUED}), "70+b/a ");
    assert_string_equal(outcome(BOX_A FAR_B
                                "{\"op\":\"move\",\"component\":\"b\",\"by\":[-9,0,0],\"queue\":true}",
                                (input_options){.moves = MOVES_IMMEDIATE}),
                        "0+b/a ");
}

static void table_objects_come_and_go(void **state)
{
    (void)state;
    static const char table[] = "30,a,0,0\n10,b,0,0\n10,a,1,0\n20,b,0,0\n30,b,0,0\n";
    assert_string_equal(outcome(table, (input_options){.radius = 1}), "10+b/a 20-a/b 30+b/a ");
    assert_string_equal(outcome(table, (input_options){.radius = 1, .frames = 2}), "10+b/a 20-a/b ");
    assert_string_equal(outcome(table, (input_options){.radius = 1, .keep_absent = true}), "10+b/a ");
}

static void only_immediate_moves_see_between_frames(void **state)
{
    (void)state;
    static const char table[] = "0,a,0,0\n0,b,9,0\n1,a,9,0\n1,b,18,0\n";
    assert_string_equal(outcome(table, (input_options){.radius = 1}), "");
    assert_string_equal(outcome(table, (input_options){.radius = 1, .moves = MOVES_IMMEDIATE}),
                        "1+a/b 1-b/a ");
}

// In frame 1, a's new size would reach b from its old place. In frame 2 they just touch.
static void a_size_changes_together_with_its_position(void **state)
{
    (void)state;
    assert_string_equal(as_written("frame,id,x,y,radius\n0,a,0,0,1\n0,b,5,0,1\n1,a,-9,0,7\n1,b,5,0,1\n"
                                   "2,a,-9,0,13\n2,b,5,0,1\n3,a,-9,0,0\n3,b,5,0,1\n"),
                        "2+a/b 3-a/b ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(malformed_lines_name_their_cause),
        cmocka_unit_test(versions_are_checked),
        cmocka_unit_test(a_handlers_error_names_both_lines),
        cmocka_unit_test(a_handler_can_skip_its_first_notifications),
        cmocka_unit_test(endless_handlers_meet_the_cascade_limit),
        cmocka_unit_test(a_reused_name_is_a_new_thing),
        cmocka_unit_test(all_32_channels_are_the_scenes_own),
        cmocka_unit_test(keys_beside_a_profile_win),
        cmocka_unit_test(options_change_how_a_scene_runs),
        cmocka_unit_test(table_objects_come_and_go),
        cmocka_unit_test(only_immediate_moves_see_between_frames),
        cmocka_unit_test(a_size_changes_together_with_its_position),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
