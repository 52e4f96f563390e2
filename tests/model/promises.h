// The three promises of the behaviour page, checked on links and events that the engine has matched.
#pragma once

#include "model.h"

typedef struct promises {
    // Whom each side has been told that it overlaps, going by events alone.
    ident_list *told_components, *told_actors;
    size_t events_read;
    bool used_silence, used_trust; // each voids some of the promises
} promises;

promises make_promises(const model *m);
void note_operation(promises *kept, const operation *op);

// Each returns the promise that is broken, or null.
const char *check_alternation(promises *kept, model *m);
const char *check_links(const promises *kept, const model *m);
const char *check_all_ended(const promises *kept, const model *m);

// Whether check_links has anything to say.
bool links_are_promised(const promises *kept, const model *m);
