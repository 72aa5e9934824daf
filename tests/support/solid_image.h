// Small RGB images of one gray level, written and read without weft, and a chain that brightens
// them by a known step. An image's level then tells which input it came from, and how often it has
// been filtered.
#pragma once

#include "support/files.h"
#include "support/program.h"

#define BRIGHTEN "linear offset=0.0392157"
enum { BRIGHTEN_STEP = 10 };
#define run_brighten(...) run_weft("run", "-e", BRIGHTEN, __VA_ARGS__)

// The arguments of such a run over the directory "in", for paused_run_start.
#define PAUSED_BRIGHTEN(...)                                                                       \
    STRING_LIST(WEFT_PROGRAM, "run", "-e", BRIGHTEN, "in", "-j", "4", PAUSED_REPORT, __VA_ARGS__)

// Writes a PNG, whatever the name, and any missing parent directories.
void create_solid_image(const char *path, int level);
void create_sized_solid_image(const char *path, int width, int height, int level);

// Fails the test unless the file is a complete PNG of one level.
int read_solid_level(const char *path);

// "DIRECTORY/0007.png" for number 7. Valid until the next call.
const char *get_solid_image_path(const char *directory, int number);

// Writes `count` images, each with its number as its level; at most 200.
void create_solid_images(const char *directory, int count);

// Fails the test unless `directory` holds what create_solid_images wrote, brightened once, and
// nothing else.
void assert_images_brightened(const char *directory, int count);

// The files under `directory`, including hidden ones but not journals; 0 if it does not exist.
int count_files(const char *directory);
