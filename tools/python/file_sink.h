// Writes a recording to a file without entering Python, where a Ctrl-C would be raised inside the write
// function and cut the recording short.
#ifndef OVERLAP_PYTHON_FILE_SINK_H
#define OVERLAP_PYTHON_FILE_SINK_H

#include <errno.h>
#include <stdbool.h>
#include <unistd.h>

typedef struct file_sink {
    int descriptor;
    int error; // the errno of the write that failed, or 0
} file_sink;

static inline bool write_to_sink(void *context, const void *bytes, size_t size)
{
    file_sink *sink = context;
    for (size_t done = 0; done < size && !sink->error;) {
        ssize_t written = write(sink->descriptor, (const char *)bytes + done, size - done);
        if (written >= 0)
            done += (size_t)written;
        else if (errno != EINTR)
            sink->error = errno;
    }
    return !sink->error;
}

#endif
