#include "src/store/blocks.h"

#include <endian.h>

enum { ENTRIES_PER_BLOCK = 65536, MOST_WORDS = 6 };

struct layout {
    const char *table, *owner;
    size_t words;
    void (*encode)(const void *list, size_t i, uint32_t *words);
    void (*append)(void *list, const uint32_t *words);
};

static void put_wide(uint32_t *words, uint64_t value)
{
    words[0] = (uint32_t)value;
    words[1] = (uint32_t)(value >> 32);
}

static uint64_t wide_at(const uint32_t *words)
{
    return id_pair(words[1], words[0]);
}

static void encode_trail(const void *list, size_t i, uint32_t *words)
{
    struct trail trail = ((const struct divisions *)list)->trails.at[i];
    words[0] = trail.parent;
    words[1] = trail.node;
    words[2] = trail.site;
}

static void append_trail(void *list, const uint32_t *words)
{
    VEC_PUSH(((struct divisions *)list)->trails, (struct trail){words[0], words[1], words[2]});
}

/* The empty set is not stored. */
static void encode_set(const void *list, size_t i, uint32_t *words)
{
    struct label_set set = ((const struct divisions *)list)->sets.at[i + 1];
    words[0] = set.rest;
    words[1] = set.label;
}

static void append_set(void *list, const uint32_t *words)
{
    VEC_PUSH(((struct divisions *)list)->sets, (struct label_set){words[0], words[1]});
}

static void encode_piece(const void *list, size_t i, uint32_t *words)
{
    const struct piece *piece = &((const struct pieces *)list)->list.at[i];
    words[0] = piece->trail;
    words[1] = piece->labels;
    put_wide(words + 2, (uint64_t)piece->self);
    words[4] = piece->begun;
    words[5] = (uint32_t)piece->early << 31 | (uint32_t)piece->bin << 16 | piece->ended;
}

static void append_piece(void *list, const uint32_t *words)
{
    VEC_PUSH(((struct pieces *)list)->list,
             (struct piece){words[0], words[1], (int64_t)wide_at(words + 2), words[4],
                            (uint16_t)words[5], words[5] >> 16 & 0x7fff, words[5] >> 31 != 0});
}

static void encode_call_line(const void *list, size_t i, uint32_t *words)
{
    const struct call_line *line = &((const struct pieces *)list)->call_lines.at[i];
    words[0] = line->site;
    words[1] = line->callee;
    put_wide(words + 2, (uint64_t)line->total);
    put_wide(words + 4, (uint64_t)line->calls);
}

static void append_call_line(void *list, const uint32_t *words)
{
    VEC_PUSH(((struct pieces *)list)->call_lines,
             (struct call_line){words[0], words[1], (int64_t)wide_at(words + 2),
                                (int64_t)wide_at(words + 4)});
}

static const struct layout of_trails = {"trail_block", "profile_id", 3, encode_trail, append_trail};
static const struct layout of_sets = {"label_set_block", "profile_id", 2, encode_set, append_set};
static const struct layout of_pieces = {"piece_block", "metric_id", 6, encode_piece, append_piece};
static const struct layout of_call_lines = {"call_line_block", "metric_id", 6, encode_call_line,
                                            append_call_line};

static void save(struct store *store, const struct layout *layout, int64_t owner, const void *list,
                 size_t count)
{
    char *sql = xformat("INSERT INTO %s (%s, position, entries) VALUES (?1, ?2, ?3)", layout->table,
                        layout->owner);
    uint32_t *words = xmalloc(MIN(count, ENTRIES_PER_BLOCK), layout->words * sizeof *words);
    for (size_t first = 0; first < count && !store->diag->failed; first += ENTRIES_PER_BLOCK) {
        size_t used = 0;
        for (size_t i = first; i < MIN(count, first + ENTRIES_PER_BLOCK);
             i++, used += layout->words)
            layout->encode(list, i, words + used);
        for (size_t i = 0; i < used; i++)
            words[i] = htole32(words[i]);
        sqlite3_stmt *insert =
            db_prepare(store, sql, owner, (int64_t)(first / ENTRIES_PER_BLOCK), 0);
        if (insert)
            sqlite3_bind_blob64(insert, 3, words, used * sizeof *words, SQLITE_STATIC);
        db_row(store, insert);
    }
    free(words);
    free(sql);
}

static void load(struct store *store, const struct layout *layout, int64_t owner, void *list)
{
    char *sql = xformat("SELECT entries FROM %s WHERE %s = ?1 ORDER BY position", layout->table,
                        layout->owner);
    size_t size = layout->words * sizeof(uint32_t);
    for (sqlite3_stmt *row = db_prepare(store, sql, owner, 0, 0); db_row(store, row);) {
        const char *bytes = sqlite3_column_blob(row, 0);
        for (size_t left = (size_t)sqlite3_column_bytes(row, 0) / size; left; left--) {
            uint32_t words[MOST_WORDS] = {0};
            for (size_t i = 0; i < layout->words; i++, bytes += sizeof *words) {
                memcpy(&words[i], bytes, sizeof *words);
                words[i] = le32toh(words[i]);
            }
            layout->append(list, words);
        }
    }
    free(sql);
}

void blocks_save_divisions(struct store *store, int64_t profile_id,
                           const struct divisions *divisions)
{
    save(store, &of_trails, profile_id, divisions, divisions->trails.count);
    save(store, &of_sets, profile_id, divisions, divisions->sets.count - 1);
}

void blocks_load_divisions(struct store *store, int64_t profile_id, struct divisions *divisions)
{
    load(store, &of_trails, profile_id, divisions);
    load(store, &of_sets, profile_id, divisions);
}

void blocks_save_pieces(struct store *store, int64_t metric_id, const struct pieces *pieces)
{
    save(store, &of_pieces, metric_id, pieces, pieces->list.count);
    save(store, &of_call_lines, metric_id, pieces, pieces->call_lines.count);
}

void blocks_load_pieces(struct store *store, int64_t metric_id, struct pieces *pieces)
{
    load(store, &of_pieces, metric_id, pieces);
    load(store, &of_call_lines, metric_id, pieces);
}
