add_library(overlap_trace STATIC trace_reader.c trace_writer.c)
target_link_libraries(overlap_trace PUBLIC overlap_support)
