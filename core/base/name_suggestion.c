#include "base/common.h"

#include <string.h>

// Longer names get no suggestion, which bounds the time of one comparison.
constexpr int MAX_LENGTH = 64;
constexpr int NO_MATCH = 1000;

static int normalize_character(char c) {
    if (c >= 'A' && c <= 'Z')
        return c - 'A' + 'a';
    return c == '-' || c == ' ' ? '_' : c;
}

// Counts insertions, deletions, substitutions and transpositions of adjacent characters.
static int compute_edit_distance(const char *a, int a_length, const char *b, int b_length) {
    int cost[MAX_LENGTH + 1][MAX_LENGTH + 1];
    for (int i = 0; i <= a_length; i++) {
        for (int j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            int best = cost[i - 1][j - 1] +
                       (normalize_character(a[i - 1]) != normalize_character(b[j - 1]));
            best = weft_min(best, weft_min(cost[i - 1][j], cost[i][j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = weft_min(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    }
    return cost[a_length][b_length];
}

// Lower is better: a small edit distance, then a substring, as "gaussian" is of "gaussian_blur".
static int rank_match(const char *query, const char *name) {
    int query_length = (int)strnlen(query, MAX_LENGTH + 1);
    int name_length = (int)strnlen(name, MAX_LENGTH + 1);
    if (query_length > MAX_LENGTH || name_length > MAX_LENGTH)
        return NO_MATCH;
    int distance = compute_edit_distance(query, query_length, name, name_length);
    if (distance <= (weft_max(query_length, name_length) + 1) / 3)
        return distance;
    bool is_substring = strstr(name, query) || strstr(query, name);
    return is_substring && weft_min(query_length, name_length) >= 3 ? MAX_LENGTH + distance
                                                                    : NO_MATCH;
}

const char *weft_nearer_name(const char *word, const char *best, const char *candidate) {
    return rank_match(word, candidate) < (best ? rank_match(word, best) : NO_MATCH) ? candidate
                                                                                    : best;
}
