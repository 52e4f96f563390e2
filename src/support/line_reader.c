#include "support/line_reader.h"

#include "support/byte_reader.h"
#include "support/memory.h"

#include <string.h>
#include <xxhash.h>

enum {
    READ_BYTES = 1 << 16
};

struct line_reader {
    char *name;
    byte_reader *file; // null for bytes in memory, or for those of a source
    byte_source source;
    bool exhausted;     // everything is in the buffer
    ARRAY(char) buffer; // a terminator follows its contents
    size_t start;       // of what has not been given out
    bool after_return;  // the latest line ended in CR, so an LF here belongs to it
    bool repeat;
    text_line latest;
    uint64_t digest;
};

static line_reader *new_reader(const char *name, byte_reader *file, size_t size)
{
    line_reader *reader = allocate(1, sizeof *reader);
    *reader = (line_reader){.name = copy_text(name), .file = file, .exhausted = !file};
    array_resize(&reader->buffer, size + 1);
    reader->buffer.count = size;
    return reader;
}

line_reader *open_lines(const char *path, problem *why)
{
    byte_reader *file = open_bytes(path, why);
    return file ? new_reader(file_label(path), file, 0) : NULL;
}

line_reader *open_lines_in_memory(const char *name, const void *bytes, size_t size)
{
    line_reader *reader = new_reader(name, NULL, size);
    memcpy(reader->buffer.items, bytes, size);
    return reader;
}

line_reader *open_lines_from(const char *name, byte_source source)
{
    line_reader *reader = new_reader(name, NULL, 0);
    reader->source = source;
    reader->exhausted = false;
    return reader;
}

static bool read_more(line_reader *reader, problem *why)
{
    size_t kept = reader->buffer.count - reader->start, got = 0;
    if (reader->start)
        memmove(reader->buffer.items, reader->buffer.items + reader->start, kept);
    reader->start = 0;
    array_reserve(&reader->buffer, kept + READ_BYTES + 1);

    char *room = reader->buffer.items + kept;
    bool read = reader->file ? read_bytes(reader->file, room, READ_BYTES, &got, why)
                             : reader->source.read(reader->source.context, room, READ_BYTES, &got, why);
    reader->buffer.count = kept + got;
    reader->buffer.items[reader->buffer.count] = '\0';
    reader->exhausted = read && !got;
    return read;
}

const char *peek_bytes(line_reader *reader, size_t wanted, size_t *count, problem *why)
{
    while (reader->buffer.count - reader->start < wanted && !reader->exhausted)
        if (!read_more(reader, why))
            return NULL;
    *count = reader->buffer.count - reader->start;
    return reader->buffer.items + reader->start;
}

void skip_bytes(line_reader *reader, size_t count)
{
    reader->start += count;
}

// Reads until the buffer holds a line end, a zero byte or the end of the file, and measures up to it.
static bool find_line_end(line_reader *reader, size_t *length, problem *why)
{
    for (*length = 0;;) {
        if (reader->after_return && reader->start < reader->buffer.count) {
            reader->start += reader->buffer.items[reader->start] == '\n';
            reader->after_return = false;
        }
        *length += strcspn(reader->buffer.items + reader->start + *length, "\r\n");
        if (*length > MAX_LINE_BYTES)
            return fail_at(why, reader->name, reader->latest.number + 1,
                           "the line is longer than the limit of %d MiB", MAX_LINE_BYTES >> 20);
        if (reader->start + *length < reader->buffer.count || reader->exhausted)
            return true;
        if (!read_more(reader, why))
            return false;
    }
}

read_state read_line(line_reader *reader, text_line *line, problem *why)
{
    if (reader->repeat) {
        reader->repeat = false;
        *line = reader->latest;
        return READ_OK;
    }
    size_t length;
    if (!find_line_end(reader, &length, why))
        return READ_FAILED;
    if (reader->start == reader->buffer.count)
        return READ_END;

    char *text = reader->buffer.items + reader->start;
    bool has_end = reader->start + length < reader->buffer.count;
    if (has_end && text[length] == '\0') {
        fail_at(why, reader->name, reader->latest.number + 1,
                "a zero byte: the file is UTF-16 or is not text; save it as UTF-8 text");
        return READ_FAILED;
    }
    reader->after_return = text[length] == '\r';
    reader->start += length + has_end;
    text[length] = '\0';

    // On any line, since files that were joined end to end keep their marks.
    if (strncmp(text, "\xef\xbb\xbf", 3) == 0) {
        text += 3;
        length -= 3;
    }
    reader->digest = XXH3_64bits_withSeed(text, length, reader->digest);
    *line = reader->latest = (text_line){text, length, reader->latest.number + 1};
    return READ_OK;
}

read_state read_filled_line(line_reader *reader, text_line *line, problem *why)
{
    read_state state;
    do
        state = read_line(reader, line, why);
    while (state == READ_OK && strspn(line->text, " \t") == line->length);
    return state;
}

void unread_line(line_reader *reader)
{
    reader->repeat = true;
}

const char *lines_name(const line_reader *reader)
{
    return reader->name;
}

bool lines_are_cut_short(const line_reader *reader)
{
    return reader->file && bytes_are_cut_short(reader->file);
}

double lines_progress(const line_reader *reader)
{
    if (reader->file)
        return bytes_progress(reader->file, reader->buffer.count - reader->start);
    return reader->buffer.count ? (double)reader->start / (double)reader->buffer.count : -1;
}

uint64_t lines_digest(const line_reader *reader)
{
    return reader->digest;
}

void close_lines(line_reader *reader)
{
    if (!reader)
        return;
    close_bytes(reader->file);
    array_free(&reader->buffer);
    free(reader->name);
    free(reader);
}
