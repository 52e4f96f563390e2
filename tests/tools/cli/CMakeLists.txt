overlap_add_test(test_run SOURCES test_run.c LIBRARIES overlap_test_files)
add_dependencies(test_run overlap_cli)
overlap_add_test(test_files SOURCES test_files.c LIBRARIES overlap_test_files)
add_dependencies(test_files overlap_cli)
