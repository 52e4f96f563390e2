add_library(overlap_test_files STATIC files.c)
target_link_libraries(overlap_test_files PUBLIC overlap_support deps::cmocka)

overlap_add_test(test_support SOURCES test_support.c LIBRARIES overlap_test_files)
overlap_add_test(test_output_file SOURCES test_output_file.c LIBRARIES overlap_test_files)
