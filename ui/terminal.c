#include "ui/terminal.h"

#define NCURSES_WIDECHAR 1
#include <curses.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <termios.h>
#include <unistd.h>

#include "src/base/outfile.h"

enum { ESCAPE_DELAY_MS = 25 };

static struct {
    SCREEN *curses;
    FILE *keyboard;
    struct termios modes;
    char farewell[256]; /* undoes what ncurses has set */
    attr_t attributes[TONE_COUNT];
    MEVENT mouse[8]; /* events that came together, the earliest last */
    size_t mouse_count;
} terminal;

static volatile sig_atomic_t taken;

void terminal_restore(void)
{
    if (!taken)
        return;
    taken = false;
    tcsetattr(STDOUT_FILENO, TCSANOW, &terminal.modes);
    (void)!write(STDOUT_FILENO, terminal.farewell, strlen(terminal.farewell));
}

static void compose_farewell(void)
{
    static const char *const capabilities[] = {"sgr0", "op", "rmkx", "cnorm", "rmcup"};
    size_t used = (size_t)snprintf(terminal.farewell, sizeof terminal.farewell, "%s",
                                   has_mouse() ? "\033[?1000l\033[?1006l" : "");
    for (size_t i = 0; i < COUNT_OF(capabilities); i++) {
        const char *text = tigetstr(capabilities[i]);
        if (text && used + strlen(text) < sizeof terminal.farewell && !strstr(text, "$<"))
            used += (size_t)snprintf(terminal.farewell + used, sizeof terminal.farewell - used,
                                     "%s", text);
    }
}

/* A terminal with direct colour takes any number from 8 on as red, green and blue. */
static int from_palette(int color)
{
    if (COLORS <= 256 || tigetflag("RGB") <= 0 || color < 16)
        return color;
    if (color >= 232)
        return (8 + 10 * (color - 232)) * 0x010101;
    int rgb = 0;
    for (int place = 36; place; place /= 6) {
        int level = (color - 16) / place % 6;
        rgb = rgb << 8 | (level ? 55 + 40 * level : 0);
    }
    return rgb;
}

/* Text keeps the terminal's own background, in colours that read on light and on dark. */
static void choose_attributes(bool color)
{
    static const struct {
        attr_t plain, colored;
        short text, back, rich_text, rich_back; /* with 8 colours, and with 256 */
    } styles[TONE_COUNT] = {
        [TONE_PLAIN] = {A_NORMAL, A_NORMAL, -1, -1, -1, -1},
        [TONE_STRONG] = {A_BOLD, A_BOLD, -1, -1, -1, -1},
        [TONE_FAINT] = {A_NORMAL, A_DIM, -1, -1, -1, -1},
        [TONE_HOT] = {A_BOLD, A_NORMAL, COLOR_RED, -1, COLOR_RED, -1},
        [TONE_WARM] = {A_NORMAL, A_NORMAL, COLOR_YELLOW, -1, 166, -1},
        [TONE_COOL] = {A_NORMAL, A_NORMAL, COLOR_GREEN, -1, COLOR_GREEN, -1},
        [TONE_DOUBT] = {A_NORMAL, A_NORMAL, COLOR_MAGENTA, -1, COLOR_MAGENTA, -1},
        [TONE_MATCH] = {A_UNDERLINE | A_BOLD, A_UNDERLINE | A_BOLD, COLOR_CYAN, -1, 32, -1},
        [TONE_BOX_RED] = {A_UNDERLINE, A_NORMAL, COLOR_BLACK, COLOR_RED, 16, 209},
        [TONE_BOX_ORANGE] = {A_UNDERLINE, A_NORMAL, COLOR_BLACK, COLOR_YELLOW, 16, 215},
        [TONE_BOX_YELLOW] = {A_UNDERLINE, A_NORMAL, COLOR_BLACK, COLOR_YELLOW, 16, 222},
        [TONE_BOX_GREEN] = {A_UNDERLINE, A_NORMAL, COLOR_BLACK, COLOR_GREEN, 16, 114},
        [TONE_BOX_GREY] = {A_UNDERLINE, A_NORMAL, COLOR_BLACK, COLOR_WHITE, 16, 250},
        [TONE_BOX_MATCH] = {A_UNDERLINE | A_BOLD, A_NORMAL, COLOR_BLACK, COLOR_CYAN, 16, 117},
        [TONE_BOX_CURSOR] = {A_REVERSE, A_BOLD, COLOR_WHITE, COLOR_BLUE, 231, 25},
    };
    color = color && has_colors() && start_color() == OK && use_default_colors() == OK;
    for (int tone = 0; tone < TONE_COUNT; tone++) {
        bool rich = COLORS >= 256;
        short pair = (short)(tone + 1);
        terminal.attributes[tone] = styles[tone].plain;
        if (color && (rich ? init_extended_pair(pair, from_palette(styles[tone].rich_text),
                                                from_palette(styles[tone].rich_back))
                           : init_pair(pair, styles[tone].text, styles[tone].back)) == OK)
            terminal.attributes[tone] = styles[tone].colored | COLOR_PAIR(pair);
    }
}

bool terminal_is_open(void)
{
    return terminal.curses != NULL;
}

static bool start_curses(struct diag *diag)
{
    const char *name = getenv("TERM"), *device = ttyname(STDOUT_FILENO);
    terminal.keyboard = fopen("/dev/tty", "re");
    if (!terminal.keyboard && device)
        terminal.keyboard = fopen(device, "re");
    if (!terminal.keyboard || tcgetattr(STDOUT_FILENO, &terminal.modes) != 0)
        return diag_fail(diag, "the browser needs a terminal; `proftree summary` prints a report");
    terminal.curses = newterm(NULL, stdout, terminal.keyboard);
    if (!terminal.curses || !tigetstr("cup"))
        return diag_fail(
            diag,
            "the browser cannot draw on a terminal of type '%s'; set TERM (xterm often works), "
            "or use `proftree summary`",
            name ? name : "");
    return true;
}

bool terminal_open(bool color, struct diag *diag)
{
    if (terminal_is_open())
        return true;
    if (!start_curses(diag)) {
        terminal_close();
        return false;
    }
    /*
     * A screen is sent whole. Until its first endwin, ncurses writes at every move of the cursor,
     * and unless told not to, it leaves a screen half drawn when a key is waiting.
     */
    endwin();
    refresh();
    typeahead(-1);
    cbreak();
    noecho();
    keypad(stdscr, TRUE);
    set_escdelay(ESCAPE_DELAY_MS);
    mousemask(BUTTON1_PRESSED | BUTTON1_RELEASED | BUTTON4_PRESSED | BUTTON5_PRESSED, NULL);
    mouseinterval(0);
    choose_attributes(color);
    compose_farewell();
    taken = true;
    outfile_clean_up_on_signals(terminal_restore);
    return true;
}

void terminal_close(void)
{
    if (terminal.curses) {
        endwin();
        taken = false;
        delscreen(terminal.curses);
    }
    if (terminal.keyboard)
        fclose(terminal.keyboard);
    terminal.curses = NULL;
    terminal.keyboard = NULL;
}

int terminal_lend(void)
{
    endwin();
    taken = false;
    return fileno(terminal.keyboard);
}

void terminal_take_back(void)
{
    taken = true;
    clearok(curscr, TRUE);
    refresh();
}

void terminal_prepare(struct screen *screen)
{
    screen_reset(screen, (size_t)MAX(COLS, 1), (size_t)MAX(LINES, 1));
}

static void show_line(const struct screen *screen, size_t y)
{
    const struct screen_line *row = &screen->lines.at[y];
    const struct line *line = &row->line;
    size_t shown = text_head(strbuf_str(&line->text), screen->width).len;
    attr_t whole_line = row->selected ? A_REVERSE : row->ruled ? A_UNDERLINE : A_NORMAL;
    move((int)y, 0);
    for (size_t i = 0, start = 0; i < line->runs.count && start < shown;
         start = line->runs.at[i++].end) {
        attr_t attributes = terminal.attributes[line->runs.at[i].tone];
        attrset(
            (int)(whole_line ? whole_line | (attributes & (A_UNDERLINE | A_BOLD)) : attributes));
        addnstr(line->text.at + start, (int)(MIN(line->runs.at[i].end, shown) - start));
    }
    attrset((int)whole_line);
    for (size_t x = text_width((struct str){strbuf_text(&line->text), shown});
         whole_line && x < screen->width; x++)
        addch(' ');
    attrset(A_NORMAL);
}

void terminal_show(const struct screen *screen)
{
    erase();
    for (size_t y = 0; y < screen->height; y++)
        show_line(screen, y);
    move((int)screen->height - 1, (int)MIN(screen->caret, screen->width - 1));
    curs_set(screen->caret ? 1 : 0);
    refresh();
}

static struct press read_mouse(void)
{
    MEVENT event = terminal.mouse[--terminal.mouse_count];
    if (event.x < 0 || event.y < 0)
        return (struct press){0};
    uint32_t key = event.bstate & BUTTON4_PRESSED    ? PRESS_WHEEL_UP
                   : event.bstate & BUTTON5_PRESSED  ? PRESS_WHEEL_DOWN
                   : event.bstate & BUTTON1_PRESSED  ? PRESS_CLICK
                   : event.bstate & BUTTON1_RELEASED ? PRESS_RELEASE
                                                     : PRESS_NOTHING;
    return (struct press){key, (size_t)event.x, (size_t)event.y};
}

static bool has_hung_up(void)
{
    struct pollfd watch = {.fd = fileno(terminal.keyboard)};
    return poll(&watch, 1, 0) > 0;
}

struct press terminal_read(bool wait)
{
    static const struct {
        wint_t code;
        uint32_t key;
    } special[] = {{KEY_UP, PRESS_UP},
                   {KEY_DOWN, PRESS_DOWN},
                   {KEY_LEFT, PRESS_LEFT},
                   {KEY_RIGHT, PRESS_RIGHT},
                   {KEY_PPAGE, PRESS_PAGE_UP},
                   {KEY_NPAGE, PRESS_PAGE_DOWN},
                   {KEY_HOME, PRESS_HOME},
                   {KEY_END, PRESS_END},
                   {KEY_SLEFT, PRESS_SHIFT_LEFT},
                   {KEY_SRIGHT, PRESS_SHIFT_RIGHT},
                   {KEY_BTAB, PRESS_SHIFT_TAB},
                   {KEY_ENTER, PRESS_ENTER},
                   {KEY_BACKSPACE, PRESS_BACKSPACE}};
    if (terminal.mouse_count)
        return read_mouse();
    wint_t code;
    timeout(wait ? -1 : 0);
    int status = get_wch(&code);
    if (status == ERR)
        return (struct press){.key = has_hung_up() ? PRESS_HANG_UP : PRESS_NOTHING};
    if (status == OK && code == CONTROL('L'))
        clearok(curscr, TRUE);
    if (status == OK)
        return (struct press){.key = code == '\r'   ? PRESS_ENTER
                                     : code == '\b' ? PRESS_BACKSPACE
                                                    : code};
    for (size_t i = 0; i < COUNT_OF(special); i++)
        if (special[i].code == code)
            return (struct press){.key = special[i].key};
    while (code == KEY_MOUSE && terminal.mouse_count < COUNT_OF(terminal.mouse) &&
           getmouse(&terminal.mouse[terminal.mouse_count]) == OK)
        terminal.mouse_count++;
    return terminal.mouse_count ? read_mouse() : (struct press){0};
}
