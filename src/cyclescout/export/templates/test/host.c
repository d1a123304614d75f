/* The known-answer test, on a computer with a C library. */
#include <stdio.h>

#include "cases.h"

void cyclescout_board_print(const char *text)
{
    fputs(text, stdout);
}

int main(void)
{
    return cyclescout_check_answers() != 0;
}
