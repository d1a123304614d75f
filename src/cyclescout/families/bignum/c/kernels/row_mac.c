#define CS_ROWS 1
#define CS_COLUMNS 4

#include "kernels/step_mac.h"

#include "kernels/pass.h"

CS_ROUTINE cs_limb cs_row_mac(cs_limb *t, const cs_limb *a, size_t n, cs_limb x)
{
    CS_TRACE((n), ());
    cs_pending carry = 0;
    cs_pass(&carry, t, 0, a, n, &x);
    return carry;
}
