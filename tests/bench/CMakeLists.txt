add_library(overlap_bench_samples STATIC samples.c)
target_link_libraries(overlap_bench_samples PUBLIC overlap_bench overlap_input overlap_test_files)

foreach(topic baseline commands peers results session statistics tuning workloads)
    overlap_add_test(test_bench_${topic} SOURCES test_${topic}.c LIBRARIES overlap_bench_samples)
endforeach()
add_dependencies(test_bench_commands overlap_cli)

# Peers are looked for from a program one folder below the top.
set_target_properties(test_bench_peers PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
set_tests_properties(test_bench_peers PROPERTIES SKIP_RETURN_CODE 77)
