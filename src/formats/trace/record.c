#include "formats/trace/record.h"

const char *const trace_kind_names[TRACE_KIND_COUNT] = {"begin", "end",           "actor_begin",  "actor_end",
                                                        "hit",   "before_attach", "after_attach", "probe",
                                                        "cast",  "near"};
