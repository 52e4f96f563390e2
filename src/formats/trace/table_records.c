#include "formats/trace/table_records.h"

#include "formats/csv/cells.h"
#include "support/numbers.h"
#include "support/text.h"

static const key_role keys[KEY_COUNT] = {
    {LOG_FRAME, true}, {LOG_EVENT, false}, {LOG_SELF, false}, {LOG_OTHER, false}};

bool starts_log_table(const trace_reader *reader, const char *bytes, size_t count)
{
    const char *name = lines_name(reader->lines);
    if (has_extension(name, ".csv") || has_extension(name, ".tsv"))
        return count > 0;

    problem ignored;
    line_reader *lines = open_lines_in_memory(name, bytes, count);
    table_file trial;
    size_t found = 0, duplicate;
    if (open_table_file(&trial, lines, &reader->roles, keys, &ignored))
        for (log_role role = 0; role < LOG_ROLE_COUNT; role++)
            found += find_field(&trial, &reader->roles.sources[role], &duplicate) != NO_FIELD;
    close_table_file(&trial);
    close_lines(lines);
    return found >= 2;
}

static bool fail_for_headings(const trace_reader *reader, problem *why)
{
    static const char *const lookalikes[LOG_ROLE_COUNT] = {
        [LOG_FRAME] = "frame* *frame *tick step",
        [LOG_EVENT] = "signal event* callback action kind type",
        [LOG_SELF] = "self* area trigger sensor a first body[a1] shape[a1] object[a1] actor[a1] id[a1] actor",
        [LOG_OTHER] = "other* visitor b second body[b2] shape[b2] object[b2] actor[b2] id[b2] body"};
    mapping proposal = reader->roles;
    size_t taken[LOG_ROLE_COUNT];
    memcpy(taken, reader->fields, sizeof taken);
    fail(why, "no column is called");
    for (size_t role = 0, listed = 0; role < LOG_ROLE_COUNT; role++) {
        source *from = &proposal.sources[role];
        if (taken[role] != NO_FIELD)
            continue;
        append(why, "%s \"%.80s\"", listed++ ? " or" : "", from->heading);
        taken[role] = find_lookalike(&reader->table, lookalikes[role], taken, LOG_ROLE_COUNT);
        *from = taken[role] == NO_FIELD ? any_column() : source_of(&reader->table, taken[role]);
    }
    append(why, "; give the log first, and use ");
    append_mapping(why, &proposal);
    append_fields(why, &reader->table);
    return false;
}

static bool place_columns(trace_reader *reader, problem *why)
{
    static const bool wanted[LOG_ROLE_COUNT] = {true, true, true, true};
    if (!place_roles(&reader->table, &reader->roles, keys, wanted, reader->fields, why))
        return false;
    for (log_role role = 0; role < LOG_ROLE_COUNT; role++)
        if (reader->fields[role] == NO_FIELD)
            return fail_for_headings(reader, why);
    return check_shared_fields(&reader->table, &reader->roles, reader->fields, LOG_ROLE_COUNT, why);
}

bool open_log_table(trace_reader *reader, problem *why)
{
    return open_table_file(&reader->table, reader->lines, &reader->roles, keys, why) &&
           (place_columns(reader, why) || locate(why, reader->table.name, reader->table.line));
}

static const char *cell(const trace_reader *reader, log_role role)
{
    return field_text(&reader->table.row, reader->fields[role]);
}

static const char *join_row(trace_reader *reader)
{
    const split_row *row = &reader->table.row;
    reader->row_text.count = 0;
    for (size_t i = 0; i < row->filled; i++) {
        for (const char *at = row->fields[i]; *at; at++)
            array_push(&reader->row_text, *at);
        array_push(&reader->row_text, i + 1 == row->filled              ? '\0'
                                      : reader->table.separator == '\t' ? ' '
                                                                        : reader->table.separator);
    }
    return reader->row_text.items;
}

static char decimal_mark(const trace_reader *reader, const char *text)
{
    return reader->table.separator == ';' && strchr(text, ',') ? ',' : '.';
}

// A spreadsheet or a data frame may have made "7.0" of the id 7. Leading zeros are kept.
static bool read_id(trace_reader *reader, log_role role, const char **id, problem *why)
{
    if (!cell(reader, role)[0])
        return fail(why, "%s is missing", reader->roles.roles[role]);
    char room[WHOLE_NUMBER_ROOM];
    char *text = reader->table.row.fields[reader->fields[role]];
    char *mark = strrchr(text, decimal_mark(reader, text));
    if (mark && !mark[1 + strspn(mark + 1, "0")] && as_whole_number(text, *mark, room) && mark > text)
        *mark = '\0';
    *id = text;
    return true;
}

static bool read_cells(trace_reader *reader, trace_record *record, problem *why)
{
    char room[WHOLE_NUMBER_ROOM];
    const char *frame = cell(reader, LOG_FRAME);
    const char *digits = as_whole_number(frame, decimal_mark(reader, frame), room);
    record->text = join_row(reader);
    if (!check_width(&reader->table, why))
        return false;
    if (!digits || !parse_integer(digits, &record->frame))
        return fail(why,
                    "frame is \"%.80s\", which is not a whole number; a log needs the game's frame counter",
                    frame);
    return read_id(reader, LOG_SELF, &record->self, why) &&
           (!has_other(record->kind) || read_id(reader, LOG_OTHER, &record->other, why));
}

read_state read_table_record(trace_reader *reader, trace_record *record, problem *why)
{
    const char *event = cell(reader, LOG_EVENT);
    if (repeats_header(&reader->table, reader->fields[LOG_FRAME]))
        return READ_END;
    if (!looks_like_number(cell(reader, LOG_FRAME)) &&
        (reader->table.row.is_comment || !find_event(&reader->names, event, true, &record->kind))) {
        reader->passed.lines++;
        return READ_END;
    }
    if (!event[0]) {
        fail(why, "event is missing");
        return READ_FAILED;
    }
    int sides = !cell(reader, LOG_SELF)[0] ? 0 : cell(reader, LOG_OTHER)[0] ? 2 : 1;
    read_state state = identify_event(reader, event, sides, record, why);
    return state != READ_OK || read_cells(reader, record, why) ? state : READ_FAILED;
}
