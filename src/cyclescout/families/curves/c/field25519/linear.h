/* The routines that a variant has besides its products. LINEAR(name) names them. */
#include "field25519/fold.h"

CS_ROUTINE FIELD_OP(LINEAR(add))
{
    CS_TRACE((), ());
    fold_add(r, a, b);
}

CS_ROUTINE FIELD_OP(LINEAR(subtract))
{
    CS_TRACE((), ());
    fold_subtract(r, a, b);
}

CS_ROUTINE FIELD_OP(LINEAR(add_a24))
{
    CS_TRACE((), ());
    fold_add_a24(r, a, b);
}
