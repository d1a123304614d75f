#define FIELD_HALVES
#define LINEAR(name) cs_p25519_halves_##name

#include "field25519/linear.h"

CS_ROUTINE FIELD_OP(cs_p25519_halves_multiply)
{
    CS_TRACE((), ());
    fold_multiply(r, a, b);
}
