/* CRT by mixed-radix conversion (MRC), Garner's form: r = mq + q ((mp - mq) / q mod p). */
#include "rsa/rsa.h"

CS_ROUTINE void cs_rsa_garner(cs_limb *r, const cs_limb *block, const cs_rsa *rsa, cs_limb *scratch)
{
    CS_TRACE((), (borrows));
    const cs_modulus *p = &rsa->moduli[0], *q = &rsa->moduli[1];
    size_t pn = p->limbs, qn = q->limbs;
    const cs_limb *mp = scratch, *mq = scratch + pn;
    cs_limb *h = cs_rsa_half_powers(scratch, block, rsa), *t = h + pn;
    CS_TRACE_SHARED_REST(CS_CONSTANT(rsa->key), CS_READS(scratch, pn + qn), CS_WRITES(r, pn + qn))

    /* q may be the larger prime, so mq is reduced first. */
    cs_mp_copy(t, mq, qn);
    cs_mp_remainder(h, t, qn, &p->divisor);
    if (cs_mp_sub(h, mp, h, pn)) {
        CS_COUNT(borrows, 1);
        cs_mp_add(h, h, p->value, pn);
    }
    cs_mp_mul(t, h, pn, rsa->key->q_inverse, pn);
    cs_mp_remainder(h, t, 2 * pn, &p->divisor);

    /* The product starts from mq in place of zero. */
    cs_mp_copy(r, mq, qn);
    cs_mp_add_rows(r, q->value, qn, h, pn, r + qn);
}
