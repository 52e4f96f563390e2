overlap_add_test(step_extremes SOURCES test_extremes.c)
overlap_add_test(step_updates SOURCES test_updates.c)
