// Listing the inputs. Each directory is visited once, and links to directories only after the real
// ones, so a loop ends and a file keeps its real name.
#include "batch/file_hash.h"
#include "batch/input.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct tree_walk {
    weft_batch *batch;
    int relative_offset;      // as in weft_job
    weft_hash_map visited;    // directories
    weft_string_buffer links; // paths of links to directories, each with its NUL
    char root[PATH_MAX];      // with links resolved
    char output[PATH_MAX];    // likewise; empty unless it exists and does not contain the root
} tree_walk;

// Whether the resolved path `inner` is `outer` or a descendant of it.
static bool is_within(const char *inner, const char *outer) {
    size_t length = strlen(outer);
    return length && strncmp(inner, outer, length) == 0 &&
           (length == 1 || inner[length] == '/' || !inner[length]);
}

static weft_status skip_path(tree_walk *self, const char *path, const char *reason,
                             weft_error *error) {
    return weft_batch_add_result(self->batch, path, self->relative_offset, WEFT_BATCH_SKIPPED,
                                 reason, error);
}

static weft_status add_unreadable_path(weft_batch *batch, const char *path, int relative_offset,
                                       weft_error *error) {
    return weft_batch_add_result(batch, path, relative_offset, WEFT_BATCH_FAILED, strerror(errno),
                                 error);
}

static weft_status visit_directory(tree_walk *self, const char *path, const struct stat *directory,
                                   weft_error *error);

static weft_status visit_entry(tree_walk *self, const char *path, weft_error *error) {
    struct stat info;
    if (lstat(path, &info) != 0)
        return add_unreadable_path(self->batch, path, self->relative_offset, error);
    bool is_link = S_ISLNK(info.st_mode);
    if (is_link && self->batch->options.in_place)
        return skip_path(self, path, "a symbolic link, which 'in_place' follows only if named",
                         error);
    if (is_link && stat(path, &info) != 0)
        return weft_file_format_find(weft_path_get_extension(path))
                   ? add_unreadable_path(self->batch, path, self->relative_offset, error)
                   : skip_path(self, path, "a dangling symbolic link", error);
    if (S_ISREG(info.st_mode))
        return weft_batch_add_file(self->batch, path, self->relative_offset, false, &info, error);
    if (!S_ISDIR(info.st_mode))
        return skip_path(self, path, "not a regular file", error);
    if (!is_link)
        return visit_directory(self, path, &info, error);
    weft_string_buffer_append(&self->links, path, strlen(path) + 1);
    return self->links.failed ? weft_fail_memory(error) : WEFT_OK;
}

static int is_listed(const struct dirent *entry) {
    const char *name = entry->d_name;
    return strcmp(name, ".") != 0 && strcmp(name, "..") != 0 && !weft_is_reserved_name(name);
}

static int compare_names(const struct dirent **a, const struct dirent **b) {
    return strcmp((*a)->d_name, (*b)->d_name);
}

static weft_status visit_child(tree_walk *self, const char *directory, const char *name,
                               weft_error *error) {
    char *path;
    if (asprintf(&path, "%s%s%s", directory, weft_path_get_separator(directory), name) < 0)
        return weft_fail_memory(error);
    weft_status status = visit_entry(self, path, error);
    free(path);
    return status;
}

static weft_status visit_directory(tree_walk *self, const char *path, const struct stat *directory,
                                   weft_error *error) {
    uint64_t key = weft_hash_inode(directory);
    if (weft_hash_map_get(&self->visited, key))
        return WEFT_OK;
    WEFT_TRY(weft_hash_map_set(&self->visited, key, 1, error));

    struct dirent **entries;
    int count = scandir(path, &entries, is_listed, compare_names);
    if (count < 0)
        return add_unreadable_path(self->batch, path,
                                   weft_min(self->relative_offset, (int)strlen(path)), error);
    weft_status status = WEFT_OK;
    for (int i = 0; i < count; i++) {
        if (status == WEFT_OK)
            status = visit_child(self, path, entries[i]->d_name, error);
        free(entries[i]);
    }
    free(entries);
    return status;
}

// A link to a directory above the root would add all of the root's siblings.
static weft_status visit_links(tree_walk *self, weft_error *error) {
    for (size_t offset = 0; offset < self->links.length;) {
        char link[PATH_MAX], target[PATH_MAX];
        struct stat directory;
        offset += snprintf(link, sizeof link, "%s", self->links.data + offset) + 1;
        if (!realpath(link, target) || stat(link, &directory) != 0)
            WEFT_TRY(add_unreadable_path(self->batch, link, self->relative_offset, error));
        else if (!is_within(self->root, target) && !is_within(target, self->output))
            WEFT_TRY(visit_directory(self, link, &directory, error));
    }
    return WEFT_OK;
}

static weft_status exclude_output(tree_walk *self, weft_error *error) {
    struct stat directory;
    if (self->batch->destination == WEFT_TO_DIRECTORY &&
        realpath(self->batch->options.output, self->output) &&
        !is_within(self->root, self->output) && stat(self->output, &directory) == 0)
        return weft_hash_map_set(&self->visited, weft_hash_inode(&directory), 1, error);
    self->output[0] = '\0';
    return WEFT_OK;
}

static weft_status walk_tree(weft_batch *batch, const char *root, const struct stat *directory,
                             weft_error *error) {
    tree_walk self = {.batch = batch,
                      .relative_offset =
                          (int)(strlen(root) + strlen(weft_path_get_separator(root)))};
    if (!realpath(root, self.root))
        return add_unreadable_path(batch, root, 0, error);
    weft_status status = exclude_output(&self, error);
    if (status == WEFT_OK)
        status = visit_directory(&self, root, directory, error);
    if (status == WEFT_OK)
        status = visit_links(&self, error);
    weft_hash_map_free(&self.visited);
    weft_string_buffer_free(&self.links);
    return status;
}

static weft_status add_named_input(weft_batch *batch, const char *path, weft_error *error) {
    if (strcmp(path, "-") == 0)
        return weft_batch_add_pipe(batch, path, error);
    int relative_offset = (int)(weft_path_get_basename(path) - path);
    struct stat info;
    if (stat(path, &info) != 0)
        return add_unreadable_path(batch, path, relative_offset, error);
    if (S_ISDIR(info.st_mode))
        return walk_tree(batch, path, &info, error);
    if (S_ISREG(info.st_mode))
        return weft_batch_add_file(batch, path, relative_offset, true, &info, error);
    return weft_batch_add_pipe(batch, path, error);
}

weft_status weft_batch_list_inputs(weft_batch *batch, weft_error *error) {
    for (size_t i = 0; i < batch->options.input_count; i++)
        WEFT_TRY(add_named_input(batch, batch->options.inputs[i], error));
    return WEFT_OK;
}
