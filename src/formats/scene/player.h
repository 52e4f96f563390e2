// Turns a scene's operations into calls on a world, and runs its handlers.
#pragma once

#include "formats/input/input.h"
#include "formats/scene/operation.h"

typedef struct scene_player scene_player;

// The arguments must outlive the player. The last is that of input_options.
scene_player *new_player(const char *file, const scene_names *names, problem *held_back);

// Takes the lists of the `on` operations.
bool play_operations(scene_player *player, operation *operations, size_t count, ovl_world *world,
                     const event_sink *sink, problem *why);

void free_player(scene_player *player);
