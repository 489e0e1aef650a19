/* record.h - the lines of a Pajé trace, split into fields as its %EventDef blocks direct. */
#pragma once

#include "parsers/paje/index.h"
#include "src/input/input.h"

/* Kinds that are handled alike stand together. Those from CREATE_CONTAINER on have a time. */
enum paje_kind {
    DEFINE_CONTAINER_TYPE,
    DEFINE_STATE_TYPE,
    DEFINE_EVENT_TYPE,
    DEFINE_VARIABLE_TYPE,
    DEFINE_LINK_TYPE,
    DEFINE_VALUE,
    TRACE_FILE,
    UNKNOWN_KIND,
    CREATE_CONTAINER,
    DESTROY_CONTAINER,
    SET_STATE,
    PUSH_STATE,
    POP_STATE,
    RESET_STATE,
    NEW_EVENT,
    SET_VARIABLE,
    ADD_VARIABLE,
    SUB_VARIABLE,
    START_LINK,
    END_LINK,
    KIND_COUNT
};

enum paje_field {
    FIELD_TIME,
    FIELD_NAME,
    FIELD_TYPE,
    FIELD_CONTAINER,
    FIELD_VALUE,
    FIELD_PEER, /* the container at this end of a link */
    FIELD_KEY,
    FIELD_ALIAS, /* this one and the rest are empty where a line lacks them */
    FIELD_SIZE,
    FIELD_FILENAME,
    FIELD_UNUSED,
    FIELD_COUNT
};

/* Only the fields that its kind requires, and the optional ones, are set. They lie in the input. */
struct paje_record {
    enum paje_kind kind;
    struct str field[FIELD_COUNT];
};

struct paje_layout {
    enum paje_kind kind;
    VEC(uint8_t) fields; /* in the order of the line */
    size_t needed;       /* a line may leave out the fields after this many */
    unsigned lacking;    /* a bit for each field that the kind requires and the block omits */
};

/* All zeros but for `in` is a fresh one. */
struct paje_reader {
    struct input *in;
    struct paje_index numbers;
    VEC(struct paje_layout) layouts; /* by id in `numbers` */
    struct paje_layout *open;        /* the one whose block is being read */
    char *generator;                 /* the program that a comment names, or NULL */
};

/* The next line that is not part of the header. False at the end, or after an error. */
bool paje_next_record(struct paje_reader *reader, struct paje_record *record);
void paje_reader_free(struct paje_reader *reader);
/* Whether the line opens a block of the header. */
bool paje_opens_block(struct str line);
