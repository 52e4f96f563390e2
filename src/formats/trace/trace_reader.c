#include "formats/trace/trace_reader.h"

#include "formats/trace/json_records.h"
#include "formats/trace/table_records.h"

static const char *const role_names[LOG_ROLE_COUNT] = {"frame", "event", "self", "other"};

enum {
    FIRST_BYTES = 1 << 16 // enough to tell a table from JSON
};

trace_reader *open_trace_lines(line_reader *lines)
{
    trace_reader *reader = allocate(1, sizeof *reader);
    reader->lines = lines;
    reader->roles = (mapping){.option = "--log-columns", .roles = role_names, .role_count = LOG_ROLE_COUNT};
    for (log_role role = 0; role < LOG_ROLE_COUNT; role++)
        forget_role(&reader->roles, role);
    return reader;
}

bool describe_log(trace_reader *reader, const char *columns, const char *names, problem *why)
{
    if (!parse_mapping(&reader->roles, columns, why))
        return false;
    for (log_role role = 0; role < LOG_ROLE_COUNT; role++)
        if (reader->roles.sources[role].refused)
            return fail(why, "--log-columns cannot leave out %s; give it a column", role_names[role]);
    return parse_event_names(&reader->names, names, why);
}

static bool choose_format(trace_reader *reader, problem *why)
{
    size_t count;
    const char *bytes = peek_bytes(reader->lines, FIRST_BYTES, &count, why);
    if (!bytes)
        return false;
    reader->started = true;
    reader->is_table = !find_json_key(bytes, reader->roles.sources[LOG_EVENT].heading) &&
                       !find_json_key(bytes, "format") && starts_log_table(reader, bytes, count);
    return !reader->is_table || open_log_table(reader, why);
}

bool suggest_event_names(const trace_reader *reader, problem *message)
{
    return append_likely_names(message, &reader->names, &reader->pair_names);
}

// A log that was not understood must not pass for one in which nothing happened.
static bool check_understood(const trace_reader *reader, problem *why)
{
    const char *file = lines_name(reader->lines);
    if (reader->passed.lines && !reader->is_trace)
        return fail(
            why,
            "%s is not a trace: it has no JSON object with an \"%.80s\", and no table of events. If it is "
            "a log with other keys or headings, give it first and name them: --log-columns "
            "frame=NAME,event=NAME,self=NAME,other=NAME",
            file, reader->roles.sources[LOG_EVENT].heading);
    if (reader->has_events || !id_table_count(&reader->pair_names))
        return true;
    fail(why, "%s has no event that is known here, only", file);
    for (uint32_t i = 0; i < id_table_count(&reader->pair_names); i++)
        append(why, "%s \"%.40s\"", i ? "," : "", id_table_text(&reader->pair_names, i));
    append(why, "; give the log first, and use ");
    return !suggest_event_names(reader, why) && append(why, "--event-names begin=NAME,end=NAME");
}

read_state read_trace(trace_reader *reader, trace_record *record, problem *why)
{
    if (!reader->started && !choose_format(reader, why))
        return READ_FAILED;
    for (;;) {
        text_line line = {0};
        read_state state = reader->is_table ? read_row(&reader->table, reader->fields[LOG_FRAME] == 0, why)
                                            : read_filled_line(reader->lines, &line, why);
        if (state != READ_OK)
            return state == READ_END && check_understood(reader, why) ? READ_END : READ_FAILED;
        *record = (trace_record){.file = lines_name(reader->lines),
                                 .line = reader->is_table ? reader->table.row.line : line.number};
        state = reader->is_table ? read_table_record(reader, record, why)
                                 : read_json_record(reader, line.text, record, why);
        if (state == READ_FAILED)
            locate(why, record->file, record->line);
        if (state != READ_END)
            return state;
    }
}

const passed_over *trace_passed_over(const trace_reader *reader)
{
    return &reader->passed;
}

void close_trace(trace_reader *reader)
{
    if (!reader)
        return;
    json_decref(reader->object);
    array_free(&reader->overlaps);
    array_free(&reader->row_text);
    close_table_file(&reader->table);
    id_table_free(&reader->passed.other_names);
    id_table_free(&reader->pair_names);
    free_event_names(&reader->names);
    free(reader->roles.text);
    close_lines(reader->lines);
    free(reader);
}
