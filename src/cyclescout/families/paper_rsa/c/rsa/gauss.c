/* CRT by single-radix conversion (SRC), Gauss's sum: r = (mp basis_p + mq basis_q) mod n. */
#include "rsa/rsa.h"

CS_ROUTINE cs_limb *cs_rsa_prepare_gauss(cs_rsa *rsa, cs_limb *memory)
{
    CS_TRACE((), ());
    const cs_rsa_key *key = rsa->key;
    cs_limb *basis_p = cs_rsa_prepare_primes(rsa, memory), *basis_q = basis_p + key->p->limbs + key->q->limbs;
    cs_mp_mul(basis_p, key->q->value, key->q->limbs, key->q_inverse, key->p->limbs);
    /* The two add up to n + 1, which spares inverting p. */
    cs_mp_sub(basis_q, key->n->value, basis_p, key->n->limbs);
    cs_mp_propagate(basis_q, 1);
    rsa->basis[0] = basis_p;
    rsa->basis[1] = basis_q;
    return basis_q + key->n->limbs;
}

CS_ROUTINE void cs_rsa_gauss(cs_limb *r, const cs_limb *block, const cs_rsa *rsa, cs_limb *scratch)
{
    CS_TRACE((), ());
    const cs_number *n = rsa->key->n;
    size_t pn = rsa->moduli[0].limbs, qn = rsa->moduli[1].limbs, sum_limbs = n->limbs + (pn > qn ? pn : qn) + 1;
    cs_limb *sum = cs_rsa_half_powers(scratch, block, rsa), *term = sum + sum_limbs;
    CS_TRACE_SHARED_REST(CS_CONSTANT(rsa->key), CS_READS(scratch, pn + qn), CS_WRITES(r, n->limbs))

    cs_mp_mul(sum, rsa->basis[0], n->limbs, scratch, pn);
    cs_mp_zero(sum + n->limbs + pn, sum_limbs - n->limbs - pn);
    cs_mp_mul(term, rsa->basis[1], n->limbs, scratch + pn, qn);
    cs_mp_propagate(sum + n->limbs + qn, cs_mp_add(sum, sum, term, n->limbs + qn));
    cs_mp_mod(r, sum, sum_limbs, n->value, n->limbs, term);
}
