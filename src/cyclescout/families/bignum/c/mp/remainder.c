#include "mp/mp.h"

CS_ROUTINE void cs_mp_remainder(cs_limb *r, cs_limb *u, size_t un, const cs_divisor *divisor)
{
    CS_TRACE((), (short_dividends, shifts));
    size_t n = divisor->limbs;
    if (un < n) {
        CS_COUNT(short_dividends, 1);
        cs_mp_copy(r, u, un);
        cs_mp_zero(r + un, n - un);
    } else if (divisor->shift) {
        CS_COUNT(shifts, 1);
        u[un] = cs_mp_shift_left(u, u, un, divisor->shift);
        cs_mp_divide(u, un - n + 1, divisor);
        cs_mp_shift_right(r, u, n, divisor->shift);
    } else {
        u[un] = 0;
        cs_mp_divide(u, un - n + 1, divisor);
        cs_mp_copy(r, u, n);
    }
}
