# .ci/determinism builds this many ways, through tests/standalone. It is here to be checked with the rest.
add_executable(digests digests.c)
target_link_libraries(digests PRIVATE overlap_workloads)
