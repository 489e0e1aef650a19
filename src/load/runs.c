#include "src/load/runs.h"

static bool has_tags(const struct profile *profile, struct str wanted)
{
    bool found = true;
    while (found && wanted.len) {
        struct str value = str_cut(&wanted, ','), key = str_cut(&value, '=');
        found = false;
        for (size_t i = 0; i < profile->tags.count; i++)
            found |=
                str_is(key, profile->tags.at[i].key) && str_is(value, profile->tags.at[i].value);
    }
    return found;
}

static void list_tagged(struct location location, size_t most, struct folder_listing *listing,
                        struct diag *diag)
{
    struct store *store = store_open(location.path, STORE_READ, diag);
    stored_list stored = store ? store_list(store) : (stored_list){0};
    text_list names = {0};
    for (size_t i = 0; i < stored.count && !names.count; i++)
        if (strcmp(stored.at[i].name, location.name) == 0)
            VEC_PUSH(names, location.name);
    for (size_t i = names.count ? 0 : stored.count;
         i-- > 0 && !diag->failed && (!most || names.count < most);) {
        struct profile *header = store_load(store, stored.at[i].name, DEPTH_HEADER);
        if (header && has_tags(header, str_of(location.name)))
            VEC_PUSH(names, stored.at[i].name);
        profile_free(header);
    }
    if (!names.count)
        diag_fail(diag, "%s: no profile has the tags '%s'; `proftree list` shows them",
                  location.path, location.name);
    for (size_t i = names.count; i-- > 0;)
        VEC_PUSH(listing->paths, xformat("%s:%s", location.path, names.at[i]));
    free(names.at);
    stored_list_free(&stored);
    store_close(store);
}

bool load_list_runs(const struct loader *loader, const char *word, size_t most,
                    struct folder_listing *listing, struct diag *diag)
{
    struct location location = load_locate(word);
    if (location.name && strchr(location.name, '='))
        list_tagged(location, most, listing, diag);
    else
        load_list(loader, word, listing, diag);
    free(location.path);
    return !diag->failed;
}
