// A busy world whose every frame is a function of the frame's number.
#pragma once

#include "fixture.h"

enum {
    CROWD_SIZE = 1500,
    CROWD_PERIOD = 16 // frames, after which the moves repeat
};

// Members' user data is their index, which is also their creation order.
typedef struct crowd {
    ovl_component members[CROWD_SIZE];
} crowd;

// A number from 0 up to 1 that depends only on its arguments.
double noise(uint64_t item, uint64_t aspect);

// Every kind of shape on several channels, some of them blocking, kinematic or attached.
void gather_crowd(ovl_world *world, crowd *people);

// Queues a move for every member with no parent, a tenth of them swept.
void stir_crowd(ovl_world *world, const crowd *people);

// Stirs and steps. Returns a digest of every event and contact.
uint64_t run_crowd(ovl_world *world, const crowd *people, int frames);
