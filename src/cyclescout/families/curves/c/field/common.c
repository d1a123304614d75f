/* What several variants share. */
#include "field/words.h"

CS_ROUTINE FIELD_OP(cs_field_enter)
{
    CS_TRACE((), ());
    f->multiply(r, a, f->entry_factor, f);
}

CS_ROUTINE FIELD_OP(cs_field_leave)
{
    static const uint32_t one[CS_FIELD_MAX_N] = {1};
    CS_TRACE((), ());
    f->multiply(r, a, one, f);
}

CS_ROUTINE void cs_field_square_times(uint32_t *r, const uint32_t *a, size_t count, const cs_field *f)
{
    CS_TRACE((count), ());
    FIELD_LOOP (; count; count--, a = r)
        f->square(r, a, a, f);
}

CS_ROUTINE void cs_field_select(uint32_t *r, const uint32_t *a, const uint32_t *b, uint32_t mask, size_t words)
{
    CS_TRACE((words), ());
    field_select(r, a, b, mask, words);
}
