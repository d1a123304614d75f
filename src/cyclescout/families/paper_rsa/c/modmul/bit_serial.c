/* Algo 5: Montgomery's product a bit at a time, with no multiplication. Each step adds 0, m, b or b + m, and halves. */
#include "modmul/modmul.h"

CS_ROUTINE void cs_modmul_bit_serial(cs_limb *r, const cs_limb *a, const cs_limb *b, const cs_modulus *m,
                                     cs_limb *scratch)
{
    size_t n = m->limbs;
    CS_TRACE_KERNEL((n), (idle_steps), CS_MONTGOMERY_PRODUCT(r, a, b, m));
    cs_limb *t = scratch, *sum = scratch + n, top = 0;
    const cs_limb *addends[4] = {NULL, m->value, b, sum};
    const cs_limb addend_tops[4] = {0, 0, 0, cs_mp_add(sum, b, m->value, n)};
    cs_mp_zero(t, n);
    for (size_t i = 0; i < n; i++) {
        for (unsigned shift = 0; shift < CS_LIMB_BITS; shift++) {
            cs_limb bit = a[i] >> shift & 1;
            cs_limb choice = bit << 1 | ((t[0] ^ (bit & b[0])) & 1);
            if (choice) {
                top = cs_mp_add_halve(t, addends[choice], n, top + addend_tops[choice]);
            } else {
                CS_COUNT(idle_steps, 1);
                top = cs_mp_halve(t, n, top);
            }
        }
    }
    cs_mp_reduce_once(t, top, m->value, n);
    cs_mp_copy(r, t, n);
}
