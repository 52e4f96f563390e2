// Other builds of the library, loaded at run time.
//
// Inputs and benchmarks are written against the public API, but are compiled with each call renamed
// (see CMakeLists.txt). The renamed call goes to the build that its thread has chosen.
#pragma once

#include "support/problem.h"

#include <overlap/profiling.h>

typedef struct library library;

// Loads a shared build, or a wrapper that links to one. Its code stays loaded. Null on failure.
library *load_library(const char *path, problem *why);

// The linked build, but noting each call that is made to it.
library *watch_own_library(void);

// Null is harmless.
void free_library(library *owned);

// Sends this thread's calls to `build`, or to the linked build if that is null. Making a call that
// the build lacks ends the program with a message and status 2, so ask first_missing_call beforehand.
void use_library(library *build);

// Makes a zone of each of this thread's calls, until it is given null. The profiler has both hooks for zones.
void profile_calls(const ovl_profiler *profiler);

// Whether a build, or the linked one if that is null, has ovl_set_profiler.
bool takes_profiler(const library *build);

// Whether the chosen build has a call that an input can do without. A watched build says no, so that it notes
// only the calls that are needed.
bool has_optional_call(const char *name);

// The name of a call that was made to `watched` and that `build` lacks, or null.
const char *first_missing_call(const library *build, const library *watched);

const char *library_path(const library *build);
const char *library_version(const library *build);
