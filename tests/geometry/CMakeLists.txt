add_library(geometry_fixtures STATIC reference.c samples.c solids.c)
target_link_libraries(geometry_fixtures PUBLIC overlap_static deps::cmocka m)

foreach(topic transforms intersections casts properties sliding hulls solids meshes)
    overlap_add_test(geometry_${topic} SOURCES test_${topic}.c LIBRARIES geometry_fixtures)
endforeach()
