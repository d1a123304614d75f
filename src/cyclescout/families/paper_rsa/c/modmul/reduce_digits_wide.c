/* Algo 2's reduction, with digits of several limbs. A digit costs a small product, but its rows share their passes. */
#include "modmul/modmul.h"

CS_ROUTINE void cs_reduce_digits_wide(cs_limb *r, cs_limb *t, const cs_modulus *m, cs_limb *scratch)
{
    size_t n = m->limbs, digit = m->digit_limbs, i = 0;
    CS_TRACE_KERNEL((digit), (whole_digits, short_digits), CS_MONTGOMERY_REDUCTION(r, t, m));
    for (; i + digit <= n; i += digit) {
        CS_COUNT(whole_digits, 1);
        cs_montgomery_clear_digit(t + i, digit, m, scratch);
    }
    if (i < n) {
        CS_COUNT(short_digits, 1);
        cs_montgomery_clear_digit(t + i, n - i, m, scratch);
    }
    cs_montgomery_finish(r, t, m);
}
