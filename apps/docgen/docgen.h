// Writes documents from the filters' and the commands' own tables, to standard output.
#pragma once

void write_man_page(void);

// `docs_directory` is the directory whose images/FILTER.png are shown where they exist.
void write_filter_reference(const char *docs_directory);
