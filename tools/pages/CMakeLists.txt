file(GLOB_RECURSE web_sources CONFIGURE_DEPENDS web/*)
foreach(page view report)
    set(embedded ${CMAKE_CURRENT_BINARY_DIR}/${page}_html.c)
    add_custom_command(OUTPUT ${embedded}
        COMMAND ${CMAKE_COMMAND} -DPAGE=${page} -DOUTPUT=${embedded} -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
        DEPENDS embed.cmake ${web_sources}
        COMMENT "Embedding ${page}.html"
        VERBATIM)
    list(APPEND embedded_pages ${embedded})
endforeach()

add_library(overlap_pages STATIC forms.c json_list.c moments.c page.c poses.c report_page.c view_page.c ${embedded_pages})
target_link_libraries(overlap_pages
    PUBLIC overlap_results overlap_support overlap_static
    PRIVATE overlap_bench deps::jansson deps::xxhash m)
