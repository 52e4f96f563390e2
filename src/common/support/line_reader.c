#include "support/line_reader.h"

#include "support/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

enum {
    READ_BYTES = 1 << 16,
    NO_DESCRIPTOR = -1
};

struct line_reader {
    char *name;
    int descriptor;     // NO_DESCRIPTOR once everything is in the buffer
    ARRAY(char) buffer; // a terminator follows its contents
    size_t start;       // of what has not been given out
    uint64_t dropped;   // bytes that came before the buffer's first
    uint64_t size;      // 0 if unknown
    bool after_return;  // the latest line ended in CR, so an LF here belongs to it
    bool repeat;
    text_line latest;
    uint64_t digest;
};

static line_reader *new_reader(const char *name, int descriptor, uint64_t size)
{
    line_reader *reader = allocate(1, sizeof *reader);
    *reader = (line_reader){.name = copy_text(name), .descriptor = descriptor, .size = size};
    array_reserve(&reader->buffer, 1);
    reader->buffer.items[0] = '\0';
    return reader;
}

line_reader *open_lines(const char *path, problem *why)
{
    bool standard = strcmp(path, "-") == 0;
    const char *name = standard ? "<stdin>" : path;
    int descriptor = standard ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        fail(why, "cannot read %s: %s", name, strerror(errno));
        return NULL;
    }
    struct stat status;
    bool regular = fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode);
    return new_reader(name, descriptor, regular ? (uint64_t)status.st_size : 0);
}

line_reader *open_lines_in_memory(const char *name, const void *bytes, size_t size)
{
    line_reader *reader = new_reader(name, NO_DESCRIPTOR, size);
    array_resize(&reader->buffer, size + 1);
    memcpy(reader->buffer.items, bytes, size);
    reader->buffer.count = size;
    return reader;
}

static bool read_more(line_reader *reader, problem *why)
{
    size_t kept = reader->buffer.count - reader->start;
    if (reader->start)
        memmove(reader->buffer.items, reader->buffer.items + reader->start, kept);
    reader->dropped += reader->start;
    reader->start = 0;
    array_reserve(&reader->buffer, kept + READ_BYTES + 1);

    ssize_t got;
    do
        got = read(reader->descriptor, reader->buffer.items + kept, READ_BYTES);
    while (got < 0 && errno == EINTR);
    reader->buffer.count = kept + (got > 0 ? (size_t)got : 0);
    reader->buffer.items[reader->buffer.count] = '\0';
    if (got < 0)
        return fail(why, "cannot read %s: %s", reader->name, strerror(errno));
    if (got == 0) {
        close(reader->descriptor);
        reader->descriptor = NO_DESCRIPTOR;
    }
    return true;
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
        if (reader->start + *length < reader->buffer.count || reader->descriptor == NO_DESCRIPTOR)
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

double lines_progress(const line_reader *reader)
{
    uint64_t used = reader->dropped + reader->start;
    if (!reader->size)
        return -1;
    return used < reader->size ? (double)used / (double)reader->size : 1;
}

uint64_t lines_digest(const line_reader *reader)
{
    return reader->digest;
}

void close_lines(line_reader *reader)
{
    if (!reader)
        return;
    if (reader->descriptor != NO_DESCRIPTOR)
        close(reader->descriptor);
    array_free(&reader->buffer);
    free(reader->name);
    free(reader);
}
