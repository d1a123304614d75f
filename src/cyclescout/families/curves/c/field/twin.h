/* The portable twins of the assembly variants' routines. They call no routine, as the assembly calls none. */
#ifndef CS_FIELD_TWIN_H
#define CS_FIELD_TWIN_H

#include "assembly/naked.h"
#include "field/words.h"

cs_field_op csi_montgomery_twin_multiply, csi_montgomery_twin_add, csi_montgomery_twin_subtract,
    csi_montgomery_twin_halve, csi_montgomery_twin_jacobian_double, csi_montgomery_twin_jacobian_add_affine;
#define csi_montgomery_twin_square csi_montgomery_twin_multiply

cs_field_op csi_p25519_twin_multiply, csi_p25519_twin_add, csi_p25519_twin_subtract, csi_p25519_twin_add_a24,
    csi_p25519_twin_ladder_step, csi_p25519_twin_edwards_double, csi_p25519_twin_edwards_double_projective,
    csi_p25519_twin_edwards_add, csi_p25519_twin_edwards_add_affine;
#define csi_p25519_twin_square csi_p25519_twin_multiply

#define FIELD_REPEAT(name)                                                                                             \
    void name(FIELD_UNUSED uint32_t *r, FIELD_UNUSED const uint32_t *a, FIELD_UNUSED size_t count,                     \
              FIELD_UNUSED const cs_field *f)

#define FIELD_TWIN(name, twin)                                                                                         \
    CS_ROUTINE FIELD_OP(name)                                                                                          \
    {                                                                                                                  \
        CS_TRACE((), ());                                                                                              \
        twin(r, a, b, f);                                                                                              \
    }

#define FIELD_REPEATED_TWIN(name, multiply)                                                                            \
    CS_ROUTINE FIELD_REPEAT(name)                                                                                      \
    {                                                                                                                  \
        CS_TRACE((count), ());                                                                                         \
        for (; count; count--, a = r)                                                                                  \
            multiply(r, a, a, f);                                                                                      \
    }

#endif
