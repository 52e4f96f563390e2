// Positions and rotations, which are most of a page, as a few letters each. web/view/poses.js reads them.
#pragma once

#include "pages/json_list.h"

enum {
    POSE_PARTS = 8
};

// A body's latest pose as whole numbers, and how they changed to become that. All zeros is a body with none.
typedef struct pose_trail {
    int64_t parts[POSE_PARTS], changes[POSE_PARTS];
    bool has_begun;
} pose_trail;

// Adds a pose, unless it rounds to the one before, and says whether it did. `name_step` is how far this
// body's name is from that of the body before it in the list. The position is rounded to `steps` to the unit.
bool append_pose(json_list *list, int64_t name_step, const ovl_transform *pose, double steps,
                 pose_trail *trail);
