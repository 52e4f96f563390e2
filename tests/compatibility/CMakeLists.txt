# Nothing in 0.1.0/ or files/ is ever edited. A new release or format version adds to them.
set(release ${CMAKE_CURRENT_SOURCE_DIR}/0.1.0)

# Its prototypes, declared again after today's, and used: each must still have its type and be exported.
file(GLOB headers ${release}/include/overlap/*.h)
set(exports "#include <overlap/overlap.h>\n")
foreach(header IN LISTS headers)
    file(READ ${header} text)
    string(REGEX MATCHALL "\nOVL_API [^;]+" prototypes "${text}")
    foreach(prototype IN LISTS prototypes)
        string(REGEX MATCH "(ovl_[a-z0-9_]+)\\(" call "${prototype}")
        string(APPEND exports "${prototype};\nvoid (*uses_${CMAKE_MATCH_1})(void) = (void (*)(void))${CMAKE_MATCH_1};\n")
    endforeach()
endforeach()
file(CONFIGURE OUTPUT exports.c CONTENT "@exports@" @ONLY)

add_executable(program_on_old_headers 0.1.0/program.c)
target_include_directories(program_on_old_headers BEFORE PRIVATE 0.1.0/include)
add_executable(program_on_new_headers 0.1.0/program.c ${CMAKE_CURRENT_BINARY_DIR}/exports.c)
if(CMAKE_SIZEOF_VOID_P EQUAL 8)
    target_sources(program_on_new_headers PRIVATE 0.1.0/layout.c)
endif()

# add_printing_test(TARGET EXPECTED_FILE [ARGUMENT...])
function(add_printing_test target expected)
    target_link_libraries(${target} PRIVATE overlap_shared)
    add_test(NAME ${target} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/expect_output ${expected}
        ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:${target}> ${ARGN})
endfunction()

add_printing_test(program_on_old_headers ${release}/program.txt)
add_printing_test(program_on_new_headers ${release}/program.txt)

set(stored ${CMAKE_CURRENT_SOURCE_DIR}/files)
add_executable(play_files ../library/serial/play_files.c)
add_printing_test(play_files ${stored}/save-and-recording-1.txt ${stored}/save-1.save ${stored}/recording-1.ovl)

if(TARGET overlap_cli)
    overlap_add_test(stored_files SOURCES test_stored_files.c LIBRARIES overlap_test_files)
    add_dependencies(stored_files overlap_cli)
endif()
