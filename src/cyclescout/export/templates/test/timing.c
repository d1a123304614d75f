/* Times each stage's raw operation, and prints that beside the prediction. */
#include "cases.h"

/* The fastest of this many tries counts, which leaves out some interrupts. */
#ifndef CYCLESCOUT_TRIES
#define CYCLESCOUT_TRIES 2
#endif

#define COUNTER_MAX (UINT64_MAX >> (64 - CYCLESCOUT_COUNTER_BITS))

static void print_number(const char *before, uint64_t number)
{
    char digits[21], *first = digits + sizeof digits;
    *--first = 0;
    do
        *--first = (char)('0' + number % 10);
    while (number /= 10);
    cyclescout_board_print(before);
    cyclescout_board_print(first);
}

static bool measure(const cyclescout_case *each, uint64_t *fastest)
{
    bool is_right = each->prepare();
    *fastest = UINT64_MAX;
    for (unsigned tries = 0; is_right && tries < CYCLESCOUT_TRIES; tries++) {
        uint64_t start = cyclescout_board_cycles();
        is_right = each->operate(cyclescout_output);
        uint64_t cycles = (cyclescout_board_cycles() - start) & COUNTER_MAX;
        *fastest = cycles < *fastest ? cycles : *fastest;
        is_right = is_right && cyclescout_same(cyclescout_output, each->answer, each->answer_bytes);
    }
    return is_right;
}

static void report(uint64_t measured, uint64_t predicted)
{
    uint64_t apart = measured < predicted ? predicted - measured : measured - predicted;
    uint64_t tenths = (1000 * apart + predicted / 2) / predicted;
    print_number(": measured ", measured);
    print_number(" cycles, predicted ", predicted);
    print_number(measured < predicted ? " (-" : " (+", tenths / 10);
    print_number(".", tenths % 10);
    cyclescout_board_print(predicted > COUNTER_MAX / 2 ? " %); the counter may have wrapped\n" : " %)\n");
}

unsigned cyclescout_time_stages(void)
{
    unsigned failures = 0;
    for (size_t i = 0; cyclescout_cases[i]; i++) {
        const cyclescout_case *each = cyclescout_cases[i];
        uint64_t measured;
        bool is_right = measure(each, &measured);
        cyclescout_board_print(each->stage);
        if (is_right)
            report(measured, each->predicted_cycles);
        else
            cyclescout_board_print(": WRONG\n");
        failures += !is_right;
    }
    return failures;
}
