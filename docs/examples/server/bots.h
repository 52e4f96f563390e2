// Stand-ins for the players, and for the game's animation.
#pragma once

#include "game.h"

enum {
    LAG = 9 // how many ticks old a player's view of the others is
};

// Gives a command to each player. `seen` is the players as they were at the end of tick `frame - LAG`.
void play_bots(const game *now, const player *seen, int64_t frame, command *commands);
