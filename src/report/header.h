/* header.h - what every view says about its profile before the numbers. */
#pragma once

#include "src/analysis/selection.h"
#include "src/report/report.h"

/* "time 1,907 s", or "time 700 s of 1,907 s" when only a part is shown. The caller frees it. */
char *header_total(const struct tree *tree);
/* A few words on how far the numbers hold; "" if they are exact. */
const char *header_fidelity(const struct tree *tree);
/* The flags that narrowed or transformed the profile, or "". The caller frees it. */
char *header_selection(const struct tree *tree, const struct selection *selection);
/* A sentence that explains [+], or NULL if no row has that mark. */
const char *header_collapsed_key(const struct tree *tree);
/* The keys that all JSON has, or for people a title, the selection and a key to the marks. */
void report_header(struct report *report, const struct tree *tree,
                   const struct selection *selection);
/* Sentences on fidelity, then the profile's notes and warnings. free(list.at) releases it. */
text_list header_caveats(const struct tree *tree);
void json_put_texts(struct json_writer *json, const char *key, const text_list *texts);
