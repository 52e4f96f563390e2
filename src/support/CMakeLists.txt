add_library(overlap_support STATIC
    byte_reader.c id_table.c json_lines.c line_reader.c machine.c memory.c numbers.c output_file.c problem.c
    text.c)
target_link_libraries(overlap_support PUBLIC deps::jansson deps::xxhash m PRIVATE deps::zlib)

if(OVERLAP_OPENMP)
    find_package(OpenMP QUIET COMPONENTS C)
    target_link_libraries(overlap_support PRIVATE $<TARGET_NAME_IF_EXISTS:OpenMP::OpenMP_C>)
endif()
