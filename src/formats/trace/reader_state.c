#include "formats/trace/reader_state.h"

enum {
    MOST_NAMES_KEPT = 12
};

static void keep_name(id_table *names, const char *name)
{
    if (id_table_count(names) < MOST_NAMES_KEPT)
        id_table_add(names, name, strlen(name));
}

read_state identify_event(trace_reader *reader, const char *name, int sides, trace_record *record,
                          problem *why)
{
    reader->is_trace = true;
    bool known = find_event(&reader->names, name, reader->is_table, &record->kind);
    bool is_spell = is_query(record->kind) && sides < 2; // games have a "cast" of their own
    if (record->kind != OTHER_EVENT && !is_spell) {
        reader->has_events = true;
        return READ_OK;
    }
    if (!known && !check_spelling(&reader->names, name, sides, why))
        return READ_FAILED;
    reader->passed.other_events++;
    keep_name(&reader->passed.other_names, name);
    if (!known && sides == 2)
        keep_name(&reader->pair_names, name);
    return READ_END;
}
