#include "formats/csv/splitter.h"

#include "support/memory.h"
#include "support/text.h"

#include <csv.h>
#include <string.h>

enum {
    PARSER_OPTIONS = CSV_EMPTY_IS_NULL | CSV_REPALL_NL
};

struct splitter {
    line_reader *lines;
    ARRAY(text_line) head; // copies
    size_t next_head_line;
    bool trying; // stay within the head
    char separator;
    struct csv_parser parser;

    ARRAY(char) text; // the row's fields, each with a terminator
    ARRAY(char *) fields;
    size_t field_count;
    bool row_ended;
};

static void take_field(void *field, size_t length, void *context)
{
    splitter *text = context;
    if (!field && text->separator == ' ')
        return; // the gap between two spaces
    array_reserve(&text->text, text->text.count + length + 1);
    if (field)
        memcpy(text->text.items + text->text.count, field, length);
    text->text.count += length;
    text->text.items[text->text.count++] = '\0';
    text->field_count++;
}

static void end_row(int terminator, void *context)
{
    (void)terminator;
    ((splitter *)context)->row_ended = true;
}

static void rewind_to(splitter *text, size_t head_line, char separator)
{
    csv_free(&text->parser);
    csv_init(&text->parser, PARSER_OPTIONS);
    csv_set_delim(&text->parser, (unsigned char)separator);
    csv_set_blk_size(&text->parser, 1 << 16); // its buffer grows by this, not by doubling
    text->separator = separator;
    text->next_head_line = head_line;
}

static read_state next_line(splitter *text, text_line *line, problem *why)
{
    if (text->next_head_line < text->head.count) {
        *line = text->head.items[text->next_head_line++];
        return READ_OK;
    }
    return text->trying ? READ_END : read_filled_line(text->lines, line, why);
}

static bool feed(splitter *text, const char *bytes, size_t length)
{
    return csv_parse(&text->parser, bytes, length, take_field, end_row, text) == length;
}

// libcsv takes one separator, so where runs of spaces separate, tabs are fed to it as spaces.
static bool feed_line(splitter *text, const char *line, size_t length)
{
    for (const char *tab; text->separator == ' ' && (tab = memchr(line, '\t', length));) {
        if (!feed(text, line, (size_t)(tab - line)) || !feed(text, " ", 1))
            return false;
        length -= (size_t)(tab + 1 - line);
        line = tab + 1;
    }
    return feed(text, line, length) && feed(text, "\n", 1);
}

static void list_fields(splitter *text, split_row *row)
{
    array_reserve(&text->fields, text->field_count);
    row->fields = text->fields.items;
    row->count = text->field_count;
    row->filled = 0;
    char *field = text->text.items;
    for (size_t i = 0; i < row->count; i++) {
        size_t length = strlen(field);
        bool padded = length && ((unsigned char)field[0] <= ' ' || (unsigned char)field[length - 1] <= ' ');
        row->fields[i] = padded ? trim(field) : field;
        if (row->fields[i][0])
            row->filled = i + 1;
        field += length + 1;
    }
}

static bool opens_quote(const char *line, char separator)
{
    for (const char *quote = line; (quote = strchr(quote, '"')); quote++) {
        const char *start = quote;
        while (start > line && (start[-1] == ' ' || start[-1] == '\t') && start[-1] != separator)
            start--;
        if (start == line || start[-1] == separator || (separator == ' ' && start < quote))
            return true;
    }
    return false;
}

// A quoted field may hold line ends, so a row can take in the lines after its first.
static bool split_from(splitter *text, text_line line, split_row *row, problem *why)
{
    const char *file = lines_name(text->lines);
    row->line = line.number;
    text->text.count = text->field_count = 0;
    text->row_ended = false;
    // In a row that quotes no field, a quote can only be text, as in 6" wide.
    csv_set_opts(&text->parser, PARSER_OPTIONS | (opens_quote(line.text, text->separator) ? CSV_STRICT : 0));
    for (size_t bytes = line.length;; bytes += line.length) {
        if (!feed_line(text, line.text, line.length))
            return fail_at(why, file, row->line,
                           "a misplaced or unclosed quote; a field with a quote in it must be quoted, and "
                           "the quote doubled");
        if (text->field_count > MAX_FIELDS)
            return fail_at(why, file, row->line, "the row has more fields than the limit of %d", MAX_FIELDS);
        if (text->row_ended)
            break;
        read_state state = next_line(text, &line, why);
        if (state == READ_FAILED)
            return false;
        if (state == READ_END || bytes > MAX_LINE_BYTES)
            return fail_at(why, file, row->line, "a quote is opened and not closed");
    }
    list_fields(text, row);
    return true;
}

// A spreadsheet's errors start with '#' too, and must not make their rows vanish.
static bool is_comment(const char *line)
{
    static const char *const errors[] = {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!"};
    for (size_t i = 0; line[0] == '#' && i < COUNT_OF(errors); i++)
        if (strncmp(line, errors[i], strlen(errors[i])) == 0)
            return false;
    return line[0] == '#';
}

bool try_row(splitter *text, size_t head_line, char separator, split_row *row)
{
    problem ignored;
    text_line line = text->head.items[head_line];
    row->is_comment = is_comment(line.text);
    line.text += row->is_comment;
    line.length -= row->is_comment;
    text->trying = true;
    rewind_to(text, head_line + 1, separator);
    return split_from(text, line, row, &ignored);
}

void start_rows(splitter *text, size_t head_line, char separator)
{
    text->trying = false;
    rewind_to(text, head_line, separator);
}

read_state next_row(splitter *text, bool skip_comments, split_row *row, problem *why)
{
    text_line line;
    read_state state;
    do
        state = next_line(text, &line, why);
    while (state == READ_OK && skip_comments && is_comment(line.text));
    if (state != READ_OK)
        return state;
    row->is_comment = is_comment(line.text);
    return split_from(text, line, row, why) ? READ_OK : READ_FAILED;
}

size_t head_line_count(const splitter *text)
{
    return text->head.count;
}

size_t line_after_row(const splitter *text)
{
    return text->next_head_line;
}

splitter *open_splitter(line_reader *lines, problem *why)
{
    splitter *text = allocate(1, sizeof *text);
    text->lines = lines;
    read_state state = READ_OK;
    for (size_t bytes = 0; text->head.count < HEAD_LINES && bytes < MAX_LINE_BYTES;) {
        text_line line;
        state = read_filled_line(lines, &line, why);
        if (state != READ_OK)
            break;
        bytes += line.length;
        line.text = copy_text(line.text);
        array_push(&text->head, line);
    }
    if (state != READ_FAILED)
        return text;
    close_splitter(text);
    return NULL;
}

void close_splitter(splitter *text)
{
    for (size_t i = 0; i < text->head.count; i++)
        free(text->head.items[i].text);
    array_free(&text->head);
    array_free(&text->text);
    array_free(&text->fields);
    csv_free(&text->parser);
    free(text);
}
