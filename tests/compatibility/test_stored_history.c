// A stored save with a history still opens, and remembers. write_arrays.c made it.
#include "tests/compatibility/stored_save.h"

static void a_ball_is_where_it_was_in_each_remembered_frame(void **state)
{
    ovl_world *world = *state;
    ovl_component things[6];
    load_stored(world, things, 6);
    assert_int_equal(ovl_remembered_frames(world), 4);

    ovl_placed_shape ball;
    for (int frame = 2; frame < 5; frame++) {
        assert_ok(ovl_get_past_body(world, things[5], (ovl_instant){frame, 0.25}, &ball));
        assert_true(ball.transform.position.y == 100 * frame + 25);
    }
    assert_int_equal(ovl_get_past_body(world, things[5], (ovl_instant){1, 0}, &ball),
                     OVL_ERROR_NOT_REMEMBERED);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WORLD_TEST(a_ball_is_where_it_was_in_each_remembered_frame),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
