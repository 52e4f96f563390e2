add_library(broadphase_field STATIC field.c)
target_link_libraries(broadphase_field PUBLIC api_fixture)

foreach(topic caches cliffs float_shapes kernels lapses search tiles trees)
    overlap_add_test(broadphase_${topic} SOURCES test_${topic}.c LIBRARIES broadphase_field)
endforeach()
