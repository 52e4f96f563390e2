// The components of characters-2.save, in creation order. Each is also its user data.
#pragma once

typedef enum stored_thing {
    STORED_FIELD,
    STORED_LIFT,       // has moved 50 along Y since its rider's walk
    STORED_TELEPORTER, // has jumped as far
    STORED_PRESS,
    STORED_RIDER, // the characters stand 1000 apart along X
    STORED_LEFT_BEHIND,
    STORED_VICTIM,
    STORED_JUMPER,
    STORED_NEWCOMER, // has never walked, but is queued to
    STORED_THINGS
} stored_thing;
