// This calls inflate and not gzread, which would hold back a live input until its buffer was full.
#include "support/byte_reader.h"

#include "support/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

enum {
    BLOCK_BYTES = 1 << 16,
    GZIP_FIRST_BYTE = 0x1f, // a control character, which no text starts with
    GZIP_WINDOW_BITS = 16 + MAX_WBITS
};

struct byte_reader {
    char *name;
    int descriptor;
    uint64_t size; // 0 if unknown
    uint64_t fetched, given;
    bool gzipped;
    bool cut_short;
    bool inside_member; // gzipped files may be joined end to end
    z_stream stream;    // its input is what is left of `block`
    unsigned char block[BLOCK_BYTES];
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
    inflateInit2(&reader->stream, GZIP_WINDOW_BITS); // a failure shows in inflate
    return reader;
}

// Leaves the block empty only at the end of the file.
static bool fill_block(byte_reader *reader, problem *why)
{
    if (reader->stream.avail_in)
        return true;
    ssize_t got;
    do
        got = read(reader->descriptor, reader->block, BLOCK_BYTES);
    while (got < 0 && errno == EINTR);
    if (got < 0)
        return fail(why, "cannot read %s: %s", reader->name, strerror(errno));
    if (!reader->fetched)
        reader->gzipped = reader->block[0] == GZIP_FIRST_BYTE;
    reader->fetched += (uint64_t)got;
    reader->stream.next_in = reader->block;
    reader->stream.avail_in = (uInt)got;
    return true;
}

static bool unpack(byte_reader *reader, char *bytes, size_t room, size_t *count, problem *why)
{
    z_stream *stream = &reader->stream;
    stream->next_out = (unsigned char *)bytes;
    stream->avail_out = room < BLOCK_BYTES ? (uInt)room : BLOCK_BYTES;
    for (*count = 0; !*count; *count = (size_t)((char *)stream->next_out - bytes)) {
        if (!fill_block(reader, why))
            return false;
        if (!stream->avail_in && !reader->inside_member)
            return true;
        int status = inflate(stream, Z_NO_FLUSH);
        reader->cut_short = status == Z_BUF_ERROR;
        reader->inside_member = status == Z_OK || reader->cut_short;
        if (status == Z_STREAM_END)
            inflateReset(stream);
        else if (status != Z_OK)
            return fail(why, "cannot read %s: its gzipped data is %s", reader->name,
                        reader->cut_short ? "cut short" : "damaged");
    }
    return true;
}

bool read_bytes(byte_reader *reader, char *bytes, size_t room, size_t *count, problem *why)
{
    z_stream *stream = &reader->stream;
    *count = 0;
    if (!fill_block(reader, why) || (reader->gzipped && !unpack(reader, bytes, room, count, why)))
        return false;
    if (!reader->gzipped) {
        *count = room < stream->avail_in ? room : stream->avail_in;
        memcpy(bytes, stream->next_in, *count);
        stream->next_in += *count;
        stream->avail_in -= (uInt)*count;
    }
    reader->given += *count;
    return true;
}

bool bytes_are_cut_short(const byte_reader *reader)
{
    return reader->cut_short;
}

double bytes_progress(const byte_reader *reader, size_t unused)
{
    if (!reader->size)
        return -1;
    if (!reader->given)
        return 0;
    double consumed = (double)(reader->fetched - reader->stream.avail_in) / (double)reader->size;
    return (consumed < 1 ? consumed : 1) * (double)(reader->given - unused) / (double)reader->given;
}

void close_bytes(byte_reader *reader)
{
    if (!reader)
        return;
    inflateEnd(&reader->stream);
    close(reader->descriptor);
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
