// A page is fixed HTML around one JSON value. Users' text goes nowhere but into that value.
#pragma once

#include <jansson.h>
#include <stdio.h>

// Made from web/ by embed.cmake.
extern const char view_html[];
extern const char report_html[];

// What comes before the value, and what comes after it.
void write_page_start(FILE *out, const char *html);
void write_page_end(FILE *out, const char *html);

// Writes JSON that is safe inside a script element, and releases it.
void write_page_json(FILE *out, json_t *value);

// Never null: a file's name need not be UTF-8, and is then shown with '?' for what is not ASCII.
json_t *page_text(const char *text);

// The same for the last part of a path. Pages get passed around, and folders' names are private.
json_t *page_file_name(const char *path);
