#define LINEAR(name) cs_p25519_looped_##name

#include "field25519/linear.h"

CS_ROUTINE FIELD_OP(cs_p25519_looped_multiply)
{
    CS_TRACE((), ());
    fold_multiply(r, a, b);
}

CS_ROUTINE FIELD_OP(cs_p25519_leave)
{
    CS_TRACE((), ());
    uint32_t t[8], trial[8];
    /* A second fold leaves less than 2^255. That is at least the prime if 19 more reach bit 255. */
    fold(t, a, 0);
    fold(t, t, 0);
    add_word(r, t, 19 & field_mask(add_word(trial, t, 19)));
    r[7] &= 0x7fffffff;
}
