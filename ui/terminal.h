/* terminal.h - takes the terminal for the browser, and gives it back sound. */
#pragma once

/* Safe to call at any time, also if the terminal was never taken. */
void terminal_restore(void);
