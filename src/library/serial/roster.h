// Which snapshot has which number in a recording. A replay keeps a snapshot for each number, so a number is
// free again as soon as its snapshot is destroyed, and the replay holds no more than the host did.
//
// A roster and a snapshot may end in either order, on two threads at once, and their allocators with them.
// So they point at each other, share no memory, and whichever clears the snapshot's pointer parts them.
#pragma once

#include <stdatomic.h>
#include <stdbool.h>

enum {
    OVL_MOST_SNAPSHOTS = 256
};

typedef struct ovl_roster ovl_roster;

// A snapshot's side. All zeros is on no roster.
typedef struct ovl_roster_entry {
    _Atomic(ovl_roster *) roster;
    unsigned number;
} ovl_roster_entry;

// All zeros is empty.
struct ovl_roster {
    atomic_bool locked;
    ovl_roster_entry *entries[OVL_MOST_SNAPSHOTS];
    unsigned evictions;
};

// OVL_MOST_SNAPSHOTS if it is not on this roster.
static inline unsigned ovl_number_on_roster(const ovl_roster *roster, const ovl_roster_entry *entry)
{
    return entry->roster == roster ? entry->number : OVL_MOST_SNAPSHOTS;
}

// Returns the number that it has, or else gives it the lowest free one, or else another's. One thread at a
// time may join a roster.
unsigned ovl_join_roster(ovl_roster *roster, ovl_roster_entry *entry);

void ovl_leave_roster(ovl_roster_entry *entry);
void ovl_empty_roster(ovl_roster *roster);
