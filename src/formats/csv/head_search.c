#include "formats/csv/head_search.h"

#include "formats/csv/cells.h"
#include "formats/csv/headings.h"
#include "support/text.h"

#include <string.h>

// Separators that also turn up inside fields are tried last.
static const char separators[] = {'\t', ';', ',', ' '};

enum {
    LEAST_WIDE_FIELDS = 3 // a frame, an x and a y
};

typedef struct search {
    splitter *text;
    const mapping *map;
    const key_role *keys;
} search;

// A line that could be the header.
typedef struct candidate {
    size_t line, field_count;
    char separator;
    size_t score;      // KEY_COUNT if it names every key, and 0 for no candidate
    size_t role_count; // how many roles of any kind it names
} candidate;

static size_t find_column(const split_row *row, const char *heading)
{
    for (size_t i = 0; i < row->filled; i++)
        if (same_heading(row->fields[i], heading) ||
            same_heading(split_heading(row->fields[i]).name, heading))
            return i;
    return NO_FIELD;
}

static bool names_column(const split_row *row, const char *heading)
{
    return find_column(row, heading) != NO_FIELD;
}

static size_t count_roles(const search *look, const split_row *row)
{
    size_t named = 0;
    for (size_t role = 0; role < look->map->role_count; role++)
        named += names_column(row, look->map->sources[role].heading);
    return named;
}

static size_t header_score(const search *look, const split_row *row)
{
    size_t named = 0, missing = 0;
    for (size_t key = 0; key < KEY_COUNT; key++) {
        const source *from = &look->map->sources[look->keys[key].role];
        if (from->position == NO_FIELD)
            ++*(names_column(row, from->heading) ? &named : &missing);
    }
    return named && !missing ? KEY_COUNT : named >= 2 ? named : 0;
}

// What the row holds for a key if there is no header.
static const char *bare_cell(const search *look, const split_row *row, size_t key)
{
    size_t position = look->map->sources[look->keys[key].role].position;
    return field_text(row, position == NO_FIELD ? key : position);
}

static bool is_data(const search *look, const split_row *row)
{
    bool may_start_with_hash = false;
    for (size_t key = 0; key < KEY_COUNT; key++) {
        const char *cell = bare_cell(look, row, key);
        if (look->keys[key].is_number ? !looks_like_number(cell) : !cell[0])
            return false;
        may_start_with_hash |= !look->keys[key].is_number && cell == row->fields[0];
    }
    return !row->is_comment || may_start_with_hash;
}

// A row with a mistake in it must not pass for a title.
static bool is_damaged_data(const search *look, const split_row *row, char separator)
{
    bool damaged =
        looks_like_number(bare_cell(look, row, 0)) && (count_numbers(row) >= 2 || separator != ' ');
    for (size_t key = 1; key < KEY_COUNT; key++)
        damaged |= look->keys[key].is_number && looks_like_number(bare_cell(look, row, key));
    return damaged && !row->is_comment;
}

bool serves_without_header(const mapping *map, size_t field_count)
{
    bool has_position = false;
    for (size_t role = 0; role < map->role_count; role++) {
        if (map->sources[role].chosen && map->sources[role].position == NO_FIELD)
            return false;
        has_position |= map->sources[role].chosen;
    }
    return has_position || field_count == KEY_COUNT;
}

// Finds a header with some headings missing. A title looks the same, so this is a last resort.
static size_t find_short_header(const search *look, size_t line, size_t field_count, char separator)
{
    split_row row;
    while (line-- > 0)
        if (try_row(look->text, line, separator, &row) && !count_numbers(&row) &&
            2 * row.filled > field_count && (row.count == field_count || row.count + 1 == field_count))
            return line;
    return NO_FIELD;
}

// The first good row has been found. What is above it is titles, damaged rows, a header or its units.
static table_start start_above(const search *look, size_t line, char separator)
{
    table_start found = {NO_FIELD, line, line, separator, separator};
    split_row row;
    try_row(look->text, line, separator, &row);
    size_t filled = row.filled, count = row.count, most_roles = 0;
    for (size_t above = 0; above < found.first_row; above++) {
        if (!try_row(look->text, above, separator, &row))
            continue;
        bool wide_enough =
            row.filled == filled || (row.filled > filled && separator != ' ' && !row.is_comment);
        if (is_damaged_data(look, &row, separator)) {
            found.first_row = above;
        } else if (wide_enough && count_roles(look, &row) >= most_roles) {
            most_roles = count_roles(look, &row);
            found.header = above;
        }
    }
    if (found.header == NO_FIELD && !serves_without_header(look->map, filled))
        found.header = find_short_header(look, line, count, separator);
    return found;
}

static table_start start_at(candidate header)
{
    return (table_start){header.line, .header_separator = header.separator, .separator = header.separator};
}

// A header that was typed by hand may not be separated as the rows are.
static table_start start_over_row(const search *look, candidate header, size_t line, char separator)
{
    table_start found = start_at(header);
    split_row row;
    if (!try_row(look->text, line, header.separator, &row) || row.count == 1)
        found.separator = separator;
    return found;
}

// A title above the header may mention the columns too, and so may a row of labels under it.
static bool is_better(candidate later, candidate best)
{
    if (later.score != best.score)
        return later.score > best.score;
    bool labels_best = later.separator == best.separator && later.field_count == best.field_count &&
                       later.role_count < best.role_count;
    return later.score && later.line > best.line && !labels_best;
}

// With no good row to go by, the first line that has enough fields gives the most telling message.
static bool find_wide_line(const search *look, table_start *found)
{
    split_row row;
    for (size_t line = 0; line < head_line_count(look->text); line++) {
        for (size_t i = 0; i < COUNT_OF(separators); i++) {
            if (!try_row(look->text, line, separators[i], &row) || row.filled < KEY_COUNT)
                continue;
            *found = is_damaged_data(look, &row, separators[i])
                         ? start_above(look, line, separators[i])
                         : start_at((candidate){.line = line, .separator = separators[i]});
            return true;
        }
    }
    return false;
}

bool find_start(splitter *text, const mapping *map, const key_role keys[KEY_COUNT], table_start *found)
{
    const search look = {text, map, keys};
    candidate best = {0};
    for (size_t line = 0; line < head_line_count(text); line++) {
        for (size_t i = 0; i < COUNT_OF(separators); i++) {
            split_row row;
            if (!try_row(text, line, separators[i], &row))
                continue;
            bool under_header = best.score == KEY_COUNT && separators[i] == best.separator &&
                                !row.is_comment && count_numbers(&row) >= 2;
            if (under_header || is_data(&look, &row)) {
                *found = best.score ? start_over_row(&look, best, line, separators[i])
                                    : start_above(&look, line, separators[i]);
                return true;
            }
            candidate next = {line, row.count, separators[i], header_score(&look, &row), 0};
            next.role_count = next.score ? count_roles(&look, &row) : 0;
            best = is_better(next, best) ? next : best;
        }
    }
    *found = start_at(best);
    return best.score || find_wide_line(&look, found);
}

// Headings may be numbers, such as those on players' shirts, but none has a fraction.
static bool has_fraction(const split_row *row)
{
    for (size_t i = 0; i < row->filled; i++)
        if (strpbrk(row->fields[i], ".,") && looks_like_number(row->fields[i]))
            return true;
    return false;
}

// Reads down to the first row with one separator. A title has fewer fields than a header.
static bool try_wide_start(splitter *text, const source *shared, table_start *found)
{
    size_t field = shared->position, header_width = 0;
    bool is_named = false;
    for (size_t line = 0; line < head_line_count(text); line++) {
        split_row row;
        if (!try_row(text, line, found->separator, &row) || row.count < LEAST_WIDE_FIELDS || !row.filled)
            continue;
        bool is_data =
            looks_like_number(field_text(&row, field)) || (has_fraction(&row) && count_numbers(&row) > 1);
        if (is_data && !row.is_comment && (found->separator != ' ' || 2 * count_numbers(&row) > row.count)) {
            found->first_row = found->good_row = line;
            found->header = 2 * header_width > row.count || is_named ? found->header : NO_FIELD;
            return true;
        }
        bool names_it = shared->position == NO_FIELD && names_column(&row, shared->heading);
        if (names_it || (!is_named && 2 * row.count > header_width)) {
            found->header = line;
            header_width = row.count;
            field = names_it ? find_column(&row, shared->heading) : field;
            is_named = names_it;
        }
    }
    return false;
}

bool find_wide_start(splitter *text, const source *shared, table_start *found)
{
    for (size_t i = 0; i < COUNT_OF(separators); i++) {
        *found = start_at((candidate){.line = NO_FIELD, .separator = separators[i]});
        if (try_wide_start(text, shared, found))
            return true;
    }
    return false;
}
