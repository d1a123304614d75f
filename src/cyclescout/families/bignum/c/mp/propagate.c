#include "mp/mp.h"

CS_ROUTINE void cs_mp_propagate(cs_limb *r, cs_limb carry)
{
    CS_TRACE((), (carried_limbs, idle_calls));
    CS_COUNT(idle_calls, !carry);
    for (; carry; r++) {
        CS_COUNT(carried_limbs, 1);
        *r += carry;
        carry = *r < carry;
    }
}
