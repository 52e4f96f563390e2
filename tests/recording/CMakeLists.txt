add_library(recording_sample STATIC sample.c ../faults/failing_allocator.c)
target_link_libraries(recording_sample PUBLIC api_fixture)

overlap_add_test(recording_saves SOURCES test_saves.c LIBRARIES recording_sample)
overlap_add_test(recording_recorder SOURCES test_recorder.c LIBRARIES recording_sample)

add_executable(write_samples write_samples.c)
target_link_libraries(write_samples PRIVATE recording_sample)

add_test(NAME recording_entry_points COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check_entry_points)

if(TARGET overlap_cli)
    overlap_add_test(recording_format SOURCES test_format.c LIBRARIES recording_sample overlap_support)
    overlap_add_test(recording_commands SOURCES test_commands.c LIBRARIES recording_sample overlap_test_files)
    add_dependencies(recording_commands overlap_cli)
endif()
