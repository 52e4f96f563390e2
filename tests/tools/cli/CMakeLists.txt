overlap_add_test(test_run SOURCES test_run.c LIBRARIES overlap_test_files)
add_dependencies(test_run overlap_cli)
