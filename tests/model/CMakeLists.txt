add_library(overlap_model STATIC
    arena.c operation.c script.c
    model.c model_characters.c model_edits.c model_moves.c model_pairs.c model_past.c model_queries.c
    model_refusals.c model_space.c stage.c
    arrays.c characters.c generator.c geometries.c looking_back.c plot.c styles.c values.c
    player.c player_arrays.c player_calls.c player_checks.c player_queries.c
    fast_paths.c promises.c recording.c rollback.c tally.c trial.c)
target_link_libraries(overlap_model PUBLIC overlap_static m)

add_executable(random_worlds random_worlds.c)
target_link_libraries(random_worlds PRIVATE $<TARGET_NAME_IF_EXISTS:overlap_asserting> overlap_model)

overlap_add_test(test_model SOURCES test_model.c LIBRARIES overlap_model)
