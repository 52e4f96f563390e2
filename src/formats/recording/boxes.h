// Gives other engines a recording as flat boxes, by playing it in a world of its own and watching what
// changes.
#pragma once

#include "formats/input/input.h"

typedef struct box_watcher box_watcher;

box_watcher *new_box_watcher(void);

// Applies the batch that `source` has prepared. Fails unless its events follow from the boxes alone.
bool watch_boxes(box_watcher *self, input *source, flat_frame *frame, problem *why);

// Null is harmless.
void free_box_watcher(box_watcher *self);
