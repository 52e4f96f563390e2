add_library(overlap_table STATIC cells.c head_search.c headings.c mapping.c splitter.c table_file.c)
target_link_libraries(overlap_table PUBLIC overlap_support PRIVATE deps::csv)
