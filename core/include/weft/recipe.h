// Building a pipeline in code. A recipe is a pipeline's JSON written by calls, with the same keys
// and rules; a string "$name" refers to a param, so write a leading dollar sign as "$$".
//
//     weft_recipe *recipe = weft_recipe_create();
//     weft_recipe_add_node(recipe, "resize");
//     weft_recipe_number(recipe, "width", 800);
//     status = weft_pipeline_from_recipe(recipe, NULL, &pipeline, &error);
//     weft_recipe_destroy(recipe);
//
// Only weft_pipeline_from_recipe reports failure: the others remember it, and accept a NULL recipe.
// Arguments are copied. A recipe serves one thread at a time.
#pragma once

#include <weft/pipeline.h>

typedef struct weft_recipe weft_recipe;

// NULL if memory ran out.
WEFT_API weft_recipe *weft_recipe_create(void);
WEFT_API void weft_recipe_destroy(weft_recipe *recipe);

// Each of these three chooses the object that later keys go to. At first it is the pipeline itself,
// which takes "description" and "inputs".
WEFT_API void weft_recipe_add_node(weft_recipe *recipe, const char *filter);
WEFT_API void weft_recipe_add_output(weft_recipe *recipe);
WEFT_API void weft_recipe_select_params(weft_recipe *recipe);

// Each of these adds a key.
WEFT_API void weft_recipe_number(weft_recipe *recipe, const char *key, double value);
WEFT_API void weft_recipe_boolean(weft_recipe *recipe, const char *key, bool value);
WEFT_API void weft_recipe_string(weft_recipe *recipe, const char *key, const char *value);
WEFT_API void weft_recipe_numbers(weft_recipe *recipe, const char *key, const double *values,
                                  int count);
WEFT_API void weft_recipe_strings(weft_recipe *recipe, const char *key, const char *const *values,
                                  int count);
// `values` holds one row after another.
WEFT_API void weft_recipe_matrix(weft_recipe *recipe, const char *key, const double *values,
                                 int rows, int columns);
// Any other value, such as an object, as JSON text.
WEFT_API void weft_recipe_json(weft_recipe *recipe, const char *key, const char *json);

// As weft_pipeline_from_json. The recipe is unchanged, and the pipeline does not refer to it.
WEFT_API weft_status weft_pipeline_from_recipe(const weft_recipe *recipe,
                                               const weft_pipeline_options *options,
                                               weft_pipeline **pipeline, weft_error *error);
