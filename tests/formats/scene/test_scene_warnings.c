#include "formats/scene/scene.h"
#include "tests/support/files.h"

#define PAWN "{\"op\":\"component\",\"id\":\"a\",\"sphere\":1,\"profile\":\"Pawn\"}\n"
#define SET(keys) "{\"op\":\"set\",\"component\":\"a\"," keys "}\n"
#define MOVE "{\"op\":\"move\",\"component\":\"a\",\"by\":[1,0,0]}\n"
#define QUEUED_MOVE "{\"op\":\"move\",\"component\":\"a\",\"by\":[1,0,0],\"queue\":true}\n"
#define QUEUED_WALK "{\"op\":\"walk\",\"component\":\"a\",\"seconds\":1,\"queue\":true}\n"
#define SCOPE "{\"op\":\"scope\",\"component\":\"a\"}\n"
#define END_SCOPE "{\"op\":\"end_scope\",\"component\":\"a\"}\n"
#define STEP "{\"op\":\"step\"}\n"

// Its only warning, or "" if there is none.
static const char *warning_with(const char *scene, input_options options)
{
    static problem result;
    input *source = open_scene(open_lines_in_memory("s", scene, strlen(scene)), &options, &result);
    input_state state;
    do
        state = source->prepare(source, &result);
    while (state == INPUT_READY);
    assert_int_equal(state, INPUT_DONE);
    assert_in_range(source->warning_count, 0, 1);
    result = source->warning_count ? source->warnings[0] : (problem){""};
    source->close(source);
    return result.text;
}

static const char *warning_of(const char *scene)
{
    return warning_with(scene, default_input_options());
}

static void channels_that_look_alike_are_pointed_out(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {PAWN SET("\"channel\":\"Pawn\"") SET("\"channel\":\"Pawn\""),
         "s:2: \"Pawn\" and \"pawn\" are different"},
        {PAWN SET("\"responses\":{\"PAWN\":\"ignore\"}"), "s:2: \"PAWN\" and \"pawn\""},
        {PAWN SET("\"channel\":\"pawn \""), "s:2: \"pawn \" and \"pawn\""},
        {PAWN SET("\"channel\":\"WorldStatic\"") SET("\"profile\":\"BlockAll\""),
         "s:3: \"world_static\" and \"WorldStatic\""},
        {PAWN "{\"op\":\"near\",\"id\":\"q\",\"blocking\":\"Visibility\"}",
         "s:2: \"Visibility\" and \"visibility\""},
        {PAWN "{\"op\":\"near\",\"id\":\"q\",\"channels\":[\"Pawn\"]}", "s:2: \"Pawn\" and \"pawn\""},
        {PAWN SET("\"responses\":{\"Default\":\"block\"}"), "s:2: \"Default\" is taken as a channel"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(warning_of(cases[i][0]), cases[i][1]);
    assert_string_equal(warning_of(PAWN SET("\"channel\":\"pawns\"") SET("\"channel\":\"paw\"")), "");
}

static void work_that_never_happens_is_pointed_out(void **state)
{
    (void)state;
    assert_contains(warning_of(PAWN QUEUED_WALK), "s:2: what is queued");
    assert_contains(warning_of(PAWN QUEUED_MOVE STEP QUEUED_MOVE QUEUED_MOVE),
                    "s:4: what is queued from this line on");
    assert_contains(warning_of(PAWN "{\"op\":\"play\",\"actor\":\"a\",\"queue\":true}"),
                    "s:2: what is queued");
    assert_contains(warning_with(PAWN MOVE, (input_options){.moves = MOVES_QUEUED}), "s:2: what is queued");
    assert_contains(warning_of(PAWN SCOPE END_SCOPE SCOPE MOVE),
                    "s:4: from this line on there are more scopes");
    assert_string_equal(warning_of(PAWN QUEUED_MOVE STEP SCOPE MOVE END_SCOPE), "");
    assert_string_equal(warning_with(PAWN STEP QUEUED_MOVE STEP, (input_options){.frames = 1}), "");
}

static void an_empty_scene_is_pointed_out(void **state)
{
    (void)state;
    static const char *const scenes[] = {"", "\n \n", "{\"format\":\"overlap-scene\",\"version\":1}\n", STEP};
    for (size_t i = 0; i < COUNT_OF(scenes); i++)
        assert_contains(warning_of(scenes[i]), "s: the scene is empty");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(channels_that_look_alike_are_pointed_out),
        cmocka_unit_test(work_that_never_happens_is_pointed_out),
        cmocka_unit_test(an_empty_scene_is_pointed_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
