add_library(serial_sample STATIC sample.c ../../faults/failing_allocator.c)
target_link_libraries(serial_sample PUBLIC api_fixture)

overlap_add_test(serial_saves SOURCES test_saves.c LIBRARIES serial_sample)
overlap_add_test(serial_characters SOURCES test_characters.c LIBRARIES serial_sample)
overlap_add_test(serial_recorder SOURCES test_recorder.c LIBRARIES serial_sample)
overlap_add_test(serial_queries SOURCES test_queries.c LIBRARIES serial_sample)
overlap_add_test(serial_rollback SOURCES test_rollback.c LIBRARIES serial_sample)

add_executable(write_samples write_samples.c)
target_link_libraries(write_samples PRIVATE serial_sample)

add_test(NAME serial_call_table COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check_call_table)

if(TARGET overlap_cli)
    overlap_add_test(serial_format SOURCES test_format.c LIBRARIES serial_sample overlap_support)
    overlap_add_test(serial_commands SOURCES test_commands.c LIBRARIES serial_sample overlap_test_files)
    add_dependencies(serial_commands overlap_cli)
endif()
