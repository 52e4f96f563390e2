overlap_add_test(step_extremes SOURCES test_extremes.c)
overlap_add_test(step_updates SOURCES test_updates.c)
overlap_add_test(step_turns SOURCES test_turns.c LIBRARIES api_fixture)
