# Lists the public calls from their prototypes, so that a new one needs no upkeep here.
file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/overlap/*.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers})
set(calls "")
set(renames "")
foreach(header ${headers})
    file(READ ${header} text)
    string(REGEX MATCHALL "\nOVL_API [^;(]*[ *\n]ovl_[a-z0-9_]+\\([^;]*\\)" prototypes "${text}")
    foreach(prototype ${prototypes})
        string(REGEX REPLACE "[ \n]+" " " prototype "${prototype}")
        string(REGEX MATCH "OVL_API ([^(]*[ *])(ovl_[a-z0-9_]+)(\\(.*)" ignored "${prototype}")
        set(result ${CMAKE_MATCH_1})
        set(name ${CMAKE_MATCH_2})
        set(parameters ${CMAKE_MATCH_3})
        string(REGEX REPLACE "\\[[^]]*]|void\\)" "" arguments "${parameters}")
        string(REGEX REPLACE "[^(,]*[ *]([a-z0-9_]+)" "\\1" arguments "${arguments}")
        string(REGEX REPLACE "^\\($" "()" arguments "${arguments}")
        string(APPEND calls "CALL(${result}, ${name}, ${parameters}, ${arguments})\n")
        string(APPEND renames "#define ${name} routed_${name}\n")
    endforeach()
endforeach()
file(CONFIGURE OUTPUT calls.inc CONTENT "${calls}")
file(CONFIGURE OUTPUT renames.h CONTENT "${renames}")

add_library(overlap_loader STATIC loader.c)
target_include_directories(overlap_loader PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(overlap_loader PUBLIC overlap_support overlap_static PRIVATE ${CMAKE_DL_LIBS})
# A program keeps only the routes that it uses.
target_compile_options(overlap_loader PRIVATE -ffunction-sections)
target_link_options(overlap_loader INTERFACE LINKER:--gc-sections)
string(REPLACE "," "_" sanitizers "${OVERLAP_SANITIZE}") # a comma would divide the expression
target_compile_definitions(overlap_loader PRIVATE OVERLAP_SANITIZED=$<BOOL:${sanitizers}>)

# loader.c looks for this from the program's own folder.
add_library(overlap_bridge MODULE bridge.c)
set_target_properties(overlap_bridge PROPERTIES
    PREFIX "" OUTPUT_NAME bridge LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/overlap)
add_dependencies(overlap_loader overlap_bridge)
if(OVERLAP_INSTALL)
    install(TARGETS overlap_bridge LIBRARY DESTINATION lib/overlap)
endif()

# A target that links this privately makes its calls to the build that use_library has chosen.
add_library(overlap_routed INTERFACE)
target_compile_options(overlap_routed INTERFACE "SHELL:-include \"${CMAKE_CURRENT_BINARY_DIR}/renames.h\"")
target_link_libraries(overlap_routed INTERFACE overlap_loader)
