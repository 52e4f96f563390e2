# cmake -DPAGE=NAME -DOUTPUT=FILE.c -P embed.cmake
# Folds the styles and scripts that web/NAME.html links to into it, and writes it as the string NAME_html.
cmake_minimum_required(VERSION 3.20)

set(web ${CMAKE_CURRENT_LIST_DIR}/web)
file(READ ${web}/${PAGE}.html page)

function(inline element link_pattern)
    string(REGEX MATCHALL "${link_pattern}" links "${page}")
    foreach(link IN LISTS links)
        string(REGEX REPLACE "${link_pattern}" "\\1" path "${link}")
        file(READ ${web}/${path} source)
        string(REPLACE "${link}" "<${element}>\n${source}</${element}>" page "${page}")
    endforeach()
    set(page "${page}" PARENT_SCOPE)
endfunction()

inline(style "<link rel=\"stylesheet\" href=\"([^\"]+)\">")
inline(script "<script src=\"([^\"]+)\"></script>")

# Bytes, since C promises string literals of only 4,095 characters.
string(HEX "${page}" digits)
string(REGEX REPLACE "(................................)" "\\1\n" digits "${digits}")
string(REGEX REPLACE "([0-9a-f][0-9a-f])" "'\\\\x\\1'," bytes "${digits}")
file(WRITE ${OUTPUT} "#include \"pages/page.h\"\n\nconst char ${PAGE}_html[] = {\n${bytes}0};\n")
