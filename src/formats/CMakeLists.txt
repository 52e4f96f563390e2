file(GLOB sources CONFIGURE_DEPENDS csv/*.c)
add_library(overlap_csv STATIC ${sources})
target_link_libraries(overlap_csv PUBLIC overlap_support PRIVATE deps::csv)

file(GLOB sources CONFIGURE_DEPENDS detect/*.c mesh/*.c recording/*.c scene/*.c trajectory/*.c)
add_library(overlap_input STATIC ${sources})
target_link_libraries(overlap_input PUBLIC overlap_support overlap_static PRIVATE overlap_routed overlap_csv)
target_link_libraries(overlap_input PRIVATE resolv) # the C library's base64

file(GLOB sources CONFIGURE_DEPENDS trace/*.c)
add_library(overlap_trace STATIC ${sources})
target_link_libraries(overlap_trace PUBLIC overlap_support PRIVATE overlap_csv)
