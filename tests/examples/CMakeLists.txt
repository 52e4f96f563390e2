add_library(overlap_test_walk STATIC walk.c)
target_link_libraries(overlap_test_walk PUBLIC overlap_input overlap_workloads m)

add_executable(walk_level walk_level.c)
target_link_libraries(walk_level PRIVATE overlap_test_walk)

overlap_add_test(test_character SOURCES test_character.c LIBRARIES overlap_test_walk overlap_test_files)
