# The library's own tests, cross-built for Windows as a part of tests/standalone.
add_library(deps::cmocka INTERFACE IMPORTED)
set_target_properties(deps::cmocka PROPERTIES INTERFACE_INCLUDE_DIRECTORIES ${CMAKE_CURRENT_SOURCE_DIR})
include(../add_test.cmake)

foreach(folder library/api library/base library/broadphase library/narrowphase library/step library/threads
               compatibility model)
    add_subdirectory(../${folder} ${folder})
endforeach()
