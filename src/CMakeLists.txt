file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
if(NOT sources) # Provisional.
    file(CONFIGURE OUTPUT empty.c CONTENT "typedef int empty;\n")
    set(sources ${CMAKE_CURRENT_BINARY_DIR}/empty.c)
endif()

# Compiled once, for both libraries.
add_library(overlap_objects OBJECT ${sources})
target_include_directories(overlap_objects BEFORE PRIVATE ${PROJECT_SOURCE_DIR}/include .)
target_compile_options(overlap_objects PRIVATE "$<$<CONFIG:Release>:SHELL:-O3>")
set_target_properties(overlap_objects PROPERTIES C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    # Strict C11 hides clock_gettime.
    target_compile_definitions(overlap_objects PRIVATE _POSIX_C_SOURCE=200809L)
endif()

add_library(overlap_static STATIC $<TARGET_OBJECTS:overlap_objects>)
add_library(overlap_shared SHARED $<TARGET_OBJECTS:overlap_objects>)
set_target_properties(overlap_shared PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})

if(OVERLAP_OPENMP)
    find_package(OpenMP COMPONENTS C)
    if(OpenMP_C_FOUND)
        target_link_libraries(overlap_objects PRIVATE OpenMP::OpenMP_C)
        target_link_libraries(overlap_static PRIVATE OpenMP::OpenMP_C)
        target_link_libraries(overlap_shared PRIVATE OpenMP::OpenMP_C)
    else()
        message(WARNING "No OpenMP: worlds will use one thread unless they are given a scheduler")
    endif()
endif()

foreach(library overlap_static overlap_shared)
    target_include_directories(${library} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
    target_link_libraries(${library} PRIVATE m)
    set_target_properties(${library} PROPERTIES OUTPUT_NAME overlap)
endforeach()
