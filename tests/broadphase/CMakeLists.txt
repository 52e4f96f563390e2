overlap_add_test(broadphase SOURCES test_broadphase.c)
