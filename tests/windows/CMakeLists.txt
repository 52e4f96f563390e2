# The library's own tests, cross-built for Windows as a part of tests/standalone.
add_library(deps::cmocka INTERFACE IMPORTED)
set_target_properties(deps::cmocka PROPERTIES INTERFACE_INCLUDE_DIRECTORIES ${CMAKE_CURRENT_SOURCE_DIR})
include(../add_test.cmake)

foreach(folder api base broadphase compatibility geometry model world)
    add_subdirectory(../${folder} ${folder})
endforeach()
