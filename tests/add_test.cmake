# cmocka's macros convert between signed and unsigned freely.
add_compile_options(-Wno-conversion -Wno-sign-conversion -UNDEBUG)
include_directories(${PROJECT_SOURCE_DIR}/src/library)

# overlap_add_test(NAME SOURCES ... [LIBRARIES ...] [ARGUMENTS ...])
# A cmocka program whose target and ctest name are both NAME. It runs in its own build folder, and is
# told where the checkout and the command line are by OVERLAP_SOURCE_DIR and OVERLAP_CLI.
function(overlap_add_test name)
    cmake_parse_arguments(PARSE_ARGV 1 test "" "" "SOURCES;LIBRARIES;ARGUMENTS")
    add_executable(${name} ${test_SOURCES})
    target_link_libraries(${name} PRIVATE $<TARGET_NAME_IF_EXISTS:overlap_asserting> ${test_LIBRARIES} overlap_static deps::cmocka m)
    target_compile_definitions(${name} PRIVATE
        OVERLAP_SOURCE_DIR="${PROJECT_SOURCE_DIR}" OVERLAP_CLI="${PROJECT_BINARY_DIR}/bin/overlap")
    add_test(NAME ${name} COMMAND ${name} ${test_ARGUMENTS})
endfunction()
