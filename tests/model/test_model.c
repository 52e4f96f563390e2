// A quick share of the random worlds, and proof that they reach what they are meant to.
#include "trial.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static tally run_style(style_kind kind, size_t worlds)
{
    tally total = {0};
    assert_true(
        run_trials((trial_options){.seed = 1, .style = &styles[kind], .report = stderr}, worlds, &total));
    return total;
}

static void assert_fast_paths_ran(const tally *total)
{
    assert_true(total->parallel_steps > 0);
    assert_true(total->cached_steps > 0);
    assert_true(total->live_steps > 0);
    assert_true(total->rebuilding_steps > 0);
    assert_true(total->migrations > 0 && total->rollbacks > total->migrations);
    assert_true(total->loads > 0 && total->recordings > 0);
    assert_true(total->past_finds > 0 && total->past_finds_replayed > 0);
    assert_true(total->promise_checks > 0);
    assert_true(total->resets[0] > 0 && total->resets[1] > 0);
    assert_true(total->unchanged_moves > 0);

    const fast_paths *reached = &total->reached;
    assert_true(reached->turned > 0 && reached->attached > 0);
    assert_true(reached->filtered > 0 && reached->ignoring > 0);
    assert_true(reached->shared_groups > 0);
    assert_true(reached->tiled_steps > 0 && reached->lapsed_steps > 0 && reached->foreseen_turns > 0);
    assert_true(reached->steps_with_gaps > 0 && reached->casts_across_gaps > 0);
    assert_true(reached->neighbour_moves > 0 && reached->steps_keeping_neighbours > 0);
}

static void tiny_worlds_match_and_use_every_operation(void **state)
{
    (void)state;
    tally total = run_style(STYLE_TINY, 1000);
    for (operation_kind kind = 0; kind < OPERATION_KINDS; kind++) {
        bool outside_only =
            kind == OP_STEP || kind == OP_SET_FRAME || kind == OP_SET_HISTORY || kind == OP_CLEAR_EVENTS;
        if (is_about_characters(kind))
            continue;
        assert_true(total.calls[kind] > 0);
        assert_true((total.callback_calls[kind] == 0) == outside_only);
    }
    for (size_t status = OVL_ERROR_INVALID_ARGUMENT; status <= OVL_ERROR_LIMIT; status++)
        assert_true(total.refusals[status] > 0);
    for (size_t kind = 0; kind < COUNT_OF(total.events); kind++)
        assert_true(total.events[kind] > 0);
    assert_true(total.swept_begins > 0);
    assert_true(total.geometry_begins > 0 && total.geometry_hits > 0);
    assert_true(total.reused_slots > 0);
    assert_true(total.openmp_worlds > 0);
}

static void busy_worlds_match(void **state)
{
    (void)state;
    assert_true(run_style(STYLE_BUSY, 150).sweeping_steps > 0);
}

static void drifting_hierarchies_match(void **state)
{
    (void)state;
    tally total = run_style(STYLE_SQUADS, 80);
    assert_fast_paths_ran(&total);
    assert_true(total.sweeping_steps > 0);
    assert_true(total.reached.geometries > 0);
}

static void flocks_match(void **state)
{
    (void)state;
    tally total = run_style(STYLE_FLOCK, 30);
    assert_fast_paths_ran(&total);
    assert_true(total.reached.small_steps > 0);
}

static void giant_triggers_match(void **state)
{
    (void)state;
    tally total = run_style(STYLE_GIANT, 30);
    assert_fast_paths_ran(&total);
    assert_true(total.longest_list > 200);
}

static void assert_all_sorts_of_walk(const walk_counts *walks)
{
    assert_true(walks->grounded > walks->all / 10 && walks->grounded < walks->all);
    assert_true(walks->carried > 0 && walks->crushed > 0 && walks->reshaped > 0);
    assert_true(walks->attached > 0 && walks->touching > 0 && walks->meetings > 0);
}

static void characters_match_whatever_is_done_to_them(void **state)
{
    (void)state;
    tally total = run_style(STYLE_BRAWL, 200);
    assert_all_sorts_of_walk(&total.walks);
    for (operation_kind kind = OP_SET_CHARACTER; is_about_characters(kind); kind++)
        assert_true(total.calls[kind] > 0 && total.callback_calls[kind] > 0);
}

static void queued_walks_end_where_immediate_ones_would(void **state)
{
    (void)state;
    tally total = run_style(STYLE_TOWN, 40);
    assert_all_sorts_of_walk(&total.walks);
    assert_true(total.parallel_steps > 0 && total.migrations > 0 && total.loads > 0);
}

static void worlds_at_their_link_limit_match(void **state)
{
    (void)state;
    tally total = {0};
    assert_true(run_trials((trial_options){.seed = 1, .limited = true, .report = stderr}, 200, &total));
    assert_true(total.limited_calls > 0 && total.limited_steps > 0 && total.recoveries > 0);
    assert_true(total.cached_steps > 0 && total.promise_checks > 0);
}

static void assert_world_matches(style_kind kind, uint64_t seed)
{
    tally total = {0};
    assert_true(run_trials(
        (trial_options){.seed = seed, .without_arrays = true, .style = &styles[kind], .report = stderr}, 1,
        &total));
}

static void a_resting_body_that_moves_within_its_margin_meets_what_its_shape_had_culled(void **state)
{
    (void)state;
    assert_world_matches(STYLE_FLOCK, 23196);
    assert_world_matches(STYLE_GIANT, 10414);
}

static void a_resting_body_that_sweeps_within_its_margin_touches_what_its_shape_had_culled(void **state)
{
    (void)state;
    assert_world_matches(STYLE_SQUADS, 92380);
}

static void a_resting_body_without_events_does_not_hide_a_moving_one_from_a_join(void **state)
{
    (void)state;
    assert_world_matches(STYLE_FLOCK, 41039);
    assert_world_matches(STYLE_GIANT, 43395);
}

static void a_hook_may_make_the_replicated_attachment_itself_and_open_a_scope(void **state)
{
    (void)state;
    assert_world_matches(STYLE_TINY, 69899);
}

static void an_offset_past_the_limit_is_refused(void **state)
{
    (void)state;
    assert_world_matches(STYLE_TINY, 62676);
}

static void a_rotation_with_a_negative_zero_saves_the_same_after_a_load(void **state)
{
    (void)state;
    assert_world_matches(STYLE_TINY, 18519);
}

static bool replays(const script *s)
{
    arena memory = {0};
    player p = make_player(&memory, s, NULL, 0);
    assert_int_equal(create_world_for(&p, &(host){.threads = 1}, &p.world), OVL_OK);
    for (size_t i = 0; i < s->turns.count && !p.differed; i++)
        replay_turn(&p, i);
    ovl_destroy_world(p.world);
    arena_free(&memory);
    return !p.differed;
}

static void a_single_wrong_event_or_hash_is_noticed(void **state)
{
    (void)state;
    trial t;
    tally total = {0};
    assert_true(
        run_trial(&t, &(trial_options){.seed = 1, .style = &styles[STYLE_BUSY], .mutating = true}, &total));
    assert_true(replays(&t.script));
    assert_true(t.script.events.count > 20);
    for (size_t i = 0; i < t.script.events.count; i += 7) {
        model_event *event = &t.script.events.items[i];
        event->self ^= 1;
        assert_false(replays(&t.script));
        event->self ^= 1;
    }
    t.script.turns.items[t.script.turns.count / 2].hash++;
    assert_false(replays(&t.script));
    close_trial(&t);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tiny_worlds_match_and_use_every_operation),
        cmocka_unit_test(busy_worlds_match),
        cmocka_unit_test(drifting_hierarchies_match),
        cmocka_unit_test(flocks_match),
        cmocka_unit_test(giant_triggers_match),
        cmocka_unit_test(characters_match_whatever_is_done_to_them),
        cmocka_unit_test(queued_walks_end_where_immediate_ones_would),
        cmocka_unit_test(worlds_at_their_link_limit_match),
        cmocka_unit_test(a_resting_body_that_moves_within_its_margin_meets_what_its_shape_had_culled),
        cmocka_unit_test(a_resting_body_that_sweeps_within_its_margin_touches_what_its_shape_had_culled),
        cmocka_unit_test(a_resting_body_without_events_does_not_hide_a_moving_one_from_a_join),
        cmocka_unit_test(a_hook_may_make_the_replicated_attachment_itself_and_open_a_scope),
        cmocka_unit_test(an_offset_past_the_limit_is_refused),
        cmocka_unit_test(a_rotation_with_a_negative_zero_saves_the_same_after_a_load),
        cmocka_unit_test(a_single_wrong_event_or_hash_is_noticed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
