// The calls that drifting.py makes through the package, made from C.
#include <overlap/overlap.h>

ovl_world *make_world(const double *positions, size_t count, double radius, ovl_component *balls)
{
    ovl_world *world;
    if (ovl_create_world(NULL, &world) != OVL_OK)
        return NULL;
    ovl_component_def def = ovl_default_component_def();
    def.shape = ovl_sphere(radius);
    for (size_t i = 0; i < count; i++) {
        def.user_data = i;
        def.transform.position = ovl_vec(positions[3 * i], positions[3 * i + 1], positions[3 * i + 2]);
        if (ovl_create_component(world, &def, &balls[i]) != OVL_OK) {
            ovl_destroy_world(world);
            return NULL;
        }
    }
    return world;
}

// Returns the number of links, or 0 after a refusal.
size_t play_frame(ovl_world *world, const double *positions, size_t count, const ovl_component *balls,
                  uint64_t *pairs, size_t capacity)
{
    ovl_bulk_move_def moves = ovl_default_bulk_move_def();
    moves.count = count;
    moves.components = balls;
    moves.positions = positions;
    ovl_bulk_link_def links = ovl_default_bulk_link_def();
    links.capacity = capacity;
    links.user_data = pairs;
    size_t found = 0;
    if (ovl_queue_moves(world, &moves, NULL) == OVL_OK && ovl_step(world) == OVL_OK)
        ovl_get_links(world, &links, &found);
    return found;
}
