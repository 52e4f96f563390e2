add_library(overlap_input STATIC
    file_input.c
    mesh/gltf.c mesh/gltf_data.c mesh/mesh_file.c mesh/obj.c mesh/polygon.c
    recording/boxes.c recording/ids.c recording/recording.c
    scene/doubts.c scene/fields.c scene/flattener.c scene/geometry_fields.c scene/operation.c
    scene/player.c scene/questions.c scene/roster.c scene/scene.c
    table/advice.c table/columns.c table/conditions.c table/guesses.c table/poses.c table/repeats.c
    table/review.c table/rows.c table/summary.c table/table.c)
target_link_libraries(overlap_input PUBLIC overlap_support overlap_static PRIVATE overlap_routed overlap_table)
target_link_libraries(overlap_input PRIVATE resolv) # the C library's base64
