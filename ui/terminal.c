#include "terminal.h"

void terminal_restore(void)
{
}
