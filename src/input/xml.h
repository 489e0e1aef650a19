/*
 * xml.h - XML as a stream of elements, so that memory follows the depth and not the file.
 *
 * Nothing outside the file is ever opened, and a file that declares entities is refused.
 */
#pragma once

#include "src/input/input.h"

/* Valid during the call that it is passed to. */
struct xml_element {
    struct str name; /* without its prefix */
    int64_t depth;   /* 0 for the root */
    size_t attribute_count;
    const unsigned char **attributes;
};

struct xml_handler {
    void (*open)(void *context, const struct xml_element *element);
    /* May be NULL. `text` is what stands in the element after its last child. */
    void (*close)(void *context, const struct xml_element *element, struct str text);
};

/*
 * Reads the whole input, and keeps diag->line current. It stops at the first error, a handler's
 * included. A file that is cut short gets a warning, and its open elements are not closed.
 */
void xml_read(struct input *in, const struct xml_handler *handler, void *context);
/* The decoded value; ptr is NULL if there is no such attribute. Letter case is ignored. */
struct str xml_attribute(const struct xml_element *element, const char *name);
/* Likewise for one such as fg:x, where another has the same name with no prefix. */
struct str xml_prefixed_attribute(const struct xml_element *element, const char *prefix,
                                  const char *name);

/* True if what the input has next is XML. */
bool xml_is_next(struct input *in);
/* For sniffers: the text from the root's start tag on, or nothing if `head` is not XML. */
struct str xml_from_root(struct str head);
/* True if `text` starts with a start tag of this name. */
bool xml_starts_with(struct str text, const char *name);
