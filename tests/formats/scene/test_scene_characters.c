// The `character` and `walk` lines, and what a probe says of a character.
#include "formats/detect/file_input.h"
#include "tests/formats/replay.h"
#include "tests/support/files.h"

#include <math.h>
#include <stdlib.h>

#define SLAB(id, z)                                                                     \
    "{\"op\":\"component\",\"id\":\"" id "\",\"box\":[900,900,10],\"position\":[0,0," z \
    "],\"profile\":\"BlockAll\"}\n"
#define CAPSULE                                                                                             \
    "{\"op\":\"component\",\"id\":\"hero\",\"capsule\":[30,90],\"position\":[0,0,91],\"profile\":\"Pawn\"}" \
    "\n"
#define CHARACTER(keys) "{\"op\":\"character\",\"component\":\"hero\"" keys "}\n"
#define WALK(keys) "{\"op\":\"walk\",\"component\":\"hero\"," keys "}\n"
#define PROBE "{\"op\":\"probe\",\"component\":\"hero\"}\n"
#define STEP "{\"op\":\"step\"}\n"
#define HERO CAPSULE CHARACTER("")
#define STANDING SLAB("floor", "-10") HERO WALK("\"seconds\":0.5")

// The trace, or else the error.
static const char *outcome_with(const char *scene, move_mode moves)
{
    static problem why;
    input_options options = default_input_options();
    options.moves = moves;
    write_file("s.jsonl", scene);
    input *source = must_have(open_file_input("s.jsonl", &options, &why));
    return replay(source, NULL, "trace", &why) ? file_text("trace") : why.text;
}

static const char *outcome(const char *scene)
{
    return outcome_with(scene, MOVES_AS_WRITTEN);
}

// To within the skin that a character may keep.
static void assert_probed_at(const char *trace, double x, double z)
{
    char *at = must_have(strstr(trace, "\"position\":["));
    const double expected[] = {x, 0, z};
    at += strlen("\"position\":");
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        if (fabs(strtod(at + 1, &at) - expected[i]) > 30.0 / 40)
            fail_test("the character should be at [%g, 0, %g]:\n%s", x, z, trace);
}

static void mistakes_name_their_line_and_cause(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {CHARACTER(""), "s.jsonl:1: unknown component \"hero\""},
        {SLAB("hero", "0") CHARACTER(""), "a character must be a capsule"},
        {CAPSULE CHARACTER(",\"gravity\":-1"), "s.jsonl:2: \"gravity\" must not be negative"},
        {CAPSULE CHARACTER(",\"step_height\":\"high\""), "s.jsonl:2: \"step_height\" must be a number"},
        {CAPSULE CHARACTER(",\"slope\":91"), "slope is past the limit of 90"},
        {CAPSULE CHARACTER(",\"seconds\":1"), "\"seconds\""},
        {CAPSULE WALK("\"seconds\":1"), "the component is not a character"},
        {HERO WALK("\"jump\":1"), "s.jsonl:3: walk needs \"seconds\""},
        {HERO WALK("\"seconds\":-1"), "s.jsonl:3: \"seconds\" must not be negative"},
        {HERO WALK("\"seconds\":1,\"rise\":-1"), "s.jsonl:3: \"rise\" must not be negative"},
        {HERO WALK("\"seconds\":1,\"half_height\":0"), "s.jsonl:3: \"half_height\" must be above 0"},
        {HERO WALK("\"seconds\":1,\"velocity\":[1,2]"),
         "s.jsonl:3: \"velocity\" must be a list of 3 numbers"},
        {HERO WALK("\"seconds\":1,\"velocity\":[1e9,0,0],\"queue\":true"), "limit of 1024 radii"},
        {HERO "{\"op\":\"set\",\"component\":\"hero\",\"sphere\":1}\n" WALK("\"seconds\":1"),
         "no longer a capsule"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        size_t lines = 0;
        for (const char *at = cases[i][0]; *at; at++)
            lines += *at == '\n';
        char *place = format_text("s.jsonl:%zu: ", lines);
        const char *said = outcome(cases[i][0]);
        assert_contains(said, place);
        assert_contains(said, cases[i][1]);
        free(place);
    }
}

static void only_a_characters_probe_has_its_ground(void **state)
{
    (void)state;
    assert_contains(outcome(CAPSULE PROBE), "\"overlaps\":[]}\n");
    assert_contains(outcome(HERO PROBE), "\"overlaps\":[],\"ground\":null,\"crushed\":false}\n");
    assert_contains(outcome(STANDING PROBE), "\"ground\":\"floor\",\"crushed\":false}\n");
    assert_contains(outcome(STANDING "{\"op\":\"destroy\",\"component\":\"floor\"}\n" PROBE),
                    "\"ground\":null");
    const char *trace = outcome(STANDING SLAB("press", "170") WALK("\"seconds\":0.1") PROBE);
    assert_contains(trace, "\"crushed\":true}\n");
    assert_contains(trace, "\"penetrating\":true}\n");
}

static void every_key_has_its_effect(void **state)
{
    (void)state;
    assert_probed_at(outcome(STANDING WALK("\"seconds\":2,\"velocity\":[100,0,50]") PROBE), 200, 90);
    assert_probed_at(outcome(STANDING WALK("\"seconds\":0,\"half_height\":50") PROBE), 0, 50);
    assert_probed_at(outcome(STANDING WALK("\"seconds\":0.5,\"jump\":490") PROBE), 0, 90 + 122.5);
    assert_probed_at(outcome(HERO WALK("\"seconds\":1,\"jump\":490") PROBE), 0, 91 - 490);
    assert_probed_at(outcome(HERO WALK("\"seconds\":1,\"rise\":490") PROBE), 0, 91);
    assert_probed_at(
        outcome(HERO CHARACTER(",\"gravity\":100") CHARACTER(",\"slope\":9") WALK("\"seconds\":1") PROBE), 0,
        41);
    const char *trace = outcome(HERO CHARACTER(",\"fall_speed\":0") WALK("\"seconds\":1") PROBE);
    assert_probed_at(trace, 0, 91);
}

#define KERB                                                                                         \
    "{\"op\":\"component\",\"id\":\"kerb\",\"box\":[400,900,40],\"position\":[500,0,0],\"profile\":" \
    "\"BlockAll\"}\n"
#define RUN WALK("\"seconds\":1,\"velocity\":[300,0,0]")

static void the_step_height_decides_what_is_a_wall(void **state)
{
    (void)state;
    assert_contains(outcome(KERB STANDING RUN PROBE), "\"ground\":\"kerb\"");
    assert_contains(outcome(KERB STANDING CHARACTER(",\"step_height\":10") RUN PROBE),
                    "\"ground\":\"floor\"");
}

static void a_queued_walk_waits_unless_the_command_says_otherwise(void **state)
{
    (void)state;
    const char *queued = STANDING WALK("\"seconds\":1,\"velocity\":[300,0,0],\"queue\":true") PROBE STEP;
    assert_probed_at(outcome(queued), 0, 90);
    assert_probed_at(outcome_with(queued, MOVES_IMMEDIATE), 300, 90);
    assert_probed_at(outcome_with(HERO RUN PROBE STEP, MOVES_QUEUED), 0, 91);
    assert_probed_at(outcome(STANDING WALK("\"seconds\":1,\"velocity\":[300,0,0],\"queue\":true") STEP PROBE),
                     300, 90);
}

static void a_handler_can_walk(void **state)
{
    (void)state;
    const char *trace = outcome(
        SLAB("floor", "-10") HERO
        "{\"op\":\"on\",\"event\":\"hit\",\"self\":\"floor\",\"times\":1,\"do\":[{\"op\":\"walk\","
        "\"component\":\"$other\",\"seconds\":1,\"velocity\":[-70,0,0]}]}\n" WALK("\"seconds\":0.5") PROBE);
    assert_probed_at(trace, -70, 90);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mistakes_name_their_line_and_cause),
        cmocka_unit_test(only_a_characters_probe_has_its_ground),
        cmocka_unit_test(every_key_has_its_effect),
        cmocka_unit_test(the_step_height_decides_what_is_a_wall),
        cmocka_unit_test(a_queued_walk_waits_unless_the_command_says_otherwise),
        cmocka_unit_test(a_handler_can_walk),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
