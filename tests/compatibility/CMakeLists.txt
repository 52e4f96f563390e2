# Nothing in files/ is ever edited. A new release or format version adds to them.
# A name ends in its format's version. Where a later release added to that version, it has the release too.
set(stored ${CMAKE_CURRENT_SOURCE_DIR}/files)

add_executable(play_files ../library/serial/play_files.c)
target_link_libraries(play_files PRIVATE overlap_shared)
add_test(NAME play_files COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/expect_output ${stored}/save-and-recording-1.with-turns.txt
    ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:play_files> ${stored}/save-1.save ${stored}/recording-1.ovl)

add_executable(write_recordings write_recordings.c)
target_link_libraries(write_recordings PRIVATE overlap_shared)

add_executable(write_characters write_characters.c)
target_link_libraries(write_characters PRIVATE overlap_static)
overlap_add_test(stored_characters SOURCES test_stored_characters.c LIBRARIES api_fixture)
target_compile_definitions(stored_characters PRIVATE STORED_SAVE="${stored}/characters-2.save")

add_executable(write_arrays write_arrays.c)
target_link_libraries(write_arrays PRIVATE overlap_static)
overlap_add_test(stored_history SOURCES test_stored_history.c LIBRARIES api_fixture)
target_compile_definitions(stored_history PRIVATE STORED_SAVE="${stored}/history-2.save")
add_test(NAME play_arrays COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/expect_output ${stored}/arrays-2.txt
    ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:play_files> ${stored}/arrays-2.ovl)

if(TARGET overlap_cli)
    overlap_add_test(stored_files SOURCES test_stored_files.c LIBRARIES overlap_test_files)
    add_dependencies(stored_files overlap_cli)
    overlap_add_test(old_recordings SOURCES test_old_recordings.c LIBRARIES overlap_shared overlap_test_files)
    add_dependencies(old_recordings overlap_cli)
endif()
