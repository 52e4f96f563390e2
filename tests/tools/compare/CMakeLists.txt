add_library(compare_fixtures STATIC comparing.c)
target_link_libraries(compare_fixtures PUBLIC overlap_compare overlap_input overlap_test_files)

foreach(topic modes game_logs whereabouts margins)
    overlap_add_test(compare_${topic} SOURCES test_${topic}.c LIBRARIES compare_fixtures)
endforeach()
