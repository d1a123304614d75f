/* One case for each stage, on a stand-in key that protects nothing. They are freestanding, so a board can run them. */
#ifndef CYCLESCOUT_CASES_H
#define CYCLESCOUT_CASES_H

#include <stdbool.h>

#include "cyclescout.h"

/* Each function returns whether all went well. */
typedef struct {
    const char *stage;
    bool (*prepare)(void);
    bool (*operate)(uint8_t *output); /* the raw operation, which is what the cycles are for */
    bool (*check_more)(void);
    const uint8_t *answer;
    size_t answer_bytes;
    uint64_t predicted_cycles;
} cyclescout_case;

/* It ends in a null pointer. */
extern const cyclescout_case *const cyclescout_cases[];

/* The cases take turns with these. */
extern uint8_t cyclescout_output[];
extern uint32_t cyclescout_memory[];

static inline bool cyclescout_same(const uint8_t *a, const uint8_t *b, size_t length)
{
    while (length && a[length - 1] == b[length - 1])
        length--;
    return !length;
}

/* Both print a line for each stage, and return how many stages gave a wrong answer. */
unsigned cyclescout_check_answers(void);
unsigned cyclescout_time_stages(void);

/* Yours: sends text to a console. */
void cyclescout_board_print(const char *text);

/* Yours, for the timing: a counter that goes up by one each cycle, and wraps after this many bits. */
uint64_t cyclescout_board_cycles(void);
#ifndef CYCLESCOUT_COUNTER_BITS
#define CYCLESCOUT_COUNTER_BITS 32
#endif

#endif
