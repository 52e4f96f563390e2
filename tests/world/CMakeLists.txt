overlap_add_test(world_extremes SOURCES test_extremes.c)
overlap_add_test(world_updates SOURCES test_updates.c)
