#include "api/pipeline.h"
#include "base/c_locale.h"

#include <stdlib.h>
#include <string.h>
#include <weft/recipe.h>

struct weft_recipe {
    cJSON *document;
    cJSON *current_object; // the object that keys go to
    weft_error first_failure;
};

// Whether the recipe can take a call; `is_valid` says whether that call's arguments are.
static bool check_call(weft_recipe *recipe, bool is_valid, const char *function) {
    if (!recipe || recipe->first_failure.status)
        return false;
    if (!is_valid)
        weft_error_set(&recipe->first_failure, WEFT_ERROR_USAGE,
                       "%s: an argument is NULL, or a count is less than 1", function);
    return is_valid;
}

// Adds `item`, or nullptr if it could not be made, to an object or, with no key, a list.
static cJSON *attach_item(weft_recipe *recipe, cJSON *parent, const char *key, cJSON *item) {
    if (key ? cJSON_AddItemToObject(parent, key, item) : cJSON_AddItemToArray(parent, item))
        return item;
    cJSON_Delete(item);
    (void)weft_fail_memory(&recipe->first_failure);
    return nullptr;
}

static cJSON *get_or_add_section(weft_recipe *recipe, const char *key, cJSON *(*create)(void)) {
    cJSON *section = weft_json_get_member(recipe->document, key);
    return section ? section : attach_item(recipe, recipe->document, key, create());
}

static void add_object(weft_recipe *recipe, const char *list) {
    if (!check_call(recipe, true, __func__))
        return;
    cJSON *parent = get_or_add_section(recipe, list, cJSON_CreateArray);
    recipe->current_object = attach_item(recipe, parent, nullptr, cJSON_CreateObject());
}

weft_recipe *weft_recipe_create(void) {
    weft_recipe *recipe = calloc(1, sizeof *recipe);
    if (recipe) {
        recipe->current_object = recipe->document = cJSON_CreateObject();
        get_or_add_section(recipe, "nodes", cJSON_CreateArray);
    }
    return recipe;
}

void weft_recipe_destroy(weft_recipe *recipe) {
    if (recipe)
        cJSON_Delete(recipe->document);
    free(recipe);
}

void weft_recipe_add_node(weft_recipe *recipe, const char *filter) {
    add_object(recipe, "nodes");
    weft_recipe_string(recipe, "filter", filter);
}

void weft_recipe_add_output(weft_recipe *recipe) {
    add_object(recipe, "outputs");
}

void weft_recipe_select_params(weft_recipe *recipe) {
    if (check_call(recipe, true, __func__))
        recipe->current_object = get_or_add_section(recipe, "params", cJSON_CreateObject);
}

void weft_recipe_number(weft_recipe *recipe, const char *key, double value) {
    if (check_call(recipe, key, __func__))
        attach_item(recipe, recipe->current_object, key, cJSON_CreateNumber(value));
}

void weft_recipe_boolean(weft_recipe *recipe, const char *key, bool value) {
    if (check_call(recipe, key, __func__))
        attach_item(recipe, recipe->current_object, key, cJSON_CreateBool(value));
}

void weft_recipe_string(weft_recipe *recipe, const char *key, const char *value) {
    if (check_call(recipe, key && value, __func__))
        attach_item(recipe, recipe->current_object, key, cJSON_CreateString(value));
}

void weft_recipe_numbers(weft_recipe *recipe, const char *key, const double *values, int count) {
    if (check_call(recipe, key && values && count > 0, __func__))
        attach_item(recipe, recipe->current_object, key, cJSON_CreateDoubleArray(values, count));
}

void weft_recipe_strings(weft_recipe *recipe, const char *key, const char *const *values,
                         int count) {
    bool is_valid = key && values && count > 0;
    for (int i = 0; is_valid && i < count; i++)
        is_valid = values[i];
    if (check_call(recipe, is_valid, __func__))
        attach_item(recipe, recipe->current_object, key, cJSON_CreateStringArray(values, count));
}

void weft_recipe_matrix(weft_recipe *recipe, const char *key, const double *values, int row_count,
                        int column_count) {
    if (!check_call(recipe, key && values && row_count > 0 && column_count > 0, __func__))
        return;
    cJSON *matrix = attach_item(recipe, recipe->current_object, key, cJSON_CreateArray());
    for (int i = 0; matrix && i < row_count; i++, values += column_count)
        attach_item(recipe, matrix, nullptr, cJSON_CreateDoubleArray(values, column_count));
}

void weft_recipe_json(weft_recipe *recipe, const char *key, const char *json) {
    if (!check_call(recipe, key && json, __func__))
        return;
    cJSON *value;
    locale_t locale = weft_c_locale_enter();
    if (weft_json_parse(json, strlen(json), &value, &recipe->first_failure) == WEFT_OK)
        attach_item(recipe, recipe->current_object, key, value);
    else
        weft_error_add_context(&recipe->first_failure, "'%s': ", key);
    weft_c_locale_leave(locale);
}

weft_status weft_pipeline_from_recipe(const weft_recipe *recipe,
                                      const weft_pipeline_options *options,
                                      weft_pipeline **pipeline, weft_error *error) {
    *pipeline = nullptr;
    if (!recipe)
        return weft_fail_memory(error);
    if (recipe->first_failure.status)
        return weft_fail(error, recipe->first_failure.status, "%s", recipe->first_failure.message);
    return weft_pipeline_from_document(recipe->document, options, pipeline, error);
}
