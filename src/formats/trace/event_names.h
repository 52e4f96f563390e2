// What a log calls its events, and which of them are the game's own.
#pragma once

#include "formats/trace/record.h"
#include "support/problem.h"

typedef struct event_name {
    const char *name;
    trace_kind kind; // or OTHER_EVENT
} event_name;

// All zeros knows a trace's own names.
typedef struct event_names {
    ARRAY(event_name) given; // by --event-names
    char *text;              // the names point into it
} event_names;

#define OTHER_EVENT TRACE_KIND_COUNT

bool parse_event_names(event_names *names, const char *typed, problem *why);

// Whether the name is known, even as one to pass over. Tables are not particular about letter case.
bool find_event(const event_names *names, const char *name, bool any_case, trace_kind *kind);

// Fails if an unknown name is nearly a known one, in a record that has as many sides as that would need.
bool check_spelling(const event_names *names, const char *name, int sides, problem *why);

// Adds an --event-names that gives the `unknown` names their likely kinds, if any has one.
bool append_likely_names(problem *message, const event_names *names, const id_table *unknown);

void free_event_names(event_names *names);
