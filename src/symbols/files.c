#include "src/symbols/files.h"

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/auxv.h>
#include <unistd.h>
#include <zlib.h>

struct build_id build_id_of(struct str bytes)
{
    struct build_id id = {0};
    for (size_t i = 0; i < MIN(bytes.len, sizeof id.hex / 2); i++)
        snprintf(id.hex + 2 * i, 3, "%02x", (unsigned char)bytes.ptr[i]);
    return id;
}

struct build_id build_id_in_notes(struct str notes)
{
    for (Elf32_Nhdr note; notes.len >= sizeof note;) {
        memcpy(&note, notes.ptr, sizeof note);
        notes = str_after(notes, sizeof note);
        size_t name = ((size_t)note.n_namesz + 3) & ~3u, body = ((size_t)note.n_descsz + 3) & ~3u;
        if (name + body > notes.len)
            break;
        if (note.n_type == NT_GNU_BUILD_ID && str_starts(notes, STR("GNU\0")))
            return build_id_of((struct str){notes.ptr + name, MIN(note.n_descsz, body)});
        notes = str_after(notes, name + body);
    }
    return (struct build_id){0};
}

bool build_id_matches(const struct build_id *recorded, const struct build_id *found)
{
    struct str rest = str_of(recorded->hex);
    return *found->hex && str_skip(&rest, str_of(found->hex)) && strspn(rest.ptr, "0") == rest.len;
}

static struct build_id build_id_in(Elf *elf)
{
    const void *bytes;
    ssize_t length = dwelf_elf_gnu_build_id(elf, &bytes);
    return build_id_of(length > 0 ? (struct str){bytes, (size_t)length} : STR(""));
}

int open_regular(const char *path, struct stat *status)
{
    bool regular = stat(path, status) == 0 && S_ISREG(status->st_mode);
    return regular ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
}

char *cached_path(const struct wanted_file *wanted, const char *kind)
{
    const char *home = *wanted->root ? wanted->root : getenv("HOME");
    if (!home || !*wanted->id.hex)
        return xstrdup("");
    return xformat("%s/.debug/.build-id/%.2s/%s/%s", home, wanted->id.hex, wanted->id.hex + 2,
                   kind);
}

void elf_file_detach(struct elf_file *file)
{
    if (!file->elf || file->descriptor < 0)
        return;
    elf_cntl(file->elf, ELF_C_FDREAD);
    close(file->descriptor);
    file->descriptor = -1;
}

void elf_file_close(struct elf_file *file)
{
    if (file->elf && file->descriptor >= 0)
        close(file->descriptor);
    elf_end(file->elf);
    free(file->image);
    *file = (struct elf_file){0};
}

/* Frees the path. */
static struct elf_file open_elf(char *path)
{
    struct elf_file file = {0};
    file.descriptor = open_regular(path, &file.status);
    free(path);
    if (file.descriptor < 0)
        return file;
    file.elf = elf_begin(file.descriptor, ELF_C_READ_MMAP, NULL);
    if (!file.elf)
        close(file.descriptor);
    else if (elf_kind(file.elf) != ELF_K_ELF)
        elf_file_close(&file);
    return file;
}

/* The kernel maps the same code into every process, this one too. Its section table is last. */
static struct elf_file own_vdso(void)
{
    struct elf_file file = {.descriptor = -1};
    const Elf64_Ehdr *header =
        (const Elf64_Ehdr *)getauxval(AT_SYSINFO_EHDR); /* NOLINT(performance-no-int-to-ptr) */
    if (header && header->e_ident[EI_CLASS] == ELFCLASS64) {
        size_t size = (size_t)header->e_shoff + (size_t)header->e_shnum * header->e_shentsize;
        file.image = memcpy(xmalloc(size, 1), header, size);
        file.elf = mem_check(elf_memory(file.image, size));
    }
    return file;
}

/* Closes a file that has another id. */
static bool keep_if_same(struct elf_file *file, const struct build_id *id, bool *differs)
{
    if (file->elf && *id->hex) {
        struct build_id found = build_id_in(file->elf);
        if (!build_id_matches(id, &found)) {
            *differs = true;
            elf_file_close(file);
        }
    }
    return file->elf != NULL;
}

static void start_libelf(void)
{
    elf_version(EV_CURRENT);
}

struct elf_file elf_file_find(const struct wanted_file *wanted, bool *differs)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_libelf);
    const struct build_id *id = &wanted->id;
    bool vdso = strcmp(wanted->path, "[vdso]") == 0, other_kernel;
    struct elf_file file = {0};
    if (wanted->path[0] == '/')
        file = open_elf(xformat("%s%s", wanted->root, wanted->path));
    if (!keep_if_same(&file, id, differs))
        file = open_elf(cached_path(wanted, vdso ? "vdso" : "elf"));
    if (!keep_if_same(&file, id, differs) && *wanted->root)
        file = open_elf(xformat("%s/%s", wanted->root, basename(wanted->path)));
    if (!keep_if_same(&file, id, differs) && vdso && (*id->hex || wanted->same_kernel)) {
        file = own_vdso();
        keep_if_same(&file, id, &other_kernel);
    }
    return file;
}

static bool has_checksum(Elf *elf, GElf_Word checksum)
{
    size_t size = 0;
    const char *bytes = elf_rawfile(elf, &size);
    return bytes && crc32_z(0, (const Bytef *)bytes, size) == checksum;
}

struct elf_file elf_file_find_debug(const struct wanted_file *wanted, Elf *program)
{
    struct wanted_file own = {.root = wanted->root, .id = build_id_in(program)};
    const char *root = wanted->root, *hex = own.id.hex;
    GElf_Word checksum = 0;
    const char *link = dwelf_elf_gnu_debuglink(program, &checksum);
    VEC(char *) paths = {0};
    if (*hex) {
        VEC_PUSH(paths, xformat("%s/usr/lib/debug/.build-id/%.2s/%s.debug", root, hex, hex + 2));
        VEC_PUSH(paths, cached_path(&own, "debug"));
    }
    if (link) {
        int folder = (int)(basename(wanted->path) - wanted->path);
        VEC_PUSH(paths, xformat("%s%.*s%s", root, folder, wanted->path, link));
        VEC_PUSH(paths, xformat("%s%.*s.debug/%s", root, folder, wanted->path, link));
        VEC_PUSH(paths, xformat("%s/usr/lib/debug%.*s%s", root, folder, wanted->path, link));
        if (*root)
            VEC_PUSH(paths, xformat("%s/%s", root, link));
    }
    struct elf_file file = {0};
    for (size_t i = 0; i < paths.count; i++) {
        if (file.elf) {
            free(paths.at[i]);
            continue;
        }
        bool differs;
        file = open_elf(paths.at[i]);
        if (keep_if_same(&file, &own.id, &differs) && !*hex && !has_checksum(file.elf, checksum))
            elf_file_close(&file);
    }
    free(paths.at);
    return file;
}

const char *section_name(Elf *elf, const GElf_Shdr *header)
{
    size_t names;
    const char *name =
        elf_getshdrstrndx(elf, &names) == 0 ? elf_strptr(elf, names, header->sh_name) : NULL;
    return name ? name : "";
}
