/* Montgomery's arithmetic under any odd modulus, in as little code as possible. LOOPED(name) names the routines. */
#include "field/words.h"

CS_ROUTINE FIELD_OP(LOOPED(multiply))
{
    const size_t n = f->n;
    CS_TRACE((n), ());
    field_montgomery(r, a, b, f, n);
}

CS_ROUTINE FIELD_OP(LOOPED(add))
{
    const size_t n = f->n;
    CS_TRACE((n), ());
    field_add(r, a, b, f->modulus, n);
}

CS_ROUTINE FIELD_OP(LOOPED(subtract))
{
    const size_t n = f->n;
    CS_TRACE((n), ());
    field_subtract(r, a, b, f->modulus, n);
}

CS_ROUTINE FIELD_OP(LOOPED(halve))
{
    const size_t n = f->n;
    CS_TRACE((n), ());
    field_halve(r, a, f->modulus, n);
}
