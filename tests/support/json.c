#include "support/json.h"

cJSON *json_get_member(const cJSON *object, const char *key) {
    cJSON *member = cJSON_GetObjectItemCaseSensitive(object, key);
    if (!member)
        fail_msg("the JSON has no '%s'", key);
    return member;
}

double json_get_number(const cJSON *object, const char *key) {
    assert_true(cJSON_IsNumber(json_get_member(object, key)));
    return cJSON_GetNumberValue(json_get_member(object, key));
}

const char *json_get_string(const cJSON *object, const char *key) {
    assert_true(cJSON_IsString(json_get_member(object, key)));
    return cJSON_GetStringValue(json_get_member(object, key));
}
