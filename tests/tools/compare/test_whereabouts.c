#include "comparing.h"

static void compare_in_scene(const char *scene, const char *expected, const char *actual)
{
    write_file("level.jsonl", scene);
    assert_int_equal(compare_texts(in_scene(by(BY_ORDER), "level.jsonl"), expected, actual), TRACES_DIFFER);
}

#define DOOR "{\"op\":\"component\",\"id\":\"door\",\"box\":[1,2,3]}\n"
#define HERO "{\"op\":\"component\",\"id\":\"hero\",\"capsule\":[1,4],\"position\":[10,0,0]}\n"
#define MOVE(x) "{\"op\":\"move\",\"component\":\"hero\",\"position\":[" #x ",0,0]}\n"
#define STEP "{\"op\":\"step\"}\n"

static void a_near_miss_shows_its_gap(void **state)
{
    (void)state;
    compare_in_scene(DOOR HERO STEP MOVE(2.25) STEP MOVE(50) STEP, BEGIN(1, "hero", "door"), "");
    assert_contains(said(), "In level.jsonl:\n"
                            "  at the end of frame 0: a gap of 8, not linked\n"
                            "    \"hero\": capsule [1, 4] at [10, 0, 0]\n"
                            "    \"door\": box [1, 2, 3] at [0, 0, 0]\n"
                            "  at the end of frame 1: a gap of 0.25, not linked\n"
                            "    \"hero\": capsule [1, 4] at [2.25, 0, 0]\n");
}

static void an_event_between_steps_is_shown_at_its_own_line(void **state)
{
    (void)state;
#define VISIT                                   \
    BEGIN(0, "hero", "door")                    \
    EVENT(0, "actor_begin", "hero", "door", "") \
    END(0, "hero", "door") EVENT(0, "actor_end", "hero", "door", "")
    compare_in_scene(DOOR HERO MOVE(1) MOVE(9) MOVE(1.5) MOVE(9), VISIT, VISIT VISIT);
    assert_contains(said(), "  after line 5: intersecting by 0.5, linked\n");
    assert_contains(said(), "  at the end of frame 0: a gap of 7, not linked\n");
}

static void shapes_that_may_not_overlap_say_why(void **state)
{
    (void)state;
    const char *const causes[][2] = {
        {"\"events\":false", "one has events off"},
        {"\"ignores\":[\"hero\"]", "one ignores the other's actor"},
        {"\"collision\":false", "one has collision off"},
        {"\"responses\":{\"default\":\"ignore\"}", "one ignores the other's channel"},
    };
    for (size_t i = 0; i < COUNT_OF(causes); i++) {
        char *scene =
            format_text(DOOR HERO "{\"op\":\"set\",\"component\":\"door\",%s}\n" MOVE(2), causes[i][0]);
        compare_in_scene(scene, BEGIN(0, "hero", "door"), "");
        assert_contains(said(), ": touching, not linked; ");
        assert_contains(said(), causes[i][1]);
        free(scene);
    }
}

static void actors_are_measured_by_their_nearest_components(void **state)
{
    (void)state;
    compare_in_scene(DOOR HERO "{\"op\":\"component\",\"id\":\"hand\",\"actor\":\"hero\",\"sphere\":1,"
                               "\"position\":[-5,0,0],\"scale\":[2,-3,4]}\n",
                     EVENT(0, "actor_begin", "hero", "door", ""), "");
    assert_contains(said(),
                    "a gap of 2, not linked\n    \"hero\", component \"hand\": sphere 2 at [5, 0, 0]\n");
}

static void geometries_are_measured_and_described(void **state)
{
    (void)state;
    const char *const geometries[][2] = {
        {"\"hull\":[[0,0,0],[4,0,0],[0,4,0],[0,0,-4]]", "hull of 4 points"},
        {"\"vertices\":[[0,0,0],[4,0,0],[0,4,0]],\"triangles\":[[0,1,2]]", "mesh of 1 triangle"},
        {"\"heights\":[[0,0,0],[0,0,0]],\"cell\":[2,2]", "height field of 3 by 2"},
    };
    for (size_t i = 0; i < COUNT_OF(geometries); i++) {
        char *scene =
            format_text("{\"op\":\"geometry\",\"id\":\"g\",%s}\n"
                        "{\"op\":\"component\",\"id\":\"floor\",\"geometry\":\"g\",\"scale\":[-1,1,1]}\n"
                        "{\"op\":\"component\",\"id\":\"ball\",\"sphere\":1,\"position\":[-1,1,1.25]}\n" STEP,
                        geometries[i][0]);
        compare_in_scene(scene, BEGIN(0, "ball", "floor"), "");
        assert_contains(said(), "a gap of 0.25, not linked");
        assert_contains(said(), geometries[i][1]);
        free(scene);
    }
}

static void a_query_shows_what_it_should_have_found(void **state)
{
    (void)state;
    compare_in_scene(DOOR "{\"op\":\"cast\",\"id\":\"shot\",\"position\":[9,9,0],\"to\":[-9,9,0]}\n" STEP,
                     EVENT(0, "cast", "shot", "door", ""), "");
    assert_contains(said(), "  after line 2\n    \"door\": box [1, 2, 3] at [0, 0, 0]\n");
}

static void the_wrong_scene_is_noticed(void **state)
{
    (void)state;
    compare_in_scene(DOOR STEP, BEGIN(5, "ghost", "door"), "");
    assert_contains(said(), "\"ghost\" does not exist");
    assert_contains(said(), "there is no frame 5");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_near_miss_shows_its_gap),
        cmocka_unit_test(an_event_between_steps_is_shown_at_its_own_line),
        cmocka_unit_test(shapes_that_may_not_overlap_say_why),
        cmocka_unit_test(actors_are_measured_by_their_nearest_components),
        cmocka_unit_test(geometries_are_measured_and_described),
        cmocka_unit_test(a_query_shows_what_it_should_have_found),
        cmocka_unit_test(the_wrong_scene_is_noticed),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
