#include "pk/pk.h"

/* Whether 1 < x < p - 1, for an x below p. Setting the lowest bit turns 0 and 1 into 1, and p - 1 into p. */
CS_INLINE bool is_valid_base(cs_limb *x, const cs_limb *p, size_t n)
{
    cs_limb *one = x + n, lowest = x[0];
    cs_mp_zero(one, n);
    one[0] = 1;
    x[0] |= 1;
    cs_limb is_valid = cs_ct_below(one, x, n) & cs_ct_below(x, p, n);
    x[0] = lowest;
    return is_valid;
}

CS_ROUTINE cs_pk_status cs_pk_group_power(const cs_pk_program *program, const cs_pk_group *group, uint8_t *output,
                                          const uint8_t *base, size_t length, const uint8_t *exponent,
                                          const uint8_t *factor, cs_limb *workspace)
{
    CS_TRACE((), (factors));
    const cs_ring_method *method = program->ring;
    cs_limb *x = workspace + cs_limbs_for(group->exponent_bits);
    cs_pk_status status = cs_pk_load(x, base, length, method, group->modulus);
    if (status != CS_PK_OK)
        return status;
    if (!is_valid_base(x, group->modulus->value, cs_ring_limbs(method, group->modulus)))
        return CS_PK_BAD_BASE;
    cs_mp_from_bytes(workspace, exponent, (group->exponent_bits + 7) / 8);

    cs_ring ring;
    cs_limb *scratch = cs_ring_open(&ring, method, group->modulus, x);
    method->enter(x, &ring, scratch);
    program->power->power(x, &(cs_exponent){workspace, group->exponent_bits}, program->power, &ring, scratch);
    if (factor) {
        CS_COUNT(factors, 1);
        if ((status = cs_pk_load(scratch, factor, length, method, group->modulus)) != CS_PK_OK)
            return status;
        method->enter(scratch, &ring, scratch + ring.digits);
        cs_ring_multiply(x, x, scratch, &ring, scratch + ring.digits);
    }
    method->leave(x, &ring, scratch);
    cs_mp_to_bytes(output, x, length);
    return CS_PK_OK;
}
