#include "cases.h"

unsigned cyclescout_check_answers(void)
{
    unsigned failures = 0;
    for (size_t i = 0; cyclescout_cases[i]; i++) {
        const cyclescout_case *each = cyclescout_cases[i];
        bool is_right = each->prepare() && each->operate(cyclescout_output) &&
                        cyclescout_same(cyclescout_output, each->answer, each->answer_bytes) &&
                        (!each->check_more || each->check_more());
        cyclescout_board_print(each->stage);
        cyclescout_board_print(is_right ? ": ok\n" : ": WRONG\n");
        failures += !is_right;
    }
    return failures;
}
