overlap_add_test(test_faults SOURCES test_faults.c failing_allocator.c LIBRARIES overlap_model)
