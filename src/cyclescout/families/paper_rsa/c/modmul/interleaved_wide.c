/* Algo 3, with digits of several limbs. The sum moves up through 2n limbs, which spares shifting it down. */
#include "modmul/modmul.h"

CS_INLINE void add_digit(cs_limb *t, const cs_limb *digit, size_t limbs, const cs_limb *b, const cs_modulus *m,
                         cs_limb *q)
{
    cs_mp_add_rows(t, b, m->limbs, digit, limbs, t + m->limbs);
    cs_montgomery_clear_digit(t, limbs, m, q);
}

CS_ROUTINE void cs_modmul_interleaved_wide(cs_limb *r, const cs_limb *a, const cs_limb *b, const cs_modulus *m,
                                           cs_limb *scratch)
{
    size_t n = m->limbs, digit = m->digit_limbs, i = 0;
    CS_TRACE_KERNEL((digit), (whole_digits, short_digits), CS_MONTGOMERY_PRODUCT(r, a, b, m));
    cs_limb *t = scratch, *q = scratch + 2 * n;
    cs_mp_zero(t, n);
    for (; i + digit <= n; i += digit) {
        CS_COUNT(whole_digits, 1);
        add_digit(t + i, a + i, digit, b, m, q);
    }
    if (i < n) {
        CS_COUNT(short_digits, 1);
        add_digit(t + i, a + i, n - i, b, m, q);
    }
    cs_montgomery_finish(r, t, m);
}
