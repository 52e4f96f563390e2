add_library(overlap_results STATIC json_file.c profile.c ratios.c read_results.c results.c statistics.c write_results.c)
target_link_libraries(overlap_results PUBLIC overlap_support deps::jansson m)
