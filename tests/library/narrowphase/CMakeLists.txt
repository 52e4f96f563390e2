add_library(narrowphase_fixtures STATIC reference.c samples.c solids.c)
target_link_libraries(narrowphase_fixtures PUBLIC overlap_static deps::cmocka m)

foreach(topic transforms intersections casts properties sliding hulls solids meshes mesh_searches)
    overlap_add_test(narrowphase_${topic} SOURCES test_${topic}.c LIBRARIES narrowphase_fixtures)
endforeach()
