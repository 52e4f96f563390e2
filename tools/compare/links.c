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
    if (pair->linked[trace] == is_begin(told->kind) && known->redundant[trace]++ == 0)
        known->first_redundant[trace] = *told;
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

static void open_dispute(links *known, pair_state *pair, int64_t frame)
{
    int linked_in = pair->linked[EXPECTED] ? EXPECTED : ACTUAL;
    known->disputes[linked_in]++;
    known->open_disputes++;
    pair->dispute = allocate(1, sizeof(dispute));
    *pair->dispute =
        (dispute){.subject = {.frame = frame,
                              .place = {pair->place[EXPECTED], pair->place[ACTUAL]},
                              .kind = pair->key.of_actors ? TRACE_ACTOR_BEGIN : TRACE_BEGIN,
                              .self = pair->key.lower,
                              .other = pair->key.higher},
                  .line = {pair->line[EXPECTED], pair->line[ACTUAL]},
                  .linked_in = linked_in,
                  .late = pair->linked[EXPECTED] == pair->was_linked[EXPECTED] ? EXPECTED : ACTUAL};
}

static void close_dispute(links *known, pair_state *pair, int64_t frame)
{
    dispute *over = pair->dispute;
    over->closed = true;
    over->last_frame = frame - (frame > INT64_MIN);
    over->caught_up = pair->linked[over->late] != pair->was_linked[over->late];
    array_push(&known->closed, *over);
    free(over);
    pair->dispute = NULL;
    known->open_disputes--;
}

void close_open_disputes(links *known)
{
    known->closed.count = 0;
    for (size_t i = 0; i < known->pairs.count; i++)
        if (known->pairs.items[i].dispute)
            array_push(&known->closed, *known->pairs.items[i].dispute);
}

bool settle_links(links *known, int64_t frame, dispute *first_opened)
{
    bool opened = false;
    known->closed.count = 0;
    for (size_t i = 0; i < known->touched.count; i++) {
        pair_state *pair = &known->pairs.items[known->touched.items[i]];
        bool disputed = pair->linked[EXPECTED] != pair->linked[ACTUAL];
        bool changed = memcmp(pair->linked, pair->was_linked, sizeof pair->linked) != 0;
        if (changed && pair->dispute)
            close_dispute(known, pair, frame);
        if (changed && disputed) {
            open_dispute(known, pair, frame);
            if (!opened)
                *first_opened = *pair->dispute;
            opened = true;
        }
        memcpy(pair->was_linked, pair->linked, sizeof pair->linked);
        pair->touched = false;
    }
    known->touched.count = 0;
    if (known->pairs.count >= 2 * known->last_count + FEWEST_WORTH_FORGETTING)
        forget_unlinked(known);
    return opened;
}

void free_links(links *known)
{
    for (size_t i = 0; i < known->pairs.count; i++)
        free(known->pairs.items[i].dispute);
    id_table_free(&known->keys);
    array_free(&known->pairs);
    array_free(&known->touched);
    array_free(&known->closed);
}
