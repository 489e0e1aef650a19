/* From an address to its frames. A module is opened when a stack first has it, or sooner. */
#include "parsers/perf_data/recording.h"
#include "parsers/perf_script/names.h"
#include "src/base/workers.h"

enum { NOWHERE }; /* the location of every address that is in no module */

uint32_t perf_module_of(struct perf_recording *recording, enum module_kind kind, struct str path,
                        struct build_id id, uint64_t inode)
{
    struct strbuf *key = &recording->scratch;
    strbuf_truncate(key, 0);
    strbuf_add(key, path);
    strbuf_printf(key, " %d %s", kind, id.hex);
    uint32_t module = intern(&recording->module_keys, strbuf_str(key));
    if (module == recording->modules.count) {
        const char *kept = perf_text(recording, path).ptr;
        VEC_PUSH(recording->modules,
                 (struct perf_module){.kind = kind, .path = kept, .id = id, .inode = inode});
    } else if (recording->modules.at[module].inode != inode) {
        recording->modules.at[module].inode = 0;
    }
    return module;
}

/* The build id is the mapping's own, or else the header's for that path. */
static struct wanted_file wanted_as(const struct perf_recording *recording, const char *path,
                                    struct build_id id)
{
    uint32_t listed = intern_find(&recording->id_paths, str_of(path));
    return (struct wanted_file){recording->root, path,
                                *id.hex || listed == NO_ID ? id : recording->build_ids.at[listed],
                                recording->same_kernel};
}

/* perf notes no build id with -z, in a pipe, or for a file that was never on top of a stack. */
static unsigned doubts_without_id(const struct perf_recording *recording,
                                  const struct perf_module *module)
{
    const struct stat *status = binary_status(module->binary);
    if (!status->st_ino) /* the vdso of the same kernel */
        return 0;
    if (*recording->root || !recording->modified)
        return 1u << FLAW_UNCHECKED;
    if (status->st_mtime > recording->modified)
        return 1u << FLAW_NEWER;
    return status->st_ino == module->inode ? 0 : 1u << FLAW_UNCHECKED;
}

static unsigned open_kernel(struct perf_recording *recording)
{
    struct wanted_file wanted = wanted_as(recording, KERNEL_NAME, recording->kernel.id);
    if (!recording->kernel.opened)
        recording->kernel.found =
            symbol_list_read_kernel(&recording->kernel.symbols, &wanted, recording->kernel.anchor,
                                    recording->kernel.anchor_address);
    recording->kernel.opened = true;
    return recording->kernel.found ? 0 : 1u << FLAW_NO_KALLSYMS;
}

/* Returns the flaws that all of its code has. */
static unsigned open_module(struct perf_recording *recording, struct perf_module *module)
{
    struct wanted_file wanted = wanted_as(recording, module->path, module->id);
    bool differs = false;
    switch (module->kind) {
    case MODULE_FILE:
        module->binary = binary_open(&wanted, &differs);
        if (!module->binary)
            return 1u << (differs ? FLAW_DIFFERS : FLAW_MISSING);
        return *wanted.id.hex ? 0 : doubts_without_id(recording, module);
    case MODULE_JIT:
        return symbol_list_read_jit(&module->jit, &wanted) ? 0 : 1u << FLAW_NO_JIT_MAP;
    case MODULE_KERNEL:
    case MODULE_DRIVER:
        return open_kernel(recording);
    default:
        return module->kind == MODULE_DATA ? 1u << FLAW_STRAY : 0;
    }
}

struct listed_modules {
    struct perf_recording *recording;
    VEC(uint32_t) ids;
};

static void open_listed(void *context, size_t index)
{
    const struct listed_modules *listed = context;
    struct perf_module *module = &listed->recording->modules.at[listed->ids.at[index]];
    module->flaws = open_module(listed->recording, module);
    module->opened = true;
}

/* perf lists the build ids of the files that samples fell in, so all of those will be needed. */
void perf_open_listed_modules(struct perf_recording *recording)
{
    struct listed_modules listed = {.recording = recording};
    for (size_t i = recording->build_ids.count; i-- > 0;) {
        struct str path = recording->id_paths.keys.at[i];
        if (str_is(path, KERNEL_NAME) && recording->kernel.core.end)
            VEC_PUSH(listed.ids, recording->kernel.core.module);
        else if (str_starts(path, STR("/")) && !str_find(path, STR(".ko")) &&
                 *recording->build_ids.at[i].hex)
            VEC_PUSH(listed.ids,
                     perf_module_of(recording, MODULE_FILE, path, (struct build_id){0}, 0));
    }
    work_in_order(
        &(struct work){.count = listed.ids.count, .context = &listed, .produce = open_listed});
    free(listed.ids.at);
}

/* "[snd_pcm]" is the name of "/lib/modules/.../snd-pcm.ko.xz". */
static bool names_driver(struct str name, const char *path)
{
    struct str file = str_basename(str_of(path));
    if (str_equal(name, file))
        return true;
    file = str_cut(&file, '.');
    if (name.len != file.len + 2)
        return false;
    for (size_t i = 0; i < file.len; i++)
        if (name.ptr[i + 1] != (file.ptr[i] == '-' ? '_' : file.ptr[i]))
            return false;
    return true;
}

/* Drivers move on their own, so a list from another boot names none of their code. */
static struct str kernel_symbol(const struct perf_recording *recording,
                                const struct perf_module *module, uint64_t address)
{
    const struct symbol_list *list = &recording->kernel.symbols;
    struct str driver = symbol_list_name(list, address), name = str_cut(&driver, '\t');
    bool fits = module->kind == MODULE_KERNEL ? !driver.len
                                              : !list->shift && names_driver(driver, module->path);
    return fits ? name : STR("");
}

static void add_frame(struct perf_recording *recording, struct str name, const char *path,
                      const struct code_place *place)
{
    struct builder *builder = recording->builder;
    struct perf_frame text = {.symbol = name.len ? name : STR("[unknown]")};
    uint32_t frame = perf_function(builder, &text, str_of(path), &recording->scratch);
    if (place && place->file)
        frame = builder_at_line(builder, frame, str_of(place->file), place->line);
    VEC_PUSH(recording->frame_pool, frame);
}

/* False if the code has no name. */
static bool add_frames(struct perf_recording *recording, struct perf_module *module,
                       uint64_t offset)
{
    struct code_places *places = &recording->places;
    struct str name = STR("");
    if (module->binary)
        binary_places(module->binary, offset, builder_wants(recording->builder).lines, places);
    else if (module->kind == MODULE_JIT)
        name = symbol_list_name(&module->jit, offset);
    else if (module->kind == MODULE_KERNEL || module->kind == MODULE_DRIVER)
        name = kernel_symbol(recording, module, offset);
    else if (module->kind == MODULE_BPF)
        name = str_of(module->path);
    if (name.len)
        add_frame(recording, name, module->kind == MODULE_BPF ? KERNEL_NAME : module->path, NULL);
    bool named = name.len || places->count;
    for (size_t i = 0; i < places->count; i++)
        if (places->at[i].function)
            add_frame(recording, str_of(places->at[i].function), module->path, &places->at[i]);
    code_places_clear(places);
    return named;
}

/*
 * The call is just before the address that it returns to, and may be in another line or function.
 * But a signal handler returns to the very start of one, with only padding before it.
 */
static struct perf_location look_up(struct perf_recording *recording, uint32_t id, uint64_t offset,
                                    bool returns)
{
    struct perf_module *module = &recording->modules.at[id];
    if (!module->opened)
        module->flaws = open_module(recording, module);
    module->opened = true;
    struct perf_location location = {.first = (uint32_t)recording->frame_pool.count,
                                     .module = id,
                                     .flaws = module->flaws,
                                     .offset = offset - returns};
    if (!add_frames(recording, module, location.offset) &&
        !(returns && add_frames(recording, module, offset))) {
        add_frame(recording, STR(""), module->path, NULL);
        if (module->binary && module->path[0] == '/')
            location.flaws |= 1u << FLAW_STRIPPED;
        else if (module->kind == MODULE_JIT)
            location.flaws |= 1u << FLAW_NO_JIT_MAP;
        else if (module->kind == MODULE_KERNEL || module->kind == MODULE_DRIVER)
            location.flaws |= 1u << FLAW_NO_KALLSYMS;
    }
    location.count = (uint32_t)recording->frame_pool.count - location.first;
    module->flaws_seen |= location.flaws;
    return location;
}

/* The code that starts the kernel lies beyond its mapping, and is under every idle stack. */
static const struct mapping *beyond_kernel(struct perf_recording *recording, uint64_t address)
{
    const struct symbol_list *list = &recording->kernel.symbols;
    const struct mapping *core = &recording->kernel.core;
    bool is_core = core->end && address >= core->end && !open_kernel(recording) &&
                   address + list->shift < list->core_end;
    return is_core ? core : NULL;
}

uint32_t perf_locate(struct perf_recording *recording, struct address_space space, uint64_t address,
                     bool returns)
{
    VEC_EXTEND(recording->locations, NOWHERE + 1);
    const struct mapping *mapping = mappings_find(&recording->mappings, space, address);
    if (!mapping && space.root == recording->kernel_space.root)
        mapping = beyond_kernel(recording, address);
    if (!mapping) {
        if (!recording->locations.at[NOWHERE].count) {
            add_frame(recording, STR(""), "", NULL);
            recording->locations.at[NOWHERE] = (struct perf_location){
                (uint32_t)recording->frame_pool.count - 1, 1, NO_ID, .flaws = 1u << FLAW_STRAY};
        }
        return NOWHERE;
    }
    struct id_map *known = &recording->modules.at[mapping->module].locations[returns];
    uint64_t offset = address - mapping->bias;
    uint32_t id = id_map_get(known, offset);
    if (id == NO_ID) {
        struct perf_location location = look_up(recording, mapping->module, offset, returns);
        id = *id_map_at(known, offset) = (uint32_t)recording->locations.count;
        VEC_PUSH(recording->locations, location);
    }
    return id;
}

void perf_free_modules(struct perf_recording *recording)
{
    for (size_t i = 0; i < recording->modules.count; i++) {
        struct perf_module *module = &recording->modules.at[i];
        binary_close(module->binary);
        symbol_list_free(&module->jit);
        id_map_free(&module->locations[0]);
        id_map_free(&module->locations[1]);
    }
    for (size_t i = 0; i < recording->locations.count; i++)
        free(recording->locations.at[i].rule);
    symbol_list_free(&recording->kernel.symbols);
    interner_free(&recording->module_keys);
    free(recording->modules.at);
    free(recording->locations.at);
    free(recording->frame_pool.at);
    free(recording->places.at);
}
