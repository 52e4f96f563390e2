foreach(page view follow moments framing past characters level report changes)
    add_test(NAME ${page}_in_browser COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run ${page}.test.mjs)
    set_tests_properties(${page}_in_browser PROPERTIES LABELS browser SKIP_RETURN_CODE 77
        ENVIRONMENT "OVERLAP=${PROJECT_BINARY_DIR}/bin/overlap")
endforeach()
