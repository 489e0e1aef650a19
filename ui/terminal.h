/*
 * terminal.h - takes the terminal for the browser, and gives it back sound. All of ncurses is here.
 */
#pragma once

#include "src/base/diag.h"
#include "ui/keys.h"
#include "ui/screen.h"

/* Draws on standard output, and reads keys from the terminal itself. Does nothing if it is open. */
bool terminal_open(bool color, struct diag *diag);
bool terminal_is_open(void);
void terminal_close(void);
/* For another program to use, until terminal_take_back. Returns the descriptor that keys come from.
 */
int terminal_lend(void);
void terminal_take_back(void);
/* For a sudden end. Safe in a signal handler, and if the terminal was never taken. */
void terminal_restore(void);

/* Empties the screen, at the terminal's present size. */
void terminal_prepare(struct screen *screen);
void terminal_show(const struct screen *screen);
/* PRESS_NOTHING after a resize, or if `wait` is false and no key is there. */
struct press terminal_read(bool wait);
