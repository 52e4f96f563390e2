# Each fuzz_NAME.c is one libFuzzer target. Other builds only compile them, so that they cannot rot.
file(GLOB sources CONFIGURE_DEPENDS fuzz_*.c)
foreach(source IN LISTS sources)
    get_filename_component(target ${source} NAME_WE)
    if(OVERLAP_FUZZ)
        add_executable(${target} ${source})
        target_link_options(${target} PRIVATE -fsanitize=fuzzer)
        set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/fuzz)
    else()
        add_library(${target} OBJECT ${source})
    endif()
    target_link_libraries(${target} PRIVATE
        overlap_bench overlap_compare overlap_convert overlap_input overlap_model overlap_pages overlap_trace)
endforeach()
