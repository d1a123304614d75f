/* One exponentiation modulo n, with no CRT. */
#include "rsa/rsa.h"

CS_ROUTINE cs_limb *cs_rsa_prepare_plain(cs_rsa *rsa, cs_limb *memory)
{
    CS_TRACE((), ());
    CS_TRACE_PRIMES(rsa->key)
    const cs_number *n = rsa->key->n;
    return cs_modulus_open(&rsa->moduli[0], rsa->program->multiplier, n->value, n->limbs, memory);
}

CS_ROUTINE void cs_rsa_plain(cs_limb *r, const cs_limb *block, const cs_rsa *rsa, cs_limb *scratch)
{
    CS_TRACE((), ());
    rsa->program->exponentiate(r, block, rsa->program->block_limbs, rsa->key->exponent, &rsa->moduli[0], scratch);
}
