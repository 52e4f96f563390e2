include(add_test.cmake)

# These mirror the source.
foreach(folder library support formats bench tools)
    add_subdirectory(${folder})
endforeach()

# These test the whole.
foreach(folder compatibility conformance determinism examples faults fuzz model packaging races)
    add_subdirectory(${folder})
endforeach()
