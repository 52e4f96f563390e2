// Prints what a comparison has found, a section for each function.
#pragma once

#include "compare/comparison.h"

#include <stdio.h>

// The verdict, and for traces that differ, the first difference with its lines.
void print_verdict(const comparison *compared, FILE *out);

void print_disputes(const comparison *compared, FILE *out);
void print_totals(const comparison *compared, FILE *out);

// What the reader should know, and for traces that differ, the options that may be missing.
void print_notes(const comparison *compared, FILE *out);

// Replays the scene as far as the first difference, and says where its shapes were.
bool print_whereabouts(comparison *compared, FILE *out, problem *why);
