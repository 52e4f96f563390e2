#include "serial/roster.h"

#include "base/lock.h"

void ovl_leave_roster(ovl_roster_entry *entry)
{
    ovl_roster *roster = atomic_exchange(&entry->roster, NULL);
    if (!roster)
        return;
    ovl_lock(&roster->locked);
    roster->entries[entry->number] = NULL;
    ovl_unlock(&roster->locked);
}

// The caller holds the lock. A snapshot that has begun to leave by itself is waiting for that, and is let by.
static void free_number(ovl_roster *roster, unsigned number)
{
    while (roster->entries[number] && !atomic_exchange(&roster->entries[number]->roster, NULL)) {
        ovl_unlock(&roster->locked);
        ovl_nap();
        ovl_lock(&roster->locked);
    }
    roster->entries[number] = NULL;
}

unsigned ovl_join_roster(ovl_roster *roster, ovl_roster_entry *entry)
{
    if (entry->roster == roster)
        return entry->number;
    ovl_leave_roster(entry);
    ovl_lock(&roster->locked);
    unsigned number = 0;
    while (number < OVL_MOST_SNAPSHOTS && roster->entries[number])
        number++;
    if (number == OVL_MOST_SNAPSHOTS) {
        number = roster->evictions++ % OVL_MOST_SNAPSHOTS;
        free_number(roster, number);
    }
    roster->entries[number] = entry;
    entry->number = number;
    entry->roster = roster;
    ovl_unlock(&roster->locked);
    return number;
}

void ovl_empty_roster(ovl_roster *roster)
{
    ovl_lock(&roster->locked);
    for (unsigned number = 0; number < OVL_MOST_SNAPSHOTS; number++)
        free_number(roster, number);
    ovl_unlock(&roster->locked);
}
