file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(overlap_compare STATIC ${sources})
target_link_libraries(overlap_compare PUBLIC overlap_trace overlap_support overlap_static PRIVATE overlap_input deps::xxhash m)
