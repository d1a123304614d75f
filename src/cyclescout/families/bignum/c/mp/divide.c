/*
 * Knuth's Algorithm D. Each quotient limb is estimated with a reciprocal, as in Möller and Granlund, "Improved
 * division by invariant integers".
 */
#include "mp/mp.h"

/* (high, low) / d, for high < d. */
CS_INLINE cs_limb divide_limbs(cs_limb high, cs_limb low, cs_limb d, cs_limb reciprocal, cs_limb *rest)
{
    cs_double_limb estimate = (cs_double_limb)reciprocal * high + ((cs_double_limb)high << CS_LIMB_BITS | low);
    cs_limb quotient = cs_high(estimate) + 1;
    *rest = low - quotient * d;
    cs_limb too_large = 0 - (cs_limb)(*rest > (cs_limb)estimate);
    *rest += d & too_large;
    cs_limb too_small = 0 - (cs_limb)(*rest >= d);
    *rest -= d & too_small;
    return quotient + too_large - too_small;
}

CS_ROUTINE void cs_mp_divide(cs_limb *u, size_t steps, const cs_divisor *divisor)
{
    const cs_limb *d = divisor->normalised;
    size_t n = divisor->limbs;
    CS_TRACE((steps, n), (corrections, zero_digits, add_backs, full_digits));
    cs_limb d_top = d[n - 1], reciprocal = divisor->reciprocal;

    if (n == 1) {
        while (steps--)
            divide_limbs(u[steps + 1], u[steps], d_top, reciprocal, &u[steps]);
        return;
    }
    cs_limb d_next = d[n - 2];
    while (steps--) {
        cs_limb *window = u + steps;
        cs_limb digit = ~(cs_limb)0, rest;
        if (window[n] == d_top) {
            /* The true digit is this or one less, because d_top is at least 2^31. */
            CS_COUNT(full_digits, 1);
        } else {
            digit = divide_limbs(window[n], window[n - 1], d_top, reciprocal, &rest);
            /* The divisor's second limb brings the estimate to within one of the truth. */
            for (cs_double_limb excess = (cs_double_limb)digit * d_next;
                 excess > ((cs_double_limb)rest << CS_LIMB_BITS | window[n - 2]); excess -= d_next) {
                CS_COUNT(corrections, 1);
                digit--;
                if ((rest += d_top) < d_top)
                    break;
            }
        }
        if (!digit) {
            CS_COUNT(zero_digits, 1);
        } else if (cs_mp_submul_1(window, d, n, digit) > window[n]) {
            CS_COUNT(add_backs, 1);
            cs_mp_add(window, window, d, n);
        }
    }
}
