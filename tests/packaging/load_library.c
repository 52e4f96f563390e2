// Uses the shared library as a plug-in host does: load, step on two threads, unload, and again.
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

#include <overlap/overlap.h>

enum {
    SPHERES = 200,
    ROUNDS = 3
};

static void require(bool holds, const char *what)
{
    if (holds)
        return;
    fprintf(stderr, "failed: %s\n", what);
    exit(EXIT_FAILURE);
}

// ISO C has no cast from dlsym's result to a function pointer, so the bytes are copied.
static void look_up(void *library, const char *name, void *function)
{
    void *address = dlsym(library, name);
    require(address, name);
    memcpy(function, &address, sizeof address);
}

#define LOOK_UP(library, name) \
    __typeof__(name) *(name);  \
    look_up(library, #name, &(name))

// A row of spheres in which each meets the next.
static uint64_t count_links_in_row(void *library)
{
    LOOK_UP(library, ovl_create_world);
    LOOK_UP(library, ovl_create_component);
    LOOK_UP(library, ovl_queue_move_to);
    LOOK_UP(library, ovl_step);
    LOOK_UP(library, ovl_read_stats);
    LOOK_UP(library, ovl_destroy_world);

    ovl_world_def world_def = ovl_default_world_def();
    world_def.threads = 2;
    world_def.parallel_grain = 1;
    ovl_world *world = NULL;
    require(ovl_create_world(&world_def, &world) == OVL_OK, "creating a world");

    for (int i = 0; i < SPHERES; i++) {
        ovl_component_def def = ovl_default_component_def();
        def.shape = ovl_sphere(1);
        def.transform.position = ovl_vec(10.0 * i, 0, 0);
        ovl_component sphere;
        require(ovl_create_component(world, &def, &sphere) == OVL_OK, "creating a sphere");
        require(ovl_queue_move_to(world, sphere, ovl_vec(1.5 * i, 0, 0)) == OVL_OK, "queueing a move");
    }
    require(ovl_step(world) == OVL_OK, "stepping");

    ovl_stats stats;
    ovl_read_stats(world, &stats, sizeof stats);
    ovl_destroy_world(world);
    return stats.links;
}

int main(int argc, char **argv)
{
    require(argc == 2, "usage: load_library LIBRARY");
    for (int round = 0; round < ROUNDS; round++) {
        void *library = dlopen(argv[1], RTLD_NOW | RTLD_LOCAL);
        if (!library) {
            fprintf(stderr, "%s\n", dlerror());
            return EXIT_FAILURE;
        }
        require(count_links_in_row(library) == SPHERES - 1, "each sphere is linked to the next");
        require(dlclose(library) == 0, "unloading");
    }
    return EXIT_SUCCESS;
}
