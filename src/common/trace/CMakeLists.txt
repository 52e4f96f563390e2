add_library(overlap_trace STATIC event_names.c json_records.c table_records.c trace_reader.c trace_writer.c)
target_link_libraries(overlap_trace PUBLIC overlap_support PRIVATE overlap_table)
