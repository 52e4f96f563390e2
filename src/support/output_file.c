#include "support/output_file.h"

#include "support/memory.h"
#include "support/text.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

enum {
    MAX_DRAFTS = 8,
    MAX_LINKS = 40,
    GZIP_BLOCK_BYTES = 1 << 16
};

// A file that is not yet in place. These are static so that a signal handler can remove them.
typedef struct draft {
    atomic_bool exists;
    char path[PATH_MAX];
} draft;

static draft drafts[MAX_DRAFTS];

struct output_file {
    char *name;
    FILE *stream;
    draft *draft;      // null when writing directly
    char *destination; // what the draft replaces
};

static void remove_drafts(void)
{
    for (size_t i = 0; i < MAX_DRAFTS; i++)
        if (drafts[i].exists)
            unlink(drafts[i].path);
}

static void remove_drafts_and_stop(int signal_number)
{
    remove_drafts();
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

static void guard_drafts(void)
{
    static const int stoppers[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGPIPE, SIGXCPU};
    static bool guarded;
    if (guarded)
        return;
    guarded = true;
    atexit(remove_drafts);
    for (size_t i = 0; i < COUNT_OF(stoppers); i++) {
        struct sigaction present, handler = {.sa_handler = remove_drafts_and_stop};
        if (sigaction(stoppers[i], NULL, &present) == 0 && present.sa_handler == SIG_DFL)
            sigaction(stoppers[i], &handler, NULL);
    }
}

// The length of a path's folder, with its last slash.
static int folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash + 1 - path) : 0;
}

// Such a path stands for a file that is open already, which whoever opened it expects to stay.
static bool names_descriptor(const char *path)
{
    return strncmp(path, "/proc/", 6) == 0 || strncmp(path, "/dev/fd/", 8) == 0;
}

// Unlike realpath, this follows a link to a file that does not exist yet.
static char *follow_links(const char *path)
{
    char *current = copy_text(path);
    for (int i = 0; i < MAX_LINKS && !names_descriptor(current); i++) {
        char target[PATH_MAX] = "";
        if (readlink(current, target, sizeof target - 1) < 0)
            break;
        char *next = format_text("%.*s%s", target[0] == '/' ? 0 : folder_length(current), current, target);
        free(current);
        current = next;
    }
    return current;
}

static mode_t new_file_mode(void)
{
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

// These two leave the reason for a failure in errno.
static bool open_draft(output_file *file, mode_t mode)
{
    draft *spare = drafts;
    while (spare->exists)
        if (++spare == drafts + MAX_DRAFTS) {
            errno = EMFILE;
            return false;
        }
    guard_drafts();
    snprintf(spare->path, sizeof spare->path, "%.*s.overlap-XXXXXX", folder_length(file->destination),
             file->destination);
    spare->exists = true; // already, or a signal just after the file is made would leave it behind
    int descriptor = mkostemp(spare->path, O_CLOEXEC);
    if (descriptor < 0) {
        spare->exists = false;
        return false;
    }
    file->draft = spare;
    fchmod(descriptor, mode); // some file systems have no modes
    file->stream = must_have(fdopen(descriptor, "w"));
    return true;
}

static bool open_path(output_file *file, const char *path)
{
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (!exists && (errno != ENOENT || !*path))
        return false;
    file->destination = follow_links(path);
    if (!exists)
        return open_draft(file, new_file_mode());
    if (S_ISREG(status.st_mode) && !names_descriptor(file->destination))
        return access(path, W_OK) == 0 && open_draft(file, status.st_mode & 0777);
    file->stream = fopen(path, "ae");
    return file->stream != NULL;
}

// Each block is flushed, so that what has been written can be read even if the program then dies.
static ssize_t write_gzipped(void *file, const char *bytes, size_t size)
{
    return gzfwrite(bytes, 1, size, file) == size && gzflush(file, Z_SYNC_FLUSH) == Z_OK ? (ssize_t)size : 0;
}

static int close_gzipped(void *file)
{
    return gzclose(file) == Z_OK ? 0 : EOF;
}

FILE *gzip_if_named(FILE *stream, const char *path)
{
    const char *extension = strrchr(path, '.');
    if (!extension || strcasecmp(extension, ".gz") != 0)
        return stream;
    gzFile file = must_have(gzdopen(fcntl(fileno(stream), F_DUPFD_CLOEXEC, 0), "w"));
    gzbuffer(file, GZIP_BLOCK_BYTES);
    fclose(stream);
    return must_have(
        fopencookie(file, "w", (cookie_io_functions_t){.write = write_gzipped, .close = close_gzipped}));
}

static bool fail_to_write(const output_file *file, problem *why)
{
    return fail(why, "cannot write %s: %s", file->name, strerror(errno ? errno : EIO));
}

output_file *open_output(const char *path, problem *why)
{
    signal(SIGXFSZ, SIG_IGN); // so that a limit on file size is an ordinary failed write
    bool standard = !path || strcmp(path, "-") == 0;
    output_file *file = allocate(1, sizeof *file);
    file->name = copy_text(standard ? "to standard output" : path);
    if (standard) {
        file->stream = stdout;
    } else if (open_path(file, path)) {
        file->stream = gzip_if_named(file->stream, path);
    } else {
        fail_to_write(file, why);
        discard_output(file);
        return NULL;
    }
    return file;
}

output_file *open_output_in_memory(char **bytes, size_t *size)
{
    output_file *file = allocate(1, sizeof *file);
    *file = (output_file){.name = copy_text("to memory"), .stream = must_have(open_memstream(bytes, size))};
    return file;
}

FILE *output_stream(const output_file *file)
{
    return file->stream;
}

bool write_output(output_file *file, const void *bytes, size_t size, problem *why)
{
    return fwrite(bytes, 1, size, file->stream) == size || fail_to_write(file, why);
}

bool flush_output(output_file *file, problem *why)
{
    return fflush(file->stream) == 0 || fail_to_write(file, why);
}

static bool close_stream(output_file *file)
{
    FILE *stream = file->stream;
    file->stream = NULL;
    bool written = fflush(stream) == 0 && !ferror(stream);
    return (stream == stdout || fclose(stream) == 0) && written;
}

bool commit_output(output_file *file, problem *why)
{
    bool done = close_stream(file) && (!file->draft || rename(file->draft->path, file->destination) == 0);
    if (!done)
        fail_to_write(file, why);
    discard_output(file);
    return done;
}

void discard_output(output_file *file)
{
    if (!file)
        return;
    if (file->stream)
        close_stream(file);
    if (file->draft) {
        unlink(file->draft->path);
        file->draft->exists = false;
    }
    free(file->destination);
    free(file->name);
    free(file);
}

bool would_replace(const char *path)
{
    struct stat status;
    if (!path || strcmp(path, "-") == 0 || stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    char *destination = follow_links(path);
    bool is_open = names_descriptor(destination);
    free(destination);
    return !is_open;
}

bool check_not_input(const char *output_path, const char *input_path, problem *why)
{
    struct stat output, input;
    if (!output_path || strcmp(output_path, "-") == 0 || stat(output_path, &output) != 0 ||
        !S_ISREG(output.st_mode))
        return true;
    int missing = strcmp(input_path, "-") == 0 ? fstat(STDIN_FILENO, &input) : stat(input_path, &input);
    if (missing || output.st_dev != input.st_dev || output.st_ino != input.st_ino)
        return true;
    return fail(why, "%s is also the input; choose another name for the output", output_path);
}
