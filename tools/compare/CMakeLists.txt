add_library(overlap_compare STATIC
    by_state.c compare.c dispute_summary.c disputes.c event.c event_stream.c excerpt.c leftovers.c
    links.c notes.c printing.c scene_replay.c verdict.c whereabouts.c)
target_link_libraries(overlap_compare PUBLIC overlap_trace overlap_support overlap_static PRIVATE deps::xxhash m)
