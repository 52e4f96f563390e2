// An id that is in a frame twice, and what it may say about the table.
#include "formats/csv/headings.h"
#include "formats/trajectory/advice.h"
#include "formats/trajectory/reading.h"

#include <inttypes.h>

enum {
    MOST_IDS_LEFT_OUT = 8
};

typedef struct repeats {
    const table_row *first, *second; // the earliest two
    int64_t frame;
    ARRAY(uint32_t) ids;
} repeats;

static repeats find_repeats(const reading *reader)
{
    const table_rows *table = reader->table;
    repeats found = {0};
    bool *listed = allocate(table->objects.count, sizeof *listed);
    for (size_t i = 0; i < table->frames.count; i++) {
        const table_frame *frame = &table->frames.items[i];
        for (uint32_t place = frame->first; place < frame->first + frame->count; place++) {
            const table_row *row = ordered_row(table, place);
            uint32_t earlier = reader->after_earlier[place];
            if (earlier <= frame->first || listed[row->object])
                continue;
            if (!found.ids.count)
                found = (repeats){ordered_row(table, earlier - 1), row, frame->number, {0}};
            listed[row->object] = true;
            array_push(&found.ids, row->object);
        }
    }
    free(listed);
    return found;
}

static bool is_called_id(const reading *reader, size_t field)
{
    const table_file *file = &reader->columns.file;
    return file->headings.count && resemblance(file->headings.items[field], "*id") >= 0;
}

// The field, such as a match's number, that kept its first value longest before it changed between
// the two rows. A measurement may stand still for a while too, but it has a fraction.
static size_t find_run_field(const reading *reader, const repeats *found)
{
    size_t best = NO_FIELD, most_rows = 1;
    for (size_t field = 0; field < reader->first_values.count; field++) {
        const first_value *start = &reader->first_values.items[field];
        char room[WHOLE_NUMBER_ROOM];
        bool is_label = !is_used(&reader->columns, field) && !is_missing(start->value) &&
                        (!looks_like_number(start->value) || as_whole_number(start->value, '.', room));
        bool wins_ties = best != NO_FIELD && is_called_id(reader, field) && !is_called_id(reader, best);
        if (is_label && start->rows + wins_ties > most_rows && start->changed_line > found->first->line &&
            start->changed_line <= found->second->line) {
            best = field;
            most_rows = start->rows;
        }
    }
    return best;
}

static void append_remedy(const reading *reader, const repeats *found, problem *why)
{
    const table_columns *columns = &reader->columns;
    const id_table *ids = &reader->table->ids;
    bool are_placeholders = found->ids.count == 1 && is_placeholder(id_table_text(ids, found->ids.items[0]));
    bool are_few = found->ids.count <= MOST_IDS_LEFT_OUT && 2 * found->ids.count <= id_table_count(ids);
    size_t run = are_placeholders ? NO_FIELD : find_run_field(reader, found);
    if (run != NO_FIELD) {
        append(why, "; if the table holds several runs or groups, take one at a time, as with ");
        append_condition(why, &columns->file, run, "=", reader->first_values.items[run].value);
    } else if (are_few && has_role(columns, ROLE_ID)) {
        append(why, are_placeholders ? "; if it marks rows that are no object's, leave them out with"
                                     : "; mend the rows, or leave out the ids that repeat with");
        for (size_t i = 0; i < found->ids.count; i++) {
            append(why, " ");
            append_condition(why, &columns->file, columns->fields[ROLE_ID],
                             "!=", id_table_text(ids, found->ids.items[i]));
        }
    } else {
        append(why, "; give --columns an id that tells the objects apart, or keep one run with --where");
        append_fields(why, &columns->file);
    }
}

bool check_repeats(const reading *reader)
{
    repeats found = find_repeats(reader);
    if (!found.ids.count)
        return true;
    fail(reader->why, "id \"%.200s\" is in frame %" PRId64 " twice; it is also on line %" PRIu32,
         id_table_text(&reader->table->ids, found.second->object), found.frame, found.first->line);
    append_remedy(reader, &found, reader->why);
    array_free(&found.ids);
    return locate(reader->why, reader->columns.file.name, found.second->line);
}
