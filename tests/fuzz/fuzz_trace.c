// Any bytes, as a trace or a log. Whatever is accepted must be a whole record.
#include "formats/trace/trace_reader.h"

#include <stdlib.h>

static bool is_whole(const trace_record *record)
{
    for (size_t i = 0; i < record->overlap_count; i++)
        if (strlen(record->overlaps[i]) > strlen(record->text))
            return false;
    return record->kind < TRACE_KIND_COUNT && strlen(record->self) < strlen(record->text) &&
           (record->other != NULL) == has_other(record->kind);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    trace_reader *reader = open_trace_lines(open_lines_in_memory("fuzz", bytes, size));
    trace_record record;
    problem why = {""};
    if (size % 2 && !describe_log(reader, "event=signal,self=area", "begin=entered,end=exited", &why))
        abort();
    read_state state;
    while ((state = read_trace(reader, &record, &why)) == READ_OK)
        if (!is_whole(&record))
            abort();
    if (state == READ_FAILED && strncmp(why.text, "fuzz", 4) != 0)
        abort();
    close_trace(reader);
    return 0;
}
