#include "src/load/batch.h"

#include <stdatomic.h>
#include <sys/stat.h>

#include "src/base/workers.h"

/* A compressed pprof file, the densest of the benchmark, takes half of this while it is read. */
enum { MEMORY_PER_BYTE = 32 };

struct remark {
    char *word, *warning;
};

struct item {
    struct batch *batch;
    atomic_uint_least64_t done, size;
    struct profile *profile;
    char *error;
    VEC(struct remark) remarks;
};

struct batch {
    const struct loader *loader;
    const char *const *words;
    enum depth depth;
    struct taker taker;
    struct diag *diag;
    struct item *items;
    bool threaded;
    atomic_bool stopped;
};

static bool note_progress(void *context, const char *source, uint64_t done, uint64_t size)
{
    struct item *item = context;
    (void)source;
    item->done = done;
    item->size = size;
    return !item->batch->stopped;
}

static void note_warnings(void *context, const char *word, const text_list *warnings)
{
    struct item *item = context;
    for (size_t i = 0; i < warnings->count; i++)
        VEC_PUSH(item->remarks, (struct remark){xstrdup(word), xstrdup(warnings->at[i])});
}

static void load_item(void *context, size_t index)
{
    struct batch *batch = context;
    struct item *item = &batch->items[index];
    struct loader loader = *batch->loader;
    struct diag diag = {0};
    loader.always_merges = false;
    if (batch->threaded) {
        loader.reading.progress = (struct progress){note_progress, item};
        loader.loaded = note_warnings;
    }
    item->profile = load_input(&loader, batch->words[index], batch->depth, &diag);
    item->error = item->profile ? NULL : xstrdup(diag.message);
    diag_clear(&diag);
}

static bool report_progress(void *context, size_t index)
{
    struct batch *batch = context;
    const struct item *item = &batch->items[index];
    struct progress progress = batch->loader->reading.progress;
    const char *shown = load_shown_name(batch->words[index]);
    if (progress.report && !progress.report(progress.context, shown, item->done, item->size))
        batch->stopped = !diag_fail(batch->diag, "%s: " CANCELLED, shown);
    return !batch->stopped;
}

static void item_clear(struct item *item)
{
    for (size_t i = 0; i < item->remarks.count; i++) {
        free(item->remarks.at[i].word);
        free(item->remarks.at[i].warning);
    }
    free(item->remarks.at);
    free(item->error);
    profile_free(item->profile);
    *item = (struct item){0};
}

static bool hand_over(void *context, size_t index)
{
    struct batch *batch = context;
    const struct loader *loader = batch->loader;
    struct item *item = &batch->items[index];
    if (batch->threaded && !report_progress(batch, index))
        return false;
    for (size_t i = 0; loader->loaded && i < item->remarks.count; i++) {
        const char *warning = item->remarks.at[i].warning;
        loader->loaded(loader->reading.progress.context, item->remarks.at[i].word,
                       &(text_list){.at = &warning, .count = 1});
    }
    batch->taker.take(batch->taker.context, index, item->profile, item->error);
    item->profile = NULL;
    item_clear(item);
    batch->stopped = batch->diag->failed;
    return !batch->stopped;
}

/* What has no size of its own is read alone: a pipe, a folder, or one profile of a database. */
static uint64_t weight_of(const char *word)
{
    struct stat status;
    bool is_file = strcmp(word, "-") != 0 && stat(word, &status) == 0 && S_ISREG(status.st_mode);
    return is_file ? (uint64_t)status.st_size : UINT64_MAX;
}

void load_each(const struct loader *loader, const char *const *words, size_t count,
               enum depth depth, struct taker taker, struct diag *diag)
{
    struct batch batch = {loader,
                          words,
                          depth,
                          taker,
                          diag,
                          xcalloc(count, sizeof *batch.items),
                          .threaded = count > 1 && loader->threaded};
    uint64_t *weights = xmalloc(count, sizeof *weights);
    for (size_t i = 0; i < count; i++) {
        weights[i] = weight_of(words[i]);
        batch.items[i].batch = &batch;
        batch.items[i].size = weights[i] == UINT64_MAX ? 0 : weights[i];
    }
    if (!diag->failed)
        work_in_order(&(struct work){count, &batch, load_item, hand_over, report_progress, weights,
                                     mem_limit() / MEMORY_PER_BYTE});
    if (loader->loaded) /* it ends the progress that was shown */
        loader->loaded(loader->reading.progress.context, "", &(text_list){0});
    for (size_t i = 0; i < count; i++)
        item_clear(&batch.items[i]);
    free(batch.items);
    free(weights);
}
