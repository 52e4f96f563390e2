find_program(OVERLAP_PYTHON python3)

# An ordinary Python cannot load a library that was built with a sanitizer.
if(OVERLAP_PYTHON AND NOT OVERLAP_SANITIZE AND NOT OVERLAP_FUZZ)
    add_test(NAME bindings COMMAND ${OVERLAP_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/test_ctypes.py
        $<TARGET_FILE:overlap_shared> ${PROJECT_SOURCE_DIR}/include/overlap)
endif()
