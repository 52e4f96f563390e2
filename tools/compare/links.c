#include "compare/links.h"

enum {
    FEWEST_WORTH_FORGETTING = 4096
};

static uint32_t number_of(links *known, pair_key key)
{
    return id_table_add(&known->keys, (const char *)&key, sizeof key);
}

void track_link(links *known, int trace, const event *told)
{
    bool ascending = told->self < told->other;
    pair_key key = {names_actors(told->kind), ascending ? told->self : told->other,
                    ascending ? told->other : told->self};
    uint32_t number = number_of(known, key);
    if (number == known->pairs.count)
        array_push(&known->pairs, (pair_state){.key = key});

    pair_state *pair = &known->pairs.items[number];
    if (!pair->touched) {
        pair->touched = true;
        pair->line[!trace] = 0;
        pair->place[!trace] = told->place[!trace];
        array_push(&known->touched, number);
    }
    if (pair->linked[trace] == is_begin(told->kind) && known->strays[trace]++ == 0)
        known->first_stray[trace] = *told;
    pair->linked[trace] = is_begin(told->kind);
    pair->line[trace] = told->line;
    pair->place[trace] = told->place[trace];
}

// Keeps memory in proportion to the links open at once, however long the traces are.
static void forget_unlinked(links *known)
{
    id_table_free(&known->keys);
    size_t kept = 0;
    for (size_t i = 0; i < known->pairs.count; i++) {
        pair_state pair = known->pairs.items[i];
        if (pair.linked[EXPECTED] || pair.linked[ACTUAL]) {
            known->pairs.items[number_of(known, pair.key)] = pair;
            kept++;
        }
    }
    known->pairs.count = known->last_count = kept;
}

bool settle_links(links *known, pair_state *first_dispute)
{
    bool opened = false;
    for (size_t i = 0; i < known->touched.count; i++) {
        pair_state *pair = &known->pairs.items[known->touched.items[i]];
        bool disputed = pair->linked[EXPECTED] != pair->linked[ACTUAL];
        if (disputed && !pair->disputed) {
            known->disputes[pair->linked[EXPECTED] ? EXPECTED : ACTUAL]++;
            if (!opened)
                *first_dispute = *pair;
            opened = true;
        }
        known->open_disputes += (int)disputed - (int)pair->disputed;
        pair->disputed = disputed;
        pair->touched = false;
    }
    known->touched.count = 0;
    if (known->pairs.count >= 2 * known->last_count + FEWEST_WORTH_FORGETTING)
        forget_unlinked(known);
    return opened;
}

void free_links(links *known)
{
    id_table_free(&known->keys);
    array_free(&known->pairs);
    array_free(&known->touched);
}
