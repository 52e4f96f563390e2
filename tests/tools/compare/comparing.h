// Runs comparisons on text, in a scratch folder.
#pragma once

#include "compare/compare.h"
#include "tests/support/files.h"

#define EVENT(frame, kind, self, other, more) \
    "{\"frame\":" #frame ",\"event\":\"" kind "\",\"self\":\"" self "\",\"other\":\"" other "\"" more "}\n"
#define BEGIN(frame, self, other) EVENT(frame, "begin", self, other, "")
#define END(frame, self, other) EVENT(frame, "end", self, other, "")
#define HIT(frame, self, other, time, normal_x) \
    EVENT(frame, "hit", self, other,            \
          ",\"time\":" #time ",\"location\":[4,0,0],\"normal\":[" #normal_x ",0,0],\"penetrating\":false")
#define PROBE(frame, self, overlaps) \
    "{\"frame\":" #frame ",\"event\":\"probe\",\"self\":\"" self "\",\"overlaps\":[" overlaps "]}\n"

compare_options by(compare_mode mode);

compare_options in_scene(compare_options options, const char *path);

// Compares expected.log with actual.jsonl, as they are.
verdict compare_files(compare_options options);

// Writes those two files first.
verdict compare_texts(compare_options options, const char *expected, const char *actual);

// What the latest comparison printed or, if it failed, why.
const char *said(void);
