overlap_add_test(world_extremes SOURCES test_extremes.c)
