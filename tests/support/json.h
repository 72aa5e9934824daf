// Reading members of JSON. Each helper fails the test unless the member is there, with its type.
#pragma once

#include "support/testing.h"

#include <cjson/cJSON.h>

cJSON *json_get_member(const cJSON *object, const char *key);
double json_get_number(const cJSON *object, const char *key);
const char *json_get_string(const cJSON *object, const char *key);
