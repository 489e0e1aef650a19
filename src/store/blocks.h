/* blocks.h - long lists as blobs of up to 65,536 entries, each made of little-endian 32-bit words.
 */
#pragma once

#include "src/store/database.h"

/* The trails and the sets of labels of a profile. */
void blocks_save_divisions(struct store *store, int64_t profile_id,
                           const struct divisions *divisions);
void blocks_load_divisions(struct store *store, int64_t profile_id, struct divisions *divisions);
/* The pieces and the call lines of a metric. What is loaded is still to be validated. */
void blocks_save_pieces(struct store *store, int64_t metric_id, const struct pieces *pieces);
void blocks_load_pieces(struct store *store, int64_t metric_id, struct pieces *pieces);
