add_library(overlap_bench_samples STATIC samples.c)
target_link_libraries(overlap_bench_samples PUBLIC overlap_bench overlap_input overlap_test_files)

foreach(topic baseline builds commands paired peers profile results session statistics tuning walks workloads)
    overlap_add_test(test_bench_${topic} SOURCES test_${topic}.c LIBRARIES overlap_bench_samples)
endforeach()

# Things for the command line to load.
add_library(wrapper MODULE wrapper.c)
target_link_libraries(wrapper PRIVATE overlap_shared ${CMAKE_DL_LIBS})
target_link_options(wrapper PRIVATE LINKER:--no-as-needed)
add_library(hollow MODULE hollow.c)
foreach(certain 0 1)
    add_library(changes_${certain} MODULE changes.c)
    target_compile_definitions(changes_${certain} PRIVATE CERTAIN=${certain})
endforeach()
add_library(sweep_and_prune MODULE ${PROJECT_SOURCE_DIR}/docs/examples/sweep_and_prune/sweep_and_prune.c)
target_compile_definitions(overlap_bench_samples INTERFACE
    LIBRARY="$<TARGET_FILE:overlap_shared>" WRAPPER="$<TARGET_FILE:wrapper>" HOLLOW="$<TARGET_FILE:hollow>"
    EXAMPLE_MODULE="$<TARGET_FILE:sweep_and_prune>"
    LOOSE_CHANGES="$<TARGET_FILE:changes_0>" CERTAIN_CHANGES="$<TARGET_FILE:changes_1>")
add_dependencies(overlap_bench_samples overlap_cli wrapper hollow changes_0 changes_1 sweep_and_prune)

# LeakSanitizer 14 crashes on its own guess at where a loaded library's thread-local storage lies.
set_property(TEST test_bench_builds APPEND PROPERTY ENVIRONMENT ASAN_OPTIONS=intercept_tls_get_addr=0)

# Peers are looked for from a program one folder below the top.
set_target_properties(test_bench_peers test_bench_walks PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
