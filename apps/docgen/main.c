#include "docgen.h"

#include <stdio.h>
#include <string.h>
#include <weft/weft.h>

int main(int argc, char **argv) {
    if (argc == 2 && strcmp(argv[1], "man") == 0) {
        write_man_page();
    } else if (argc == 3 && strcmp(argv[1], "filters") == 0) {
        write_filter_reference(argv[2]);
    } else if (argc == 2 && strcmp(argv[1], "examples") == 0) {
        weft_filter_info filter;
        for (int i = 0; weft_filter_describe(i, &filter); i++)
            printf("%s %s\n", filter.name, filter.example);
    } else {
        fputs("Usage: weft-docgen man | examples | filters DOCS_DIRECTORY\n", stderr);
        return 2;
    }
    return fflush(stdout) != 0;
}
