// Prints the events of saves and recordings, using only the C library, so that it runs wherever the library
// does. A file whose name ends in .ovl is replayed. Any other is loaded, and its components are swept to one
// spot.
#include "tests/model/tape.h"

#include <inttypes.h>
#include <overlap/overlap.h>
#include <stdio.h>

static void print_events(void *context, const ovl_events *events)
{
    (void)context;
    for (size_t i = 0; i < events->count; i++) {
        const ovl_event *event = &events->items[i];
        printf("%" PRId64 " %s %" PRIu64 " %" PRIu64, events->frame, ovl_event_name(event->kind),
               event->self.user_data, event->other.user_data);
        if (event->kind == OVL_EVENT_HIT || event->flags & OVL_EVENT_SWEPT)
            printf(" at %.6f", events->contacts[event->contact].time);
        putchar('\n');
    }
}

static bool replay(ovl_world *world, const tape *file)
{
    ovl_replay_def def = ovl_default_replay_def();
    def.bytes = file->bytes;
    def.byte_count = file->size;
    def.on_events = print_events;
    ovl_replay *playing = NULL;
    ovl_status status = ovl_create_replay(&def, &playing);
    while (status == OVL_OK && !ovl_replay_finished(playing))
        status = ovl_replay_frame(playing, world);
    if (status != OVL_OK)
        fprintf(stderr, "%s\n", ovl_replay_error(playing));
    ovl_destroy_replay(playing);
    return status == OVL_OK;
}

static bool step(ovl_world *world)
{
    bool stepped = ovl_step(world) == OVL_OK;
    ovl_events events = ovl_step_events(world);
    print_events(NULL, &events);
    return stepped;
}

static bool load_and_run(ovl_world *world, const tape *file)
{
    ovl_component all[256];
    size_t count = 0;
    bool ran = ovl_load_world(world, file->bytes, file->size) == OVL_OK &&
               ovl_get_components(world, all, 256, &count) == OVL_OK && count <= 256;
    for (size_t i = 0; ran && i < count; i++)
        while (ovl_end_scope(world, all[i]) == OVL_OK)
            continue;
    ran = ran && step(world);
    ovl_move_def move = ovl_default_move_def();
    move.transform.position = ovl_vec(70, 10, 25);
    move.sweep = true;
    for (size_t i = count; ran && i-- > 0;)
        ran = ovl_move(world, all[i], &move, NULL) == OVL_OK;
    if (!ran || !step(world))
        fprintf(stderr, "%s\n", ovl_last_error(world));
    return ran;
}

static bool play_file(const char *path)
{
    tape contents = {0};
    FILE *file = fopen(path, "rb");
    char piece[4096];
    for (size_t count; file && (count = fread(piece, 1, sizeof piece, file)) > 0;)
        write_to_tape(&contents, piece, count);
    if (!file || fclose(file) != 0)
        perror(path);
    const char *extension = strrchr(path, '.');
    ovl_world *world = NULL;
    bool played = ovl_create_world(NULL, &world) == OVL_OK &&
                  (extension && strcmp(extension, ".ovl") == 0 ? replay : load_and_run)(world, &contents);
    ovl_destroy_world(world);
    free(contents.bytes);
    return played;
}

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++)
        if (!play_file(argv[i]))
            return 1;
    return argc > 1 ? 0 : 2;
}
