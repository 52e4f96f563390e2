overlap_add_test(character_ground SOURCES test_ground.c course.c LIBRARIES api_fixture)
overlap_add_test(character_movers SOURCES test_movers.c course.c LIBRARIES api_fixture)
overlap_add_test(character_obstacles SOURCES test_obstacles.c LIBRARIES api_fixture)
