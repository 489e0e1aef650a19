/*
 * files.h - finds a recorded program or library, and its debug file, on this machine's disks.
 * Nothing here uses libdwfl, whose search may ask a debuginfod server.
 */
#pragma once

#include <gelf.h>
#include <sys/stat.h>

#include "src/base/str.h"

/* In hexadecimal, and empty if there is none. Recordings keep at most 20 bytes. */
struct build_id {
    char hex[41];
};

struct build_id build_id_of(struct str bytes);
/* The one among ELF notes. */
struct build_id build_id_in_notes(struct str notes);
/* Old recordings pad a short id with zeros. */
bool build_id_matches(const struct build_id *recorded, const struct build_id *found);

/* A file as a recording names it. */
struct wanted_file {
    const char *root; /* the folder that stands for the recording's "/", or "" */
    const char *path;
    struct build_id id;
    bool same_kernel; /* the recording is of the kernel release that runs here */
};

/* Opens nothing but a regular file, since a recording may name a device or a pipe. Or -1. */
int open_regular(const char *path, struct stat *status);
/* Where perf's build-id cache keeps the file of that `kind`. The caller frees it. */
char *cached_path(const struct wanted_file *wanted, const char *kind);

/* All zeros is none. */
struct elf_file {
    Elf *elf;
    int descriptor; /* -1 once it is detached */
    char *image;    /* if it is not from a file */
    struct stat status;
};

/* Sets *differs if a file was passed over for its build id. */
struct elf_file elf_file_find(const struct wanted_file *wanted, bool *differs);
struct elf_file elf_file_find_debug(const struct wanted_file *wanted, Elf *program);
/* Gives up the descriptor, as there may be thousands of modules. The contents stay readable. */
void elf_file_detach(struct elf_file *file);
void elf_file_close(struct elf_file *file);

/* Empty if it has none. */
const char *section_name(Elf *elf, const GElf_Shdr *header);
