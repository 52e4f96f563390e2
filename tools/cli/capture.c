#include "cli/capture.h"

#include <errno.h>
#include <inttypes.h>

static bool write_bytes(void *context, const void *bytes, size_t size)
{
    capture *self = context;
    if (fwrite(bytes, 1, size, self->file) != size)
        self->write_error = errno;
    return !self->write_error;
}

static const char *name_of(void *context, uint64_t user_data, bool is_actor)
{
    capture *self = context;
    return self->source->name(self->source, user_data, is_actor, self->name_room);
}

static bool cannot_write(const capture *self, problem *why)
{
    return fail(why, "cannot write %s: %s", self->path, strerror(self->write_error));
}

// A write that fails even here is reported at the end, since the run carries on.
static bool start_recording(capture *self, const input *source, ovl_world *world, problem *why)
{
    self->source = source;
    self->file = strcmp(self->path, "-") == 0 ? NULL : fopen(self->path, "wbxe");
    if (!self->file && !(self->replacement = open_output(self->path, why)))
        return false;
    self->file = self->replacement ? output_stream(self->replacement) : gzip_if_named(self->file, self->path);
    setvbuf(self->file, NULL, _IONBF, 0); // the recorder writes whole blocks
    ovl_recording_def def = ovl_default_recording_def();
    def.write = write_bytes;
    def.name = name_of;
    def.context = self;
    ovl_status status = ovl_start_recording(world, &def);
    return status == OVL_OK || status == OVL_ERROR_WRITE_FAILED || fail(why, "%s", ovl_last_error(world));
}

// Frame numbers may skip, and may start below 0.
bool consider_recording(capture *self, const input *source, ovl_world *world, problem *why)
{
    if (!self->path || self->source)
        return true;
    self->latest_frame = source->knows_frame ? source->frame : ovl_frame(world);
    return (self->has_first_frame && self->latest_frame < self->first_frame) ||
           start_recording(self, source, world, why);
}

bool finish_capture(capture *self, const input *source, ovl_world *world, problem *why)
{
    if (!self->path)
        return true;
    // An input may end with the step before the first frame, or be empty.
    if (!self->source && (!self->has_first_frame || ovl_frame(world) == self->first_frame) &&
        !start_recording(self, source, world, why))
        return false;
    if (!self->source)
        return fail(why, "nothing was recorded: --from %" PRId64 " is after the last frame, %" PRId64,
                    self->first_frame, self->latest_frame);
    ovl_status status = ovl_stop_recording(world);
    if (self->write_error)
        return cannot_write(self, why);
    if (status != OVL_OK)
        return fail(why, "%s: %s", self->path, ovl_last_error(world));
    FILE *file = self->file;
    output_file *replacement = self->replacement;
    self->file = NULL;
    self->replacement = NULL;
    if (replacement)
        return commit_output(replacement, why);
    self->write_error = fclose(file) == 0 ? 0 : errno;
    return !self->write_error || cannot_write(self, why);
}

void close_capture(capture *self, ovl_world *world)
{
    ovl_stop_recording(world);
    if (self->replacement)
        discard_output(self->replacement);
    else if (self->file)
        fclose(self->file);
}
