add_library(overlap_convert STATIC calls.c convert.c lines.c state.c)
# A call as a value, and the parts of a world that no public call reads, are declared inside the library.
target_include_directories(overlap_convert PRIVATE ${PROJECT_SOURCE_DIR}/src/library)
target_link_libraries(overlap_convert PUBLIC overlap_input)
