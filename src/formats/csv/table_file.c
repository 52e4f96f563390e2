#include "formats/csv/table_file.h"

#include "formats/csv/cells.h"
#include "formats/csv/head_search.h"
#include "formats/csv/headings.h"

#include <inttypes.h>
#include <string.h>

enum {
    MOST_FIELDS_LISTED = 24
};

bool next_sample(const table_file *file, size_t *cursor, split_row *row)
{
    while (file->first_row + *cursor < head_line_count(file->text))
        if (try_row(file->text, file->first_row + (*cursor)++, file->separator, row) && !row->is_comment &&
            count_numbers(row))
            return true;
    return false;
}

static bool is_new_row_name(id_table *names, const split_row *row)
{
    uint32_t known = id_table_count(names);
    return id_table_add(names, row->fields[0], strlen(row->fields[0])) == known;
}

// Every row has one field more than the header, and the first is never the same twice.
static bool starts_rows_with_names(const table_file *file)
{
    id_table names = {0};
    bool fits = true, overflows = false;
    split_row row;
    for (size_t cursor = 0; fits && next_sample(file, &cursor, &row);) {
        fits = row.count == file->headings.count + 1 && is_new_row_name(&names, &row);
        overflows |= row.filled == row.count;
    }
    id_table_free(&names);
    return fits && overflows;
}

// Where spaces separate, "x (m)" comes as two fields.
static void add_heading(table_file *file, const char *text, bool joins_units)
{
    if (!joins_units || !file->headings.count || (text[0] != '(' && text[0] != '[')) {
        array_push(&file->headings, copy_text(text));
        return;
    }
    char **last = &file->headings.items[file->headings.count - 1];
    char *joined = format_text("%.200s %s", *last, text);
    free(*last);
    *last = joined;
}

static bool has_blank_heading(const table_file *file)
{
    for (size_t i = 0; i < file->headings.count; i++)
        if (!file->headings.items[i][0])
            return true;
    return false;
}

static void read_header(table_file *file, const table_start *start, bool is_wide)
{
    split_row row;
    size_t cursor = 0;
    try_row(file->text, start->header, start->header_separator, &row);
    size_t field_count = row.count;
    file->line = row.line;
    file->first_row = is_wide ? start->first_row : line_after_row(file->text);
    bool joins_units =
        start->header_separator == ' ' && next_sample(file, &cursor, &row) && row.count != field_count;

    try_row(file->text, start->header, start->header_separator, &row);
    for (size_t i = 0; i < row.count; i++)
        add_heading(file, row.fields[i], joins_units);
    // Where a name stands over an object's first column alone, the last blanks may have been trimmed.
    if (is_wide && has_blank_heading(file) && try_row(file->text, file->first_row, file->separator, &row))
        while (file->headings.count < row.count)
            add_heading(file, "", false);
    file->has_row_names = starts_rows_with_names(file);
    if (file->has_row_names) {
        array_push(&file->headings, NULL);
        memmove(file->headings.items + 1, file->headings.items, (file->headings.count - 1) * sizeof(char *));
        file->headings.items[0] = copy_text("");
    }
    file->width = file->headings.count;
}

static bool read_first_row(table_file *file, const table_start *start, const mapping *map,
                           const key_role keys[KEY_COUNT], problem *why)
{
    split_row row;
    try_row(file->text, start->good_row, file->separator, &row);
    file->width = row.count;
    file->line = row.line;
    file->first_row = start->first_row;
    if (serves_without_header(map, row.filled))
        return true;
    // The order of the columns cannot be told from their numbers, so no positions are offered.
    fail(why, "there are %zu columns and no header, so give each role its position: %s ", row.filled,
         map->option);
    for (size_t key = 0; key < KEY_COUNT; key++)
        append(why, "%s%s=N", key ? "," : "", map->roles[keys[key].role]);
    append(why, " (see the data's own notes, as files differ in their order)");
    append_fields(why, file);
    return false;
}

bool open_table_file(table_file *file, line_reader *lines, const mapping *map, const key_role keys[KEY_COUNT],
                     problem *why)
{
    *file = (table_file){.name = lines_name(lines), .text = open_splitter(lines, why)};
    if (!file->text)
        return false;
    if (!head_line_count(file->text))
        return fail(why, "%s is empty", file->name);
    table_start start;
    if (map->repeat && !find_wide_start(file->text, &map->sources[keys[0].role], &start))
        return fail_at(why, file->name, 1,
                       "none of the first %d lines has a number for its %s; give that its column with %s",
                       HEAD_LINES, map->roles[keys[0].role], map->option);
    if (!map->repeat && !find_start(file->text, map, keys, &start))
        return fail_at(
            why, file->name, 1,
            "expected a table with the columns %s, %s, %s and %s, separated by commas, semicolons, "
            "tabs or spaces, within the first %d lines",
            map->roles[keys[0].role], map->roles[keys[1].role], map->roles[keys[2].role],
            map->roles[keys[3].role], HEAD_LINES);
    file->separator = start.separator;
    if (start.header != NO_FIELD)
        read_header(file, &start, map->repeat > 0);
    else if (!read_first_row(file, &start, map, keys, why))
        return locate(why, file->name, file->line);
    rewind_table_file(file);
    return true;
}

void rewind_table_file(table_file *file)
{
    start_rows(file->text, file->first_row, file->separator);
}

void close_table_file(table_file *file)
{
    for (size_t i = 0; i < file->headings.count; i++)
        free(file->headings.items[i]);
    array_free(&file->headings);
    id_table_free(&file->row_names);
    if (file->text)
        close_splitter(file->text);
}

static size_t find_heading(const table_file *file, const char *wanted, bool with_unit, size_t from)
{
    for (size_t i = from; i < file->headings.count; i++) {
        const char *heading = file->headings.items[i];
        if (same_heading(with_unit ? split_heading(heading).name : heading, wanted))
            return i;
    }
    return NO_FIELD;
}

size_t find_field(const table_file *file, const source *from, size_t *duplicate)
{
    *duplicate = NO_FIELD;
    if (from->position != NO_FIELD)
        return from->position;
    bool with_unit = find_heading(file, from->heading, false, 0) == NO_FIELD;
    size_t field = find_heading(file, from->heading, with_unit, 0);
    if (field != NO_FIELD)
        *duplicate = find_heading(file, from->heading, with_unit, field + 1);
    return field;
}

static bool fail_for_duplicates(const table_file *file, const mapping *map, size_t role, size_t first,
                                size_t second, problem *why)
{
    fail(why, "columns %zu and %zu are both called \"%.80s\"; for the first use ", first + 1, second + 1,
         map->sources[role].heading);
    mapping choice = *map;
    choice.sources[role] = source_of(file, first);
    append_mapping(why, &choice);
    append(why, " and for the second ");
    choice.sources[role] = source_of(file, second);
    append_mapping(why, &choice);
    return false;
}

bool place_roles(const table_file *file, const mapping *map, const key_role keys[KEY_COUNT],
                 const bool *wanted, size_t *fields, problem *why)
{
    for (size_t role = 0; role < map->role_count; role++) {
        size_t duplicate = NO_FIELD;
        fields[role] = wanted[role] ? find_field(file, &map->sources[role], &duplicate) : NO_FIELD;
        if (duplicate != NO_FIELD)
            return fail_for_duplicates(file, map, role, fields[role], duplicate, why);
        for (size_t key = 0; key < KEY_COUNT; key++)
            if (!file->headings.count && keys[key].role == role && fields[role] == NO_FIELD)
                fields[role] = key;
        if (fields[role] != NO_FIELD && fields[role] >= file->width) {
            fail(why, "%s puts %s in column %zu, but there are only %zu", map->option, map->roles[role],
                 fields[role] + 1, file->width);
            append_fields(why, file);
            return false;
        }
    }
    return true;
}

bool check_shared_fields(const table_file *file, const mapping *map, const size_t *fields, size_t lone_roles,
                         problem *why)
{
    for (size_t role = 0; role < map->role_count; role++) {
        for (size_t other = 0; other < role && other < lone_roles; other++) {
            if (fields[role] == NO_FIELD || fields[other] != fields[role])
                continue;
            fail(why, "column %zu would be both %s and %s; place each with %s", fields[role] + 1,
                 map->roles[other], map->roles[role], map->option);
            append_fields(why, file);
            return false;
        }
    }
    return true;
}

read_state read_row(table_file *file, bool skip_comments, problem *why)
{
    read_state state;
    do
        state = next_row(file->text, skip_comments, &file->row, why);
    while (state == READ_OK && !file->row.filled);
    return state;
}

bool repeats_header(table_file *file, size_t field)
{
    const char *text = field_text(&file->row, field - file->has_row_names);
    bool repeats = file->headings.count && text[0] && strcmp(text, file->headings.items[field]) == 0 &&
                   !looks_like_number(text);
    if (repeats)
        id_table_free(&file->row_names);
    return repeats;
}

// Too many fields are always a mistake. Too few are one if spaces separate, since any field may be the blank.
bool check_width(table_file *file, problem *why)
{
    const split_row *row = &file->row;
    if (row->filled > file->width || (row->count != file->width && file->separator == ' '))
        return fail(why, "the row has %zu fields, but line %" PRId64 " has %zu%s", row->filled, file->line,
                    file->width - file->has_row_names,
                    file->separator == ',' ? "; a comma inside a value needs quotes" : "");
    return !file->has_row_names || is_new_row_name(&file->row_names, row) ||
           fail(why,
                "the header is one field short, and the first field is not a row's name, as \"%.80s\" comes "
                "twice; add the missing heading",
                row->fields[0]);
}

source source_of(const table_file *file, size_t field)
{
    source named = {file->headings.count ? file->headings.items[field] : "", NO_FIELD, .chosen = true};
    size_t duplicate;
    bool is_clear = named.heading[0] && strlen(named.heading) < HEADING_ROOM &&
                    !strpbrk(named.heading, ",=!\t\n") && !looks_like_number(named.heading) &&
                    !same_heading(named.heading, "none") && find_field(file, &named, &duplicate) == field &&
                    duplicate == NO_FIELD;
    named.position = is_clear ? NO_FIELD : field;
    return named;
}

size_t find_lookalike(const table_file *file, const char *patterns, const size_t *taken, size_t taken_count)
{
    size_t best = NO_FIELD;
    int best_place = 0;
    for (size_t field = 0; field < file->headings.count; field++) {
        int place = resemblance(file->headings.items[field], patterns);
        for (size_t i = 0; i < taken_count; i++)
            place = taken[i] == field ? -1 : place;
        if (place >= 0 && (best == NO_FIELD || place < best_place)) {
            best = field;
            best_place = place;
        }
    }
    return best;
}

void append_field(problem *message, const table_file *file, size_t field)
{
    if (file->headings.count && file->headings.items[field][0])
        append(message, "\"%.40s\"", file->headings.items[field]);
    else
        append(message, "column %zu", field + 1);
}

void append_fields(problem *message, const table_file *file)
{
    split_row row = {.fields = file->headings.items, .filled = file->headings.count};
    size_t cursor = 0;
    if (!row.filled && !next_sample(file, &cursor, &row))
        return;
    append(message, "\n%s", file->headings.count ? "The header has" : "The first row has");
    for (size_t i = 0; i < row.filled && i < MOST_FIELDS_LISTED; i++)
        append(message, "%s %zu: \"%.24s\"", i ? "," : "", i + 1, row.fields[i]);
    if (row.filled > MOST_FIELDS_LISTED)
        append(message, " and %zu more", row.filled - MOST_FIELDS_LISTED);
}
