#include "mp/mp.h"

/* floor((2^64 - 1) / d) - 2^32, a bit at a time: it is needed once, and many small cores cannot divide. */
CS_INLINE cs_limb reciprocal_of(cs_limb d)
{
    cs_limb rest = ~d, quotient = 0;
    for (unsigned i = 0; i < CS_LIMB_BITS; i++) {
        cs_limb overflow = rest >> (CS_LIMB_BITS - 1);
        rest = rest << 1 | 1;
        cs_limb fits = overflow | (rest >= d);
        rest -= d & (0 - fits);
        quotient = quotient << 1 | fits;
    }
    return quotient;
}

CS_ROUTINE void cs_divisor_prepare(cs_divisor *divisor, const cs_limb *d, size_t n, cs_limb *memory)
{
    CS_TRACE((), (shifts));
    divisor->limbs = n;
    divisor->shift = cs_leading_zeros(d[n - 1]);
    divisor->normalised = d;
    if (divisor->shift) {
        CS_COUNT(shifts, 1);
        cs_mp_shift_left(memory, d, n, divisor->shift);
        divisor->normalised = memory;
    }
    divisor->reciprocal = reciprocal_of(divisor->normalised[n - 1]);
}
