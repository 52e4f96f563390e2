#include "support/byte_reader.h"

#include "support/memory.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

enum {
    BLOCK_BYTES = 1 << 16,
    // What zlib waits for before it says whether a pipe is gzipped. No scene has an event in less.
    FIRST_PIPED_BYTES = 64
};

struct byte_reader {
    char *name;
    int descriptor;
    gzFile file;   // which owns the descriptor
    uint64_t size; // 0 if unknown, as for a pipe
    uint64_t given;
};

const char *file_label(const char *path)
{
    return strcmp(path, "-") == 0 ? "<stdin>" : path;
}

byte_reader *open_bytes(const char *path, problem *why)
{
    int descriptor =
        strcmp(path, "-") == 0 ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        fail(why, "cannot read %s: %s", file_label(path), strerror(errno));
        return NULL;
    }
    byte_reader *reader = allocate(1, sizeof *reader);
    reader->name = copy_text(file_label(path));
    reader->descriptor = descriptor;
    struct stat status;
    if (fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode))
        reader->size = (uint64_t)status.st_size;
    reader->file = must_have(gzdopen(descriptor, "r"));
    gzbuffer(reader->file, reader->size ? BLOCK_BYTES : FIRST_PIPED_BYTES);
    return reader;
}

static int zlib_status(const byte_reader *reader)
{
    int status;
    gzerror(reader->file, &status);
    return status;
}

// gzread waits until it has all that it was asked for, which would hold back a live input. So once zlib
// has handed over the start of a pipe and found it plain, the rest is read as it comes.
static ssize_t fetch(byte_reader *reader, char *bytes, size_t room)
{
    if (reader->size || !gzdirect(reader->file))
        return gzread(reader->file, bytes, room < BLOCK_BYTES ? (unsigned)room : BLOCK_BYTES);
    if (reader->given < FIRST_PIPED_BYTES)
        return gzread(reader->file, bytes, FIRST_PIPED_BYTES);
    return read(reader->descriptor, bytes, room);
}

bool read_bytes(byte_reader *reader, char *bytes, size_t room, size_t *count, problem *why)
{
    assert(room >= FIRST_PIPED_BYTES);
    ssize_t got = fetch(reader, bytes, room);
    *count = got > 0 ? (size_t)got : 0;
    reader->given += *count;
    int status = zlib_status(reader);
    if (got > 0 || (got == 0 && status == Z_OK))
        return true;
    return fail(why, "cannot read %s: %s", reader->name,
                status == Z_BUF_ERROR    ? "its gzipped data is cut short"
                : status == Z_DATA_ERROR ? "its gzipped data is damaged"
                                         : strerror(errno));
}

bool bytes_are_cut_short(const byte_reader *reader)
{
    return zlib_status(reader) == Z_BUF_ERROR;
}

double bytes_progress(const byte_reader *reader, size_t unused)
{
    if (!reader->size)
        return -1;
    if (!reader->given)
        return 0;
    double consumed = (double)gzoffset(reader->file) / (double)reader->size;
    return (consumed < 1 ? consumed : 1) * (double)(reader->given - unused) / (double)reader->given;
}

void close_bytes(byte_reader *reader)
{
    if (!reader)
        return;
    gzclose(reader->file);
    free(reader->name);
    free(reader);
}

char *read_whole_file(const char *path, size_t most_bytes, size_t *size, problem *why)
{
    byte_reader *reader = open_bytes(path, why);
    ARRAY(char) all = {0};
    bool read = reader != NULL;
    for (size_t count = 1; read && count;) {
        array_reserve(&all, all.count + BLOCK_BYTES + 1);
        read = read_bytes(reader, all.items + all.count, BLOCK_BYTES, &count, why);
        all.count += count;
        all.items[all.count] = '\0';
        if (all.count > most_bytes || reader->size > most_bytes)
            read = fail(why, "%s: larger than the limit of %zu MiB", reader->name, most_bytes >> 20);
    }
    close_bytes(reader);
    if (!read)
        array_free(&all);
    *size = all.count;
    return all.items;
}
